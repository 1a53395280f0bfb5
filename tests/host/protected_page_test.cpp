// Kernels that run on the host, with the memory manager as the witness.

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "harness/backend_test.hpp"
#include "harness/extra_backends.hpp"
#include "harness/mapping.hpp"
#include "harness/oracle.hpp"
#include "harness/random_arithmetic.hpp"
#include "harness/random_steps.hpp"
#include "harness/seeds.hpp"

namespace stridefill::test {
namespace {

const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));

/// Holds each of a scene's allocations in a pen between two protected pages.
class ProtectedPages : public BackendTest {
 protected:
  static constexpr std::size_t pens = 3;
  static constexpr std::size_t room = std::size_t{1} << 24U;

  ProtectedPages() {
    for (std::size_t i = 0; i < pens; ++i) map_over(start(i), room);
  }

  unsigned char* start(std::size_t pen) const { return memory_.get() + page + pen * (room + page); }

  /// Copies each allocation to `offset` in its pen, or as near as it fits.
  Places load(const Scene& scene, std::size_t offset) const {
    Places places;
    for (const Bytes& bytes : scene.allocations) {
      unsigned char* first = start(places.size()) + std::min(offset, room - bytes.size());
      std::copy(bytes.begin(), bytes.end(), first);
      places.push_back({MemoryKind::host, first});
    }
    return places;
  }

  /// Takes the scene's one step, and returns what is wrong.
  std::string play(const Scene& scene, const Places& places, const Policy& policy,
                   const std::vector<Bytes>& expected) const {
    const Queue tuned = queue.with_policy(policy);
    call(tuned, scene.steps[0], places);
    std::vector<Bytes> actual;
    for (const Bytes& bytes : scene.allocations) {
      const auto* first = static_cast<unsigned char*>(places[actual.size()].handle);
      actual.emplace_back(first, first + bytes.size());
    }
    return difference(tuned, scene, places, expected, actual);
  }

  /// Plays with the operands ending at a protected page, then starting at one.
  std::string play_at_both_edges(const Scene& scene, const Policy& policy) const {
    const std::vector<Bytes> expected = oracle(scene.steps, scene.allocations);
    return on_each_target([&] {
      const std::string wrong = play(scene, load(scene, room), policy, expected);
      return wrong + play(scene, load(scene, 0), policy, expected);
    });
  }

 private:
  std::shared_ptr<unsigned char> memory_ = reserve_addresses(pens * (room + page) + page);
};

/// The other host backends have the kernels of "host".
std::vector<std::string> kernel_families() {
  std::vector<std::string> names = {"host"};
  for (const auto& extra : extra_backends()) names.push_back(extra.first);
  return names;
}

INSTANTIATE_TEST_SUITE_P(, ProtectedPages, testing::ValuesIn(kernel_families()), name_of_backend);

TEST_P(ProtectedPages, NoRowOfAnyLengthIsReadOrWrittenPastItsEnds) {
  for (const std::int64_t size : {1, 2, 3, 4, 6, 8, 12, 16, 24}) {
    for (std::int64_t length = 1; length <= 140; ++length) {
      for (const Operation operation : {Operation::fill, Operation::masked_fill, Operation::copy,
                                        Operation::masked_copy, Operation::masked_copy_or_zero}) {
        Scene scene(static_cast<std::uint64_t>(1000 * length + size));
        scene.guard_bytes = 0;
        const Layout row = row_major({length});
        Step& step = scene.add_step(operation, scene.add_array(element_of_size(size), row));
        const MaskKind kind = scene.random.pick({MaskKind::random, MaskKind::all});
        step.selector = scene.add_mask(random_mask_element(scene.random), row, kind);
        step.source = scene.add_array(step.destination.element, row);
        ASSERT_EQ(play_at_both_edges(scene, queue.policy()), "");
      }
    }
  }
}

TEST_P(ProtectedPages, NoCopyOutOfStepOrInTilesReachesPastItsOperands) {
  const auto play_copy = [this](std::int64_t size, const Layout& to, const Layout& from) {
    Scene scene(1);
    scene.guard_bytes = 0;
    Step& step = scene.add_step(Operation::copy, scene.add_array(element_of_size(size), to));
    step.source = scene.add_array(element_of_size(size), from);
    return play_at_both_edges(scene, queue.policy());
  };
  // Only one operand at a time can lie against a page while the two are out of step.
  for (std::int64_t length = 1000; length < 1017; ++length) {
    ASSERT_EQ(play_copy(1, {{length}, {1}, length % 16}, row_major({length})), "");
    ASSERT_EQ(play_copy(1, {{2, length}, {1024, 1}}, row_major({2, length})), "");
  }
  for (const std::int64_t size : {1, 2, 3, 4, 8, 16}) {
    for (const std::int64_t n : {2, 3, 4, 7, 33, 68, 131}) {
      // Small, and large enough for a GPU's tiles.
      for (const std::int64_t m : {n + 2, 66000 / size / n + 1}) {
        ASSERT_EQ(play_copy(size, row_major({m, n}), column_major({m, n})), "");
        ASSERT_EQ(play_copy(size, column_major({m, n}), row_major({m, n})), "");
      }
    }
  }
}

TEST_P(ProtectedPages, NoCallReachesPastItsOperands) {
  const Seeds seeds;
  for (std::uint64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Scene scene(seed);
    scene.guard_bytes = 0;
    add_random_step(scene, scene.random.between(1, scene.random.pick({40, 600, 9000})));
    const Policy policy = random_policy(scene.random, queue.policy());
    ASSERT_EQ(play_at_both_edges(scene, policy), "") << Seeds::replay(seed);
  }
}

TEST_P(ProtectedPages, NoArithmeticReachesPastItsOperands) {
  const Seeds seeds(5);
  for (std::uint64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Scene scene(seed);
    scene.guard_bytes = 0;
    add_arithmetic(scene, scene.random.pick(all_arithmetic),
                   scene.random.between(1, scene.random.pick({40, 600, 3000})));
    ASSERT_EQ(play_at_both_edges(scene, random_policy(scene.random, queue.policy())), "")
        << Seeds::replay(seed);
  }
}

/// Stands for another thread with the worst timing. While it lives, the destination starts
/// read-only. When a store faults, it makes odd every byte of that page that is not the call's, and
/// lets the store go on. A kernel that writes back what it had loaded undoes that.
class Rival {
 public:
  /// Watches the allocation at `offset` from the page `start`. Makes its changes in `expected` too.
  Rival(unsigned char* start, std::size_t offset, const std::vector<bool>& written, Bytes& expected)
      : start_(start), offset_(offset), written_(written), expected_(expected) {
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = [](int /*signal*/, siginfo_t* info, void* /*context*/) {
      current->interfere(static_cast<unsigned char*>(info->si_addr));
    };
    current = this;
    sigaction(SIGSEGV, &action, &previous_);
    mprotect(start_, end(), PROT_READ);
  }
  Rival(const Rival&) = delete;
  Rival& operator=(const Rival&) = delete;
  ~Rival() {
    mprotect(start_, end(), PROT_READ | PROT_WRITE);
    sigaction(SIGSEGV, &previous_, nullptr);
  }

 private:
  std::size_t end() const { return offset_ + expected_.size(); }

  void interfere(const unsigned char* address) {
    const std::size_t first = static_cast<std::size_t>(address - start_) / page * page;
    if (first >= end()) std::abort();
    mprotect(start_ + first, page, PROT_READ | PROT_WRITE);
    for (std::size_t at = std::max(first, offset_); at < std::min(first + page, end()); ++at) {
      if (!written_[at - offset_]) start_[at] = expected_[at - offset_] |= 1U;
    }
  }

  static inline Rival* current = nullptr;
  struct sigaction previous_ {};
  unsigned char* start_;
  std::size_t offset_;
  const std::vector<bool>& written_;
  Bytes& expected_;
};

/// Which bytes of allocation 0 the step writes: those that change, from one background or another.
/// Where a step reads its destination or may blend, all of that counts, so that a rival changes the
/// gaps only.
std::vector<bool> bytes_written(Scene scene) {
  Step& step = scene.steps[0];
  if (works_in_place(step) || step.exclusive) step.operation = Operation::fill;
  const Bytes result = oracle(scene.steps, scene.allocations)[0];
  std::vector<Bytes> other = scene.allocations;
  for (auto& byte : other[0]) ++byte;
  const Bytes other_result = oracle(scene.steps, other)[0];
  std::vector<bool> written(result.size());
  for (std::size_t i = 0; i < result.size(); ++i) written[i] = result[i] == other_result[i];
  return written;
}

TEST_P(ProtectedPages, NoUnselectedByteIsWrittenEvenWithItsOldValue) {
  const Seeds seeds(5);
  for (std::uint64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Scene scene(seed);
    add_random_step(scene, scene.random.between(1, scene.random.pick({40, 600, 3000})));
    scene.steps[0].exclusive = false;
    const Policy policy = random_policy(scene.random, queue.policy());
    const std::vector<Bytes> result = oracle(scene.steps, scene.allocations);
    const std::vector<bool> written = bytes_written(scene);
    // A page ends somewhere in the destination, so that heads, bodies and tails all meet a fault.
    const std::size_t offset = page - scene.random.index(std::min(result[0].size(), page)) / 8 * 8;
    const auto play_against_rival = [&] {
      std::vector<Bytes> expected = result;
      const Places places = load(scene, offset);
      const Rival rival(start(0), offset, written, expected[0]);
      return play(scene, places, policy, expected);
    };
    ASSERT_EQ(on_each_target(play_against_rival), "") << Seeds::replay(seed);
  }
}

TEST_P(ProtectedPages, BlendingWritesNoGap) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Scene scene(seed);
    const std::int64_t length = scene.random.between(16, 300);
    const Layout rows{{600 / length + 2, length}, {length + scene.random.between(1, 9), 1}};
    const Element element = element_of_size(scene.random.pick({1, 2, 3, 4, 8}));
    Step& step =
        scene.add_step(scene.random.pick(masked_operations), scene.add_array(element, rows));
    step.exclusive = true;
    step.selector = scene.add_mask(element_of<bool>(), rows, MaskKind::random);
    step.source = scene.add_array(element, rows);
    const std::vector<Bytes> result = oracle(scene.steps, scene.allocations);
    const std::vector<bool> written = bytes_written(scene);
    // A page ends with a row, so that a vector which hangs over that end meets a fault.
    const std::int64_t row_end =
        step.destination.offset + length * static_cast<std::int64_t>(element.size);
    const std::size_t offset = page - static_cast<std::size_t>(row_end);
    const auto play_against_rival = [&] {
      std::vector<Bytes> expected = result;
      const Places places = load(scene, offset);
      const Rival rival(start(0), offset, written, expected[0]);
      return play(scene, places, queue.policy(), expected);
    };
    ASSERT_EQ(on_each_target(play_against_rival), "") << "seed " << seed;
  }
}

}  // namespace
}  // namespace stridefill::test
