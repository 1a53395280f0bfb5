// The choice of lanes, and which policies are legal.

#include <stridefill/stridefill.hpp>

#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

TEST(Lanes, NoPreferenceMeansAsManyAsFitInAStore) {
  const Policy policy;
  for (const int size : {1, 2, 4, 8, 16}) EXPECT_EQ(choose_lanes(policy, {{size}}), 16 / size);
  EXPECT_EQ(choose_lanes(policy, {{256}}), 1);
}

TEST(Lanes, TheDevicesPreferenceIsTakenUpToTheWidestStore) {
  Policy policy;
  policy.preferred_lanes = {4, 64, 2, 1};
  EXPECT_EQ(choose_lanes(policy, {{1}}), 4);
  EXPECT_EQ(choose_lanes(policy, {{2}}), 8);
  EXPECT_EQ(choose_lanes(policy, {{4}}), 2);
}

TEST(Lanes, TheStrategyPicksAmongElementSizes) {
  Policy policy;
  EXPECT_EQ(choose_lanes(policy, {{4}, {1}}), 4);
  policy.strategy = LaneStrategy::largest;
  EXPECT_EQ(choose_lanes(policy, {{4}, {1}}), 16);
}

TEST(Lanes, OnlyAlignmentsThatNoPeelingReconcilesNarrowACall) {
  const Policy policy;
  EXPECT_EQ(choose_lanes(policy, {{1, 3, 1001}}), 16);
  for (std::int64_t dst = 0; dst < 8; ++dst) {
    for (std::int64_t mask = 0; mask < 8; ++mask) {
      int lanes = 4;
      while ((dst - mask) % lanes != 0) lanes /= 2;
      EXPECT_EQ(choose_lanes(policy, {{4, 4 * dst}, {1, mask}}), lanes);
      EXPECT_EQ(choose_lanes(policy, {{4, 0, 400 + 4 * dst}, {1, 0, 100 + mask}}), lanes);
    }
  }
}

TEST(Lanes, BadOperandsAreRefused) {
  EXPECT_REFUSED(choose_lanes(Policy(), {}), "choose_lanes", "destination");
  EXPECT_REFUSED(choose_lanes(Policy(), {{4}, {0}}), "operand 1");
}

TEST(Policies, AnIllegalOneIsRefusedByTheNameOfItsField) {
  const Queue queue = host_queue();
  EXPECT_REFUSED(queue.with_policy({24}), "store_bytes", "24");
  EXPECT_REFUSED(queue.with_policy({128}), "store_bytes", "128");
  EXPECT_REFUSED(queue.with_policy({16, 0}), "stores_per_thread");
  EXPECT_REFUSED(queue.with_policy({16, 4, 4097}), "rows_per_item", "4097");
  EXPECT_REFUSED(queue.with_policy({16, 4, 4, -1}), "streaming_bytes");
  EXPECT_REFUSED(queue.with_policy({16, 4, 4, 0, -1}), "inline_bytes");
  EXPECT_REFUSED(queue.with_policy({16, 4, 4, 0, 0, {1, 3, 1, 1}}), "preferred_lanes");
}

}  // namespace
}  // namespace stridefill::test
