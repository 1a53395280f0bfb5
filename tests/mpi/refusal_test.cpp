// A wrong call gets a clear error, on every rank where the call is collective, and writes nothing.

#include <thread>

#include "harness/refusal.hpp"
#include "ranks.hpp"

namespace stridefill::test {
namespace {

class Refusal : public Ring {
 protected:
  using Adding = std::function<void(HaloExchange&)>;

  /// The last rank adds a second field by `odd`, and the others by `usual`. Every rank must refuse
  /// to start with all these phrases, and leave the first field alone.
  void expect_refused_everywhere(MPI_Comm grid, const Adding& usual, const Adding& odd,
                                 std::initializer_list<const char*> phrases) {
    const Buffer<double> good = new_array();
    HaloExchange exchange(queue(), grid);
    exchange.add(good, {1});
    (rank == ranks - 1 ? odd : usual)(exchange);
    EXPECT_TRUE(refuses([&] { exchange.start(); }, phrases));
    EXPECT_TRUE(refuses([&] { exchange.prepare(); }, phrases));
    EXPECT_EQ(contents(good), untouched());
  }

  /// Adds a new array with the arguments given.
  template <class T = double>
  static Adding adding(const IndexList& extents, const IndexList& widths,
                       const Boundary& rules = Boundary(), const IndexList& axes = {}) {
    return [=](HaloExchange& exchange) {
      exchange.add(Buffer<T>(queue(), extents), widths, rules, axes);
    };
  }

  Grid line{{ranks}, {0}};
};

TEST_F(Refusal, WidthsNeedACartesianCommunicator) {
  HaloExchange halos(queue(), MPI_COMM_WORLD);
  EXPECT_REFUSED(halos.run(Halo(new_array(), {1})), "not Cartesian", "MPI_Cart_create");
  EXPECT_REFUSED(HaloExchange(queue(), MPI_COMM_NULL), "MPI_COMM_NULL");
}

TEST_F(Refusal, AFieldThatIsWrongOnOneRankIsRefusedOnAll) {
  const std::string where = "on rank " + std::to_string(ranks - 1) + ", field 1: ";
  const auto expect = [&](const Adding& odd, const char* phrase) {
    expect_refused_everywhere(ring, adding({8, 8}, {1, 1}), odd, {where.c_str(), phrase});
  };
  expect(adding({8, 8}, {1}), "1 widths given");
  expect(adding({8, 8}, {1, -1}), "negative width");
  expect(adding({8, 8}, {5, 1}), "with its ghost cells");
  expect(adding({0, 8}, {1, 1}), "with its ghost cells");
  expect(adding({8, 8}, {1, 1}, Boundary(), {2}), "is to divide axis 2");
  expect(adding({8, 8}, {1, 1}, Boundary(), {0, 1}), "2 axes are listed");
  expect(adding({8, 8}, {1, 1}, Boundary().low(1, Side::mirror().negating({0}))),
         "no channel axis");
  expect(
      [](HaloExchange& e) {
        e.add(view(static_cast<double*>(nullptr), {8, 8}), {1, 1});
      },
      "null");
}

TEST_F(Refusal, RulesMustSuitTheCommunicatorsPeriods) {
  const Adding walled = adding({8}, {1}, Boundary().high(0, Side::mirror()));
  expect_refused_everywhere(ring, walled, walled, {"periodic along axis 0", "high side"});
  const Adding wrapped = adding({8}, {1}, Boundary(Side::periodic()));
  expect_refused_everywhere(line, wrapped, wrapped, {"not periodic", "a period of 1"});
}

TEST_F(Refusal, NeighboursThatDisagreeAreRefusedOnAllRanks) {
  STRIDEFILL_NEEDS_RANKS(2);
  const auto expect = [&](const Adding& odd, const char* phrase) {
    expect_refused_everywhere(line, adding({8, 8}, {1, 1}), odd, {phrase});
  };
  expect([](HaloExchange& /*exchange*/) {}, "the count of fields is 2, but it is 1");
  expect(adding<std::int64_t>({8, 8}, {1, 1}), "field 1: the element type is f64 here, but i64");
  expect(adding({8, 9}, {1, 1}), "the extent of axis 1 is 8 here, but 9");
  expect(adding({8, 8}, {2, 1}), "width of axis 0 is 1 here, but 2");
  expect(adding({8, 8}, {1, 0}), "width of axis 1 is 1 here, but 0");
  expect(adding({8, 8, 1}, {1, 1, 0}), "the count of axes");
  expect(adding({8, 8}, {1, 1}, Boundary().on_nodes(0)), "on_nodes of axis 0");
  expect(adding({8, 8}, {1, 1}, Boundary().without_corners()), "without_corners");
  expect(adding({8, 8}, {1, 1}, Boundary(), {1}), "dimension that divides axis 0");
  expect(
      [](HaloExchange& e) {
        e.add(channels(Buffer<double>(queue(), {8, 8, 2})), {1, 1});
      },
      "the count of channels");
}

TEST_F(Refusal, AGhostLayerMustFitInTheNeighboursInterior) {
  STRIDEFILL_NEEDS_RANKS(2);
  expect_refused_everywhere(ring, adding({8}, {2}), adding({5}, {2}),
                            {"has width 2", "wider than the interior of 1", "fewer ranks"});
  const Boundary nodes = Boundary().on_nodes(0);
  expect_refused_everywhere(ring, adding({8}, {2}, nodes), adding({6}, {2}, nodes),
                            {"the node that the two share"});
  const auto one_sided = [](int extent) -> Adding {
    return
        [=](HaloExchange& e) { e.add(Buffer<int>(queue(), {extent}), {0}, {2}, Side::reflect()); };
  };
  expect_refused_everywhere(line, one_sided(8), one_sided(4), {"reflects 3 cells", "has 2"});
}

TEST_F(Refusal, CallsOutOfTurnLeaveTheExchangeUsable) {
  const Buffer<double> u = new_array();
  HaloExchange exchange(queue(), ring);
  const HaloExchange::Field field = exchange.add(u, {1});
  EXPECT_REFUSED(exchange.finish(), "call start first");
  EXPECT_REFUSED(exchange.test(), "call start first");
  exchange.prepare();
  EXPECT_REFUSED(exchange.add(u, {1}), "before the first start");
  exchange.start();
  EXPECT_REFUSED(exchange.start(), "in flight", "call finish first");
  EXPECT_REFUSED(exchange.rebind(field, new_array()), "in flight");
  EXPECT_REFUSED(exchange.connect(HaloLists()), "in flight");
  exchange.finish();
  EXPECT_REFUSED(exchange.finish(), "call start first");
  EXPECT_EQ(contents(u), exchanged());
}

TEST_F(Refusal, AReboundArrayMustHaveTheSameLayoutAndBeWritable) {
  const Buffer<double> u = new_array();
  HaloExchange exchange(queue(), ring);
  const HaloExchange::Field field = exchange.add(u, {1});
  EXPECT_REFUSED(exchange.rebind(field, Buffer<double>(queue(), {7})), "shape (7)", "shape (6)");
  EXPECT_REFUSED(exchange.rebind(field, Buffer<std::int64_t>(queue(), {6})), "i64", "f64");
  EXPECT_REFUSED(exchange.rebind(field, u.view().reversed(0)), "strides (-8)");
  EXPECT_REFUSED(exchange.rebind(field, view(static_cast<double*>(nullptr), {6})), "null");
  EXPECT_REFUSED(exchange.rebind({3}, u), "there is no field 3");
  Descriptor read_only = u.view().descriptor();
  read_only.read_only = true;
  EXPECT_REFUSED(exchange.rebind(field, View<double>(read_only)), "read-only");
  exchange.run();
  EXPECT_EQ(contents(u), exchanged());
}

TEST_F(Refusal, RanksThatStartDifferentFieldsAreToldSo) {
  STRIDEFILL_NEEDS_RANKS(2);
  const Grid pair({2}, {1});
  if (!pair.has_this_rank()) return;
  // First the messages are equally long, and then they are not.
  for (const bool starts_both : {false, true}) {
    const Buffer<double> u = new_array();
    const Buffer<double> v = new_array();
    HaloExchange exchange(queue(), pair);
    const HaloExchange::Field first = exchange.add(u, {1});
    const HaloExchange::Field second = exchange.add(v, {1});
    if (rank == 0) {
      exchange.start({first});
    } else {
      exchange.start({second, starts_both ? first : second});
    }
    EXPECT_REFUSED(exchange.finish(), starts_both ? "the count of fields" : "here, but field");
    EXPECT_REFUSED(exchange.start(), "make a new exchange");
    EXPECT_EQ(contents(u), untouched());
    EXPECT_EQ(contents(v), untouched());
  }
}

TEST_F(Refusal, ListsOfFieldsAreNeverTakenForEachOther) {
  STRIDEFILL_NEEDS_RANKS(2);
  const Grid pair({2}, {1});
  if (!pair.has_this_rank()) return;
  const Buffer<double> u = new_array();
  HaloExchange exchange(queue(), pair);
  // Of the second list, only field 0 sends anything.
  for (int i = 0; i < 16; ++i) exchange.add(u, {i == 1 || i == 4 ? 0 : 1});
  using Fields = std::vector<HaloExchange::Field>;
  EXPECT_REFUSED(exchange.run(rank == 0 ? Fields{{15}} : Fields{{0}, {1}, {4}}),
                 "the count of fields");
  EXPECT_EQ(contents(u), untouched());
}

TEST_F(Refusal, ARunThatSendsNothingStillCounts) {
  STRIDEFILL_NEEDS_RANKS(2);
  const Grid pair({2}, {1});
  if (!pair.has_this_rank()) return;
  const Buffer<double> u = new_array();
  HaloExchange halos(queue(), pair);
  const auto two_runs = [&] {
    halos.run(Halo(u, {rank}));
    halos.run(Halo(u, {1}));
  };
  EXPECT_REFUSED(two_runs(), "its run number", "every rank must make the same runs");
  EXPECT_EQ(contents(u), untouched());
}

TEST_F(Refusal, AWrongHaloSaysHowToMendItAndEndsTheExchange) {
  const Buffer<double> u = new_array();
  const Buffer<double> plane(queue(), {6, 6});
  using Run = std::function<void(HaloExchange&)>;
  const auto expect = [&](const Run& run, const char* phrase) {
    HaloExchange halos(queue(), line);
    EXPECT_TRUE(refuses([&] { run(halos); }, {phrase}));
    EXPECT_REFUSED(halos.run({}), "make a new exchange");
    EXPECT_EQ(contents(u), untouched());
  };
  const auto lists_of = [&](HaloExchange& halos) {
    return halos.connect(HaloLists().send(rank, {0}).receive(rank, {6}));
  };
  expect([&](auto& halos) { halos.run({Halo(u, {1}), Halo(u, {1, 1})}); }, "halo 1: 2 widths");
  expect([&](auto& halos) { halos.run(Halo()); }, "a default Halo");
  expect([&](auto& halos) { halos.run(Halo(u, ConnectedLists())); }, "not connected");
  expect([&](auto& halos) { halos.run({HaloExchange::Field{1}}); }, "there is no field 1");
  expect([&](auto& halos) { halos.run(Halo(u, lists_of(halos))); }, "hold the index 6");
  expect([&](auto& halos) { halos.run(Halo(u, lists_of(halos), 1)); }, "are to index axis 1");
  expect([&](auto& halos) { halos.reduce(halos.connect(HaloParts())); }, "cannot be reduced");
  expect([&](auto& halos) { halos.reduce(Halo(u, {1}, Side::dirichlet(1))); }, "computes");
  expect([&](auto& halos) { halos.reduce(Halo(Buffer<char>(queue(), {6}), {1})); },
         "cannot be reduced");
  expect(
      [&](auto& halos) {
        halos.run(Halo(plane, {0, 1}, Boundary().low(1, Side::constant(u.view()))));
      },
      "the low side of axis 1");
  HaloExchange other(queue(), line);
  const ConnectedLists foreign = lists_of(other);
  expect([&](auto& halos) { halos.run(Halo(u, foreign)); }, "another exchange");
}

TEST_F(Refusal, AReductionRefusesPointsThatTooManyRanksShare) {
  STRIDEFILL_NEEDS_RANKS(4);
  const Boundary nodes = Boundary().on_nodes(0);
  HaloExchange halos(queue(), ring);
  EXPECT_REFUSED(halos.reduce(Halo(Buffer<double>(queue(), {7}), {2}, nodes)), "the two nodes");
  const Grid square({2, 2}, {0, 0});
  if (!square.has_this_rank()) return;
  HaloExchange planes(queue(), square);
  EXPECT_REFUSED(planes.reduce(Halo(Buffer<double>(queue(), {6, 6}), {1, 1},
                                    Boundary(nodes).on_nodes(1).without_corners())),
                 "with its corners");
}

TEST_F(Refusal, ConnectNamesWhatIsWrongOnEveryRankAndLeavesTheExchangeUsable) {
  STRIDEFILL_NEEDS_RANKS(2);
  const Buffer<double> u = new_array();
  HaloExchange halos(queue(), ring);
  // The last rank alone gives `odd`, and the first alone gives `first`.
  const auto expect = [&](const auto& odd, const auto& first, const char* phrase) {
    const std::decay_t<decltype(odd)> none;
    EXPECT_TRUE(refuses([&] { halos.connect(rank == ranks - 1 ? odd
                                            : rank == 0       ? first
                                                              : none); },
                        {phrase}));
  };
  const int last = ranks - 1;
  expect(HaloLists().send(0, {1, 2}), HaloLists(), "0 indices are received from rank");
  expect(HaloLists().receive(0, {1, 2}), HaloLists().send(last, {1}), "which sends 1");
  expect(HaloLists().receive(0, {3}).receive(last, {3}), HaloLists(), "ghost 3 is received twice");
  expect(HaloLists().send(ranks, {1}), HaloLists(), "the communicator has");
  expect(HaloLists().send(0, {-1}), HaloLists(), "indices count from 0");
  const auto two = u.view().slice(0, 0, 2);
  expect(HaloParts().send(0, 7, two), HaloParts(), "receives none with that key");
  expect(HaloParts().receive(0, 7, two), HaloParts(), "sends none with that key");
  expect(HaloParts().send(0, 7, two), HaloParts().receive(last, 7, u), "sends f64 of shape (2)");
  expect(HaloParts().send(0, 7, two).send(0, 7, two), HaloParts(), "give each its own key");
  expect(HaloParts().send(0, 7, accumulating(two)), HaloParts(), "marked accumulating");
  expect(HaloParts().receive(0, 7, negated(two)), HaloParts(), "marked negated");
  EXPECT_REFUSED(rank == 0 ? void(halos.connect(HaloLists())) : void(halos.connect(HaloParts())),
                 "in the same order");
  halos.run(Halo(u, {1}));
  EXPECT_EQ(contents(u), exchanged());
}

TEST_F(Refusal, AThreadThatMpiForbidsIsRefused) {
  int level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&level);
  if (level >= MPI_THREAD_SERIALIZED) GTEST_SKIP() << "this MPI allows every thread";
  const Buffer<double> u = new_array();
  HaloExchange halos(queue(), ring);
  std::thread([&] {
    EXPECT_TRUE(refuses([&] { halos.run(Halo(u, {1})); }, {"MPI_THREAD_SERIALIZED"},
                        ErrorCode::unavailable));
  }).join();
  halos.run(Halo(u, {1}));
  EXPECT_EQ(contents(u), exchanged());
}

}  // namespace
}  // namespace stridefill::test
