// Where the host's kernels prefetch. A wrong address changes no byte, so the conformance
// suite cannot see one. No memory is touched here.

#include "kernels/host/runs/row_lookahead.hpp"

#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

#include "tests/core/plan_of.hpp"

namespace stridefill::detail::host {
namespace {

TEST(RowLookahead, PointsAtALaterRowOfTheSameShareAlsoAcrossPlanes) {
  // Three rows of 200 are the fewest that hold 512 runs.
  const Plan plan =
      plan_of(works::fill, 4, {{200, 4, 0, 4}, {2, 3000, 0, -800}, {9, 50000, 0, 1600}});
  constexpr std::size_t lead = 3;
  constexpr std::int64_t first = 200;
  constexpr std::int64_t end = 3000;

  std::vector<Lookahead> starts;
  std::vector<Lookahead> prefetched;
  RowLookahead lookahead(plan, first, end, 512);
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    const Lookahead ahead = lookahead.next(row);
    starts.push_back({row.dst, row.src});
    prefetched.push_back({row.dst + ahead.dst, row.src + ahead.src});
  }

  ASSERT_EQ(starts.size(), 14U);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Lookahead& expected = starts[i + lead < starts.size() ? i + lead : i];
    EXPECT_EQ(prefetched[i].dst, expected.dst) << "row " << i;
    EXPECT_EQ(prefetched[i].src, expected.src) << "row " << i;
  }
}

TEST(RowLookahead, HasEachRunOfLongRowsPrefetchTheOneSoManyRunsLater) {
  Plan plan = plan_of(works::copy, 8, {{32, 320, 0, 256}, {5, 12800, 0, -9000}});
  plan.run = 256;
  constexpr std::size_t lead = 9;

  std::vector<Lookahead> starts;
  std::vector<Lookahead> prefetched;
  visit_with_lookahead(plan, 0, 160, lead, [&](const StridedRuns& runs, Lookahead ahead) {
    for (std::int64_t i = 0; i < runs.count; ++i) {
      const Lookahead start{runs.dst + i * runs.dst_stride, runs.src + i * runs.src_stride};
      starts.push_back(start);
      prefetched.push_back({start.dst + ahead.dst, start.src + ahead.src});
    }
  });

  ASSERT_EQ(starts.size(), 160U);
  for (std::size_t i = 0; i + lead < starts.size(); ++i) {
    EXPECT_EQ(prefetched[i].dst, starts[i + lead].dst) << "run " << i;
    EXPECT_EQ(prefetched[i].src, starts[i + lead].src) << "run " << i;
  }
}

}  // namespace
}  // namespace stridefill::detail::host
