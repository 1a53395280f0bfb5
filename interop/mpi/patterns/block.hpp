/// \file
/// One rank's array of one halo, in the form in which its neighbours are told of it.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <stridefill/detail/mpi_halo.hpp>

#include "rule.hpp"
#include "topology.hpp"

namespace stridefill::mpi {

struct BlockSide {
  std::int64_t width = 0;
  bool has_neighbour = false;
  /// Beside a neighbour it is `periodic` where the domain wraps round, and `skip` elsewhere.
  Rule rule;
  /// How many layers a fill sends to the neighbour on this side.
  std::int64_t depth = 0;

  bool is_wall() const noexcept { return !has_neighbour && width > 0; }
  bool is_skipped_wall() const noexcept { return is_wall() && rule.kind == Side::Kind::skip; }
};

struct BlockAxis {
  static constexpr int undivided = -1;

  std::int64_t extent = 0;
  int dimension = undivided;  ///< The communicator's dimension that divides it among several ranks.
  bool on_nodes = false;
  bool never_skips = false;  ///< Whether it wraps round on a periodic dimension of one rank.
  BlockSide sides[2];

  Range interior() const noexcept {
    return {sides[low].width, extent - sides[low].width - sides[high].width};
  }
  Range ghosts(int side) const noexcept {
    return {side == low ? 0 : extent - sides[high].width, sides[side].width};
  }
  /// How many points two neighbours both hold.
  std::int64_t shared() const noexcept { return on_nodes ? 1 : 0; }
  /// The step that `direction` takes along this axis.
  int step(const Direction& direction) const noexcept {
    return dimension == undivided ? 0 : direction[dimension];
  }
  /// How many cells, from its own end of the interior on, a wall's rule reads.
  std::int64_t reach(int side) const noexcept;
  /// Whether a wall reads the neighbour's first cell too. Under `reflect` a width of 2 reads `c b`,
  /// but the block may hold only `a b`.
  bool reads_neighbour(int side) const noexcept {
    return sides[1 - side].has_neighbour && reach(side) > interior().count;
  }
};

/// It describes the array as `with_channels_last` gives it. An array of lists has no widths.
struct Block {
  ElementType type = ElementType::opaque;
  std::int64_t element_size = 0;
  bool has_channels = false;
  std::int64_t channels = 1;
  bool has_corners = true;
  MemoryOrder memory_order{};
  int axis_count = 0;  ///< Beside the channels.
  ByAxis<std::vector<BlockAxis>> axes;

  Box whole() const noexcept;
  Box interior() const noexcept;
  /// How many axes `direction` steps along.
  int steps(const Direction& direction) const noexcept;
};

/// Adds `width` indices to one end of a range.
inline void widen(Range& range, int side, std::int64_t width) noexcept {
  if (side == low) range.first -= width;
  range.count += width;
}

/// The array of one side's rule.
struct WallArray {
  int axis;
  int side;
  const SideValue* value;
};

/// Whether a halo's array and widths have such a form that `describe_block` can read them.
bool is_describable(const detail::HaloFacts& halo) noexcept;

/// Describes a halo of a grid or of lists, and lists the arrays of its walls. `axes` is empty if
/// dimension `i` divides axis `i`. It allocates only to let those grow. Throws if the halo does not
/// suit the communicator.
void describe_block(const detail::HaloFacts& halo, const IndexList& axes, const Topology& topology,
                    bool reduces, Description& description, std::vector<WallArray>& wall_arrays);

Block read_block(Reader& reader, std::int64_t& values_at);

/// The halo's rules as this rank applies them, for `fill_halo` or `reduce_halo` to check.
Boundary rules_in_force(const detail::HaloFacts& halo, const IndexList& axes,
                        const Topology& topology);

}  // namespace stridefill::mpi
