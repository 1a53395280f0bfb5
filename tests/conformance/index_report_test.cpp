// A device skips an index out of range, and a later call reports it.

#include <cstdint>
#include <limits>
#include <numeric>

#include "harness/devices.hpp"
#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

using Ints = std::vector<int>;

class IndexReport : public BackendTest {
 protected:
  /// Whether `call` reports this index of this operation, and no later fence does.
  testing::AssertionResult reports_once(const std::function<void()>& call, const char* operation,
                                        const char* index) {
    auto result = refuses(call, {operation, index, "skipping(indices)"}, ErrorCode::device);
    EXPECT_NO_THROW(queue.fence());
    return result;
  }

  testing::AssertionResult fence_reports(const char* operation, const char* index) {
    return reports_once([&] { queue.fence(); }, operation, index);
  }
};
STRIDEFILL_ON_EVERY_DEVICE(IndexReport);

TEST_P(IndexReport, AFenceNamesTheOperationAndTheIndexOfAnyIndexedCall) {
  const auto table = buffer_of(Ints{1, 2, 3, 4});
  const auto three = buffer_of(Ints{7, 8, 9});
  scatter(queue, table, buffer_of(Ints{3, 4, 0}), three);
  EXPECT_TRUE(fence_reports("earlier scatter", "index 4,"));
  EXPECT_EQ(contents(table), (Ints{9, 2, 3, 7}));

  gather(queue, three, table, buffer_of(Ints{-1, 1, 2}));
  EXPECT_TRUE(fence_reports("earlier gather", "index -1,"));
  EXPECT_EQ(contents(three), (Ints{7, 2, 3}));

  fill_indexed(queue, table, buffer_of(std::vector<std::int64_t>{1, -(std::int64_t{1} << 40)}), 5);
  EXPECT_TRUE(fence_reports("earlier fill_indexed", "index -1099511627776,"));
  fill_indexed(queue, table, buffer_of(std::vector{std::numeric_limits<std::int64_t>::max()}), 6);
  EXPECT_TRUE(fence_reports("earlier fill_indexed", "a huge index"));
  EXPECT_EQ(contents(table), (Ints{9, 5, 3, 7}));
}

// The sizes reach every width of word, a value out of phase, shifted sources and the largest job.
TEST_P(IndexReport, OneBadIndexAnywhereInALongListIsFoundByEveryKernel) {
  constexpr int count = 700;
  Ints list(count);
  std::iota(list.begin(), list.end(), 0);
  const auto indices = buffer_of(list);
  const Buffer<std::uint8_t> to(queue, {count * 2104});
  const Buffer<std::uint8_t> from(queue, {count * 2104});
  fill(queue, from, 1);
  int place = 0;
  for (const int slice : {1, 2, 4, 8, 16, 48, 301, 2101}) {
    const auto dst = view_as<std::uint8_t>(to, {count, slice});
    const auto src = view_as<std::uint8_t>(from, {count, slice});
    place = slice == 2 ? count - 1 : (place + 233) % count;
    const auto bad = indices.view().at(0, place);
    fill(queue, bad, count);
    fill_indexed(queue, dst, indices, 3);
    EXPECT_TRUE(fence_reports("fill_indexed", "index 700,")) << slice;
    gather(queue, dst, src, indices);
    EXPECT_TRUE(fence_reports("gather", "index 700,")) << slice;
    scatter(queue, dst, indices, src);
    EXPECT_TRUE(fence_reports("scatter", "index 700,")) << slice;
    if (slice > 2000) {
      struct Large {
        std::uint8_t bytes[255];
      };
      fill_indexed(queue, view_as<Large>(to, {count, 3}), indices, Large{});
      EXPECT_TRUE(fence_reports("fill_indexed", "index 700,"));
    }
    fill(queue, bad, place);
    scatter(queue, dst, indices, src);
    EXPECT_NO_THROW(queue.fence()) << slice;
  }
}

TEST_P(IndexReport, AListThatIsSkippingOrCountedIsNoError) {
  const auto table = buffer_of(Ints{1, 2});
  const auto indices = buffer_of(Ints{2, 1});
  const Buffer<int> skipped(queue, {});
  fill_indexed(queue, table, skipping(indices), 5);
  fill_indexed(queue, table, indices, 6, skipped);
  Batch batch(queue);
  batch.fill_indexed(table, skipping(indices), 7);
  batch.run();
  EXPECT_NO_THROW(queue.fence());
  EXPECT_EQ(contents(table), (Ints{1, 7}));
}

TEST_P(IndexReport, OtherCallsAndTransfersLeaveItToTheNextIndexedCallWhichWritesNothing) {
  const auto table = buffer_of(Ints{1, 2});
  const auto good = buffer_of(Ints{0});
  const auto bad = buffer_of(Ints{2});
  Batch plain(queue);
  plain.fill(table, 3);
  Batch indexed(queue);
  indexed.fill_indexed(table, good, 8);
  const std::function<void()> indexed_calls[] = {
      [&] { fill_indexed(queue, table, good, 8); },
      [&] { fill_indexed(queue, table, skipping(good), 8); }, [&] { indexed.run(); }};
  for (const auto& call : indexed_calls) {
    fill_indexed(queue, table, bad, 5);
    Ints host(2);
    download(queue, view(host.data(), {2}), table);  // Waits for the kernel.
    upload(queue, table, view(host.data(), {2}));
    fill(queue, table, 4);
    plain.run();
    EXPECT_TRUE(reports_once(call, "earlier fill_indexed", "index 2,"));
    EXPECT_EQ(contents(table), (Ints{3, 3}));
    call();
    EXPECT_EQ(contents(table), (Ints{8, 3}));
  }
}

TEST_P(IndexReport, ABatchChecksItsListsAtEachRun) {
  const auto table = buffer_of(Ints{1, 2, 3});
  const auto picked = buffer_of(Ints{0, 0});
  const auto other = buffer_of(Ints{0, 0});
  const auto indices = buffer_of(Ints{2, 0});
  Batch batch(queue);
  batch.fill_indexed(other, skipping(indices), 9);
  batch.gather(picked, table, indices);
  // More errors than there are epochs.
  for (int bad = 3; bad < 300; ++bad) {
    fill(queue, indices.view().at(0, 1), 1);
    batch.run();
    ASSERT_NO_THROW(queue.fence());
    fill(queue, indices.view().at(0, 1), bad);
    batch.run();
    ASSERT_TRUE(fence_reports("earlier gather", ("index " + std::to_string(bad) + ",").c_str()));
  }
  EXPECT_EQ(contents(picked), (Ints{3, 2}));
}

TEST_P(IndexReport, AKernelThatIsStillReportingIsBlamedOnlyOnce) {
  const auto table = buffer_of(Ints{1, 2});
  const auto good = buffer_of(Ints{0});
  const auto bad = buffer_of(Ints(1 << 20, -5));
  fill_indexed(queue, table, bad, 5);
  int errors = 0;
  for (int call = 0; call <= 300; ++call) {
    try {
      call < 300 ? fill_indexed(queue, table, good, 6) : queue.fence();
    } catch (const Error&) {
      ++errors;
    }
  }
  EXPECT_EQ(errors, 1);
  EXPECT_EQ(contents(table), (Ints{6, 2}));
}

}  // namespace
}  // namespace stridefill::test
