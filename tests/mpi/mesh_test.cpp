// Lists and parts, against plain loops over all the ranks' data.

#include <numeric>

#include "graph.hpp"
#include "harness/random.hpp"
#include "ranks.hpp"

namespace stridefill::test {
namespace {

using std::size_t;

/// Each rank's elements, in row-major order.
template <class T>
using Whole = std::vector<std::vector<T>>;

template <class T>
Whole<T> random_data(const std::vector<int>& extents, size_t slice, Random& random) {
  Whole<T> whole;
  for (const int extent : extents) {
    for (T& value : whole.emplace_back(static_cast<size_t>(extent) * slice)) {
      value = static_cast<T>(static_cast<double>(random.between(-9999, 9999)) / 7);
    }
  }
  return whole;
}

/// With an `op` it reduces.
template <class T>
Whole<T> after_lists(const Graph& graph, const Whole<T>& before, size_t slice,
                     std::optional<Op> op) {
  Whole<T> after = before;
  for (const Graph::Edge& edge : graph.edges) {
    const auto sender = static_cast<size_t>(edge.sender);
    const auto receiver = static_cast<size_t>(edge.receiver);
    for (size_t i = 0; i < edge.owned.size() * slice; ++i) {
      const size_t owned = static_cast<size_t>(edge.owned[i / slice]) * slice + i % slice;
      const size_t ghost = static_cast<size_t>(edge.ghosts[i / slice]) * slice + i % slice;
      T& owner = after[sender][owned];
      const T deposit = before[receiver][ghost];
      if (op) {
        owner = *op == Op::sum ? owner + deposit : std::max(owner, deposit);
      } else {
        after[receiver][ghost] = before[sender][owned];
      }
    }
  }
  return after;
}

/// An array of the shape (extent, slice), in either order in memory.
template <class T>
class Slices {
 public:
  Slices(const std::vector<T>& values, size_t slice, bool is_transposed)
      : dense_(queue(), {values.size() / slice, slice}), array_(dense_.view()) {
    dense_.upload(values);
    if (!is_transposed) return;
    array_ = Buffer<T>(queue(), {slice, values.size() / slice}).view().permute({1, 0});
    copy(queue(), array_, dense_);
  }

  const auto& array() const { return array_; }
  std::vector<T> values() const {
    copy(queue(), dense_, array_);
    return contents(dense_);
  }

 private:
  Buffer<T> dense_;
  View<T, std::shared_ptr<const void>> array_;
};

void for_random_seeds(const std::function<void(MPI_Comm, HaloExchange&, std::uint64_t)>& check) {
  on_every_count_of_ranks([&](MPI_Comm group) {
    for (int turn = 0; turn < 3; ++turn) {
      HaloExchange halos(queue(), group, options_for(turn));
      for (int number = turn; number < settings().random_problems / 2; number += 3) {
        const auto seed = static_cast<unsigned>(100 * number + size_of(group));
        SCOPED_TRACE("seed " + std::to_string(seed) + " on " + std::to_string(size_of(group)) +
                     " ranks");
        check(group, halos, seed);
      }
    }
  });
}

using Mesh = Ring;

TEST_F(Mesh, ListsFillAndReduceInTheOrderOfTheirCalls) {
  for_random_seeds([](MPI_Comm group, HaloExchange& halos, std::uint64_t seed) {
    const Graph graph = random_graph(size_of(group), seed);
    const auto own = static_cast<size_t>(rank_in(group));
    const ConnectedLists lists = halos.connect(graph.lists_of(rank_in(group)));
    Random random(seed);
    for (const std::optional<Op> op : {std::optional<Op>(), {Op::sum}, {Op::max}, {Op::sum}}) {
      const Whole<double> doubles = random_data<double>(graph.extents, 3, random);
      const Whole<int> ints = random_data<int>(graph.extents, 1, random);
      const Slices<double> tracers(doubles[own], 3, own % 2 == 1);
      const Slices<int> labels(ints[own], 1, false);
      const std::vector<Halo> both{Halo(tracers.array().permute({1, 0}), lists, 1),
                                   Halo(labels.array().at(1, 0), lists)};
      op ? halos.reduce(both, *op) : halos.run(both);
      EXPECT_EQ(tracers.values(), after_lists(graph, doubles, 3, op)[own]);
      EXPECT_EQ(labels.values(), after_lists(graph, ints, 1, op)[own]);
    }
  });
}

/// Each rank has some square blocks.
constexpr int blocks = 3;
constexpr int side = 12;

/// A rectangle of one block, in some orientation.
struct Patch {
  Patch(int ranks, const int (&patch_shape)[2], Random& random)
      : rank(random.index(static_cast<size_t>(ranks))),
        block(static_cast<int>(random.index(blocks))),
        shape{patch_shape[0], patch_shape[1]},
        first{static_cast<int>(random.between(0, side - shape[0])),
              static_cast<int>(random.between(0, side - shape[1]))},
        is_transposed(random.one_in(3)),
        is_reversed(random.one_in(3)) {}

  auto in(const Buffer<double>& all) const {
    auto cells = all.view().at(0, block);
    if (is_transposed) cells = cells.permute({1, 0});
    cells = cells.slice(0, first[0], first[0] + shape[0]).slice(1, first[1], first[1] + shape[1]);
    return is_reversed ? cells.reversed(1) : cells;
  }

  size_t offset_of(int i, int j) const {
    const int row = first[0] + i;
    const int column = first[1] + (is_reversed ? shape[1] - 1 - j : j);
    const int offset =
        block * side * side + (is_transposed ? column * side + row : row * side + column);
    return static_cast<size_t>(offset);
  }

  size_t rank;
  int block;
  int shape[2];
  int first[2];
  bool is_transposed;
  bool is_reversed;
};

TEST_F(Mesh, PartsAreAllReadFirstAndThenTakeEffectInTheOrderOfTheirCalls) {
  for_random_seeds([](MPI_Comm group, HaloExchange& halos, std::uint64_t seed) {
    const int count = size_of(group);
    const auto own = static_cast<size_t>(rank_in(group));
    Random random(seed);
    const Whole<double> before = random_data<double>(
        std::vector<int>(static_cast<size_t>(count), blocks), size_t{side} * side, random);
    Whole<double> after = before;
    const Buffer<double> u(queue(), {blocks, side, side});
    HaloParts parts;
    for (auto left = random.between(0, std::int64_t{4} * count); left > 0; --left) {
      const int shape[2] = {static_cast<int>(random.index(side + 1)),
                            static_cast<int>(random.index(side + 1))};
      const Patch from(count, shape, random);
      const Patch to(count, shape, random);
      const std::int64_t key = 1000 * random.between(-99, 99) + left;
      const bool negates = random.one_in(3);
      const bool adds = random.one_in(3);
      if (from.rank == own)
        parts.send(static_cast<int>(to.rank), key, negates ? negated(from.in(u)) : from.in(u));
      if (to.rank == own)
        parts.receive(static_cast<int>(from.rank), key, adds ? accumulating(to.in(u)) : to.in(u));
      for (int cell = 0; cell < shape[0] * shape[1]; ++cell) {
        const double sent = before[from.rank][from.offset_of(cell / shape[1], cell % shape[1])];
        double& target = after[to.rank][to.offset_of(cell / shape[1], cell % shape[1])];
        target = (adds ? target : 0) + (negates ? -sent : sent);
      }
    }
    const Halo halo = halos.connect(parts);
    for (int run = 0; run < 2; ++run) {
      u.upload(before[own]);
      halos.run(halo);
      EXPECT_EQ(contents(u), after[own]);
    }
  });
}

TEST_F(Mesh, OneRunTakesEveryKindOfHaloInOneMessageForEachNeighbour) {
  const int next = (rank + 1) % ranks;
  const int previous = (rank + ranks - 1) % ranks;
  const Buffer<double> arrays[] = {new_array(0), new_array(1), new_array(2), new_array(3)};
  HaloExchange halos(queue(), ring, options_for(0));
  const auto field = halos.add(arrays[0], {1});
  const ConnectedLists lists = halos.connect(HaloLists()
                                                 .send(next, {4})
                                                 .send(previous, {1})
                                                 .receive(previous, {0})
                                                 .receive_range(next, 5, 6));
  const auto cell = [&](int index) { return arrays[3].view().at(0, index); };
  const Halo parts = halos.connect(HaloParts()
                                       .send(next, 0, cell(4))
                                       .send(previous, 1, cell(1))
                                       .receive(previous, 0, cell(0))
                                       .receive(next, 1, cell(5)));
  halos.run({Halo(arrays[1], {1}), parts, field, Halo(arrays[2], lists)});
  for (int i = 0; i < 4; ++i) EXPECT_EQ(contents(arrays[i]), exchanged(i)) << i;
  EXPECT_EQ(halos.costs().messages, static_cast<size_t>(std::min(ranks - 1, 2)));
}

}  // namespace
}  // namespace stridefill::test
