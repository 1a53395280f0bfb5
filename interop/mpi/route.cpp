#include "route.hpp"

#include <algorithm>

namespace stridefill::mpi {
namespace {

Direction opposite(Direction direction) noexcept {
  for (int& step : direction) step = -step;
  return direction;
}

}  // namespace

Route route_of(const Neighbourhood& blocks, const Topology& topology, const Element& element) {
  const Block& own = *blocks.at(here);
  Route route;
  for (const auto& [direction, rank] : topology.neighbours) {
    const Region ours(blocks, here, direction);
    if (ours.bytes() > 0) {
      route.received.push_back(
          {rank, ours.received(), own.memory_order, ours.wrapping_signs(0), ours.bytes()});
    }
    const Region theirs(blocks, direction, opposite(direction));
    if (theirs.bytes() > 0) {
      route.sent.push_back(
          {rank, theirs.source(own), blocks.at(direction)->memory_order, {}, theirs.bytes()});
    }
  }
  // The receiver sees each direction from the other end, so its order is the reverse of ours.
  std::reverse(route.sent.begin(), route.sent.end());
  route.rule_calls = rule_calls_of(blocks, element);
  return route;
}

}  // namespace stridefill::mpi
