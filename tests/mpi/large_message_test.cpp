// A message may have more bytes than MPI's `int` counts. This needs 6 GiB of memory.

#include <cstdlib>
#include <memory>

#include "ranks.hpp"

namespace stridefill::test {
namespace {

TEST(LargeMessage, ArrivesWhole) {
  STRIDEFILL_NEEDS_RANKS(2);
  const Grid pair({2}, {0});
  if (!pair.has_this_rank()) return;

  // The first rank sends its one row to the second, which has a ghost row before its own.
  constexpr std::size_t length = (std::size_t{1} << 31U) + 13;
  constexpr std::size_t marks[] = {0, length / 2, length - 14, length - 13, length - 1};
  const auto ghosts = static_cast<std::size_t>(pair.rank());
  // Pages that are never written take no memory.
  const std::unique_ptr<unsigned char[], void (*)(void*)> rows(
      static_cast<unsigned char*>(std::calloc(1 + ghosts, length)), std::free);
  for (const std::size_t at : marks)
    rows[at] = ghosts == 0 ? static_cast<unsigned char>(1 + at % 251) : 0;

  HaloExchange exchange(host_queue(), pair);
  exchange.add(view(rows.get(), {1 + ghosts, length}), {ghosts, 0}, {0, 0});
  exchange.run();
  EXPECT_EQ(exchange.costs().bytes_received, ghosts * length);
  for (const std::size_t at : marks) EXPECT_EQ(rows[at], 1 + at % 251) << "at " << at;
  if (ghosts == 1) {
    EXPECT_EQ(rows[length], 0);
  }
}

}  // namespace
}  // namespace stridefill::test
