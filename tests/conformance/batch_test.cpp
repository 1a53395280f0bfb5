// What a batch promises beyond its bytes, which the sweeps and properties check.

#include <numeric>
#include <utility>

#include "harness/backend_test.hpp"
#include "harness/devices.hpp"
#include "harness/oracle.hpp"
#include "harness/random_steps.hpp"
#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

using Ints = std::vector<int>;

STRIDEFILL_BACKEND_SUITE(Batches);

TEST_P(Batches, IndependentEntriesOfAnyKindShareOneLaunch) {
  Scene scene(1);
  for (int i = 0; i < 200; ++i) add_random_step(scene, 300);
  const Places& places = stage.load(scene);
  Batch batch(queue);
  for (const Step& step : scene.steps) record(batch, step, places);
  EXPECT_EQ(batch.size(), 200U);
  // Entries with the same kernel still share one.
  EXPECT_LE(batch.launches(), launches_each_kernel(GetParam()) ? 100U : 1U);
  batch.run();
  EXPECT_EQ(stage.compare(queue, scene, oracle(scene.steps, scene.allocations)), "");
}

TEST_P(Batches, OnlyAConflictStartsAnotherLaunch) {
  const Buffer<int> matrix(queue, {2, 4});
  const auto column = [&](int j) { return matrix.view().at(1, j); };
  Batch batch(queue);
  batch.fill(column(0), 1);
  batch.fill(column(1), 2);
  EXPECT_EQ(batch.launches(), 1U);
  batch.masked_fill(column(2), column(0), 3);  // Reads what was written.
  batch.masked_copy(column(3), column(0), column(1));
  const std::size_t extra = launches_each_kernel(GetParam()) ? 1 : 0;
  EXPECT_EQ(batch.launches(), 2 + extra);
  batch.fill(column(0), 0);  // Writes what was read.
  EXPECT_EQ(batch.launches(), 3 + extra);
  batch.fill(matrix.view().at(0, 1), 4);  // Writes what was written.
  EXPECT_EQ(batch.launches(), 4 + extra);
  batch.run();
  EXPECT_EQ(contents(matrix), (Ints{0, 2, 3, 2, 4, 4, 4, 4}));
}

// A backend that runs one launch's entries in order would give the right bytes all the same.
TEST_P(Batches, ASourceConflictsAsAMaskDoes) {
  const Buffer<int> matrix(queue, {2, 3});
  const auto column = [&](int j) { return matrix.view().at(1, j); };
  fill(queue, column(0), 1);
  Batch batch(queue);
  batch.fill(column(1), 2);
  batch.masked_copy(column(2), column(0), column(1));
  EXPECT_EQ(batch.launches(), 2U);
  batch.fill(column(1), 3);
  EXPECT_EQ(batch.launches(), 3U);
  batch.run();
  EXPECT_EQ(contents(matrix), (Ints{1, 3, 2, 1, 3, 2}));
}

TEST_P(Batches, AGatherConflictsOverItsWholeSourceAndAScatterOverItsWholeDestination) {
  const auto table = buffer_of(Ints{1, 2, 3, 4});
  const auto last = buffer_of(Ints{3});
  const auto cell = buffer_of(Ints{0});
  Batch batch(queue);
  batch.fill(table.view().at(0, 3), 5);
  batch.gather(cell, table, last);
  EXPECT_EQ(batch.launches(), 2U);
  batch.scatter(table.view().reversed(0), last, cell);
  EXPECT_EQ(batch.launches(), 3U);
  batch.copy(table.view().at(0, 1), table.view().at(0, 0));
  EXPECT_EQ(batch.launches(), 4U);
  batch.run();
  EXPECT_EQ(contents(table), (Ints{5, 5, 3, 5}));
}

TEST_P(Batches, AHundredThousandTilesOfOneArrayShareOneLaunch) {
  constexpr int down = 250;
  constexpr int across = 400;
  const Buffer<int> grid(queue, {down, 2, across, 2});
  Batch batch(queue);
  for (int tile = 0; tile < down * across; ++tile) {
    batch.fill(grid.view().at(2, tile % across).at(0, tile / across), tile);
  }
  EXPECT_EQ(batch.launches(), 1U);
  batch.fill(grid.view().at(0, 0), -1);
  EXPECT_EQ(batch.launches(), 2U);
  batch.run();
  Ints expected;
  for (int i = 0; i < 4 * down * across; ++i) {
    const int tile = i / (4 * across) * across + i / 2 % across;
    expected.push_back(tile < across ? -1 : tile);
  }
  EXPECT_TRUE(contents(grid) == expected);
}

TEST_P(Batches, SeparateBuffersTakeAsFewLaunchesAsArgumentsAllow) {
  std::vector<Buffer<int>> buffers;
  Batch batch(queue);
  for (int i = 0; i < 300; ++i) batch.fill(buffers.emplace_back(queue, IndexList{5}), i);
  // OpenCL guarantees 1,024 bytes of arguments; a device may allow far fewer buffers than fit.
  EXPECT_LE(batch.launches(), GetParam() == "opencl" ? 300U / 30 : 1U);
  batch.run();
  int value = 0;
  for (const auto& buffer : buffers) ASSERT_EQ(contents(buffer), Ints(5, value++));
}

TEST_P(Batches, OneHugeEntryAmongTinyOnesIsWrittenWhole) {
  Scene scene(1);
  for (int i = 0; i < 1000; ++i) {
    const Layout layout = row_major({i == 400 ? 1000003 : 1 + i % 9});
    scene.add_step(Operation::fill, scene.add_array(element_of_size(i % 2 == 0 ? 3 : 8), layout));
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Batches, ALargeTransposeKeepsItsPlaceAmongTheOtherEntries) {
  for (const bool is_alone : {true, false}) {
    Scene scene(1);
    const Array rows = scene.add_array(element_of_size(8), row_major({600, 520}));
    const Array columns = scene.add_array(element_of_size(8), column_major({600, 520}));
    if (!is_alone) scene.add_step(Operation::set_identity, columns);
    scene.add_step(Operation::copy, rows).source = columns;
    if (!is_alone) scene.add_step(Operation::fill, columns);
    EXPECT_EQ(
        stage.play(scene, oracle(scene.steps, scene.allocations), queue.policy(), Way::as_batch),
        "");
  }
}

// A host takes the two in one pass. The longest arrays are divided among threads.
TEST_P(Batches, BothEndsOfRowsArePackedAndUnpackedAndAdded) {
  for (const int width : {1, 2, 3, 7, 16, 17, 32, 33}) {
    const int planes = width % 2 == 0 ? 3 : 150;
    const int rows = 37;
    const int length = 2 * width + 5;
    Ints expected(static_cast<std::size_t>(planes * (rows + 1) * length));
    std::iota(expected.begin(), expected.end(), 0);
    const Buffer<int> cells = buffer_of(expected);
    const View<int> array = view_as<int>(cells, {planes, rows + 1, length}).slice(1, 0, rows);
    const View<int> low = array.slice(2, 0, width);
    const View<int> high = array.slice(2, length - width, length);
    const Buffer<int> from_low(queue, {planes, rows, width});
    const Buffer<int> from_high(queue, {planes, rows, width});
    Batch batch(queue);
    batch.copy(from_high, high);
    batch.copy(from_low, low);
    batch.copy(low, from_high);
    batch.copy(high, from_low);
    batch.copy(accumulating(high), from_low);
    batch.copy(accumulating(low), from_high);
    batch.run();
    for (int row = 0; row < planes * (rows + 1); ++row) {
      int* const first = expected.data() + std::ptrdiff_t{row} * length;
      for (int i = 0; i < width && row % (rows + 1) < rows; ++i) {
        int& last = first[length - width + i];
        first[i] = 2 * std::exchange(last, 2 * first[i]);
      }
    }
    EXPECT_TRUE(contents(cells) == expected) << "width " << width;
  }
}

TEST_P(Batches, EachRunReadsTodaysInputsAndValues) {
  Scene scene(1);
  for (int i = 0; i < 150; ++i) add_random_step(scene, 500);
  // The index lists are about to hold any number.
  for (Step& step : scene.steps) step.selector.skipping = has_index_list(step.operation);
  const Places& places = stage.load(scene);
  Batch batch(queue);
  for (const Step& step : scene.steps) record(batch, step, places);
  batch.run();

  const auto repaint = [&](Paint& paint, const Element& element) {
    paint = scene.paint(element, paint.per_channel ? paint.bytes.size() / element.size : 0);
    return value_of(paint, element);
  };
  for (std::size_t i = 0; i < scene.steps.size(); ++i) {
    Step& step = scene.steps[i];
    const Element& element = step.destination.element;
    // Repeated indices would leave a scatter's result open.
    if (step.selector.element.size > 0 && step.operation != Operation::scatter) {
      scene.write_mask(step.selector, MaskKind::random);
    }
    if (step.source.element.size == 0 && step.operation != Operation::fill_boundary) {
      batch.set_value({i}, repaint(step.value, element));
    }
    if (step.operation == Operation::set_identity) {
      batch.set_off_diagonal({i}, repaint(step.off_diagonal, element));
    }
  }
  stage.load(scene);
  batch.run();
  EXPECT_EQ(stage.compare(queue, scene, oracle(scene.steps, scene.allocations)), "");
}

TEST_P(Batches, AValueChangesForLaterRunsOnly) {
  constexpr int rounds = 50;
  const Buffer<int> slow(queue, {1 << 18});
  const Buffer<int> cell(queue, {});
  const Buffer<int> history(queue, {rounds});
  Batch batch(queue);
  const Batch::Entry entry = batch.fill(cell, 0);
  batch.fill(slow, 0);
  Ints expected;
  for (int round = 0; round < rounds; ++round) {
    expected.push_back(round + 1);
    batch.set_value(entry, expected.back());
    batch.run();
    masked_copy(queue, history.view().at(0, round), cell, cell);
  }
  EXPECT_EQ(contents(history), expected);
}

TEST_P(Batches, ABadEntryIsRefusedWhenRecorded) {
  const auto dst = buffer_of(Ints(4, 9));
  const auto mask = buffer_of(Ints(3, 1));
  Batch batch(queue);
  batch.fill(dst.view().slice(0, 0, 2), 1);
  EXPECT_REFUSED(batch.masked_fill(dst, mask, 2), "stridefill::masked_fill: ", "(3)", "(4)");
  EXPECT_REFUSED(batch.fill(dst, 0.5), "stridefill::fill: ", "0.5");
  EXPECT_EQ(batch.size(), 1U);
  EXPECT_EQ(contents(dst), Ints(4, 9));
  batch.run();
  EXPECT_EQ(contents(dst), (Ints{1, 1, 9, 9}));
}

TEST_P(Batches, ABadChangeIsRefusedAndTheOldValueStays) {
  const auto dst = buffer_of(Ints(2, 9));
  Batch batch(queue);
  const auto filled = batch.fill(channels(dst), 1);
  const auto copied = batch.masked_copy(dst, dst, dst);
  const auto moved = batch.copy(dst, dst);
  const auto ruled = batch.fill_halo(dst, {1}, {0}, Side::nearest());
  batch.prepare();
  EXPECT_REFUSED(batch.set_value(filled, 0.5), "set_value", "0.5");
  EXPECT_REFUSED(batch.set_value(filled, per_channel(1, 2)), "2 channels");
  EXPECT_REFUSED(batch.set_off_diagonal(filled, 2), "entry 0");
  EXPECT_REFUSED(batch.set_value(copied, 2), "masked_copy");
  EXPECT_REFUSED(batch.set_value(moved, 2), "entry 2", "copy");
  EXPECT_REFUSED(batch.set_value(ruled, 2), "entry 3", "fill_halo");
  EXPECT_REFUSED(batch.set_value({4}, 2), "no entry 4");
  batch.run();
  EXPECT_EQ(contents(dst), (Ints{1, 1}));
}

TEST_P(Batches, ABatchKeepsItsBuffersAlive) {
  const auto dst = buffer_of(Ints(3, 9));
  Batch batch(queue);
  std::weak_ptr<const void> memory;
  {
    const auto mask = buffer_of(Ints{0, 1, 0});
    memory = mask.view().owner();
    batch.masked_copy(dst, inverted(mask), buffer_of(Ints{1, 2, 3}));
  }
  ASSERT_FALSE(memory.expired());
  batch.run();
  EXPECT_EQ(contents(dst), (Ints{1, 9, 3}));
  batch = Batch(queue);
  EXPECT_TRUE(memory.expired());
}

TEST_P(Batches, AMovedBatchRunsAndMayBeDroppedWithWorkInFlight) {
  const Buffer<int> dst(queue, {1 << 20});
  {
    Batch first(queue);
    first.fill(dst, 1);
    first.fill(dst, 2);
    first.prepare();
    Batch second = std::move(first);
    second.run();
  }
  EXPECT_TRUE(contents(dst) == Ints(dst.size(), 2));
}

}  // namespace
}  // namespace stridefill::test
