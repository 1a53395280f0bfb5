// The launches of the grid kernels, on a real space.

#include "backends/kokkos/launch.hpp"

#include <gtest/gtest.h>

namespace stridefill::detail {

// Kokkos names a functor's type in its kernels, so these are not in an unnamed namespace.
using Space = Kokkos::DefaultExecutionSpace;
using Numbers = Kokkos::View<int*, Space>;

struct WriteThreadNumber {
  Numbers out;
  KOKKOS_FUNCTION void operator()(std::uint32_t thread) const {
    out(thread) = static_cast<int>(thread);
  }
};

/// The last thread of a team passes the team's number to the first through scratch memory.
struct PassTeamNumber {
  Numbers out;
  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    auto* shared = static_cast<int*>(member.team_shmem().get_shmem(sizeof(int)));
    if (member.team_rank() == member.team_size() - 1) *shared = member.league_rank();
    member.team_barrier();
    if (member.team_rank() == 0) out(member.league_rank()) = *shared;
  }
};

namespace {

void expect_counts_up(const Numbers& numbers) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), numbers);
  for (int i = 0; i < host.extent_int(0); ++i) ASSERT_EQ(host(i), i);
}

TEST(Launch, RunsEachThread) {
  const Numbers out("out", 1000);
  launch_threads(Space(), "label", "fill", 1000U, WriteThreadNumber{out});
  expect_counts_up(out);
}

TEST(Launch, GivesEachTeamItsScratchMemory) {
  const Numbers out("out", 300);
  launch_teams(Space(), "label", "copy", 300, 64, PassTeamNumber{out});
  expect_counts_up(out);
}

}  // namespace
}  // namespace stridefill::detail
