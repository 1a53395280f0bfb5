/// \file
/// One rank's part of one field, in a form that its neighbours can be told.
#pragma once

#include <cstdint>
#include <vector>

#include <stridefill/boundary.hpp>
#include <stridefill/view.hpp>

#include "rule.hpp"
#include "topology.hpp"

namespace stridefill::mpi {

struct BlockSide {
  std::int64_t width = 0;
  bool has_neighbour = false;
  /// Beside a neighbour its kind is `skip`. It has signs there if a negating rule wraps round.
  Rule rule;
};

struct BlockAxis {
  static constexpr int undivided = -1;

  std::int64_t extent = 0;
  int dimension = undivided;  ///< The communicator's dimension that divides it.
  bool on_nodes = false;
  BlockSide sides[2];

  std::int64_t interior() const noexcept { return extent - sides[low].width - sides[high].width; }
  /// The step that `direction` takes along this axis.
  int step(const Direction& direction) const noexcept {
    return dimension == undivided ? 0 : direction[static_cast<std::size_t>(dimension)];
  }
};

/// It describes the array as `with_channels_last` gives it.
struct Block {
  ElementType type = ElementType::opaque;
  std::int64_t element_size = 0;
  bool has_channels = false;
  std::int64_t channels = 1;
  bool has_corners = true;
  std::vector<BlockAxis> axes;  ///< Numbered as rules number them.
  /// The array's axes, the channel axis too, from the largest stride to the smallest.
  std::vector<int> memory_order;
};

/// What the user says of a field, beside its array.
struct FieldArguments {
  const IndexList& low;
  const IndexList& high;
  const Boundary& rules;
  const IndexList& axes;  ///< Empty if dimension `i` divides axis `i`.
};

/// The array with its channel axis, if it has one, moved behind the others.
View<void> with_channels_last(const Descriptor& array);

/// Describes an array whose widths and rules `fill_halo` accepts. Throws if they do not suit the
/// communicator.
Block describe_block(const Descriptor& array, const FieldArguments& given,
                     const Topology& topology);

/// Blocks as a message, and back.
std::vector<std::int64_t> to_words(std::vector<Block> blocks);
std::vector<Block> from_words(const std::vector<std::int64_t>& words);

}  // namespace stridefill::mpi
