// Threads that share memory or a queue. ThreadSanitizer runs these too.

#include <gtest/gtest.h>

#include <array>
#include <future>
#include <thread>

#include "harness/scene.hpp"
#include "harness/simd_targets.hpp"

namespace stridefill::test {
namespace {

/// Two threads fill one row through complementary masks. Each checks its own elements every round.
template <class T>
std::string lose_an_element() {
  Random random(1);
  Bytes mask(333);
  for (auto& byte : mask) byte = random.one_in(2) ? 1 : 0;
  std::vector<T> row(mask.size());
  const auto keeps_its_elements = [&](bool side) {
    const auto selected = view(mask.data(), {mask.size()});
    for (int round = 1; round <= 500; ++round) {
      const auto value = static_cast<T>(round);
      masked_fill(host_queue(), view(row.data(), {row.size()}),
                  side ? selected : inverted(selected), value);
      for (std::size_t i = 0; i < row.size(); ++i) {
        if ((mask[i] != 0) == side && row[i] != value) return false;
      }
    }
    return true;
  };
  auto other = std::async(std::launch::async, keeps_its_elements, false);
  return keeps_its_elements(true) && other.get() ? "" : "an element was lost";
}

TEST(Threads, ComplementaryMasksLoseNoElement) {
  EXPECT_EQ(on_every_simd_target(lose_an_element<std::uint8_t>), "");
  EXPECT_EQ(on_every_simd_target(lose_an_element<std::uint16_t>), "");
  EXPECT_EQ(on_every_simd_target(lose_an_element<std::uint32_t>), "");
  EXPECT_EQ(on_every_simd_target(lose_an_element<std::uint64_t>), "");
}

/// How often another thread sees an old element after `write(queue, row, round)` has returned.
/// Streaming stores are not ordered with the store that publishes them, unless a fence follows.
template <class Write>
std::int64_t stale_elements_after(const Write& write) {
  constexpr int rounds = 20000;
  Policy policy = host_queue().policy();
  policy.streaming_bytes = 0;
  const Queue queue = host_queue().with_policy(policy);
  alignas(64) std::array<int, 320> row{};
  // Unoptimised, std::atomic makes every store a full fence, which would hide a missing one.
  int turn = 0;
  const auto pass = [&](int next) { __atomic_store_n(&turn, next, __ATOMIC_RELEASE); };
  const auto wait_for = [&](int wanted) {
    for (int spins = 0; __atomic_load_n(&turn, __ATOMIC_ACQUIRE) != wanted; ++spins) {
      if (spins > 2000) std::this_thread::yield();
    }
  };
  auto stale = std::async(std::launch::async, [&] {
    const int* const end = row.data() + row.size();
    std::int64_t count = 0;
    for (int round = 1; round <= rounds; ++round) {
      wait_for(round);
      for (const int* last = end - 1; last > end - 256; last -= 16) count += *last != round ? 1 : 0;
      pass(-round);
    }
    return count;
  });
  for (int round = 1; round <= rounds; ++round) {
    write(queue, view(row.data(), {row.size()}), round);
    pass(round);
    wait_for(-round);
  }
  return stale.get();
}

TEST(Threads, StreamedBytesAreVisibleWhenACallReturns) {
  EXPECT_EQ(stale_elements_after([](const Queue& queue, const View<int>& row, int round) {
              fill(queue, row, round);
            }),
            0);
}

TEST(Threads, StreamedCopiesAreVisibleWhenACallReturns) {
  std::vector<int> source;
  EXPECT_EQ(stale_elements_after([&](const Queue& queue, const View<int>& row, int round) {
              source.assign(static_cast<std::size_t>(row.extent(0)), round);
              copy(queue, row, view(source.data(), {source.size()}));
            }),
            0);
}

}  // namespace
}  // namespace stridefill::test
