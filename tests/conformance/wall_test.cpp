// Walls with values, and `reduce_halo`, with literal results. The properties have the layouts.

#include <cmath>
#include <limits>
#include <numeric>

#include "harness/backend_test.hpp"
#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

using Doubles = std::vector<double>;

class WallValues : public BackendTest {
 protected:
  /// The row `. . 1 2 4 . .` after `fill_halo`.
  Doubles padded(const Boundary& rules) {
    const auto row = buffer_of(Doubles{9, 9, 1, 2, 4, 9, 9});
    fill_halo(queue, row, {2}, rules);
    return contents(row);
  }

  /// The row `1 2 | 10 20 30 | 3 4` after `reduce_halo`.
  Doubles reduced(const Boundary& rules, Op op = Op::sum) {
    const auto row = buffer_of(Doubles{1, 2, 10, 20, 30, 3, 4});
    reduce_halo(queue, row, {2}, rules, op);
    return contents(row);
  }
};

STRIDEFILL_ON_EVERY_BACKEND(WallValues);

TEST_P(WallValues, EachRuleGivesItsFormula) {
  EXPECT_EQ(padded(Boundary(Side::dirichlet(5))), (Doubles{8, 9, 1, 2, 4, 6, 8}));
  EXPECT_EQ(padded(Boundary(Side::dirichlet(5)).on_nodes(0)), (Doubles{6, 8, 1, 2, 4, 8, 9}));
  EXPECT_EQ(padded(Boundary(Side::neumann(10, 0.5))), (Doubles{17, 6, 1, 2, 4, 9, 17}));
  EXPECT_EQ(padded(Boundary(Side::neumann(10)).on_nodes(0)), (Doubles{44, 22, 1, 2, 4, 22, 41}));
  EXPECT_EQ(padded(Boundary(Side::nearest().plus(1))), (Doubles{2, 2, 1, 2, 4, 5, 5}));
  EXPECT_EQ(padded(Boundary(Side::reflect().negating().plus(1))),
            (Doubles{-3, -1, 1, 2, 4, -1, 0}));
  EXPECT_EQ(padded(Boundary(Side::mirror().plus(-1.5).outward())),
            (Doubles{0, -0.5, 1, 2, 4, 2.5, 0.5}));
  EXPECT_EQ(padded(Boundary(Side::periodic().negating().outward())),
            (Doubles{-2, -4, 1, 2, 4, 0, 0}));
}

// A GPU's thread then takes several ghosts, and the last threads take fewer.
TEST_P(WallValues, ALargeWallTakesEachGhostsOwnCellAndValue) {
  const std::int64_t rows = 40003;
  Doubles cells(5 * rows);
  Doubles values(rows);
  std::iota(cells.begin(), cells.end(), 0.0);
  std::iota(values.begin(), values.end(), 0.25);
  const auto grid = buffer_of(cells);
  const auto wall = buffer_of(values);
  fill_halo(queue, grid.view().reshape({rows, 5}), {0, 1},
            Boundary()
                .low(1, Side::dirichlet(wall.view().reshape({rows, 1})))
                .high(1, Side::neumann(3, 0.5)));
  for (std::size_t row = 0; row < values.size(); ++row) {
    cells[5 * row] = 2 * values[row] - cells[5 * row + 1];
    cells[5 * row + 4] = cells[5 * row + 3] + 1.5;
  }
  EXPECT_TRUE(contents(grid) == cells);
}

TEST_P(WallValues, NoProductIsFusedWithItsSum) {
  // (1 + e)^2 rounds to 1 + 2e. A fused multiply-add would keep the e^2, and give that in place of
  // 0.
  const auto doubles = buffer_of(Doubles{9, -(1 + 0x1p-29), 9});
  fill_halo(queue, doubles, {1}, Side::neumann(1 + 0x1p-30, 1 + 0x1p-30));
  EXPECT_EQ(contents(doubles)[0], 0);
  const auto singles = buffer_of(std::vector<float>{9, -(1 + 0x1p-14F), 9});
  fill_halo(queue, singles, {1}, Side::neumann(1 + 0x1p-15F, 1 + 0x1p-15));
  EXPECT_EQ(contents(singles)[2], 0);
  // Fused, `2 * v - x` would not overflow.
  doubles.upload(Doubles{9, 0x1p1023, 9});
  fill_halo(queue, doubles, {1}, Side::dirichlet(0x1p1023));
  EXPECT_EQ(contents(doubles)[0], HUGE_VAL);
}

TEST_P(WallValues, ZerosAndNaNsFollowTheFormula) {
  const auto row = buffer_of(Doubles{9, -0.0, 9});
  const auto ghosts_are_negative = [&](const Side& side) {
    fill_halo(queue, row, {1}, side);
    const Doubles found = contents(row);
    EXPECT_TRUE(found[0] == 0 && std::signbit(found[0]) == std::signbit(found[2]));
    return std::signbit(found[0]);
  };
  EXPECT_TRUE(ghosts_are_negative(Side::nearest()));
  EXPECT_FALSE(ghosts_are_negative(Side::nearest().plus(0)));
  EXPECT_FALSE(ghosts_are_negative(Side::nearest().outward()));
  row.upload(Doubles{9, std::numeric_limits<double>::quiet_NaN(), 9});
  fill_halo(queue, row, {1}, Side::nearest().outward());
  EXPECT_TRUE(std::isnan(contents(row)[0]) && std::isnan(contents(row)[2]));
}

TEST_P(WallValues, ABatchKeepsAWallsArrayAndReadsItAtEachRunAfterTheEntryThatWritesIt) {
  const auto field = buffer_of(Doubles{9, 9, 1, 2, 9, 9});
  Batch batch(queue);
  Batch::Entry speed{};
  {
    const auto lid = buffer_of(Doubles{0, 10});
    speed = batch.fill(lid.view().at(0, 0), 5);
    batch.fill_halo(view_as<double>(field, {3, 2}), {1, 0},
                    Boundary(Side::mirror()).high(0, Side::dirichlet(along(lid, {1}))));
    batch.fill(lid.view().at(0, 0), -1);
  }
  const auto in_its_place = buffer_of(Doubles{77, 77});
  batch.run();
  EXPECT_EQ(contents(field), (Doubles{1, 2, 1, 2, 9, 18}));
  batch.set_value(speed, 2);
  batch.run();
  EXPECT_EQ(contents(field), (Doubles{1, 2, 1, 2, 3, 18}));
}

TEST_P(WallValues, FieldsInABatchShareTheLaunchOfEachAxis) {
  const Buffer<double> fields(queue, {5, 8, 8, 8});
  fill(queue, fields, 1);
  Batch walls(queue);
  Batch sums(queue);
  for (int i = 0; i < 5; ++i) {
    walls.fill_halo(fields.view().at(0, i), {1, 1, 1},
                    Boundary(Side::dirichlet(i)).low(1, Side::periodic()));
    sums.reduce_halo(fields.view().at(0, i), {1, 1, 1}, Side::periodic());
  }
  EXPECT_EQ(walls.launches(), 3U);
  EXPECT_EQ(sums.launches(), 1U);
}

TEST_P(WallValues, ReduceHaloTakesEachGhostIntoItsOwner) {
  EXPECT_EQ(reduced(Boundary(Side::periodic())), (Doubles{1, 2, 13, 25, 32, 3, 4}));
  EXPECT_EQ(reduced(Boundary(Side::mirror().negating())), (Doubles{1, 2, 8, 15, 27, 3, 4}));
  EXPECT_EQ(reduced(Boundary(Side::nearest()), Op::min), (Doubles{1, 2, 1, 20, 3, 3, 4}));
  EXPECT_EQ(reduced(Boundary(Side::constant(5)).high(0, Side::reflect())),
            (Doubles{1, 2, 14, 23, 30, 3, 4}));
  EXPECT_EQ(reduced(Boundary(Side::periodic()).on_nodes(0)), (Doubles{1, 2, 45, 25, 45, 3, 4}));
}

TEST_P(WallValues, OnWholeNumbersReduceHaloIsTheAdjointOfFillHalo) {
  const std::vector<Side> sides = {Side::nearest(),
                                   Side::mirror().negating({1}),
                                   Side::reflect().negating(),
                                   Side::periodic(),
                                   Side::constant(0),
                                   Side::skip()};
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    Boundary rules;
    for (int axis = 0; axis < 3; ++axis)
      rules.low(axis, random.pick(sides)).high(axis, random.pick(sides));
    const auto numbers = [&] {
      Doubles values(std::size_t{7} * 6 * 9 * 2);
      for (double& value : values) value = static_cast<double>(random.between(-9, 9));
      return values;
    };
    const auto field = [&](const Buffer<double>& cells) {
      return channels(cells.view().reshape({7, 6, 9, 2}));
    };
    // `x` is 0 in the ghosts that are written, so that only its data count.
    Boundary zeros;
    for (int axis = 0; axis < 3; ++axis) {
      if (rules.low_side(axis).kind() != Side::Kind::skip) zeros.low(axis, Side::constant(0));
      if (rules.high_side(axis).kind() != Side::Kind::skip) zeros.high(axis, Side::constant(0));
    }
    const auto x = buffer_of(numbers());
    const auto y = buffer_of(numbers());
    fill_halo(queue, field(x), {3, 1, 2}, {2, 1, 3}, zeros);
    const Doubles x_before = contents(x);
    const Doubles y_before = contents(y);
    fill_halo(queue, field(x), {3, 1, 2}, {2, 1, 3}, rules);
    reduce_halo(queue, field(y), {3, 1, 2}, {2, 1, 3}, rules);
    const Doubles filled = contents(x);
    const Doubles summed = contents(y);
    ASSERT_EQ(std::inner_product(filled.begin(), filled.end(), y_before.begin(), 0.0),
              std::inner_product(x_before.begin(), x_before.end(), summed.begin(), 0.0))
        << "round " << round;
  }
}

TEST_P(WallValues, BadInputIsRefusedAndNothingIsWritten) {
  const auto memory = buffer_of(Doubles(40, 1));
  const auto field = view_as<double>(memory, {4, 6});
  const auto profile = view_as<double>(memory, {6}, {}, 30);
  const auto walls = [&](const Side& side) { fill_halo(queue, field, {1, 0}, side); };
  EXPECT_REFUSED(fill_halo(queue, view_as<int>(memory, {4}), {1}, Side::dirichlet(1)), "computes",
                 "i32");
  EXPECT_REFUSED(fill_halo(queue, field, {3, 0}, {0, 0}, Side::mirror().outward()),
                 "low side of axis 0", "fold only once");
  EXPECT_REFUSED(walls(Side::nearest().outward({1})), "channels(destination)",
                 "outward() with no list");
  EXPECT_REFUSED(walls(Side::dirichlet(profile)), "on the low side of axis 0", "(1, 6)", "along(");
  EXPECT_REFUSED(walls(Side::constant(profile.reshape({2, 3}))), "does not match");
  EXPECT_REFUSED(walls(Side::neumann(view_as<float>(memory, {}, {}, 70))), "holds f32", "one type");
  EXPECT_REFUSED(walls(Side::dirichlet(field.slice(0, 3, 4))), "overlaps the ghost cells");
  double elsewhere = 0;
  const MemoryKind other = memory.view().descriptor().memory.kind == MemoryKind::host
                               ? MemoryKind::device
                               : MemoryKind::host;
  EXPECT_REFUSED(walls(Side::dirichlet(view(&elsewhere, {}, {}, other))), "side's array",
                 "cannot reach");
  EXPECT_REFUSED(walls(Side::dirichlet(1).negating()), "negating");
  EXPECT_REFUSED(walls(Side::neumann(1).plus(1)), "plus");
  EXPECT_REFUSED(walls(Side::periodic().plus(1)), "plus");
  EXPECT_REFUSED(walls(Side::constant(1).outward()), "outward");
  EXPECT_REFUSED(reduce_halo(queue, field, {1, 1}, Side::dirichlet(0)), "reduce_halo", "computes");
  EXPECT_REFUSED(reduce_halo(queue, field, {1, 1}, Side::mirror().negating(), Op::max),
                 "only a sum");
  EXPECT_REFUSED(
      reduce_halo(queue, field, {0, 0}, Boundary(Side::periodic().negating()).on_nodes(1)),
      "one point");
  EXPECT_REFUSED(reduce_halo(queue, view_as<short>(memory, {4}), {1}, Side::mirror()),
                 "cannot be reduced");
  EXPECT_EQ(contents(memory), Doubles(40, 1));
}

}  // namespace
}  // namespace stridefill::test
