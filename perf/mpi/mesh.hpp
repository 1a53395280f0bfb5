/// \file
/// A partitioned mesh, of which a rank knows only lists of indices.
#pragma once

#include <map>
#include <vector>

#include "ranks.hpp"

namespace perf::exchange {

/// Each rank owns a cube of cells, which are numbered near each other but in no regular order. One
/// layer of ghosts follows them in the array (cell, value), grouped by the rank that owns them.
struct Mesh {
  struct Link {
    std::vector<int> sent;    ///< This rank's cells, in ascending order.
    std::vector<int> owners;  ///< The other rank's number for each ghost that comes from it.
    int first_ghost = 0;
  };

  Mesh(const Ranks& grid, int cells_on_side, int values_per_cell, bool is_reduced);

  /// This rank's array before an exchange, and after one.
  std::vector<double> before() const;
  std::vector<double> after() const;

  std::string name() const;
  std::string label() const;
  long long ghost_bytes() const;

  Ranks ranks;
  int side;
  int values;
  bool reduces;
  int owned;
  int cells;                  ///< With the ghosts.
  std::map<int, Link> links;  ///< By rank.
};

}  // namespace perf::exchange
