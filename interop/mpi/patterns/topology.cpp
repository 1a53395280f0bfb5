#include "topology.hpp"

namespace stridefill::mpi {
namespace {

int rank_towards(const std::vector<Dimension>& dimensions, const Direction& direction) noexcept {
  int rank = 0;
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    const Dimension& dimension = dimensions[i];
    const int coordinate = (dimension.coordinate + direction[i]) % dimension.ranks;
    rank = rank * dimension.ranks + (coordinate < 0 ? dimension.ranks - 1 : coordinate);
  }
  return rank;
}

}  // namespace

Topology cartesian_topology(const std::vector<Dimension>& dimensions) {
  Topology topology{rank_towards(dimensions, here), true, {dimensions}, {}};
  std::vector<Direction> directions{here};
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    const std::vector<Direction> so_far = directions;
    for (const int side : {low, high}) {
      if (!dimensions[i].has_neighbour(side)) continue;
      for (Direction direction : so_far) {
        direction[i] = side == low ? -1 : 1;
        directions.push_back(direction);
        topology.neighbours[direction] = rank_towards(dimensions, direction);
      }
    }
  }
  return topology;
}

}  // namespace stridefill::mpi
