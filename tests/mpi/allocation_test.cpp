// A warm run allocates nothing, and memory stays flat however long an exchange is used.

#include "harness/random.hpp"
#include "heap_spy.hpp"
#include "mpi_spy.hpp"
#include "ranks.hpp"

namespace stridefill::test {
namespace {

using Allocation = Ring;

TEST_F(Allocation, AWarmRunMakesNoneThoughArraysAndSubsetsAlternate) {
  const Buffer<double> u = new_array();
  const Buffer<double> next = new_array(0.5);
  const Buffer<float> p(queue(), {6, 6});
  HaloExchange exchange(queue(), ring);
  const HaloExchange::Field state = exchange.add(u, {1});
  const HaloExchange::Field pressure = exchange.add(p, {1, 1}, Boundary().both(1, Side::mirror()));
  const auto allocations_in_two_steps = [&] {
    const std::size_t before = heap().allocations;
    for (const Buffer<double>* array : {&next, &u}) {
      exchange.rebind(state, *array);
      exchange.run();
      exchange.run({pressure});
      exchange.run({state});
    }
    return heap().allocations - before;
  };
  EXPECT_GT(allocations_in_two_steps(), 0U) << "the first runs are planned";
  EXPECT_EQ(allocations_in_two_steps(), 0U);
  EXPECT_EQ(contents(next), exchanged(0.5));
}

TEST_F(Allocation, AWarmRunOfHalosMakesNoneThoughTheirValuesChange) {
  const Buffer<double> arrays[] = {{queue(), {6, 6}}, {queue(), {6, 6}}};
  const Grid line({ranks}, {0});
  HaloExchange halos(queue(), line);
  const ConnectedLists lists = halos.connect(
      HaloLists().send((rank + 1) % ranks, {3, 1}).receive((rank + ranks - 1) % ranks, {5, 0}));
  for (const Buffer<double>& u : arrays) fill(queue(), u, 0);
  std::size_t before = 0;
  for (int step = 0; step < 12; ++step) {
    if (step == 6) before = heap().allocations;
    const Buffer<double>& u = arrays[step % 2];
    halos.run(Halo(u, lists));
    halos.reduce({Halo(u, lists), Halo(arrays[1 - step % 2], {1, 1}, Side::mirror())}, Op::max);
    halos.run(Halo(u, {1, 1}, Side::constant(step)));
  }
  EXPECT_EQ(heap().allocations, before);
  EXPECT_EQ(contents(arrays[1]).front(), 11);
}

/// These are long, so they run on two ranks and on the host alone.
using LongUse = Ring;

TEST_F(LongUse, AHundredThousandRunsOnNewArraysWithNewValuesAllocateNothing) {
  constexpr std::ptrdiff_t columns = 80;
  constexpr int places = 1000;
  std::vector<double> pool(3 * columns + places);
  for (int turn = 0; turn < 2; ++turn) {
    HaloExchange halos(queue(), ring, options_for(turn));
    std::size_t before = 0;
    int wrong = 0;
    for (int run = 0; run < 50002; ++run) {
      if (run == 2) before = heap().allocations;
      double* cells = pool.data() + run % places;
      cells[columns + 1] = run + 0.5 * rank;
      halos.run(Halo(view(cells, {3, columns}), {1, 1}, Boundary().low(1, Side::dirichlet(run))));
      const double next = run + 0.5 * ((rank + 1) % ranks);
      wrong += cells[2 * columns + 1] != next || cells[2 * columns] != 2 * run - next ? 1 : 0;
    }
    EXPECT_EQ(heap().allocations, before);
    EXPECT_EQ(wrong, 0);
  }
}

TEST_F(LongUse, MemoryStaysFlatOverAThousandConnects) {
  const Buffer<double> u = new_array();
  HaloExchange halos(queue(), MPI_COMM_WORLD);
  std::int64_t before = 0;
  for (int i = 0; i < 1010; ++i) {
    if (i == 10) before = heap().bytes;
    halos.run(Halo(u, halos.connect(HaloLists()
                                        .send((rank + 1) % ranks, {4, 1})
                                        .receive((rank + ranks - 1) % ranks, {0, 5}))));
  }
  EXPECT_LE(heap().bytes, before + 4096);
  EXPECT_EQ(contents(u).front(), exchanged().front());
}

TEST_F(LongUse, MemoryIsBoundedOverEverNewLayouts) {
  std::vector<double> cells(3000);
  HaloExchange halos(queue(), ring);
  std::int64_t before = 0;
  for (int extent = 3; extent < 3000; ++extent) {
    if (extent == 500) before = heap().bytes;
    halos.run(Halo(view(cells.data(), {extent}), {1}));
  }
  EXPECT_LE(heap().bytes, before + before / 10);
}

TEST_F(LongUse, OneFieldOfManyCostsWhatItDoesAloneAndRebindingCostsNothing) {
  constexpr std::size_t count = 1000;
  std::vector<double> cells(12 * count);
  HaloExchange exchange(queue(), ring);
  for (std::size_t i = 0; i < count; ++i) exchange.add(view(&cells[12 * i], {6}), {1});
  exchange.run();
  const std::int64_t before = heap().bytes;
  Random random(1);
  for (int run = 0; run < 300; ++run) {
    const std::size_t i = random.index(count);
    exchange.rebind({i}, view(&cells[12 * i + 6 * random.index(2)], {6}));
    exchange.run();
  }
  EXPECT_LE(heap().bytes, before + std::int64_t{300} * 256);

  const std::size_t allocations = heap().allocations;
  exchange.run({HaloExchange::Field{count - 1}});
  EXPECT_LT(heap().allocations - allocations, count / 2);
  EXPECT_EQ(exchange.costs().bytes_received, exchange.costs().bytes_sent);
  EXPECT_LE(exchange.costs().bytes_sent, 32U);
}

TEST_F(LongUse, ARankMayDropAThousandExchangesBeforeItsNeighbourDoes) {
  std::vector<HaloExchange> kept;
  const std::size_t before = mpi_calls().probes;
  for (int i = 0; i < 1000; ++i) {
    HaloExchange halos(queue(), ring, options_for(1));
    if (rank != 0) kept.push_back(std::move(halos));
  }
  EXPECT_LE(mpi_calls().probes - before, 20000U) << "a drop looks at no other exchange";
}

}  // namespace
}  // namespace stridefill::test
