// What a type is as an element, and which values other than numbers it takes.

#include <array>
#include <atomic>
#include <complex>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <stridefill/stridefill.hpp>

#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

// These numbers are part of the C interface.
static_assert(static_cast<int>(ElementType::complex_long_double) == 17);
static_assert(static_cast<int>(ElementType::f8_e4m3) == 18);
static_assert(static_cast<int>(ElementType::f8_e5m2) == 19);

// This file includes no header of Kokkos's, nor <stridefill/kokkos.hpp>.
static_assert(ElementTraits<Kokkos::complex<float>>::type == ElementType::complex_f32);
static_assert(ElementTraits<Kokkos::complex<double>>::type == ElementType::complex_f64);

__extension__ using Int128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

enum Flag { fluid = 1, solid = 300, outside = -1 };

/// A number with a derivative, as automatic differentiation has.
struct Dual {
  Dual(double number = 0) : value(number) {}
  double value;
  double derivative = 0;
};

struct Count {
  Count(int number = 7) : value(number) {}
  int value;
};

/// Broadcasts whatever converts to its lanes, as Kokkos's simd types do.
struct Lanes {
  Lanes() = default;
  template <class U, std::enable_if_t<std::is_convertible_v<U, float>, int> = 0>
  Lanes(U number) : lanes{static_cast<float>(number), static_cast<float>(number)} {}
  std::array<float, 2> lanes{};
};

/// What `fill` makes of `value` in an element that held `element`.
template <class T, class V>
T filled(const V& value, T element = T(1)) {
  fill(host_queue(), view(&element, {}), value);
  return element;
}

TEST(Element, AnUnscopedEnumeratorIsANumber) {
  EXPECT_EQ(filled<int>(solid), 300);
  EXPECT_EQ(filled<double>(outside), -1.0);
  EXPECT_EQ(filled<Flag>(solid), solid);
  EXPECT_EQ(filled<Dual>(solid).value, 300.0);
  EXPECT_EQ(filled<std::uint8_t>(saturate(solid)), 255);
  EXPECT_REFUSED(filled<std::uint8_t>(solid), "cannot hold the value 300");
}

TEST(Element, AnEnumeratorIsTakenWhereverAValueIs) {
  std::array<int, 4> cells{};
  const View<void> matrix = view(cells.data(), {2, 2});
  set_identity(host_queue(), matrix, Identity().diagonal(solid).off_diagonal({}));
  EXPECT_EQ(cells, (std::array{300, 0, 0, 300}));
  fill(host_queue(), channels(matrix), per_channel(outside, 2.0));
  EXPECT_EQ(cells, (std::array{-1, 2, -1, 2}));
  Batch batch(host_queue());
  batch.set_value(batch.fill(matrix, solid), fluid);
  batch.run();
  EXPECT_EQ(cells, (std::array{1, 1, 1, 1}));

  std::array<Flag, 2> flags{};
  const auto pixel = channels(view(flags.data(), {2}));
  fill(host_queue(), pixel, per_channel(solid, fluid));
  EXPECT_EQ(flags, (std::array{solid, fluid}));
  EXPECT_REFUSED(fill(host_queue(), pixel, per_channel(solid, 1)), "own type");
}

TEST(Element, ANumberGoesIntoAnyTypeThatItConvertsTo) {
  EXPECT_TRUE(filled<Int128>(0) == 0);
  EXPECT_TRUE(filled<Int128>(INT64_MIN) == INT64_MIN);
  EXPECT_TRUE(filled<Unsigned128>(5) == 5);
  EXPECT_EQ(filled<Dual>(0).value, 0.0);
  EXPECT_EQ(filled<Dual>(0.1).value, 0.1);
  EXPECT_EQ(filled<Count>(3.0).value, 3);
  EXPECT_EQ(filled<Lanes>(2).lanes, (std::array{2.0F, 2.0F}));
}

TEST(Element, AConversionThatWouldLoseTheNumberIsRefused) {
  EXPECT_REFUSED(filled<Int128>(0.5), "cannot hold the value 0.5");
  EXPECT_REFUSED(filled<Unsigned128>(-1), "cannot hold the value -1");
  EXPECT_REFUSED(filled<std::optional<int>>(0.5), "cannot hold the value 0.5");
  EXPECT_REFUSED(filled<Count>(2.5), "cannot hold the value 2.5");
  EXPECT_REFUSED(filled<Count>(1LL << 40), "cannot hold the value 1099511627776");
  EXPECT_REFUSED(filled<std::int8_t>(std::integral_constant<int, 200>()), "cannot hold");
  EXPECT_REFUSED(filled<int>(std::atomic<double>(0.5)), "cannot hold");
  EXPECT_REFUSED(filled<std::int64_t>(Int128{1} << 70), "cannot hold");
}

TEST(Element, WhatConvertsToANumberGoesIntoNumbers) {
  EXPECT_EQ(filled<std::int8_t>(std::integral_constant<int, 100>()), 100);
  EXPECT_EQ(filled<std::uint64_t>(std::atomic<std::uint64_t>(UINT64_MAX)), UINT64_MAX);
  EXPECT_EQ(filled<float>(std::atomic<double>(0.1)), 0.1F);
  EXPECT_EQ(filled<int>(Int128{-4}), -4);
}

TEST(Element, APointerTakesNullAndWhatConvertsToIt) {
  int target = 0;
  EXPECT_EQ(filled<int*>(nullptr, &target), nullptr);
  EXPECT_EQ(filled<int*>(0, &target), nullptr);
  EXPECT_EQ(filled<const void*>(&target, nullptr), &target);
  EXPECT_REFUSED(filled<int*>(8, &target), "give a pointer");
}

TEST(Element, BracesMakeAValueOfTheElementsOwnType) {
  std::complex<float> number = 1;
  fill(host_queue(), view(&number, {}), {2, 3});
  EXPECT_EQ(number, std::complex<float>(2, 3));
  fill(host_queue(), View<void>(view(&number, {})), {});
  EXPECT_EQ(number, std::complex<float>(0, 0));
  Count count = 1;
  fill(host_queue(), view(&count, {}), {});
  EXPECT_EQ(count.value, 7);
}

TEST(Element, EveryOperationWithAValueConvertsIt) {
  std::array<Count, 8> cells = {1, 1, 1, 1, 1, 1, 1, 1};
  const auto cell = [&](std::size_t i) { return view(&cells.at(i), {1}); };
  const std::array<int, 2> zero_and_one = {0, 1};
  const auto first = view(&zero_and_one[0], {1});
  const auto mask = view(&zero_and_one[1], {1});
  int skipped = 0;
  const Queue queue = host_queue();
  masked_fill(queue, cell(0), mask, {});
  fill_halo(queue, cell(1), {1}, {});
  fill_indexed(queue, cell(2), first, 2.0);
  fill_indexed(queue, cell(3), first, {}, view(&skipped, {}));
  Batch batch(queue);
  batch.fill(cell(4), solid);
  batch.masked_fill(cell(5), mask, 5);
  batch.fill_halo(cell(6), {1}, {0}, {});
  batch.fill_indexed(cell(7), first, {});
  batch.run();
  const std::array<int, 8> expected = {7, 7, 2, 7, 300, 5, 7, 7};
  for (std::size_t i = 0; i < cells.size(); ++i) EXPECT_EQ(cells[i].value, expected[i]) << i;
}

}  // namespace
}  // namespace stridefill::test
