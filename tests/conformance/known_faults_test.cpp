// Kinds of fault that other libraries have had, each with a small input and its literal result.

#include <limits>

#include "harness/backend_test.hpp"
#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

using U8s = std::vector<std::uint8_t>;
using U16s = std::vector<std::uint16_t>;
using U32s = std::vector<std::uint32_t>;
using U64s = std::vector<std::uint64_t>;
using Ints = std::vector<int>;
using Floats = std::vector<float>;

constexpr double infinity = std::numeric_limits<double>::infinity();

STRIDEFILL_BACKEND_SUITE(KnownFault);

TEST_P(KnownFault, NegativeZeroKeepsItsSign) {
  const auto singles = buffer_of(U32s(4, 1));
  const auto doubles = buffer_of(U64s(4, 1));
  fill(queue, view_as<float>(singles, {4}), -0.0);
  fill(queue, view_as<double>(doubles, {4}), -0.0);
  EXPECT_EQ(contents(singles), U32s(4, 0x80000000));
  EXPECT_EQ(contents(doubles), U64s(4, 0x8000000000000000));
}

TEST_P(KnownFault, InfinityAndNanAreNotClamped) {
  const auto bits = buffer_of(U32s(4, 1));
  const auto mask = buffer_of(U8s(4, 1));
  masked_fill(queue, view_as<float>(bits, {2, 2}), view_as<bool>(mask, {2, 2}), infinity);
  EXPECT_EQ(contents(bits), U32s(4, 0x7F800000));
  masked_fill(queue, channels(view_as<float>(bits, {1, 1, 3})), view_as<bool>(mask, {1, 1}),
              std::numeric_limits<double>::quiet_NaN());
  EXPECT_EQ(contents(bits), (U32s{0x7FC00000, 0x7FC00000, 0x7FC00000, 0x7F800000}));
}

TEST_P(KnownFault, ASignallingNanKeepsItsPayload) {
  const std::uint64_t nan = 0xFFF0000000ABCDEF;
  const auto bits = buffer_of(U64s(3, 1));
  fill(queue, view_as<double>(bits, {3}), Value(element_of<double>(), &nan));
  EXPECT_EQ(contents(bits), U64s(3, nan));
}

TEST_P(KnownFault, ConversionSaturatesOnRequestAndNeverWraps) {
  const auto check = [this](auto expected, double value) {
    const auto buffer = buffer_of(std::vector<decltype(expected)>{9});
    EXPECT_REFUSED(fill(queue, buffer, value), "stridefill::fill: ", "saturate");
    EXPECT_EQ(contents(buffer)[0], decltype(expected){9});
    fill(queue, buffer, saturate(value));
    EXPECT_EQ(contents(buffer)[0], expected);
  };
  check(std::uint8_t{255}, infinity);
  check(std::int32_t{2147483647}, 3e9);
  check(std::uint16_t{0}, -1);
  check(std::int8_t{2}, 2.5);
  check(std::int8_t{4}, 3.5);
}

TEST_P(KnownFault, HalfPrecisionHasItsOwnOneAndInfinity) {
  const auto bits = buffer_of(U16s(4, 9));
  set_identity(queue, view_as<float16>(bits, {2, 2}));
  EXPECT_EQ(contents(bits), (U16s{0x3C00, 0, 0, 0x3C00}));
  fill(queue, view_as<float16>(bits, {2, 2}), -infinity);
  EXPECT_EQ(contents(bits), U16s(4, 0xFC00));
}

TEST_P(KnownFault, IdentityReachesEveryChannel) {
  const auto bytes = buffer_of(U8s(36, 9));
  const auto image = channels(view_as<std::uint8_t>(bytes, {4, 3, 3}));
  U8s expected(36, 0);
  for (const std::size_t at : {0U, 1U, 2U, 12U, 13U, 14U, 24U, 25U, 26U}) expected[at] = 1;
  set_identity(queue, image);
  EXPECT_EQ(contents(bytes), expected);
  for (const std::size_t at : {1U, 2U, 13U, 14U, 25U, 26U}) expected[at] = 0;
  set_identity(queue, image, Identity().diagonal(per_channel(1, 0, 0)));
  EXPECT_EQ(contents(bytes), expected);
}

TEST_P(KnownFault, AnyMaskValueButZeroSelects) {
  const auto dst = buffer_of(U8s(5, 9));
  const auto bytes = buffer_of(U8s{0, 1, 2, 128, 255});
  const auto words = buffer_of(Ints{256, 0, 0, 0, 0});
  masked_fill(queue, dst, bytes, 7);
  EXPECT_EQ(contents(dst), (U8s{9, 7, 7, 7, 7}));
  masked_fill(queue, dst, words, 5);
  EXPECT_EQ(contents(dst), (U8s{5, 7, 7, 7, 7}));
}

TEST_P(KnownFault, AFloatMaskIsRefused) {
  const auto dst = buffer_of(Ints{9, 9});
  const auto mask = buffer_of(Floats{1, 1});
  EXPECT_REFUSED(masked_fill(queue, dst, View<void>(mask.view()), 7), "mask", "bool or integers");
  EXPECT_EQ(contents(dst), (Ints{9, 9}));
}

TEST_P(KnownFault, ADestinationThatOverlapsItselfIsRefused) {
  const auto dst = buffer_of(Ints(4, 9));
  EXPECT_REFUSED(fill(queue, view_as<int>(dst, {2, 4}, {1, 0}), 7), "overlap", "(2, 4)");
  EXPECT_REFUSED(fill(queue, view_as<int>(dst, {2, 2}, {1, 1}), 7), "overlap", "(2, 2)");
  EXPECT_EQ(contents(dst), Ints(4, 9));
}

TEST_P(KnownFault, ASourceThatOverlapsTheDestinationIsRefused) {
  const auto a = buffer_of(Ints{1, 2, 3, 4});
  const auto mask = buffer_of(U8s(3, 1));
  EXPECT_REFUSED(masked_copy(queue, a.view().slice(0, 1, 4), mask, a.view().slice(0, 0, 3)),
                 "stridefill::masked_copy: ", "source overlaps the destination");
  EXPECT_EQ(contents(a), (Ints{1, 2, 3, 4}));
}

TEST_P(KnownFault, UnselectedElementsAreKeptOrZeroedAsAsked) {
  const auto dst = buffer_of(Ints{9, 9});
  const auto mask = buffer_of(U8s{1, 0});
  const auto src = buffer_of(Ints{5, 6});
  masked_copy(queue, dst, mask, src);
  EXPECT_EQ(contents(dst), (Ints{5, 9}));
  masked_copy(queue, dst, mask, src, Unselected::zero);
  EXPECT_EQ(contents(dst), (Ints{5, 0}));
}

TEST_P(KnownFault, ASliceDoesNotOverrun) {
  const auto dst = buffer_of(Ints(6, 1));
  fill(queue, dst.view().slice(0, 2, 4), 0);
  EXPECT_EQ(contents(dst), (Ints{1, 1, 0, 0, 1, 1}));
}

TEST_P(KnownFault, ThePitchIsHonoured) {
  const auto dst = buffer_of(Floats(6, 9));
  fill(queue, view_as<float>(dst, {2, 2}, {3, 1}), 1.5);
  EXPECT_EQ(contents(dst), (Floats{1.5, 1.5, 9, 1.5, 1.5, 9}));
}

TEST_P(KnownFault, AnOffsetNeedNotBeAlignedToTheRun) {
  const auto dst = buffer_of(U16s(4, 9));
  fill(queue, dst.view().slice(0, 1, 3), 0x1234);
  EXPECT_EQ(contents(dst), (U16s{9, 0x1234, 0x1234, 9}));
}

TEST_P(KnownFault, APatternMayHaveThreeBytes) {
  const auto dst = buffer_of(U8s(7, 9));
  fill(queue, channels(view_as<std::uint8_t>(dst, {2, 3})), per_channel(1, 2, 3));
  EXPECT_EQ(contents(dst), (U8s{1, 2, 3, 1, 2, 3, 9}));
}

TEST_P(KnownFault, AnEmptyRangeSucceedsWithoutALaunch) {
  const auto dst = view(static_cast<int*>(nullptr), {3, 0, 2});
  const auto mask = view(static_cast<bool*>(nullptr), {3, 0, 2});
  fill(queue, dst, 1);
  masked_fill(queue, dst, mask, 1);
  masked_copy(queue, dst, mask, dst);
  set_identity(queue, dst);
  fill_halo(queue, dst, {1, 1, 1}, 1);
  fill_indexed(queue, dst, view(static_cast<int*>(nullptr), {0}), 1);
  DryRun dry(queue);
  fill(dry, dst, 1);
  EXPECT_NE(dry.text().find("no launch"), std::string::npos) << dry.text();
  Batch batch(queue);
  batch.fill(dst, 1);
  batch.run();
  EXPECT_EQ(batch.launches(), 0U);
}

TEST_P(KnownFault, IdentityIsRightAtEveryTuning) {
  Floats expected(64, 0);
  for (std::size_t i = 0; i < 8; ++i) expected[9 * i] = 1;
  const Buffer<float> a(queue, {8, 8});
  Policy policy = queue.policy();
  for (policy.store_bytes = 1; policy.store_bytes <= 64; policy.store_bytes *= 2) {
    for (policy.rows_per_item = 1; policy.rows_per_item <= 9; ++policy.rows_per_item) {
      a.upload(Floats(64, 9));
      set_identity(queue.with_policy(policy), a);
      ASSERT_EQ(contents(a), expected) << stridefill::to_string(policy);
    }
  }
}

TEST_P(KnownFault, AZeroFillStaysInOrderWithTheNextCall) {
  const Buffer<int> dst(queue, {1 << 20});
  const auto last = dst.view().slice(0, (1 << 20) - 2, 1 << 20);
  const auto mask = buffer_of(U8s{1, 0});
  for (int round = 0; round < 20; ++round) {
    fill(queue, dst, 9);
    fill(queue, dst, 0);
    masked_fill(queue, last, mask, 7);
    Ints found(2);
    dst.download(found.data(), 2, dst.size() - 2);
    ASSERT_EQ(found, (Ints{7, 0}));
  }
}

TEST_P(KnownFault, TheUpperPartIsLapacksLaset) {
  const auto a = buffer_of(Floats(6, 9));
  set_identity(queue, view_as<float>(a, {2, 3}), Identity().off_diagonal(7).part(Part::upper));
  EXPECT_EQ(contents(a), (Floats{1, 7, 7, 9, 1, 7}));
}

}  // namespace
}  // namespace stridefill::test
