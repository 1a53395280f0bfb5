/// \file
/// The periodic 3-D grid of ranks on which every case lies.
#pragma once

#include <mpi.h>

#include <array>
#include <string>

namespace perf::exchange {

/// One number for each axis of space, the outermost first.
using Triple = std::array<int, 3>;

/// Directions are numbered so that `directions - 1 - d` is the opposite of `d`.
inline constexpr int directions = 27;
inline constexpr int centre = directions / 2;

inline Triple steps_of(int direction) {
  return {direction / 9 - 1, direction / 3 % 3 - 1, direction % 3 - 1};
}

struct Ranks {
  MPI_Comm grid;
  int own;
  Triple counts;
  Triple coordinates;

  int at(const Triple& place) const {
    int rank = 0;
    MPI_Cart_rank(grid, place.data(), &rank);
    return rank;
  }

  /// The rank that lies so many steps along each axis.
  int neighbour(const Triple& steps) const {
    return at({coordinates[0] + steps[0], coordinates[1] + steps[1], coordinates[2] + steps[2]});
  }

  std::string label() const {
    return "on " + std::to_string(counts[0]) + "x" + std::to_string(counts[1]) + "x" +
           std::to_string(counts[2]) + " ranks";
  }
};

}  // namespace perf::exchange
