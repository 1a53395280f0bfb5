// Overlap verdicts against brute force. A dry run gives them, so the memory need not exist.

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <set>

#include "harness/scene.hpp"
#include "harness/seeds.hpp"

namespace stridefill::test {
namespace {

enum class Verdict { disjoint, overlapping, unproven };

Verdict verdict_on(const std::function<void(DryRun&)>& call) {
  try {
    DryRun dry(host_queue());
    call(dry);
    return Verdict::disjoint;
  } catch (const Error& error) {
    const std::string message = error.what();
    if (message.find("overlap") == std::string::npos) throw;
    return message.find("cannot prove") == std::string::npos ? Verdict::overlapping
                                                             : Verdict::unproven;
  }
}

Verdict verdict_on(const View<void>& dst, const View<void>& mask) {
  return verdict_on([&](DryRun& dry) { masked_fill(dry, dst, mask, 0); });
}

Memory memory_at(std::int64_t offset) {
  alignas(8) static char origin = 0;
  return {MemoryKind::host, &origin, offset};
}

/// The offset of every byte of every element, repeats included.
Numbers bytes_of(const View<void>& array) {
  Numbers bytes;
  for (std::size_t i = 0; i < array.descriptor().element.size; ++i) {
    bytes.push_back(array.descriptor().memory.byte_offset + static_cast<std::int64_t>(i));
  }
  for (int axis = 0; axis < array.rank(); ++axis) {
    const Numbers slice = bytes;
    for (std::int64_t i = 1; i < array.extent(axis); ++i) {
      for (const std::int64_t byte : slice) bytes.push_back(byte + i * array.byte_stride(axis));
    }
  }
  return bytes;
}

bool is_same_view(const View<void>& a, const View<void>& b) { return bytes_of(a) == bytes_of(b); }

View<void> any_view(Random& random, const Numbers& extents, std::int64_t size, std::int64_t unit) {
  Numbers strides = extents;
  for (auto& stride : strides) stride = unit * random.between(-60, 60);
  return untyped_view(memory_at(unit * random.between(0, 40)), element_of_size(size), extents,
                      byte_strides(strides));
}

TEST(Overlap, VerdictsOnAnySmallViewsAreThoseOfBruteForce) {
  const Seeds seeds;
  for (std::uint64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Random random(seed);
    Numbers extents(random.index(5));
    for (auto& extent : extents) extent = random.between(1, 4);
    const std::int64_t size = random.pick({1, 2, 4, 8});
    const std::int64_t mask_size = random.pick({1, 2, 4, 8});
    const View<void> dst = any_view(random, extents, size, random.one_in(2) ? size : 1);
    const View<void> mask = any_view(random, extents, mask_size, mask_size);

    const Numbers written = bytes_of(dst);
    const std::set<std::int64_t> distinct(written.begin(), written.end());
    const bool folds = distinct.size() < written.size();
    ASSERT_EQ(verdict_on([&](DryRun& dry) { fill(dry, dst, 0); }),
              folds ? Verdict::overlapping : Verdict::disjoint)
        << Seeds::replay(seed);
    if (folds || is_same_view(dst, mask)) continue;
    const Numbers read = bytes_of(mask);
    const bool meet = std::any_of(read.begin(), read.end(),
                                  [&](std::int64_t byte) { return distinct.count(byte) > 0; });
    ASSERT_EQ(verdict_on(dst, mask), meet ? Verdict::overlapping : Verdict::disjoint)
        << Seeds::replay(seed);
  }
}

/// Slices one axis to `count` indices, and returns which of the parent's they are.
std::set<std::int64_t> slice_at_random(Random& random, View<void>& array, int axis,
                                       std::int64_t count) {
  const std::int64_t room = array.extent(axis) - 1;
  const std::int64_t step = random.magnitude(room / std::max<std::int64_t>(count - 1, 1));
  const std::int64_t first = random.between(0, room - step * (count - 1));
  array = array.slice(axis, first, first + step * (count - 1) + 1, step);
  if (random.one_in(4)) array = array.reversed(axis);
  std::set<std::int64_t> indices;
  for (std::int64_t i = 0; i < count; ++i) indices.insert(first + i * step);
  return indices;
}

// Two slices meet just when their indices meet on every axis, so the parent can be vast.
TEST(Overlap, VerdictsOnSlicesOfOneParentAreExactAtAnySize) {
  const Seeds seeds;
  for (std::uint64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Random random(seed);
    const std::size_t rank = 1 + random.index(8);
    const std::int64_t most = random.magnitude(std::min(1LL << (52 / rank), 1LL << 20)) + 1;
    Numbers whole(rank);
    Numbers counts(rank);
    for (auto& extent : whole) extent = most + random.between(0, 3);
    for (auto& count : counts) count = random.between(1, std::min<std::int64_t>(most, 100));
    Axes order = all_axes(rank);
    if (random.one_in(2)) random.shuffle(order);
    Axes back(rank);

    View<void> dst = untyped_view(memory_at(0), element_of_size(random.pick({1, 8})), whole);
    View<void> mask = dst;
    bool meet = true;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      back[order[axis]] = axis;
      const auto a = slice_at_random(random, dst, static_cast<int>(axis), counts[axis]);
      const auto b = slice_at_random(random, mask, static_cast<int>(axis), counts[order[axis]]);
      meet = meet && std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
    }
    if (dst.descriptor().memory.byte_offset == mask.descriptor().memory.byte_offset) continue;
    ASSERT_EQ(verdict_on(dst, mask.permute(back)), meet ? Verdict::overlapping : Verdict::disjoint)
        << Seeds::replay(seed);
  }
}

TEST(Overlap, ATangleIsRefusedAfterBoundedWork) {
  Random random(1);
  Numbers strides(8);
  for (auto& stride : strides) stride = random.between(1LL << 50, 1LL << 51);
  const auto tangle = untyped_view(memory_at(0), element_of_size(1), Numbers(8, 40), strides);
  EXPECT_EQ(verdict_on([&](DryRun& dry) { fill(dry, tangle, 0); }), Verdict::unproven);
}

}  // namespace
}  // namespace stridefill::test
