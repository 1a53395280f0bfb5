// An exchange leaves the program's own messages alone, and may be dropped at any time.

#include <thread>

#include "harness/refusal.hpp"
#include "mpi_spy.hpp"
#include "ranks.hpp"

namespace stridefill::test {
namespace {

class Safety : public Ring {
 protected:
  /// Rows of 1 MiB, which MPI does not send before their receiver is ready. They hold the rank.
  Buffer<int> long_rows() const {
    Buffer<int> rows(queue(), {3, 1 << 18});
    fill(queue(), rows, rank);
    return rows;
  }

  void expect_a_new_exchange_to_work() const {
    const Buffer<double> u = new_array();
    HaloExchange exchange(queue(), ring);
    exchange.add(u, {1});
    exchange.run();
    EXPECT_EQ(contents(u), exchanged());
  }
};

TEST_F(Safety, TheProgramsOwnMessagesAreNeverMatched) {
  const int next = (rank + 1) % ranks;
  const int previous = (rank + ranks - 1) % ranks;
  const Buffer<double> u = new_array();
  HaloExchange exchange(queue(), ring);
  exchange.add(u, {1});

  // A receive that takes anything waits through a whole exchange.
  int received = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, ring, &request);
  exchange.run();
  MPI_Send(&rank, 1, MPI_INT, next, 0, ring);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, previous);
  MPI_Barrier(ring);

  // So does a message.
  MPI_Isend(&next, 1, MPI_INT, next, 1, ring, &request);
  exchange.run();
  MPI_Recv(&received, 1, MPI_INT, previous, 1, ring, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, rank);
  EXPECT_EQ(contents(u), exchanged());
}

TEST_F(Safety, TwoExchangesMayBeInFlightTogether) {
  const Buffer<double> u = new_array();
  const Buffer<double> v = new_array(0.5);
  HaloExchange of_u(queue(), ring);
  HaloExchange of_v(queue(), ring);
  of_u.add(u, {1});
  of_v.add(v, {1});
  of_u.prepare();
  of_v.prepare();
  (rank % 2 == 0 ? of_u : of_v).start();
  (rank % 2 == 0 ? of_v : of_u).start();
  of_v.finish();
  of_u.finish();
  EXPECT_EQ(contents(u), exchanged());
  EXPECT_EQ(contents(v), exchanged(0.5));
}

TEST_F(Safety, AnExchangeDroppedInFlightWritesNothingAndStillServesItsNeighbours) {
  STRIDEFILL_NEEDS_RANKS(2);
  const Buffer<int> rows = long_rows();
  const bool drops = rank % 3 != 0;
  {
    HaloExchange exchange(queue(), ring);
    exchange.add(rows, {1, 0});
    exchange.start();
    if (!drops) exchange.finish();
  }
  EXPECT_EQ(contents(rows).back(), drops ? rank : (rank + 1) % ranks);
  expect_a_new_exchange_to_work();
}

TEST_F(Safety, AnExchangeMayBeDroppedInFlightThoughItsNeighboursNeverStart) {
  const Buffer<int> rows = long_rows();
  {
    HaloExchange exchange(queue(), ring);
    exchange.add(rows, {1, 0});
    exchange.prepare();
    if (rank == 0) exchange.start();
  }
  EXPECT_EQ(contents(rows).back(), rank);
  expect_a_new_exchange_to_work();
}

TEST_F(Safety, ARankWhoseNeighbourHasLeftIsToldSo) {
  STRIDEFILL_NEEDS_RANKS(2);
  const Buffer<double> u = new_array();
  {
    HaloExchange exchange(queue(), ring);
    exchange.add(u, {1});
    exchange.prepare();
    if (rank == 0) {
      EXPECT_REFUSED(exchange.run(), "has dropped its exchange");
    }
  }
  EXPECT_EQ(contents(u), untouched());
  expect_a_new_exchange_to_work();
}

TEST_F(Safety, ARankThatLeavesBeforeItsFirstStartIsNoticedByAllThatPrepare) {
  STRIDEFILL_NEEDS_RANKS(2);
  const Buffer<double> u = new_array();
  for (const int leaving : {0, ranks - 1}) {
    HaloExchange exchange(queue(), ring);
    exchange.add(u, {1});
    if (rank == leaving) continue;
    EXPECT_REFUSED(exchange.run(), "has dropped its exchange");
  }
  EXPECT_EQ(contents(u), untouched());
  expect_a_new_exchange_to_work();
}

TEST_F(Safety, ExchangesOfHalosMayFirstStartInAnyOrder) {
  const Buffer<double> arrays[] = {new_array(), new_array(0.5)};
  HaloExchange exchanges[] = {HaloExchange(queue(), ring), HaloExchange(queue(), ring)};
  for (const int i : {rank % 2, 1 - rank % 2}) exchanges[i].start(Halo(arrays[i], {1}));
  for (HaloExchange& exchange : exchanges) exchange.finish();
  EXPECT_EQ(contents(arrays[0]), exchanged());
  EXPECT_EQ(contents(arrays[1]), exchanged(0.5));
}

TEST_F(Safety, ARankThatTestsLetsItsNeighbourFinishFirst) {
  STRIDEFILL_NEEDS_RANKS(2);
  const Grid pair({2}, {1});
  if (!pair.has_this_rank()) return;
  const Buffer<int> rows = long_rows();
  HaloExchange halos(queue(), pair, options_for(1));
  halos.start(Halo(rows, {1, 0}));
  if (rank == 0) {
    while (!halos.test()) std::this_thread::yield();
    MPI_Barrier(pair);
    EXPECT_EQ(contents(rows).back(), 0) << "test writes nothing";
    halos.finish();
  } else {
    halos.finish();
    MPI_Barrier(pair);
  }
  EXPECT_EQ(contents(rows).back(), 1 - rank);
}

TEST_F(Safety, TheCommunicatorsOfDroppedExchangesAreUsedAgain) {
  expect_a_new_exchange_to_work();
  const std::size_t before = mpi_calls().duplicates;
  for (int i = 0; i < 20; ++i) expect_a_new_exchange_to_work();
  EXPECT_EQ(mpi_calls().duplicates, before);
}

TEST_F(Safety, AHaloIsHeldUntilItsRunHasFinishedAndNoLonger) {
  HaloExchange halos(queue(), ring);
  std::weak_ptr<const void> memory;
  {
    const Buffer<double> u = new_array();
    memory = u.view().owner();
    halos.start(Halo(u, {1}));
  }
  EXPECT_FALSE(memory.expired());
  halos.finish();
  EXPECT_TRUE(memory.expired());
}

TEST_F(Safety, PartsAreHeldByTheirHaloAlone) {
  HaloExchange halos(queue(), ring);
  std::weak_ptr<const void> memory;
  Halo parts;
  {
    const Buffer<double> u = new_array();
    memory = u.view().owner();
    parts = halos.connect(
        HaloParts().send(rank, 0, u.view().at(0, 1)).receive(rank, 0, u.view().at(0, 0)));
  }
  halos.start(parts);
  parts = Halo();
  EXPECT_FALSE(memory.expired());
  halos.finish();
  EXPECT_TRUE(memory.expired());
}

TEST_F(Safety, AFieldThatIsReboundToItsOwnerIsKeptAlive) {
  HaloExchange exchange(queue(), ring);
  std::weak_ptr<const void> memory;
  {
    const Buffer<double> u = new_array();
    memory = u.view().owner();
    // It has the type of an owner, as an unmanaged Kokkos View has, but owns nothing.
    const auto field = exchange.add(decltype(u.view())(u.view().descriptor(), nullptr), {1});
    exchange.rebind(field, u.view());
  }
  EXPECT_FALSE(memory.expired());
}

TEST_F(Safety, AnExchangeMayBeMovedInFlight) {
  const Buffer<double> u = new_array();
  HaloExchange first(queue(), ring);
  first.add(u, {1});
  first.start();
  HaloExchange second = std::move(first);
  // NOLINTNEXTLINE(bugprone-use-after-move): that is what is tested.
  EXPECT_REFUSED(first.finish(), "moved from");
  second.finish();
  EXPECT_EQ(contents(u), exchanged());
}

TEST_F(Safety, AnExchangeKeepsItsLastEightArraysAlive) {
  HaloExchange exchange(queue(), ring);
  std::weak_ptr<const void> memory;
  HaloExchange::Field field{};
  {
    const Buffer<double> u = new_array();
    memory = u.view().owner();
    field = exchange.add(u, {1});
  }
  for (int later = 1; later <= 8; ++later) {
    exchange.run();
    EXPECT_FALSE(memory.expired());
    exchange.rebind(field, new_array());
  }
  EXPECT_TRUE(memory.expired());
}

TEST_F(Safety, NoFieldsIsNoWork) {
  HaloExchange empty(queue(), ring);
  empty.run();
  EXPECT_EQ(empty.costs().messages, 0U);

  const Buffer<double> u = new_array();
  HaloExchange exchange(queue(), ring);
  exchange.add(u, {1});
  exchange.add(Buffer<float>(queue(), {4, 0}), {1, 0});
  exchange.run({});
  EXPECT_EQ(contents(u), untouched());
  exchange.run();
  EXPECT_EQ(contents(u), exchanged());
}

}  // namespace
}  // namespace stridefill::test
