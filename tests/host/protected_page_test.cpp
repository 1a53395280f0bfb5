// The host kernels on every Highway target, with the memory manager as the witness.

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "harness/mapping.hpp"
#include "harness/oracle.hpp"
#include "harness/player.hpp"
#include "harness/random_steps.hpp"
#include "harness/seeds.hpp"
#include "harness/simd_targets.hpp"

namespace stridefill::test {
namespace {

const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));

/// Holds each of a scene's allocations between two protected pages.
class Pens {
 public:
  static constexpr std::size_t room = std::size_t{1} << 24U;

  Pens() {
    for (std::size_t i = 0; i < count; ++i) map_over(start(i), room);
  }

  unsigned char* start(std::size_t pen) const { return memory_.get() + page + pen * (room + page); }

  /// Copies each allocation to the start of its pen plus `offset_of` its size, and takes the step.
  /// `before` comes between the two.
  template <class Offset, class Before>
  std::string play(const Scene& scene, const Policy& policy, const std::vector<Bytes>& expected,
                   Offset offset_of, Before before) const {
    Places places;
    for (const Bytes& bytes : scene.allocations) {
      unsigned char* first = start(places.size()) + offset_of(bytes.size());
      std::copy(bytes.begin(), bytes.end(), first);
      places.push_back({MemoryKind::host, first});
    }
    before();
    const Queue queue = host_queue().with_policy(policy);
    call(queue, scene.steps[0], places);
    std::vector<Bytes> actual;
    for (const Bytes& bytes : scene.allocations) {
      const auto* first = static_cast<unsigned char*>(places[actual.size()].handle);
      actual.emplace_back(first, first + bytes.size());
    }
    return difference(queue, scene, places, expected, actual);
  }

 private:
  static constexpr std::size_t count = 3;
  std::shared_ptr<unsigned char> memory_ = reserve_addresses(count * (room + page) + page);
};

/// Plays the scene with its operands ending at a protected page, then starting at one.
std::string play_at_both_edges(const Pens& pens, const Scene& scene, const Policy& policy) {
  const std::vector<Bytes> expected = oracle(scene.steps, scene.allocations);
  const auto at_end = [](std::size_t size) { return Pens::room - size; };
  const auto at_start = [](std::size_t /*size*/) { return 0; };
  return on_every_simd_target([&] {
    return pens.play(scene, policy, expected, at_end, [] {}) +
           pens.play(scene, policy, expected, at_start, [] {});
  });
}

TEST(ProtectedPages, NoRowOfAnyLengthIsReadOrWrittenPastItsEnds) {
  const Pens pens;
  for (const std::int64_t size : {1, 2, 3, 4, 6, 8, 12, 16, 24}) {
    for (std::int64_t length = 1; length <= 140; ++length) {
      for (const Operation operation : {Operation::fill, Operation::masked_fill,
                                        Operation::masked_copy, Operation::masked_copy_or_zero}) {
        Scene scene(static_cast<std::uint64_t>(1000 * length + size));
        scene.guard_bytes = 0;
        const Layout row = row_major({length});
        Step& step = scene.add_step(operation, scene.add_array(element_of_size(size), row));
        const MaskKind kind = scene.random.pick({MaskKind::random, MaskKind::all});
        step.selector = scene.add_mask(random_mask_element(scene.random), row, kind);
        step.source = scene.add_array(step.destination.element, row);
        ASSERT_EQ(play_at_both_edges(pens, scene, host_queue().policy()), "");
      }
    }
  }
}

TEST(ProtectedPages, NoCallReachesPastItsOperands) {
  const Pens pens;
  const Seeds seeds;
  for (std::uint64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Scene scene(seed);
    scene.guard_bytes = 0;
    add_random_step(scene, scene.random.between(1, scene.random.pick({40, 600, 9000})));
    const Policy policy = random_policy(scene.random, host_queue().policy());
    ASSERT_EQ(play_at_both_edges(pens, scene, policy), "") << Seeds::replay(seed);
  }
}

/// Stands for another thread with the worst timing. The destination starts read-only. When a store
/// faults, this changes every byte of that page that is not the call's, and lets the store go on.
/// A kernel that writes back what it had loaded undoes the change.
class Rival {
 public:
  Rival() {
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = [](int /*signal*/, siginfo_t* info, void* /*context*/) {
      current->interfere(static_cast<unsigned char*>(info->si_addr));
    };
    current = this;
    sigaction(SIGSEGV, &action, &previous_);
  }
  Rival(const Rival&) = delete;
  Rival& operator=(const Rival&) = delete;
  ~Rival() { sigaction(SIGSEGV, &previous_, nullptr); }

  /// Watches the allocation at `offset` from the page `start`. Makes its changes in `expected` too.
  void watch(unsigned char* start, std::size_t offset, const std::vector<bool>& written,
             Bytes& expected) {
    start_ = start;
    offset_ = offset;
    written_ = &written;
    expected_ = &expected;
    mprotect(start, offset + expected.size(), PROT_READ);
  }

  void stop() const { mprotect(start_, offset_ + expected_->size(), PROT_READ | PROT_WRITE); }

  std::size_t faults = 0;

 private:
  void interfere(const unsigned char* address) {
    const std::size_t first = static_cast<std::size_t>(address - start_) / page * page;
    if (first >= offset_ + expected_->size()) std::abort();
    mprotect(start_ + first, page, PROT_READ | PROT_WRITE);
    const std::size_t end = std::min(first + page, offset_ + expected_->size());
    for (std::size_t at = std::max(first, offset_); at < end; ++at) {
      if (!(*written_)[at - offset_]) start_[at] = ++(*expected_)[at - offset_];
    }
    ++faults;
  }

  static inline Rival* current = nullptr;
  struct sigaction previous_ {};
  unsigned char* start_ = nullptr;
  std::size_t offset_ = 0;
  const std::vector<bool>* written_ = nullptr;
  Bytes* expected_ = nullptr;
};

/// Which bytes of allocation 0 the step writes: those that change, from one background or another.
std::vector<bool> bytes_written(const Scene& scene, const Bytes& result) {
  std::vector<Bytes> other = scene.allocations;
  for (auto& byte : other[0]) ++byte;
  const Bytes other_result = oracle(scene.steps, other)[0];
  std::vector<bool> written(result.size());
  for (std::size_t i = 0; i < result.size(); ++i) written[i] = result[i] == other_result[i];
  return written;
}

TEST(ProtectedPages, NoUnselectedByteIsWrittenEvenWithItsOldValue) {
  const Pens pens;
  Rival rival;
  const Seeds seeds(2);
  for (std::uint64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Scene scene(seed);
    add_random_step(scene, scene.random.between(1, scene.random.pick({40, 600, 3000})));
    const Step& step = scene.steps[0];
    const auto in_place = [](const Array& a) { return a.element.size > 0 && a.allocation == 0; };
    if (in_place(step.selector) || in_place(step.source)) continue;
    const Policy policy = random_policy(scene.random, host_queue().policy());
    const std::vector<Bytes> result = oracle(scene.steps, scene.allocations);
    const std::vector<bool> written = bytes_written(scene, result[0]);
    // A page ends somewhere in the destination, so that heads, bodies and tails all meet a fault.
    const std::size_t offset = page - scene.random.index(std::min(result[0].size(), page)) / 8 * 8;
    const auto play = [&] {
      std::vector<Bytes> expected = result;
      std::string wrong = pens.play(
          scene, policy, expected, [&](std::size_t /*size*/) { return offset; },
          [&] { rival.watch(pens.start(0), offset, written, expected[0]); });
      rival.stop();
      return wrong;
    };
    ASSERT_EQ(on_every_simd_target(play), "") << Seeds::replay(seed);
  }
  EXPECT_GT(rival.faults, 0U);
}

}  // namespace
}  // namespace stridefill::test
