// Which lines the host's tables and tiles prefetch. A wrong one changes no byte, so the conformance
// suite cannot see it.

#include "kernels/host/memory/line_list.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "harness/random.hpp"

namespace stridefill::detail::host {
namespace {

using Offsets = std::vector<std::int64_t>;

Offsets lines_of(const Offsets& runs, std::int64_t run) {
  LineList lines;
  lines.add_runs(runs.data(), static_cast<std::int64_t>(runs.size()), run);
  return {lines.begin(), lines.end()};
}

/// The numbers of the lines that hold these pieces of so many bytes, in a block at `start`.
std::set<std::int64_t> touched(const Offsets& pieces, std::int64_t bytes, std::int64_t start) {
  std::set<std::int64_t> lines;
  for (const std::int64_t offset : pieces) {
    lines.insert((start + offset) / cache_line);
    lines.insert((start + offset + bytes - 1) / cache_line);
  }
  return lines;
}

TEST(LineList, ListsEachStretchOfRunsOnce) {
  EXPECT_EQ(lines_of({0, 40, 80, 1000}, 8), (Offsets{0, 64, 87, 1000, 1007}));
}

TEST(LineList, LeavesOutTheLinesBeyondItsCapacity) {
  const Offsets listed = lines_of({0}, 1000 * cache_line);
  ASSERT_EQ(listed.size(), static_cast<std::size_t>(LineList::capacity));
  EXPECT_EQ(listed.back(), (LineList::capacity - 1) * cache_line);
}

TEST(LineList, HitsExactlyTheLinesOfTheRunsAtEveryAlignment) {
  test::Random random(1);
  for (int turn = 0; turn < 300; ++turn) {
    const std::int64_t run = random.between(1, cache_line);
    const std::int64_t widest_gap = random.between(0, 3 * cache_line);
    Offsets runs(static_cast<std::size_t>(random.between(1, 64)));
    std::int64_t next = random.between(-1024, 0);
    for (std::int64_t& offset : runs) {
      offset = next;
      next += run + random.between(0, widest_gap);
    }
    if (random.one_in(2)) std::reverse(runs.begin(), runs.end());

    const Offsets listed = lines_of(runs, run);
    ASSERT_LE(listed.size(), 2 * runs.size());
    for (std::int64_t start = 1024; start < 1024 + cache_line; ++start) {
      ASSERT_EQ(touched(listed, 1, start), touched(runs, run, start)) << "turn " << turn;
    }
  }
}

}  // namespace
}  // namespace stridefill::detail::host
