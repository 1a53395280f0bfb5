// The order of the samples, and who gets how many. No test looks at a time that it did not set.

#include <gtest/gtest.h>

#include <chrono>
#include <stdexcept>
#include <thread>

#include <stridefill/backends.hpp>

#include "run/contest.hpp"

namespace perf {
namespace {

void pause_for(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

TEST(Timing, ContendersTakeTheirSamplesInTurn) {
  std::string order;
  const auto contender = [&](char name) {
    Contender made;
    made.work = {[&order, name] {
                   if (order.empty() || order.back() != name) order += name;
                   pause_for(1);
                 },
                 [] {}};
    return made;
  };
  Contender a = contender('a');
  Contender b = contender('b');
  time_in_turn({&a, &b}, 0, 3);
  EXPECT_EQ(order.substr(0, 3), "aba");
  EXPECT_EQ(a.samples.size(), 3U);
}

TEST(Timing, NoContenderAlwaysFollowsTheSameOne) {
  std::string order;
  Contender all[3];
  for (int i = 0; i < 3; ++i) {
    all[i].work = {[&order, i] {
                     order += "abc"[i];
                     pause_for(1);
                   },
                   [] {}};
  }
  time_in_turn({&all[0], &all[1], &all[2]}, 0, 20);
  EXPECT_NE(order.find("ba"), std::string::npos);
  EXPECT_NE(order.find("ca"), std::string::npos);
}

TEST(Timing, AContenderThatThrowsDropsOutAlone) {
  Contender good;
  good.work = {[] { pause_for(1); }, [] {}};
  Contender bad;
  bad.work = {[] { throw std::runtime_error("no launch"); }, [] {}};
  time_in_turn({&good, &bad}, 0, 3);
  EXPECT_EQ(bad.error, "no launch");
  EXPECT_EQ(good.samples.size(), 3U);
}

TEST(Timing, ALossIsAPeerThatIsFasterByMoreThanTheNoise) {
  Contender own;
  own.samples = {1.0, 1.0, 9.0};
  Contender peer;
  peer.samples = {0.96};
  EXPECT_FALSE(appears_to_lose(own, {&peer}, 0.05));
  EXPECT_TRUE(appears_to_lose(own, {&peer}, 0.03));
}

/// A fill of four bytes, in which stridefill's place is taken by a call that sleeps.
std::vector<Contender> lost_contest(bool trusts_losses) {
  const Device device{stridefill::host_queue(), "host", ""};
  ScheduledCase scheduled;
  scheduled.c.array = parse_array("u8[4]");
  const auto fill = [](int milliseconds, int count) {
    return Implementation{"", [=](const Handles& handles) -> Work {
                            return {[=] {
                              std::fill_n(static_cast<char*>(handles.destination), count, 7);
                              pause_for(milliseconds);
                            }};
                          }};
  };
  scheduled.measurements = {
      {fill(2, 4), "", Role::own}, {fill(0, 4), "", Role::peer}, {fill(0, 3), "", Role::peer}};
  Workspace workspace(device.queue, footprint_of(scheduled.c));
  return run_contest(device, workspace, scheduled, {true, true, true}, {0.0, false, trusts_losses});
}

TEST(Contest, AnApparentLossIsTimedAgainForLonger) {
  const std::vector<Contender> once = lost_contest(true);
  const std::vector<Contender> twice = lost_contest(false);
  EXPECT_FALSE(once[0].was_timed_again);
  EXPECT_TRUE(twice[0].was_timed_again && twice[1].was_timed_again);
  EXPECT_GT(twice[0].samples.size(), once[0].samples.size());
}

TEST(Contest, APeerWithWrongBytesIsNotTimed) {
  const Contender wrong = lost_contest(true)[2];
  EXPECT_EQ(wrong.error, "wrong bytes: byte 3 is 165 and should be 7");
  EXPECT_TRUE(wrong.samples.empty());
}

}  // namespace
}  // namespace perf
