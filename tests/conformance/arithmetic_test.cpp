// `converted` and `accumulating`: their edge cases, with literal results. The properties have the
// layouts.

#include <cmath>
#include <complex>
#include <limits>
#include <numeric>

#include "harness/numbers.hpp"
#include "harness/oracle.hpp"
#include "harness/random_arithmetic.hpp"
#include "harness/refusal.hpp"
#include "sweep.hpp"

namespace stridefill::test {
namespace {

using Doubles = std::vector<double>;
using Ints = std::vector<int>;
using Shorts = std::vector<std::uint16_t>;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

class Markers : public BackendTest {
 protected:
  /// The bits of the numbers, once converted to a type of 2 bytes.
  template <class Short, class Real>
  Shorts narrowed(const std::vector<Real>& numbers) {
    const Buffer<std::uint16_t> bits(queue, {numbers.size()});
    const auto source = buffer_of(numbers);
    copy(queue, view_as<Short>(bits, {numbers.size()}), converted(source));
    return contents(bits);
  }
};

STRIDEFILL_ON_EVERY_BACKEND(Markers);

TEST_P(Markers, AConversionRoundsOnceToNearestEven) {
  // Ties go to even. Just beyond one, rounding to a float first would come back onto the tie.
  EXPECT_EQ(narrowed<float16>(
                Doubles{1 + 0x1p-11, 1 + 0x3p-11, 1 + 0x1p-11 + 0x1p-40, 1 + 0x3p-11 - 0x1p-40}),
            (Shorts{0x3C00, 0x3C02, 0x3C01, 0x3C01}));
  EXPECT_EQ(narrowed<bfloat16>(Doubles{1 + 0x1p-8, 1 + 0x3p-8, 1 + 0x1p-8 + 0x1p-40}),
            (Shorts{0x3F80, 0x3F82, 0x3F81}));
  // Overflow, subnormals and zeros.
  EXPECT_EQ(narrowed<float16>(Doubles{65519.99, 65520, -1e300, infinity, 0x1p-24, 0x1p-25,
                                      0x1p-25 + 0x1p-70, -1e-300, -0.0}),
            (Shorts{0x7BFF, 0x7C00, 0xFC00, 0x7C00, 1, 0, 1, 0x8000, 0x8000}));
  EXPECT_EQ(
      narrowed<bfloat16>(Doubles{0x1.FEp127, 0x1.FFp127, 0x1p-133, 0x1p-134, 0x1p-134 + 0x1p-170}),
      (Shorts{0x7F7F, 0x7F80, 1, 0, 1}));
  const auto singles = buffer_of(std::vector<float>(4));
  const auto doubles = buffer_of(Doubles{1 + 0x1p-24, 1e39, 0x3p-150, 0x1p-150});
  copy(queue, singles, converted(doubles));
  EXPECT_EQ(contents(singles), (std::vector<float>{1, HUGE_VALF, 0x1p-148F, 0}));
}

TEST_P(Markers, ANaNStaysOneWhateverItsPayload) {
  const auto bits = buffer_of(
      std::vector<std::uint64_t>{0x7FF0000000000001, 0xFFFFFFFFFFFFFFFF, 0x7F800001, 0xFFFFFFFF});
  for (const View<void>& source :
       {View<void>(view_as<double>(bits, {2})), View<void>(view_as<float>(bits, {2}, {2}, 4))}) {
    for (const ElementType type :
         {ElementType::f16, ElementType::bf16, ElementType::f32, ElementType::f64}) {
      const auto bytes = buffer_of(Bytes(16));
      copy(queue,
           untyped_view(bytes.view().descriptor().memory, element_of(type), {2}, byte_strides({8})),
           converted(source));
      const Bytes found = contents(bytes);
      EXPECT_TRUE(std::isnan(read_real(type, found.data())) &&
                  std::isnan(read_real(type, &found[8])));
    }
  }
}

TEST_P(Markers, EveryShortNumberIsWidenedExactlyAndNarrowedBack) {
  Shorts all(1 << 16);
  std::iota(all.begin(), all.end(), std::uint16_t{0});
  const auto bits = buffer_of(all);
  const Buffer<double> wide(queue, {all.size()});
  for (const ElementType type : {ElementType::f16, ElementType::bf16}) {
    bits.upload(all);
    const auto shorts =
        untyped_view(bits.view().descriptor().memory, element_of(type), {all.size()});
    copy(queue, wide, converted(shorts));
    copy(queue, shorts, negated(converted(wide)));
    const Doubles widened = contents(wide);
    const Shorts back = contents(bits);
    for (const std::uint16_t i : all) {
      const double expected = read_real(type, reinterpret_cast<const unsigned char*>(&i));
      ASSERT_TRUE(std::isnan(expected) ? std::isnan(widened[i])
                                       : widened[i] == expected && back[i] == (i ^ 0x8000))
          << i;
    }
  }
}

TEST_P(Markers, InMinAndMaxANaNWinsAndMinusZeroIsBelowZero) {
  for (const Op op : {Op::min, Op::max}) {
    for (const bool scatters : {false, true}) {
      const auto own = buffer_of(Doubles{nan, 1, 0.0, -0.0, -infinity});
      const auto other = buffer_of(Doubles{1, -nan, -0.0, 0.0, 0x1p-1074});
      const auto list = buffer_of(Ints{0, 1, 2, 3, 4});
      scatters ? scatter(queue, accumulating(own, op), list, other)
               : copy(queue, accumulating(own, op), other);
      const Doubles found = contents(own);
      EXPECT_TRUE(std::isnan(found[0]) && std::isnan(found[1]));
      EXPECT_TRUE(found[2] == 0 && found[3] == 0 && std::signbit(found[2]) == (op == Op::min) &&
                  std::signbit(found[3]) == (op == Op::min));
      EXPECT_EQ(found[4], op == Op::min ? -infinity : 0x1p-1074);
    }
  }
}

TEST_P(Markers, SumsKeepSubnormalsAndIntegersWrap) {
  const auto singles = buffer_of(std::vector<float>{0x1p-149F, 0x1p127F, -0.0F});
  copy(queue, accumulating(singles), singles);
  EXPECT_EQ(contents(singles), (std::vector<float>{0x1p-148F, HUGE_VALF, 0}));
  EXPECT_TRUE(std::signbit(contents(singles)[2]));
  const auto ints = buffer_of(Ints{INT32_MAX, -1});
  const auto more = buffer_of(Ints{1, 1});
  unpack(queue, accumulating(ints), more);
  EXPECT_EQ(contents(ints), (Ints{INT32_MIN, 0}));
}

TEST_P(Markers, EveryRepeatOfAScattersIndexCounts) {
  constexpr int count = 100000;
  Ints list(count);
  for (int i = 0; i < count; ++i) list[static_cast<std::size_t>(i)] = i % 10 == 0 ? 2 : 0;
  const auto indices = buffer_of(list);
  const auto sums = buffer_of(Doubles{0.5, 7, 0});
  const auto one = buffer_of(Doubles{1});
  scatter(queue, accumulating(sums), indices, one);
  EXPECT_EQ(contents(sums), (Doubles{90000.5, 7, 10000}));
}

TEST_P(Markers, AnAccumulatingScatterReportsAnIndexOutOfRange) {
  const auto sums = buffer_of(Ints(3, 1));
  const auto list = buffer_of(Ints{3});
  const auto more = buffer_of(Ints{5});
  for (const bool batches : {false, true}) {
    Batch batch(queue);
    batch.scatter(accumulating(sums), list, more);
    const auto run = [&] {
      batches ? batch.run() : scatter(queue, accumulating(sums), list, more);
      queue.fence();
    };
    EXPECT_THROW(run(), Error);
  }
  EXPECT_EQ(contents(sums), Ints(3, 1));
}

TEST_P(Markers, TransposesConvertAndAccumulateInWholeAndPartialTiles) {
  using T = ElementType;
  Scene scene(1);
  for (const auto& [to, from] :
       {std::pair{T::f32, T::f64}, {T::f16, T::f32}, {T::f64, T::bf16}, {T::f64, T::f64}}) {
    for (const Numbers& extents : {Numbers{64, 64}, Numbers{131, 9}, Numbers{33, 3, 70}}) {
      Step& step =
          scene.add_step(Operation::copy, scene.add_array(element_of(to), row_major(extents)));
      step.source = scene.add_array(element_of(from), column_major(extents));
      step.source.converted = true;
      if (to == T::f64) step.accumulates = Op::sum;
      write_numbers(scene, step.destination);
      write_numbers(scene, step.source, true);
    }
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Markers, TransfersConvertEitherWayInAnyLayoutAndInPieces) {
  using T = ElementType;
  for (const auto& [to, from] : {std::pair{T::f32, T::f64},
                                 {T::f64, T::f16},
                                 {T::bf16, T::f16},
                                 {T::complex_f32, T::complex_f64}}) {
    for (const Operation operation : {Operation::upload, Operation::download}) {
      Scene scene(1);
      scene.has_host_allocation = true;
      const std::size_t written = operation == Operation::upload ? 1 : 0;
      std::vector<std::pair<Layout, Layout>> pairs = {{row_major({50}), row_major({50})},
                                                      {row_major({20, 31}), column_major({20, 31})},
                                                      {{{9, 7}, {9, 1}}, {{9, 7}, {-8, 1}}}};
      if (to == T::f32) pairs.emplace_back(row_major({2200000}), row_major({2200000}));
      for (const auto& [to_layout, from_layout] : pairs) {
        scene.add_array_in(0, element_of<char>(), {});
        Step& step =
            scene.add_step(operation, scene.add_array_in(written, element_of(to), to_layout));
        step.source = scene.add_array_in(1 - written, element_of(from), from_layout);
        step.source.converted = true;
        step.source.negated = to_layout.extents[0] == 9;
        if (from == T::f16) write_numbers(scene, step.source);
      }
      ASSERT_EQ(stage.play(scene, oracle(scene.steps, scene.allocations), queue.policy(),
                           Way::one_by_one),
                "");
    }
  }
}

TEST_P(Markers, AreRefusedWhereTheyDoNotServeAndNothingIsWritten) {
  const auto memory = buffer_of(Doubles(16, 1));
  const auto doubles = view_as<double>(memory, {2});
  const auto others = view_as<double>(memory, {2}, {}, 2);
  const auto singles = view_as<float>(memory, {2}, {}, 8);
  const auto ints = view_as<int>(memory, {2}, {}, 12);
  const auto complexes = view_as<std::complex<double>>(memory, {2}, {}, 4);
  EXPECT_REFUSED(copy(queue, doubles, View<void>(singles)), "converted(source)");
  EXPECT_REFUSED(copy(queue, doubles, converted(ints)), "holds i32", "a conversion is between");
  EXPECT_REFUSED(copy(queue, complexes, converted(singles)), "a conversion is between");
  EXPECT_REFUSED(copy(queue, converted(doubles), others), "destination is marked converted");
  EXPECT_REFUSED(masked_copy(queue, doubles, ints, converted(singles)),
                 "source is marked converted");
  EXPECT_REFUSED(scatter(queue, doubles, ints, converted(singles)), "source is marked converted");
  EXPECT_REFUSED(fill(queue, accumulating(doubles), 0), "marked accumulating",
                 "copy, unpack or scatter");
  EXPECT_REFUSED(pack(queue, accumulating(doubles), others), "marked accumulating");
  EXPECT_REFUSED(gather(queue, accumulating(doubles), others, ints), "marked accumulating");
  EXPECT_REFUSED(copy(queue, doubles, accumulating(others)), "source is marked accumulating");
  EXPECT_REFUSED(copy(queue, accumulating(view_as<float16>(memory, {2})), converted(singles)),
                 "f16 cannot be accumulated");
  EXPECT_REFUSED(
      copy(queue, accumulating(view_as<short>(memory, {2})), view_as<short>(memory, {2}, {}, 2)),
      "cannot be accumulated");
  EXPECT_REFUSED(copy(queue, accumulating(complexes, Op::max), complexes), "no min or max");
  EXPECT_REFUSED(copy(queue, accumulating(view_as<double>(memory, {2}, byte_strides({12}))),
                      view_as<double>(memory, {2}, {}, 8)),
                 "not aligned");
  EXPECT_REFUSED(copy(queue, doubles, converted(view_as<float>(memory, {2}))), "overlaps");
  EXPECT_EQ(contents(memory), Doubles(16, 1));
}

}  // namespace
}  // namespace stridefill::test
