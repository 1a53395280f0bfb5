// A rank's plan grows with its neighbours, and not with the communicator. MPI never starts here.

#include <gtest/gtest.h>

#include <numeric>

#include <stridefill/mpi_halo.hpp>

#include "heap_spy.hpp"
#include "interop/mpi/plan.hpp"
#include "interop/mpi/transports/gpu_support.hpp"

namespace stridefill::mpi {
namespace {

using std::size_t;

struct Planned {
  std::vector<int> peers;
  std::int64_t bytes_sent;
  size_t allocations;
};

/// Plans the middle rank of a cube of ranks, as if each neighbour had told it what it tells them.
Planned plan_middle_of(int ranks, int cells) {
  const size_t before = test::heap().allocations;
  const Dimension dimension{ranks, ranks / 2, false};
  const Setting setting{host_queue(), cartesian_topology({dimension, dimension, dimension}), {}, 1};
  double never_touched = 0;
  const Halo halo(channels(view(&never_touched, {cells + 4, cells + 4, cells + 4, 5})), {2, 2, 2},
                  Side::mirror());
  const std::vector<Listed> listed{{&halo.facts(), {false, 0}, nullptr}};
  Manifest manifest;
  manifest.assign("test", setting, listed, std::nullopt);
  Plan plan("test", setting, listed, manifest);
  const Bytes& told = plan.sending().told;
  plan.reception("test", std::vector<Span>(plan.peers().size(), {told.data(), told.size()}));
  const std::vector<std::int64_t>& bytes = plan.sending().bytes;
  return {plan.peers(), std::accumulate(bytes.begin(), bytes.end(), std::int64_t{0}),
          test::heap().allocations - before};
}

TEST(Planning, OneRankOfAMillionCostsWhatOneOfAFewDoes) {
  const Planned few = plan_middle_of(5, 100);
  const Planned million = plan_middle_of(100, 100);
  EXPECT_EQ(million.peers.size(), 26U);
  EXPECT_EQ(million.peers.front(), 494949);
  EXPECT_EQ(million.peers.back(), 515151);
  EXPECT_EQ(million.bytes_sent, (104 * 104 * 104 - 100 * 100 * 100) * 5 * 8);
  EXPECT_LE(million.allocations, few.allocations + 10);
}

TEST(Planning, ABlockTenTimesAsLongCostsNoMore) {
  EXPECT_LE(plan_middle_of(5, 1000).allocations, plan_middle_of(5, 100).allocations + 10);
}

TEST(Planning, ListsTakeRoomForTheirIndicesAndNotForTheCommunicator) {
  constexpr std::int64_t length = 100000;
  std::vector<detail::GivenList> sent;
  std::vector<detail::GivenList> received;
  for (const int rank : {3, 500000, 999999}) {
    const auto first_ghost = static_cast<std::int64_t>(100 + sent.size()) * length;
    sent.push_back({rank, {}});
    received.push_back({rank, {}});
    for (std::int64_t i = 0; i < length; ++i) {
      sent.back().indices.push_back(97 * i);
      received.back().indices.push_back(first_ghost + i);
    }
  }
  const std::int64_t before = test::heap().bytes;
  std::vector<std::int64_t> table;
  const Lists lists = plan_lists(sent, received, 1000000, table);
  EXPECT_EQ(offers_of(lists).size(), 3U);
  EXPECT_EQ(lists.rounds.size(), 3U);
  EXPECT_EQ(table.size(), 3 * length) << "ghosts that lie together need no list";
  EXPECT_LE(test::heap().bytes - before, length * 3 * 16);
}

TEST(GpuSupport, WhatMpiSaysDecidesUnlessTheUserSaysNo) {
  const std::optional<bool> unknown;
  EXPECT_TRUE(sends_from_device(true, unknown));
  EXPECT_FALSE(sends_from_device(true, false));
  EXPECT_FALSE(sends_from_device(false, true));
  EXPECT_FALSE(sends_from_device(unknown, unknown));
  EXPECT_TRUE(sends_from_device(unknown, true));
  EXPECT_EQ(ask_mpi_about("opencl"), std::optional(false));
}

}  // namespace
}  // namespace stridefill::mpi
