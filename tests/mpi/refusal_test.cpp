// A wrong call gets a clear error, on every rank where the call is collective, and writes nothing.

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

TEST_F(Refusal, ACommunicatorMustBeCartesian) {
  EXPECT_REFUSED(HaloExchange(queue(), MPI_COMM_WORLD), "not Cartesian", "MPI_Cart_create");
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
  expect(adding({8, 8}, {1, 1}, Boundary(), {1}), "the dimension that divides axis 0");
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
  EXPECT_REFUSED(exchange.start({HaloExchange::Field{1}}), "there is no field 1");
  EXPECT_REFUSED(exchange.add(u, {1}), "before the first start");
  exchange.start();
  EXPECT_REFUSED(exchange.start(), "in flight", "call finish first");
  EXPECT_REFUSED(exchange.rebind(field, new_array()), "in flight");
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
    EXPECT_REFUSED(exchange.finish(), "has started other fields");
    EXPECT_REFUSED(exchange.start(), "make a new exchange");
    EXPECT_EQ(contents(u), untouched());
    EXPECT_EQ(contents(v), untouched());
  }
}

}  // namespace
}  // namespace stridefill::test
