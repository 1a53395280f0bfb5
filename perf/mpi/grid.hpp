/// \file
/// Five fields of doubles on a periodic grid, with one cube of it on each rank.
#pragma once

#include <vector>

#include "ranks.hpp"

namespace perf::exchange {

inline constexpr int fields = 5;
inline constexpr int width = 2;

/// One number for each axis of the array.
using Quadruple = std::array<int, 4>;

/// A cube of cells with its ghost layers.
struct Cube {
  int interior;

  int extent() const { return interior + 2 * width; }
  int cells() const { return extent() * extent() * extent(); }
  long long ghost_bytes() const {
    return (cells() - interior * interior * interior) * static_cast<long long>(sizeof(double)) *
           fields;
  }

  /// Along an axis with a step of -1, 0 or 1: how many cells travel, the first one that is sent
  /// that way, and the first one that is received from there.
  int length(int step) const { return step == 0 ? interior : width; }
  int first_sent(int step) const { return step > 0 ? interior : width; }
  int first_received(int step) const {
    return step < 0 ? 0 : (step > 0 ? width + interior : width);
  }

  /// Appends the cube at `place` in a periodic grid of so many `cubes`. Each cell holds its number
  /// in the undivided array. A ghost that is not filled holds -1.
  void append_numbers(const Triple& place, const Triple& cubes, bool is_interleaved, bool is_filled,
                      std::vector<double>& array) const;
};

struct Grid : Cube {
  Ranks ranks;
  bool is_interleaved;  ///< Whether the array is (z, y, x, field) rather than (field, z, y, x).
  bool reduces;

  int field_axis() const { return is_interleaved ? 3 : 0; }
  /// `space` with a number for the field axis put in its place.
  Quadruple with_field(const Triple& space, int field) const;
  /// Of the array, which is row-major.
  Quadruple extents() const { return with_field({extent(), extent(), extent()}, fields); }

  /// This rank's array before an exchange, and after one. A reduction may leave anything in the
  /// ghosts, which `after` says with NaNs.
  std::vector<double> before() const;
  std::vector<double> after() const;

  std::string name() const;
  std::string label() const;
};

}  // namespace perf::exchange
