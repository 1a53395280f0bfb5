/// \file
/// What every contender exchanges: five fields of doubles on a periodic 3-D grid of ranks.
#pragma once

#include <mpi.h>

#include <array>
#include <string>
#include <vector>

namespace perf::exchange {

inline constexpr int fields = 5;
inline constexpr int width = 2;

/// One number for each axis of space, the outermost first.
using Triple = std::array<int, 3>;
/// One for each axis of the array.
using Quadruple = std::array<int, 4>;

struct Case {
  MPI_Comm grid;
  Triple ranks;
  Triple coordinates;
  int interior;      ///< Of each rank, along each axis.
  bool interleaved;  ///< Whether the array is (z, y, x, field) rather than (field, z, y, x).

  int extent() const { return interior + 2 * width; }
  int field_axis() const { return interleaved ? 3 : 0; }
  /// `space` with a number for the field axis put in its place.
  Quadruple with_field(const Triple& space, int field) const;
  /// Of the array, which is row-major.
  Quadruple extents() const { return with_field({extent(), extent(), extent()}, fields); }

  /// The rank that lies so many steps along each axis.
  int neighbour(const Triple& steps) const;
  /// Along an axis with a step of -1, 0 or 1: how many cells travel, the first one that is sent
  /// that way, and the first one that is received from there.
  int length(int step) const { return step == 0 ? interior : width; }
  int first_sent(int step) const { return step > 0 ? interior : width; }
  int first_received(int step) const {
    return step < 0 ? 0 : (step > 0 ? width + interior : width);
  }

  /// This rank's array before an exchange, and after one.
  std::vector<double> before() const { return values(false); }
  std::vector<double> after() const { return values(true); }

  std::string name() const;
  std::string label() const;
  long long ghost_bytes() const;

 private:
  std::vector<double> values(bool with_ghosts) const;
};

}  // namespace perf::exchange
