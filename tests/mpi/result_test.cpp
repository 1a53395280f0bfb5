// What an exchange leaves in the arrays.

#include <algorithm>
#include <thread>

#include "harness/random.hpp"
#include "mpi_spy.hpp"
#include "problem.hpp"
#include "ranks.hpp"

namespace stridefill::test {
namespace {

using std::size_t;

/// This rank's block of a field.
struct Part {
  Part(const FieldSpec& spec, const Grid& grid, std::uint64_t layout_seed)
      : field(spec), place(place_in(spec, grid)), array(queue(), spec, place, layout_seed) {}

  static Point place_in(const FieldSpec& field, const Grid& grid) {
    Point place{};
    for (size_t axis = 0; axis < field.axes.size(); ++axis) {
      const int dimension = field.axes[axis].dimension;
      if (dimension >= 0) place[axis] = grid.coordinates()[static_cast<size_t>(dimension)];
    }
    return place;
  }

  std::vector<size_t> divided_axes(size_t dimensions) const {
    std::vector<size_t> axes(dimensions);
    for (size_t axis = 0; axis < field.axes.size(); ++axis) {
      const int dimension = field.axes[axis].dimension;
      if (dimension >= 0) axes[static_cast<size_t>(dimension)] = axis;
    }
    return axes;
  }

  HaloExchange::Field add_to(HaloExchange& exchange, size_t dimensions) const {
    return exchange.add(array.view(), array.widths(0), array.widths(1), array.boundary(),
                        divided_axes(dimensions));
  }

  Halo halo(size_t dimensions) const {
    return Halo(array.view(), array.widths(0), array.widths(1), array.boundary())
        .axes(divided_axes(dimensions));
  }

  bool is_untouched() const {
    return array.bytes() == array.bytes_with([&](const Point& index, int channel) {
      return field.initial(place, index, channel);
    });
  }

  bool equals_sweep() const {
    return array.bytes() == array.bytes_with([&](const Point& index, int channel) {
      return swept(field, place, index, channel);
    });
  }

  bool equals_its_part_of_fill_halo() const {
    const FieldSpec whole_field = field.undivided();
    const BlockArray whole(host_queue(), whole_field, {}, 0);
    fill_halo(host_queue(), whole.view(), whole.widths(0), whole.widths(1), whole.boundary());
    const std::vector<unsigned char> filled = whole.bytes();
    return array.bytes() == array.bytes_with([&](Point index, int channel) {
      for (size_t axis = 0; axis < field.axes.size(); ++axis) {
        index[axis] += field.axes[axis].start(place[axis]);
      }
      return whole.cell_in(filled, index, channel);
    });
  }

  FieldSpec field;
  Point place;
  BlockArray array;
};

bool has_one_rule_on_every_side(const FieldSpec& field) {
  const auto has_rules = [](const AxisSpec& axis) {
    const bool skips =
        axis.sides[0][0].kind == Side::Kind::skip || axis.sides[1][0].kind == Side::Kind::skip;
    const bool has_array = axis.sides[0][0].has_array || axis.sides[1][0].has_array;
    return axis.wraps || (!skips && !has_array && !axis.wall_widths);
  };
  return field.has_corners && !field.rules_vary &&
         std::all_of(field.axes.begin(), field.axes.end(), has_rules);
}

/// Calls `check` with random problems on every count of ranks, each with a grid and an exchange.
/// With an `op`, they are for a reduction.
void for_random_problems(
    int count, std::uint64_t first_seed, std::optional<Op> op,
    const std::function<void(const Problem&, const Grid&, HaloExchange&, std::uint64_t)>& check) {
  on_every_count_of_ranks([&](MPI_Comm group) {
    const int ranks = size_of(group);
    for (int number = 0; number < count; ++number) {
      const std::uint64_t seed = first_seed + static_cast<unsigned>(100 * number + ranks);
      SCOPED_TRACE("seed " + std::to_string(seed) + " on " + std::to_string(ranks) + " ranks");
      const Problem problem = op ? random_deposits(ranks, seed, *op) : random_problem(ranks, seed);
      const Grid grid(problem.ranks, problem.periodic, group);
      HaloExchange exchange(queue(), grid, options_for(number));
      check(problem, grid, exchange, seed * 1000 + static_cast<std::uint64_t>(grid.rank()) * 10);
    }
  });
}

std::vector<Part> parts_of(const Problem& problem, const Grid& grid, std::uint64_t layout_seed) {
  std::vector<Part> parts;
  parts.reserve(problem.fields.size());
  for (const FieldSpec& field : problem.fields) {
    parts.emplace_back(field, grid, layout_seed + parts.size());
  }
  return parts;
}

std::vector<Halo> halos_of(const std::vector<Part>& parts, const Problem& problem) {
  std::vector<Halo> halos;
  halos.reserve(parts.size());
  for (const Part& part : parts) halos.push_back(part.halo(problem.ranks.size()));
  return halos;
}

Problem with_other_values(Problem problem) {
  for (FieldSpec& field : problem.fields) {
    ++field.seed;
    for (AxisSpec& axis : field.axes) {
      for (auto& variants : axis.sides) ++variants[0].constant_seed;
    }
  }
  return problem;
}

/// Whether the manual promises one launch to start, and two to finish.
bool is_plain(const FieldSpec& field) {
  for (const AxisSpec& axis : field.axes) {
    if (axis.wall_widths || (axis.widths[0] > 0) != (axis.widths[1] > 0)) return false;
    for (const auto& variants : axis.sides) {
      for (const SideSpec& side : variants) {
        if (side.has_array || side.kind == Side::Kind::reflect || (axis.wraps && side.negated != 0))
          return false;
      }
    }
  }
  return field.holds == FieldSpec::Holds::bits && field.axes.size() <= 3;
}

using Result = Ring;

TEST_F(Result, EqualsTheSweepAndFillHaloOnTheUndividedArray) {
  int undivided = 0;
  for_random_problems(
      settings().random_problems, 0, std::nullopt,
      [&](const Problem& problem, const Grid& grid, HaloExchange& exchange, std::uint64_t seed) {
        const std::vector<Part> parts = parts_of(problem, grid, seed);
        exchange.run(halos_of(parts, problem));
        for (const Part& part : parts) {
          EXPECT_TRUE(part.equals_sweep()) << "field " << &part - parts.data();
          if (!has_one_rule_on_every_side(part.field)) continue;
          EXPECT_TRUE(part.equals_its_part_of_fill_halo()) << "field " << &part - parts.data();
          ++undivided;
        }
        if (std::all_of(problem.fields.begin(), problem.fields.end(), is_plain)) {
          const HaloExchange::Costs costs = exchange.costs();
          EXPECT_LE(costs.launches_to_start, 1U);
          EXPECT_LE(costs.launches_to_finish, 2U);
        }

        // The same plan, on other arrays and with other values in the rules.
        const std::vector<Part> others = parts_of(with_other_values(problem), grid, seed);
        exchange.run(halos_of(others, problem));
        for (const Part& part : others) EXPECT_TRUE(part.equals_sweep()) << "the second time";
      });
  EXPECT_GT(undivided, 0);
}

TEST_F(Result, AReductionGivesEachRankItsPartOfTheUndividedOne) {
  for (const Op op : {Op::sum, Op::min, Op::max}) {
    for_random_problems(
        std::max(settings().random_problems / (op == Op::sum ? 1 : 8), 1), 2000000, op,
        [&](const Problem& problem, const Grid& grid, HaloExchange& exchange, std::uint64_t seed) {
          for (const Problem& each : {problem, with_other_values(problem)}) {
            const std::vector<Part> parts = parts_of(each, grid, seed);
            exchange.reduce(halos_of(parts, problem), op);
            for (const Part& part : parts) {
              const Reduced reduced(part.field, op);
              const auto expected = [&](const Point& index, int channel) {
                return reduced.at(part.place, index, channel);
              };
              EXPECT_TRUE(part.array.bytes() == part.array.bytes_with(expected))
                  << "field " << &part - parts.data();
            }
          }
        });
  }
}

/// Expects every rank that holds a point to have the same bits there.
void expect_shared_points_to_agree(const Part& part, const Grid& grid) {
  struct Held {
    Point point;
    int channel;
    Bits bits;
  };
  const std::vector<unsigned char> bytes = part.array.bytes();
  std::vector<Held> own;
  for_each_cell(part.field, part.place, [&](const Point& index, int channel) {
    const std::optional<Point> point = point_of(part.field, part.place, index);
    if (point) own.push_back({*point, channel, part.array.cell_in(bytes, index, channel)});
  });
  std::map<std::pair<Point, int>, Bits> first_seen;
  int differences = 0;
  for (const Held& held : from_all_ranks(own, grid)) {
    const auto entry = first_seen.emplace(std::pair(held.point, held.channel), held.bits).first;
    differences += entry->second != held.bits ? 1 : 0;
  }
  EXPECT_EQ(differences, 0);
}

TEST_F(Result, ASumHasTheSameBitsOnAllItsRanksWhateverTheTimingAndTheTransport) {
  for_random_problems(
      std::max(settings().random_problems / 4, 1), 3000000, Op::sum,
      [&](Problem problem, const Grid& grid, HaloExchange& exchange, std::uint64_t seed) {
        for (FieldSpec& field : problem.fields) field.holds = FieldSpec::Holds::fractions;
        const std::vector<Part> first = parts_of(problem, grid, seed);
        exchange.reduce(halos_of(first, problem));

        const std::vector<Part> second = parts_of(problem, grid, seed);
        HaloExchange by_messages(queue(), grid, ExchangeOptions().shared_memory(false));
        std::this_thread::sleep_for(std::chrono::microseconds(Random(seed).between(0, 2000)));
        by_messages.reduce(halos_of(second, problem));
        for (size_t i = 0; i < first.size(); ++i) {
          EXPECT_TRUE(first[i].array.bytes() == second[i].array.bytes());
          expect_shared_points_to_agree(first[i], grid);
        }
      });
}

TEST_F(Result, ADimensionOfOneRankNeedsNoAxisAndTakesAnyRule) {
  const Grid grid({ranks, 1, 1}, {1, 1, 0});
  HaloExchange halos(queue(), grid);
  const Buffer<double> u = new_array();
  const Buffer<double> plane(queue(), {3, 3});
  fill(queue(), plane, rank);
  halos.run({Halo(u, {1}), Halo(plane, {1, 1}, Boundary().low(1, Side::constant(0.5)))});
  EXPECT_EQ(contents(u), exchanged());
  const double before = (rank + ranks - 1) % ranks;
  const double own = rank;
  const double after = (rank + 1) % ranks;
  EXPECT_EQ(contents(plane),
            (std::vector<double>{0.5, before, before, 0.5, own, own, 0.5, after, after}));
}

TEST_F(Result, AConstantOfManyChannelsChangesSignOnItsWayRoundTheRanks) {
  constexpr int count = 33;
  const Buffer<double> u(queue(), {2, 3, count});
  fill(queue(), u, 1);
  HaloExchange halos(queue(), ring, ExchangeOptions().axes({1}));
  halos.run(Halo(channels(u), {1, 1}, {0, 1},
                 Boundary().low(0, Side::constant(5)).both(1, Side::periodic().negating({1}))));
  std::vector<double> expected;
  for (int cell = 0; cell < 6 * count; ++cell) {
    const int column = cell / count % 3;
    const bool wraps = (column == 0 && rank == 0) || (column == 2 && rank == ranks - 1);
    expected.push_back((cell < 3 * count ? 5 : 1) * (wraps && cell % count == 1 ? -1 : 1));
  }
  EXPECT_EQ(contents(u), expected);
}

TEST_F(Result, ArraysMayBeAlikeOnOneRankAndNotOnAnother) {
  HaloExchange halos(queue(), ring);
  for (int run = 0; run < 6; ++run) {
    const Buffer<double> memory(queue(), {3, 3});
    const auto u = rank == 0 && run % 2 == 1 ? memory.view().permute({1, 0}) : memory.view();
    for (int j = 0; j < 3; ++j) fill(queue(), u.at(1, j), 10 * rank + j);
    halos.run(Halo(u, {1, 0}));
    const Buffer<double> row(queue(), {3});
    copy(queue(), row, u.at(0, 2));
    const double next = 10 * ((rank + 1) % ranks);
    EXPECT_EQ(contents(row), (std::vector<double>{next, next + 1, next + 2}));
  }
}

TEST_F(Result, LargeFacesArriveWholeByEveryTransport) {
  STRIDEFILL_NEEDS_RANKS(2);
  constexpr int length = 1 << 14;
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(ring, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  size_t neighbours_on_node = 0;
  for (const int other : from_all_ranks<int>({rank}, node))
    neighbours_on_node += other == (rank + 1) % ranks || (other + 1) % ranks == rank ? 1 : 0;
  MPI_Comm_free(&node);
  for (int mode = 0; mode < 3; ++mode) {
    HaloExchange halos(queue(), ring, options_for(mode));
    const Buffer<int> rows(queue(), {3, length});
    for (int run = 0; run < 5; ++run) {
      fill(queue(), rows, 100 * run + rank);
      halos.run(Halo(rows, {1, 0}));
      const std::vector<int> cells = contents(rows);
      EXPECT_EQ(std::count(cells.end() - length, cells.end(), 100 * run + (rank + 1) % ranks),
                length);
    }
    const HaloExchange::Costs costs = halos.costs();
    const bool is_host = rows.view().descriptor().memory.kind == MemoryKind::host;
    const bool shares = is_host && (mode == 0 || (mode == 2 && rank % 2 == 0));
    EXPECT_EQ(costs.shared_messages, shares ? neighbours_on_node : 0);
    EXPECT_EQ(costs.gpu_messages, settings().gpu_aware ? costs.messages : 0);
    EXPECT_EQ(costs.bytes_sent, sizeof(int) * length * 2);
    EXPECT_GT(costs.seconds_packing + costs.seconds_waiting + costs.seconds_unpacking, 0);
  }
}

TEST_F(Result, ASubsetOrAReboundArrayIsWrittenAndNothingElse) {
  for_random_problems(
      std::max(settings().random_problems / 6, 1), 1000000, std::nullopt,
      [&](const Problem& problem, const Grid& grid, HaloExchange& exchange, std::uint64_t seed) {
        const std::vector<Part> first = parts_of(problem, grid, seed);
        Problem other_values = problem;
        for (FieldSpec& field : other_values.fields) ++field.seed;
        const std::vector<Part> second = parts_of(other_values, grid, seed);
        std::vector<HaloExchange::Field> fields;
        fields.reserve(first.size());
        for (const Part& part : first)
          fields.push_back(part.add_to(exchange, problem.ranks.size()));

        exchange.run({fields.back()});
        for (const Part& part : first) {
          EXPECT_TRUE(&part == &first.back() ? part.equals_sweep() : part.is_untouched());
        }
        for (const HaloExchange::Field field : fields) {
          exchange.rebind(field, second[field.index].array.view());
        }
        std::reverse(fields.begin(), fields.end());
        exchange.run(fields);
        for (const Part& part : second) EXPECT_TRUE(part.equals_sweep());
        EXPECT_TRUE(first.size() == 1 || first.front().is_untouched());
      });
}

TEST_F(Result, ASlabHasItsNeighboursCellsAndItsOwnWalls) {
  // Each rank has 2 rows and 2 columns. The columns are divided, and the ghosts start as 0.
  const Grid line({ranks}, {0});
  const Buffer<double> u(queue(), {4, 4});
  const double a = 10 * rank + 1;
  u.upload(std::vector<double>{0, 0, 0, 0, 0, a, a + 1, 0, 0, a + 2, a + 3, 0, 0, 0, 0, 0});
  HaloExchange slabs(queue(), line, ExchangeOptions().axes({1}));
  slabs.add(u, {1, 1},
            Boundary()
                .low(0, Side::mirror().negating())
                .low(1, Side::constant(0.5))
                .high(1, Side::nearest()));
  slabs.run();

  const auto left = [&](double next) { return rank == 0 ? 0.5 : next; };
  const double right = rank == ranks - 1 ? a + 1 : a + 10;
  const std::vector<double> expected = {left(9 - a), -a,    -a - 1, -right,     //
                                        left(a - 9), a,     a + 1,  right,      //
                                        left(a - 7), a + 2, a + 3,  right + 2,  //
                                        left(0),     0,     0,      0};
  EXPECT_EQ(contents(u), expected);
}

TEST_F(Result, TheInteriorMayBeWrittenInFlight) {
  const Buffer<double> u = new_array();
  HaloExchange exchange(queue(), ring);
  exchange.add(u, {1});
  exchange.start();
  fill(queue(), u.view().slice(0, 2, 4), 0.5);
  exchange.finish();
  std::vector<double> expected = exchanged();
  expected[2] = 0.5;
  expected[3] = 0.5;
  EXPECT_EQ(contents(u), expected);
}

TEST_F(Result, EachOfManyRunsSendsTheValuesOfItsOwnTime) {
  // More arrays than the exchange remembers, and no fence between the runs.
  std::vector<Buffer<double>> arrays;
  arrays.reserve(20);
  for (int i = 0; i < 20; ++i) arrays.push_back(new_array(0.25 * i));
  HaloExchange exchange(queue(), ring);
  const HaloExchange::Field field = exchange.add(arrays.back(), {1});
  for (const Buffer<double>& array : arrays) {
    exchange.rebind(field, array);
    exchange.run();
  }
  for (size_t i = 0; i < arrays.size(); ++i) {
    EXPECT_EQ(contents(arrays[i]), exchanged(0.25 * static_cast<double>(i)));
  }
}

TEST_F(Result, ARankThatIsAloneOnAPeriodicAxisWrapsAnyWidthWithoutAMessage) {
  const Grid alone({1}, {1}, MPI_COMM_SELF);
  const Buffer<int> u(queue(), {8});
  u.upload(std::vector<int>{0, 0, 0, 1, 2, 0, 0, 0});
  HaloExchange exchange(queue(), alone);
  exchange.add(u, {3});
  exchange.run();
  EXPECT_EQ(contents(u), (std::vector<int>{2, 1, 2, 1, 2, 1, 2, 1}));
  EXPECT_EQ(exchange.costs().messages, 0U);
}

TEST_F(Result, EachNeighbourGetsOneMessageForAllFields) {
  std::vector<int> shape(3);
  MPI_Dims_create(ranks, 3, shape.data());
  const Grid grid(shape, {1, 1, 1});
  size_t all_round = 1;
  size_t faces = 0;
  for (const int count : shape) {
    all_round *= static_cast<size_t>(std::min(count, 3));
    faces += static_cast<size_t>(std::min(count, 3)) - 1;
  }
  const Buffer<double> u(queue(), {5, 12, 12, 12});
  const Buffer<float> p(queue(), {12, 12, 12});
  for (const bool has_corners : {true, false}) {
    const Boundary rules = has_corners ? Boundary() : Boundary().without_corners();
    HaloExchange exchange(queue(), grid);
    exchange.add(channels(u, 0), {2, 2, 2}, rules);
    exchange.add(p, {2, 2, 2}, rules);
    const HaloExchange::Costs costs = exchange.costs();
    EXPECT_EQ(costs.messages, has_corners ? all_round - 1 : faces);
    EXPECT_EQ(costs.bytes_sent, costs.bytes_received);
    EXPECT_LE(costs.bytes_sent, size_t{12 * 12 * 12 - 8 * 8 * 8} * (5 * 8 + 4));
    EXPECT_EQ(costs.launches_to_start, ranks > 1 ? 1U : 0U);
    EXPECT_LE(costs.launches_to_finish, 2U);
    const size_t sends_before = mpi_calls().sends;
    exchange.run();
    EXPECT_EQ(mpi_calls().sends - sends_before,
              costs.messages - costs.shared_messages + costs.gpu_messages);
  }
}

}  // namespace
}  // namespace stridefill::test
