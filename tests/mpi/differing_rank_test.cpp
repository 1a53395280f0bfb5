// Whatever one rank does differently, no rank writes a wrong ghost, and none waits for ever.

#include "harness/random.hpp"
#include "ranks.hpp"

namespace stridefill::test {
namespace {

enum class Slip {
  another_array,
  another_type,
  another_width,
  another_order,
  fewer_halos,
  an_empty_run,
  no_run,
  a_reduction,
  a_connect,
  a_wrong_halo,
  an_early_drop,
  count
};

constexpr int steps = 3;
constexpr int rows = 8;

/// One step's two arrays. Each step has its own shape, and each rank's cells their own value.
struct Step {
  Step(int step_number, int rank, int length)
      : number(step_number), u(queue(), {rows, length + number}), labels(queue(), {rows, 3}) {
    fill(queue(), u, 100 * number + rank);
    fill(queue(), labels, 100 * number + rank);
  }

  void expect_last_rows_from(int rank) const {
    EXPECT_EQ(contents(u).back(), 100 * number + rank);
    EXPECT_EQ(contents(labels).back(), 100 * number + rank);
  }

  int number;
  Buffer<double> u;
  Buffer<int> labels;
};

void slip_up(HaloExchange& halos, const Step& step, Slip slip) {
  const Halo u(step.u, {2, 0});
  const Halo labels(step.labels, {1, 0});
  switch (slip) {
    case Slip::another_array:
      return halos.run({Halo(step.u.view().slice(1, 0, 1), {2, 0}), labels});
    case Slip::another_type:
      return halos.run({u, Halo(Buffer<float>(queue(), {rows, 3}), {1, 0})});
    case Slip::another_width:
      return halos.run({u, Halo(step.labels, {2, 0})});
    case Slip::another_order:
      return halos.run({labels, u});
    case Slip::fewer_halos:
      return halos.run(u);
    case Slip::an_empty_run:
      return halos.run({});
    case Slip::a_reduction:
      return halos.reduce({u, labels});
    case Slip::a_connect:
      return void(halos.connect(HaloLists()));
    case Slip::a_wrong_halo:
      return halos.run({u, Halo(step.labels, {-1, 0})});
    case Slip::no_run:
    case Slip::an_early_drop:
    case Slip::count:
      return;
  }
}

using DifferingRank = Ring;

TEST_F(DifferingRank, MakesItsNeighboursThrowAndNoGhostIsEverWrong) {
  STRIDEFILL_NEEDS_RANKS(2);
  constexpr int kinds = static_cast<int>(Slip::count);
  const int next = (rank + 1) % ranks;
  for (int trial = 0; trial < 6 * kinds; ++trial) {
    Random random(static_cast<unsigned>(trial));
    const auto slip = static_cast<Slip>(trial % kinds);
    const auto odd = static_cast<int>(random.between(0, ranks - 1));
    const auto odd_step = static_cast<int>(random.index(steps));
    const int length = random.pick({2, 100, 20000});
    SCOPED_TRACE("trial " + std::to_string(trial));
    HaloExchange halos(queue(), ring, options_for(trial / kinds));
    int failed_at = steps;
    for (int number = 0; number < failed_at; ++number) {
      const Step step(number, rank, length);
      const bool slips = rank == odd && number == odd_step;
      if (slips && slip == Slip::an_early_drop) break;
      try {
        slips ? slip_up(halos, step, slip)
              : halos.run({Halo(step.u, {2, 0}), Halo(step.labels, {1, 0})});
        step.expect_last_rows_from(slips ? rank : next);
      } catch (const Error&) {
        step.expect_last_rows_from(rank);
        failed_at = number;
        EXPECT_THROW(halos.run({}), Error);
      }
    }
    // A rank that tries to connect may meet one that is still in an earlier run.
    EXPECT_TRUE(failed_at >= odd_step || slip == Slip::a_connect);
    if (next == odd || rank == (odd + 1) % ranks) {
      EXPECT_LE(failed_at, odd_step);
    }
  }
}

}  // namespace
}  // namespace stridefill::test
