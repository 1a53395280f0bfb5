/// \file
/// An unstructured mesh that is divided among ranks, described whole.
#pragma once

#include <cstdint>
#include <vector>

#include <stridefill/mpi.hpp>

namespace stridefill::test {

struct Graph {
  /// One call of `send`, and the call of `receive` that matches it.
  struct Edge {
    int sender;
    int receiver;
    std::vector<int> owned;
    std::vector<int> ghosts;
  };

  std::vector<int> extents;  ///< Of each rank's array.
  std::vector<Edge> edges;

  HaloLists lists_of(int rank) const;
};

/// It has empty ranks, ranks that are their own neighbours, and indices that are sent many times.
Graph random_graph(int ranks, std::uint64_t seed);

}  // namespace stridefill::test
