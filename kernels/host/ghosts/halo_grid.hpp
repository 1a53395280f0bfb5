/// \file
/// A whole halo, seen as *grids* of up to three axes whose rows are contiguous.
#pragma once

#include "kernels/host/ghosts/ghost_effect.hpp"
#include "kernels/host/piece.hpp"

namespace stridefill::detail::host {

/// The ghosts of one side of an axis. Offsets count bytes from the axis's start.
struct GhostLayers {
  int64_t count;     ///< 0 if the side is skipped.
  int64_t to;        ///< Of the first layer.
  int64_t from;      ///< Of the layer that the first copies. Under a constant, `to`.
  int64_t step;      ///< From that layer to the one that the second copies.
  ActingSides side;  ///< The side's bit if it has a constant or changes a sign, and else 0.
};

struct GridAxis {
  int64_t extent;  ///< With the ghosts.
  int64_t stride;
  GhostLayers sides[2];
  Range inner;  ///< The positions that the axis's own rules do not write.

  int64_t ghost_count() const noexcept { return sides[0].count + sides[1].count; }

  /// The positions of a side's ghosts.
  Range ghosts(int high) const noexcept {
    const int64_t first = sides[high].count == 0 ? 0 : sides[high].to / stride;
    return {first, first + sides[high].count};
  }
};

/// The face of a halo's outermost axis has the rules of all the others, since its edges and corners
/// need them. So it describes the whole halo.
struct HaloGrid {
  /// Returns false unless `face` is such a face, its rows are contiguous, its cells have at most a
  /// cache line, it has an interior and corners, and no ghost folds twice. The face must outlive
  /// this.
  bool lay_out(const Plan& face) noexcept;

  /// What writing the halo costs, in bytes: its ghosts, and a cache line for the ends of each row.
  int64_t cost() const noexcept;

  const Plan* plan;
  Axis channels;  ///< Those within a cell, if the rules tell them apart. Otherwise of extent 1.
  GridAxis axes[most_folded_axes];  ///< Innermost first. The last two need not have ghosts.
  int first_outer_axis;             ///< The plan's axes from here on number the grids.
  int64_t grids;
  /// Whether the corners are right only if the outermost axis is filled first, and the rows last.
  bool outermost_first;
};

}  // namespace stridefill::detail::host
