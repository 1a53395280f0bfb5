/// \file
/// Where this rank lies in the grid of ranks.
#pragma once

#include <map>
#include <vector>

#include "by_axis.hpp"

namespace stridefill::mpi {

/// A step of -1, 0 or 1 along each of the communicator's dimensions.
using Direction = PerAxis<int>;

/// The direction of this rank itself.
inline constexpr Direction here{};

inline Direction opposite(Direction direction) noexcept {
  for (int& step : direction) step = -step;
  return direction;
}

/// Axes have two sides, and arrays of two are indexed by them.
enum : int { low = 0, high = 1 };

/// The side towards which a step of -1 or 1 goes.
inline int side_towards(int step) noexcept { return step < 0 ? low : high; }

inline const char* name_of_side(int side) noexcept { return side == low ? "low" : "high"; }

/// One dimension of a Cartesian communicator.
struct Dimension {
  int ranks;
  int coordinate;
  bool is_periodic;

  /// Whether this rank is the last one towards `side`.
  bool ends_at(int side) const noexcept { return coordinate == (side == low ? 0 : ranks - 1); }
  /// Whether another rank lies on that side. A rank that is alone on a periodic dimension has
  /// none: it wraps round by a rule.
  bool has_neighbour(int side) const noexcept {
    return ranks > 1 && (is_periodic || !ends_at(side));
  }
};

struct Topology {
  int rank = 0;
  bool is_cartesian = false;
  ByAxis<std::vector<Dimension>> dimensions;
  /// The rank in each direction that has one, diagonals included. One rank may lie in several.
  std::map<Direction, int> neighbours;
};

/// The place of one rank in a Cartesian grid, whose ranks count in row-major order as MPI's do.
Topology cartesian_topology(const std::vector<Dimension>& dimensions);

}  // namespace stridefill::mpi
