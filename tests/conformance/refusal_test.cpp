// Bad input throws a message that names the operation, the argument and the numbers, and nothing
// is written.

#include "harness/refusal.hpp"

#include "harness/backend_test.hpp"

namespace stridefill::test {
namespace {

using Ints = std::vector<int>;

/// After each test, `memory` must be as it was and the queue must still work.
class Refusal : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    memory = buffer_of(Ints(1000, 1));
  }

  void TearDown() override {
    EXPECT_EQ(contents(memory), Ints(1000, 1));
    fill(queue, memory, 2);
    EXPECT_EQ(contents(memory), Ints(1000, 2));
  }

  View<int> destination(const IndexList& extents, const Strides& strides = {}) const {
    return view_as<int>(memory, extents, strides);
  }
  /// Beyond any destination, and all ones.
  template <class T = int>
  View<T> input(const IndexList& extents, const Strides& strides = {}) const {
    return view_as<T>(memory, extents, strides, 3600 / sizeof(T));
  }

  Buffer<int> memory{queue, {0}};
};

STRIDEFILL_ON_EVERY_BACKEND(Refusal);

TEST_P(Refusal, NoAxisIsGuessed) {
  const auto dst = destination({100, 8});
  EXPECT_REFUSED(masked_fill(queue, dst, input({100}), 0),
                 "stridefill::masked_fill: mask of shape (100) does not match destination of shape "
                 "(100, 8)",
                 "along(mask, {0})");
  EXPECT_REFUSED(masked_fill(queue, dst, input({8}), 0), "along(mask, {1})");
  EXPECT_REFUSED(masked_copy(queue, dst, input({}), input({8})),
                 "stridefill::masked_copy: source of shape (8)");
  EXPECT_REFUSED(masked_fill(queue, dst, input({1, 1, 1}), 0), "mask of shape (1, 1, 1)");
}

TEST_P(Refusal, ExtentsMustMatchOrBeOne) {
  const auto dst = destination({4, 6});
  EXPECT_REFUSED(masked_fill(queue, dst, input({6, 4}), 0), "(6, 4)", "(4, 6)");
  EXPECT_REFUSED(masked_fill(queue, destination({4, 1}), input({4, 6}), 0), "(4, 6)", "(4, 1)");
  EXPECT_REFUSED(masked_fill(queue, destination({0, 6}), input({2, 6}), 0), "(2, 6)", "(0, 6)");
  EXPECT_REFUSED(masked_fill(queue, dst, along(input({4}), {1}), 0), "extent 6");
  EXPECT_REFUSED(masked_fill(queue, dst, along(input({4}), {2}), 0), "axis 2");
  EXPECT_REFUSED(masked_fill(queue, dst, along(input({4, 4}), {0, 0}), 0), "twice");
}

TEST_P(Refusal, MarksBelongOnTheirOwnArguments) {
  const auto dst = destination({4});
  EXPECT_REFUSED(fill(queue, inverted(dst), 0), "destination", "inverted");
  EXPECT_REFUSED(fill(queue, along(dst, {0}), 0), "destination", "along");
  EXPECT_REFUSED(masked_copy(queue, dst, input({4}), inverted(input({4}))), "source", "inverted");
  EXPECT_REFUSED(fill_indexed(queue, dst, inverted(input({4})), 0), "index list", "inverted");
}

TEST_P(Refusal, AValuePerChannelNeedsAsManyChannels) {
  const auto image = destination({4, 3});
  EXPECT_REFUSED(fill(queue, image, per_channel(1, 2, 3)), "channels(destination)");
  EXPECT_REFUSED(fill(queue, channels(image), per_channel(1, 2)), "2 channels", "(4, 3)");
  EXPECT_REFUSED(fill(queue, channels(image), per_channel(1, 2, 0.5)), "0.5");
  EXPECT_REFUSED(fill(queue, channels(destination({65})), per_channel_list(Ints(65))), "256");
}

TEST_P(Refusal, ASourceHasTheDestinationsType) {
  EXPECT_REFUSED(masked_copy(queue, destination({4}), input({4}), View<void>(input<float>({4}))),
                 "source", "destination");
}

TEST_P(Refusal, OnlyTheDestinationItselfMayOverlapIt) {
  const auto dst = destination({4, 4});
  EXPECT_REFUSED(masked_fill(queue, dst, dst.permute({1, 0}), 0), "mask overlaps the destination");
  EXPECT_REFUSED(masked_fill(queue, dst, dst.slice(0, 0, 1), 0), "mask overlaps");
  EXPECT_REFUSED(masked_fill(queue, dst, view_as<bool>(memory, {4, 4}, {16, 4}), 0), "overlaps");
  EXPECT_REFUSED(masked_copy(queue, dst, input({}), dst.reversed(1)), "source overlaps");
  EXPECT_REFUSED(fill_indexed(queue, dst, dst.at(0, 0), 0), "index list overlaps");
  EXPECT_REFUSED(fill_indexed(queue, dst, input({2}), 0, destination({})), "skipped", "overlaps");
  EXPECT_REFUSED(fill_indexed(queue, dst, input({2}), 0, input({})), "skipped", "overlaps");
}

TEST_P(Refusal, MasksIndicesAndTheSourceOfAnArrayThatMasksItselfMustBeAligned) {
  const auto odd = input({4}, byte_strides({5}));
  EXPECT_REFUSED(masked_fill(queue, destination({4}), odd, 0), "mask", "aligned");
  EXPECT_REFUSED(fill_indexed(queue, destination({4}), odd, 0), "index list", "aligned");
  EXPECT_REFUSED(masked_copy(queue, destination({4}), destination({4}), odd), "source", "aligned");
}

TEST_P(Refusal, IdentityNeedsTwoMatrixAxes) {
  const auto dst = destination({4, 4});
  EXPECT_REFUSED(set_identity(queue, destination({4})), "stridefill::set_identity: ", "(4)");
  EXPECT_REFUSED(set_identity(queue, channels(dst)), "(4, 4)");
  EXPECT_REFUSED(set_identity(queue, dst, Identity().axes(1, 1)), "1 and 1");
  EXPECT_REFUSED(set_identity(queue, dst, Identity().axes(-1, 2)), "-1 and 2");
  EXPECT_REFUSED(set_identity(queue, dst, Identity().off_diagonal(0.5)), "0.5");
}

TEST_P(Refusal, AHaloNeedsAWidthForEachAxis) {
  const auto dst = destination({4, 4});
  EXPECT_REFUSED(fill_halo(queue, dst, {1}, 0), "stridefill::fill_halo: ", "(4, 4)");
  EXPECT_REFUSED(fill_halo(queue, dst, Ints(9, 1), 0), "9 widths");
  EXPECT_REFUSED(fill_halo(queue, dst, {1, 1}, {1, -2}, 0), "axis 1", "-2");
}

TEST_P(Refusal, AnIndexListIsARowOfWideIntegers) {
  const auto dst = destination({4, 4});
  EXPECT_REFUSED(fill_indexed(queue, dst, input({2, 2}), 0),
                 "stridefill::fill_indexed: ", "rank 1");
  EXPECT_REFUSED(fill_indexed(queue, dst, View<void>(input<std::int16_t>({2})), 0), "32- or 64");
  EXPECT_REFUSED(fill_indexed(queue, dst, along(input({2}), {2}), 0), "axis 2");
  EXPECT_REFUSED(fill_indexed(queue, destination({}), input({2}), 0), "axis 0");
  EXPECT_REFUSED(fill_indexed(queue, dst, input({2}), 0, input({9}).slice(0, 8, 9)), "rank 0");
}

TEST_P(Refusal, SizesNear2To63AreRefusedAtOnce) {
  constexpr std::int64_t huge = INT64_MAX / 4;
  EXPECT_REFUSED(fill(queue, destination({huge}), 0), "overflow");
  EXPECT_REFUSED(fill(queue, destination({2}, {huge}), 0), "overflow");
  EXPECT_REFUSED(fill(queue, destination({3}, byte_strides({INT64_MIN})), 0), "overflow");
  EXPECT_REFUSED(fill(queue, destination({UINT64_MAX, 2}, {2, 1}), 0), "overflow");
  EXPECT_REFUSED(fill(queue, destination({huge, huge}, {0, 0}), 0), "overl");
  EXPECT_REFUSED(masked_fill(queue, destination({2}), input({2}, {-huge}), 0), "mask", "overflow");
  EXPECT_REFUSED(fill_indexed(queue, destination({2, 8}), input({huge}, {0}), 0), "overflow");
}

TEST_P(Refusal, NullAndUnreachableMemoryIsRefused) {
  const auto null = view(static_cast<int*>(nullptr), {4});
  EXPECT_REFUSED(fill(queue, null, 0), "destination", "null");
  EXPECT_REFUSED(masked_fill(queue, destination({4}), null, 0), "mask", "null");
  Ints elsewhere(4, 1);
  const auto kind = runs_on_host(GetParam()) ? MemoryKind::device : MemoryKind::host;
  const auto unreachable = view(elsewhere.data(), {4}, {}, kind);
  EXPECT_REFUSED(fill(queue, unreachable, 0), "destination", GetParam().c_str());
  EXPECT_REFUSED(masked_copy(queue, destination({4}), input({4}), unreachable), "source");
  EXPECT_EQ(elsewhere, Ints(4, 1));
}

TEST_P(Refusal, ADryRunValidatesAndTellsThePlanWithoutWriting) {
  DryRun dry(queue);
  fill(dry, destination({5, 7, 11}), 0);
  EXPECT_NE(dry.text().find("stridefill::fill on " + GetParam()), std::string::npos) << dry.text();
  EXPECT_NE(dry.text().find("1540"), std::string::npos) << "the axes merge: " << dry.text();
  EXPECT_REFUSED(fill(dry, destination({4}), 0.5), "0.5");
}

TEST_P(Refusal, ATransferMustFitItsBuffer) {
  Ints host(1001);
  EXPECT_REFUSED(memory.upload(host), "1001", "1000");
  EXPECT_REFUSED(memory.upload(host.data(), 2, SIZE_MAX), "1000");
  EXPECT_REFUSED(memory.download(host.data(), 2, 999), "999", "1000");
  EXPECT_REFUSED(memory.upload(nullptr, 1), "null");
}

TEST_P(Refusal, AFailedAllocationSaysSo) {
  EXPECT_TRUE(refuses([&] { const Buffer<char> petabyte(queue, {1LL << 50}); },
                      {"1125899906842624"}, ErrorCode::out_of_memory));
}

}  // namespace
}  // namespace stridefill::test
