#pragma once

#include <cstdint>

#include <stridefill/descriptor.hpp>

#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// The bytes that an operand touches: `run` of them at each position of the axes.
struct Footprint {
  struct Step {
    std::int64_t stride;  ///< Above 0.
    std::int64_t last;    ///< The extent less 1, above 0.
  };

  Footprint(const Operand& operand, std::int64_t run_bytes) noexcept
      : space(operand.placement.space),
        begin(operand.address()),
        end(begin + run_bytes),
        run(run_bytes) {}

  /// Repeats the footprint along one more axis. One that broadcasts adds nothing.
  void repeat(std::int64_t extent, std::int64_t stride) noexcept;

  const void* space;
  std::int64_t begin;
  std::int64_t end;
  std::int64_t run;
  int rank = 0;
  Step steps[max_rank];  ///< Smallest stride first.
};

/// The footprint of an array that is not empty, found at `operand`.
Footprint footprint_of(const Descriptor& array, const Operand& operand) noexcept;

enum class Overlap { no, yes, undecided };

/// Whether two footprints share a byte. Exact for slices, steps and permutations of one parent;
/// beyond those it gives up after `budget` steps.
Overlap overlap(const Footprint& a, const Footprint& b, int budget = 1 << 16) noexcept;

/// Whether two elements of an array that is not empty share a byte.
Overlap self_overlap(const Descriptor& array) noexcept;

}  // namespace stridefill::detail
