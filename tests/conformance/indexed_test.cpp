// `fill_indexed`, `gather` and `scatter`, against the oracle.

#include <array>
#include <limits>

#include "harness/refusal.hpp"
#include "sweep.hpp"

namespace stridefill::test {
namespace {

STRIDEFILL_BACKEND_SUITE(Indexed);

/// A gather or a scatter between `count` slices and the `extent` that the list picks from. A slice
/// has `width` elements.
Step& add_move(Scene& scene, Operation operation, std::int64_t size, std::int64_t count,
               std::int64_t extent, std::int64_t width) {
  const bool gathers = operation == Operation::gather;
  const Layout listed = row_major({count, width});
  const Layout whole = {{extent, width}, {width + scene.random.pick({0, 0, 1}), 1}};
  Step& step = add_step(scene, operation, size, gathers ? listed : whole);
  step.source = add_shifted(scene, step.destination.element, gathers ? whole : listed);
  const Element index = scene.random.pick({element_of<std::int32_t>(), element_of<std::int64_t>()});
  step.selector = gathers ? scene.add_indices(index, row_major({count}), extent)
                          : scene.add_distinct_indices(index, row_major({count}), extent);
  if (scene.random.one_in(4)) scene.count_from_one(step.selector);
  return step;
}

TEST_P(Indexed, WritesTheListedSlicesOfEveryLayout) {
  for (const bool counts : {false, true}) {
    for (const std::int64_t size : common_sizes) {
      Scene scene(static_cast<std::uint64_t>(size));
      scene.counts_skipped = counts;
      for (const Layout& layout : all_layouts()) {
        if (layout.extents.empty()) continue;
        for (const Operation operation :
             {Operation::fill_indexed, Operation::gather, Operation::scatter}) {
          complete_at_random(scene, add_step(scene, operation, size, layout));
        }
      }
      ASSERT_TRUE(conforms(scene));
    }
  }
}

TEST_P(Indexed, CountsEachSkippedIndexOnce) {
  Scene scene(1);
  scene.counts_skipped = true;
  for (const Numbers& extents : {Numbers{50}, Numbers{9, 300}, Numbers{0, 4}, Numbers{4, 0}}) {
    for (const std::int64_t count : {0, 1, 7, 20000}) {
      for (const ElementType type : {ElementType::i32, ElementType::i64}) {
        Step& step = add_step(scene, Operation::fill_indexed, 4, row_major(extents));
        step.selector = scene.add_indices(element_of(type), row_major({count}), extents[0]);
        step.skipped = scene.add_array(element_of_size(scene.random.pick({4, 8})), {});
      }
    }
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Indexed, GatherAndScatterAreInversesAlongAnyAxis) {
  using Ints = std::vector<int>;
  const auto matrix = buffer_of(Ints{0, 1, 2, 3, 4, 5});
  const auto picked = buffer_of(Ints(6, 9));
  const auto columns = buffer_of(Ints{2, -1, 0});
  const auto skipped = buffer_of(Ints{7});
  gather(queue, view_as<int>(picked, {2, 3}), view_as<int>(matrix, {2, 3}), along(columns, {1}),
         view_as<int>(skipped, {}));
  EXPECT_EQ(contents(picked), (Ints{2, 9, 0, 5, 9, 3}));
  EXPECT_EQ(contents(skipped), Ints{1});
  fill(queue, matrix, 8);
  scatter(queue, view_as<int>(matrix, {2, 3}), skipping(along(columns, {1})),
          view_as<int>(picked, {2, 3}));
  EXPECT_EQ(contents(matrix), (Ints{0, 8, 2, 3, 8, 5}));
}

TEST_P(Indexed, GatherAndScatterMoveSlicesOfEveryWidth) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(static_cast<std::uint64_t>(size));
    for (const Operation operation : {Operation::gather, Operation::scatter}) {
      for (const std::int64_t width : {1, 2, 3, 4, 5, 8, 16, 17, 33, 64, 300}) {
        add_move(scene, operation, size, 1500 / width + 3, 2000 / width, width);
      }
      add_move(scene, operation, size, 3, 4, tiled_bytes / size / 2);
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Indexed, GatherAndScatterCountEachSkippedIndexOnce) {
  Scene scene(1);
  scene.counts_skipped = true;
  for (const Operation operation : {Operation::gather, Operation::scatter}) {
    for (const auto& [count, extent, width] : std::vector<std::array<std::int64_t, 3>>{
             {0, 5, 1}, {1, 1, 1}, {7, 0, 4}, {7, 4, 0}, {40, 9, 300}, {70000, 60000, 1}}) {
      Step& step = add_move(scene, operation, 4, count, extent, width);
      step.skipped = scene.add_array(element_of_size(scene.random.pick({4, 8})), {});
    }
  }
  EXPECT_TRUE(conforms(scene));
}

/// Scatters many slices onto three. Every byte of source slice `i` is `i`, so an element that is
/// whole, and from one of its candidates, shows it.
template <class T>
void check_repeats(const Queue& queue, std::size_t width) {
  constexpr std::size_t count = 255;
  constexpr std::uint64_t every_byte = 0x0101010101010101;
  std::vector<T> slices;
  std::vector<int> list;
  for (std::size_t i = 0; i < count; ++i) {
    slices.insert(slices.end(), width, static_cast<T>(i * every_byte));
    list.push_back(static_cast<int>(i % 3));
  }
  const Buffer<T> source(queue, {count, width});
  const Buffer<int> indices(queue, {count});
  const Buffer<T> destination(queue, {3, width});
  source.upload(slices);
  indices.upload(list);
  fill(queue, destination, static_cast<T>(count * every_byte));
  scatter(queue, destination, indices, source);
  std::vector<T> found(destination.size());
  destination.download(found);
  for (std::size_t at = 0; at < found.size(); ++at) {
    const std::size_t winner = found[at] & 0xFFU;
    ASSERT_TRUE(winner < count && winner % 3 == at / width &&
                found[at] == static_cast<T>(winner * every_byte))
        << "element " << at << " of " << sizeof(T) << " bytes is " << std::hex << +found[at];
  }
}

TEST_P(Indexed, WhereAScattersIndexRepeatsEachElementIsOneOfItsCandidates) {
  Policy policy = queue.policy();
  policy.inline_bytes = 0;
  for (const int store_bytes : {policy.store_bytes, 1}) {
    policy.store_bytes = store_bytes;
    for (const std::size_t width : {1U, 3U, 37U, 1000U}) {
      check_repeats<std::uint8_t>(queue.with_policy(policy), width);
      check_repeats<std::uint16_t>(queue.with_policy(policy), width);
      check_repeats<std::uint32_t>(queue.with_policy(policy), width);
      check_repeats<std::uint64_t>(queue.with_policy(policy), width);
    }
  }
}

TEST_P(Indexed, TheAdviceOnASourceOfLowerRankWorks) {
  using Ints = std::vector<int>;
  const auto column = buffer_of(Ints{1, 2, 3});
  const auto one = buffer_of(Ints{9});
  const auto list = buffer_of(Ints{2});
  EXPECT_REFUSED(scatter(queue, view_as<int>(column, {3, 1}), list, one), "along(source, {0})");
  scatter(queue, view_as<int>(column, {3, 1}), list, along(one, {0}));
  EXPECT_EQ(contents(column), (Ints{1, 2, 9}));
}

TEST_P(Indexed, TheAdviceOnAnOverlapWorks) {
  using Ints = std::vector<int>;
  const auto cells = buffer_of(Ints{1, 2, 3, 0, 0});
  const auto list = buffer_of(Ints{2, 0});
  const auto owned = cells.view().slice(0, 0, 3);
  const auto ghosts = cells.view().slice(0, 3, 5);
  EXPECT_REFUSED(gather(queue, ghosts, cells, list), "pass a slice of the source");
  gather(queue, ghosts, owned, list);
  EXPECT_EQ(contents(cells), (Ints{1, 2, 3, 3, 1}));
  EXPECT_REFUSED(scatter(queue, cells, list, ghosts.reversed(0)),
                 "pass a slice of the destination");
  scatter(queue, owned, list, ghosts.reversed(0));
  EXPECT_EQ(contents(cells), (Ints{3, 2, 1, 3, 1}));
}

template <class Index>
void check_origin(const Queue& queue, int first) {
  using Limits = std::numeric_limits<Index>;
  const auto at = [&](int i) {
    return static_cast<Index>(static_cast<std::uint64_t>(std::int64_t{first} + i));
  };
  const Buffer<Index> list(queue, {6});
  list.upload(std::vector<Index>{at(3), at(-1), at(0), at(5), Limits::min(), Limits::max()});
  const Buffer<int> cells(queue, {5});
  const Buffer<int> skipped(queue, {});
  fill(queue, cells, 0);
  fill_indexed(queue, cells, counting_from(list, first), 9, skipped);
  fill_indexed(queue, cells, counting_from(list.view().slice(0, 0, 1), first), 7);
  queue.fence();
  std::vector<int> found(6);
  cells.download(found.data(), 5);
  skipped.download(&found[5], 1);
  EXPECT_EQ(found, (std::vector<int>{9, 0, 0, 7, 0, 4})) << "from " << first;
}

TEST_P(Indexed, AListCountsFromAnyOrigin) {
  for (const int first : {-2, 300, INT32_MIN + 2, INT32_MAX - 6}) {
    check_origin<std::int32_t>(queue, first);
    check_origin<std::int64_t>(queue, first);
  }
  check_origin<std::uint32_t>(queue, 70000);
}

}  // namespace
}  // namespace stridefill::test
