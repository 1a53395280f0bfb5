/// \file
/// What a rank tells its neighbours of a run, as they read it.
#pragma once

#include <optional>
#include <vector>

#include "calls.hpp"
#include "patterns/block.hpp"

namespace stridefill::mpi {

struct HaloOutline {
  detail::HaloKind kind = detail::HaloKind::none;
  std::optional<std::size_t> field;
  std::int64_t connection = 0;
  std::int64_t listed_axis = 0;
  Block block;
};

struct Outline {
  std::optional<Op> op;
  std::vector<HaloOutline> halos;
};

/// Reads a description's structure, and the depths if they follow it.
Outline read_outline(Span told);

/// A description's structure, followed by the depths that the outline has.
Bytes with_depths(Bytes structure, const Outline& outline);

/// Throws unless another rank has the same verb, and as many halos.
void check_same_run(const char* operation, const Outline& ours, const Outline& theirs, int rank);

/// Throws unless two ranks mean the same halo, as far as that shows without their blocks.
void check_same_halo(const HaloOutline& ours, const HaloOutline& theirs, int rank);

}  // namespace stridefill::mpi
