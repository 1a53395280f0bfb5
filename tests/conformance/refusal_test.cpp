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

TEST_P(Refusal, ACopyNeedsOneElementTypeAndMatchingShapes) {
  const auto dst = destination({4, 6});
  EXPECT_REFUSED(copy(queue, dst, View<void>(input<float>({4, 6}))), "stridefill::copy: ", "f32",
                 "i32");
  EXPECT_REFUSED(copy(queue, dst, input({6, 4})), "(6, 4)", "(4, 6)");
  EXPECT_REFUSED(copy(queue, dst, input({6})), "along(");
  EXPECT_REFUSED(copy(queue, destination({24}), input({4, 6})), "(24)", "(4, 6)", "pack");
  EXPECT_REFUSED(copy(queue, dst, input({24})), "(24)", "(4, 6)", "unpack");
}

TEST_P(Refusal, ASourceMayNotOverlapPartOfItsDestination) {
  const auto dst = destination({4, 4});
  const auto row = destination({16});
  EXPECT_REFUSED(copy(queue, dst, dst.permute({1, 0})), "stridefill::copy: ", "overlaps");
  EXPECT_REFUSED(copy(queue, row.slice(0, 1, 16), row.slice(0, 0, 15)), "overlaps");
  EXPECT_REFUSED(pack(queue, row, dst, Order::column_major), "stridefill::pack: ", "overlaps");
  EXPECT_REFUSED(unpack(queue, dst.reversed(0), row), "stridefill::unpack: ", "overlaps");
  // With an index between them, not even the array itself is safe.
  EXPECT_REFUSED(gather(queue, dst, dst, input({4})), "stridefill::gather: ", "overlaps");
  EXPECT_REFUSED(scatter(queue, dst, input({4}), dst), "stridefill::scatter: ", "overlaps");
  EXPECT_REFUSED(gather(queue, row.slice(0, 12, 16), row, input({4})), "overlaps");
  EXPECT_REFUSED(scatter(queue, row, input({4}), row.slice(0, 12, 16)), "overlaps");
  EXPECT_REFUSED(gather(queue, row, input({4}), row), "index list overlaps");
  EXPECT_REFUSED(gather(queue, row, input({20}), input({16}), input({20}).at(0, 19)), "skipped",
                 "overlaps");
}

TEST_P(Refusal, OnlyASourceOfFloatingOrComplexElementsIsNegated) {
  const View<void> integers = input({4});
  const View<void> floats = view_as<float>(memory, {4});
  EXPECT_REFUSED(copy(queue, destination({4}), negated(integers)), "negated", "i32");
  EXPECT_REFUSED(unpack(queue, destination({4}), negated(integers)), "negated", "i32");
  EXPECT_REFUSED(masked_copy(queue, destination({4}), integers, negated(integers)), "negated");
  EXPECT_REFUSED(fill(queue, negated(floats), 0), "destination", "negated");
  EXPECT_REFUSED(masked_fill(queue, floats, negated(integers), 0), "negated");
}

TEST_P(Refusal, ABufferIsOneRowOfExactlyTheFacesElements) {
  EXPECT_REFUSED(pack(queue, destination({23}), input({4, 6})), "stridefill::pack: ", "23", "24");
  EXPECT_REFUSED(pack(queue, destination({25}), input({4, 6})), "25", "24");
  EXPECT_REFUSED(pack(queue, destination({2, 12}), input({4, 6})), "rank 1");
  EXPECT_REFUSED(pack(queue, destination({24}), View<void>(input<float>({4, 6}))), "f32");
  EXPECT_REFUSED(unpack(queue, destination({4, 6}), input({1})), "stridefill::unpack: ", "24");
  EXPECT_REFUSED(unpack(queue, destination({4, 6}), input({4, 6})), "rank 1");
  EXPECT_REFUSED(unpack(queue, destination({0, 6}), input({6})), "(0, 6)");
}

TEST_P(Refusal, GatherAndScatterNeedASliceForEachIndex) {
  const auto dst = destination({4, 6});
  EXPECT_REFUSED(gather(queue, dst, input({9, 6}), input({3})), "stridefill::gather: ", "3", "4");
  EXPECT_REFUSED(gather(queue, dst, input({9, 5}), input({4})), "(9, 5)", "extent 6");
  EXPECT_REFUSED(gather(queue, dst, input({9, 6}), along(input({4}), {2})), "axis 2");
  EXPECT_REFUSED(gather(queue, dst, input({9, 6}), input({2, 2})), "rank 1");
  EXPECT_REFUSED(scatter(queue, dst, input({3}), input({2, 6})), "stridefill::scatter: ", "(2, 6)");
  EXPECT_REFUSED(scatter(queue, dst, input({3}), input({3, 5})), "(3, 5)", "(3, 6)");
  EXPECT_REFUSED(scatter(queue, dst, input({3}), View<void>(input<float>({3, 6}))), "f32");
}

TEST_P(Refusal, ATransferNeedsMatchingArraysOnTheRightSides) {
  Ints host(24, 5);
  const auto on_host = view(host.data(), {4, 6});
  EXPECT_REFUSED(upload(queue, destination({6, 4}), on_host), "stridefill::upload: ", "(6, 4)");
  EXPECT_REFUSED(download(queue, on_host, input({6, 4})), "stridefill::download: ", "(6, 4)");
  EXPECT_REFUSED(download(queue, on_host, View<void>(input<float>({4, 6}))), "f32");
  EXPECT_REFUSED(download(queue, view(host.data(), {4, 6}, {1, 1}), input({4, 6})), "overlap");
  EXPECT_REFUSED(upload(queue, destination({4}), view(static_cast<int*>(nullptr), {4})), "null");
  if (!runs_on_host(GetParam())) {
    EXPECT_REFUSED(upload(queue, on_host, input({4, 6})), "stridefill::upload: ", "host");
    EXPECT_REFUSED(download(queue, destination({4, 6}), on_host), "stridefill::download: ", "host");
  }
  EXPECT_EQ(host, Ints(24, 5));
}

TEST_P(Refusal, NoOperationWritesAReadOnlyArray) {
  Descriptor marked = destination({4}).descriptor();
  marked.read_only = true;
  const View<int> dst(marked);
  const Ints host(4, 5);
  EXPECT_REFUSED(fill(queue, dst, 0), "read-only");
  EXPECT_REFUSED(pack(queue, dst, input({2, 2})), "read-only");
  EXPECT_REFUSED(fill_halo(queue, dst, {1}, Side::periodic()), "read-only");
  EXPECT_REFUSED(upload(queue, dst, view(host.data(), {4})), "read-only");
}

TEST_P(Refusal, ABoundaryNamesOnlyAxesAndChannelsThatExist) {
  const auto dst = view_as<float>(memory, {6, 6, 3});
  const Side mirror = Side::mirror();
  const auto low = [](int axis, const Side& side) { return Boundary().low(axis, side); };
  EXPECT_REFUSED(fill_halo(queue, dst, {1, 1, 1}, low(3, mirror)),
                 "stridefill::fill_halo: ", "axis 3");
  EXPECT_REFUSED(fill_halo(queue, channels(dst), {1, 1}, low(2, mirror)), "axis 2");
  EXPECT_REFUSED(fill_halo(queue, channels(dst), {1, 1}, Boundary().on_nodes(2)), "axis 2");
  EXPECT_REFUSED(fill_halo(queue, dst, {1, 1, 1}, low(-1, mirror)), "-1");
  EXPECT_REFUSED(fill_halo(queue, dst, {1, 1, 1}, low(8, mirror)), "8");
  EXPECT_REFUSED(fill_halo(queue, channels(dst), {1, 1}, mirror.negating({3})), "channel 3");
  EXPECT_REFUSED(fill_halo(queue, channels(dst), {1, 1}, mirror.negating({-1})), "-1");
  EXPECT_REFUSED(fill_halo(queue, dst, {1, 1, 0}, mirror.negating({1})), "channel");
  EXPECT_REFUSED(fill_halo(queue, channels(dst), {1, 1, 1}, mirror), "channel");
  EXPECT_REFUSED(fill_halo(queue, dst, {1, 1}, mirror), "(6, 6, 3)");
  EXPECT_REFUSED(fill_halo(queue, dst, {1, -1, 0}, mirror), "-1");
}

TEST_P(Refusal, ABoundaryMustBePossible) {
  const auto dst = destination({6, 4});
  const auto floats = view_as<float>(memory, {6, 4});
  // The first side is fine, and must not be written either.
  const auto second = [](const Side& side) {
    return Boundary().both(0, Side::constant(7)).high(1, side);
  };
  EXPECT_REFUSED(fill_halo(queue, dst, {1, 1}, second(Side::mirror().negating())), "negat", "i32");
  EXPECT_REFUSED(fill_halo(queue, floats, {1, 1}, second(Side::constant(1).negating())),
                 "constant");
  EXPECT_REFUSED(fill_halo(queue, dst, {1, 1}, second(Side::constant(0.5))), "0.5");
  EXPECT_REFUSED(fill_halo(queue, channels(dst), {1}, Side::constant(per_channel(1, 2))),
                 "2 channels");
  for (const Side& side : {Side::nearest(), Side::mirror(), Side::reflect(), Side::periodic()}) {
    EXPECT_REFUSED(fill_halo(queue, dst, {1, 2}, second(side)), "axis 1", "interior");
    EXPECT_REFUSED(fill_halo(queue, dst, {1, INT64_MAX}, second(side)), "axis 1");
  }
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

TEST_P(Refusal, GhostCellsOnTheChannelAxisUnderOneValue) {
  const auto u = channels(destination({6, 6, 4}));
  EXPECT_REFUSED(fill_halo(queue, u, {2, 2, 2}, 0), "fill_halo", "the channel axis 2", "width 0");
  EXPECT_REFUSED(Batch(queue).fill_halo(u, {2, 2, 0}, {2, 2, 1}, 0), "the channel axis 2");
}

TEST_P(Refusal, TheMarksOfAnIndexListOnAnotherArray) {
  EXPECT_REFUSED(fill(queue, skipping(destination({4})), 0), "destination is marked skipping");
  EXPECT_REFUSED(copy(queue, destination({4}), skipping(input({4}))), "source is marked skipping");
  EXPECT_REFUSED(masked_fill(queue, destination({4}), counting_from(input({4}), 1), 0),
                 "mask is marked counting_from");
  EXPECT_REFUSED(counting_from(input({4}), INT64_MAX), "32 bits");
  EXPECT_REFUSED(fill_indexed(queue, destination({4}), counting_from(input<unsigned>({4}), -1), 0),
                 "signed type");
}

TEST_P(Refusal, ExclusiveOnAnythingButTheDestinationOfAMaskedCall) {
  EXPECT_REFUSED(fill(queue, exclusive(destination({4})), 0), "marked exclusive", "masked call");
  EXPECT_REFUSED(copy(queue, exclusive(destination({4})), input({4})), "marked exclusive");
  EXPECT_REFUSED(masked_fill(queue, destination({4}), exclusive(input({4})), 0),
                 "mask is marked exclusive");
}

TEST_P(Refusal, IndicesIntoAnEmptyAxis) {
  EXPECT_REFUSED(fill_indexed(queue, destination({0, 3}), input({2}), 0), "out of range",
                 "skipping(indices)");
  EXPECT_REFUSED(gather(queue, destination({2}), input({0}), input({2})), "out of range");
}

}  // namespace
}  // namespace stridefill::test
