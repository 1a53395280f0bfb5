// The exchange from C. The calls themselves are in c_calls.c.

#include "c_calls.h"
#include "ranks.hpp"

namespace stridefill::test {
namespace {

TEST(CInterface, FillsGhostsAsTheCxxFormDoes) {
  const Grid line({size_of(MPI_COMM_WORLD)}, {0});
  EXPECT_EQ(c_exchange_fills_ghosts(settings().backend.c_str(), line), 0);
}

TEST(CInterface, RunsAndReducesHalosOfEveryKind) {
  const Grid line({size_of(MPI_COMM_WORLD)}, {0});
  EXPECT_EQ(c_exchange_runs_halos(settings().backend.c_str(), line), 0);
}

TEST(CInterface, ReportsErrorsAsStatuses) {
  const Grid line({size_of(MPI_COMM_WORLD)}, {0});
  EXPECT_EQ(c_exchange_reports_errors(settings().backend.c_str(), line), 0);
}

}  // namespace
}  // namespace stridefill::test
