#include "graph.hpp"

#include <algorithm>
#include <numeric>

#include "harness/random.hpp"

namespace stridefill::test {

using std::size_t;

HaloLists Graph::lists_of(int rank) const {
  HaloLists lists;
  for (const Edge& edge : edges) {
    if (edge.sender == rank) lists.send(edge.receiver, edge.owned);
    if (edge.receiver == rank) lists.receive(edge.sender, edge.ghosts.data(), edge.ghosts.size());
  }
  return lists;
}

Graph random_graph(int ranks, std::uint64_t seed) {
  Random random(seed);
  Graph graph;
  const bool is_orderly =
      random.one_in(2);  // Then no list repeats an index, and ghosts lie together.
  std::vector<std::vector<int>> free_ghosts;
  for (int rank = 0; rank < ranks; ++rank) {
    graph.extents.push_back(random.one_in(5) ? 0 : static_cast<int>(random.between(1, 90)));
    auto& ghosts = free_ghosts.emplace_back(static_cast<size_t>(graph.extents.back()));
    std::iota(ghosts.rbegin(), ghosts.rend(), 0);
    if (!is_orderly) random.shuffle(ghosts);
  }
  for (auto count = random.between(0, std::int64_t{3} * ranks); count > 0; --count) {
    const size_t sender = random.index(graph.extents.size());
    const size_t receiver = random.index(graph.extents.size());
    Graph::Edge edge{static_cast<int>(sender), static_cast<int>(receiver), {}, {}};
    std::vector<int> owned(static_cast<size_t>(graph.extents[sender]));
    std::iota(owned.begin(), owned.end(), 0);
    random.shuffle(owned);
    std::vector<int>& ghosts = free_ghosts[receiver];
    const size_t length = std::min({random.index(40), owned.size(), ghosts.size()});
    for (size_t i = 0; i < length; ++i) {
      edge.owned.push_back(owned[is_orderly ? i : random.index(length)]);
      edge.ghosts.push_back(ghosts.back());
      ghosts.pop_back();
    }
    graph.edges.push_back(edge);
  }
  return graph;
}

}  // namespace stridefill::test
