// No silent conversion: what a number becomes in each type of element.

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <vector>

#include <stridefill/stridefill.hpp>

#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
T as(const Value& value) {
  T element{};
  fill(host_queue(), view(&element, {}), value);
  return element;
}

template <class T>
void check_integer_limits() {
  constexpr T least = std::numeric_limits<T>::min();
  constexpr T most = std::numeric_limits<T>::max();
  // The first number above the range is a power of two, which a double holds.
  const double above = std::ldexp(1.0, std::numeric_limits<T>::digits);
  const double below = least == 0 ? -1 : std::floor(std::nextafter(-above, -infinity));
  EXPECT_EQ(as<T>(std::int64_t{least}), least);
  EXPECT_EQ(as<T>(static_cast<double>(least)), least);
  EXPECT_EQ(as<T>(std::uint64_t{most}), most);
  EXPECT_EQ(as<T>(-0.0), T{0});
  const auto check_inexact = [](double number, T nearest) {
    EXPECT_REFUSED(as<T>(number), "stridefill::fill: ", "cannot hold") << number;
    EXPECT_EQ(as<T>(saturate(number)), nearest) << number;
  };
  for (const double number : {above, 1e300, infinity}) check_inexact(number, most);
  for (const double number : {below, -infinity}) check_inexact(number, least);
  for (const double number : {not_a_number, -not_a_number, 0.5, -0.5, 1e-300}) {
    check_inexact(number, 0);
  }
  check_inexact(0.75, 1);
}

TEST(Value, AnIntegerTakesWhatItHoldsExactlyAndSaturatesOnRequest) {
  check_integer_limits<bool>();
  check_integer_limits<std::int8_t>();
  check_integer_limits<std::uint8_t>();
  check_integer_limits<std::int16_t>();
  check_integer_limits<std::uint16_t>();
  check_integer_limits<std::int32_t>();
  check_integer_limits<std::uint32_t>();
  check_integer_limits<std::int64_t>();
  check_integer_limits<std::uint64_t>();
}

TEST(Value, SaturateRoundsTiesToEven) {
  for (int quarters = -600; quarters <= 600; ++quarters) {
    const double number = quarters / 4.0;
    ASSERT_EQ(as<std::int8_t>(saturate(number)), std::clamp(std::nearbyint(number), -128.0, 127.0))
        << number;
  }
  EXPECT_EQ(as<int>(saturate(0.49999999999999994)), 0);
  EXPECT_EQ(as<std::int64_t>(saturate(4503599627370495.5)), 4503599627370496);
}

TEST(Value, AnIntegerNeverTravelsThroughADouble) {
  EXPECT_EQ(as<std::uint64_t>(INT64_MAX - 1), std::uint64_t{INT64_MAX - 1});
  EXPECT_EQ(as<std::int64_t>(saturate(UINT64_MAX)), INT64_MAX);
  EXPECT_REFUSED(as<std::int64_t>(UINT64_MAX), "18446744073709551615");
  EXPECT_REFUSED(as<std::uint64_t>(-1), "-1");
  EXPECT_REFUSED(as<bool>(2), "2");
  // Just above a tie. Rounding to a double first would make it one, and then go down.
  EXPECT_EQ(as<float>((1LL << 60) + (1LL << 36) + 1), 0x1.000002p60F);
  EXPECT_EQ(as<bfloat16>((1LL << 60) + (1LL << 52) + 1).bits, 0x5D81);
}

TEST(Value, AFloatingElementRoundsAsIeee754Does) {
  EXPECT_EQ(as<float>(0.1), 0.1F);
  EXPECT_EQ(as<float>(1e300), std::numeric_limits<float>::infinity());
  EXPECT_EQ(as<float>(saturate(-1e300)), -std::numeric_limits<float>::infinity());
  EXPECT_TRUE(std::signbit(as<float>(-1e-300)));
  EXPECT_TRUE(std::isnan(as<float>(saturate(not_a_number))));
  EXPECT_EQ(as<double>(INT64_MIN), -0x1p63);
  EXPECT_EQ(as<long double>(0.1), static_cast<long double>(0.1));
}

/// Tries every finite value, and the tie above it with both its neighbours.
template <class Half>
void check_half(int fraction_bits, int bias) {
  const int one = 1 << fraction_bits;
  const auto number_of = [&](int bits) {
    const int exponent = bits / one;
    return exponent == 0 ? std::ldexp(bits, 1 - bias - fraction_bits)
                         : std::ldexp(one + bits % one, exponent - bias - fraction_bits);
  };
  const int infinite = (2 * bias + 1) * one;
  for (int bits = 0; bits < infinite; ++bits) {
    const double tie = (number_of(bits) + number_of(bits + 1)) / 2;
    const std::array<int, 5> found = {as<Half>(number_of(bits)).bits,
                                      as<Half>(-number_of(bits)).bits,
                                      as<Half>(std::nextafter(tie, 0)).bits, as<Half>(tie).bits,
                                      as<Half>(std::nextafter(tie, infinity)).bits};
    ASSERT_EQ(found, (std::array{bits, bits + 0x8000, bits, bits + bits % 2, bits + 1}));
    ASSERT_EQ(as<double>(Half{static_cast<std::uint16_t>(bits)}), number_of(bits));
  }
  EXPECT_EQ(as<Half>(1e300).bits, infinite);
  EXPECT_GT(as<Half>(not_a_number).bits % 0x8000, infinite);
}

TEST(Value, HalfTypesRoundToNearestEven) {
  check_half<float16>(10, 15);
  check_half<bfloat16>(7, 127);
}

/// The same for an 8-bit format, up to the body of its largest number.
template <class Small>
void check_8_bits(int fraction_bits, int bias, int largest) {
  const int one = 1 << fraction_bits;
  const auto number_of = [&](int bits) {
    return bits < one ? std::ldexp(bits, 1 - bias - fraction_bits)
                      : std::ldexp(one + bits % one, bits / one - bias - fraction_bits);
  };
  for (int bits = 0; bits <= largest; ++bits) {
    ASSERT_EQ(as<Small>(number_of(bits)).bits, bits);
    ASSERT_EQ(as<Small>(-number_of(bits)).bits, bits + 0x80);
    ASSERT_EQ(as<double>(Small{static_cast<std::uint8_t>(bits + 0x80)}), -number_of(bits));
    if (bits == largest) break;
    const double tie = (number_of(bits) + number_of(bits + 1)) / 2;
    ASSERT_EQ(as<Small>(std::nextafter(tie, 0)).bits, bits);
    ASSERT_EQ(as<Small>(tie).bits, bits + bits % 2);
    ASSERT_EQ(as<Small>(std::nextafter(tie, infinity)).bits, bits + 1);
  }
  EXPECT_TRUE(std::isnan(as<double>(as<Small>(not_a_number))));
  EXPECT_TRUE(std::isnan(as<double>(Small{0x7F})));
  EXPECT_REFUSED(as<Small>(std::complex(1.0, 0.0)), "own type");
}

TEST(Value, EightBitFloatsRoundToNearestEven) {
  check_8_bits<float8_e4m3>(3, 7, 0x7E);
  check_8_bits<float8_e5m2>(2, 15, 0x7B);
  EXPECT_EQ(as<int>(float8_e4m3{0x7E}), 448);
  EXPECT_EQ(as<int>(float8_e5m2{0x7B}), 57344);
  EXPECT_EQ(as<double>(as<float8_e5m2>(-61440)), -infinity);
}

TEST(Value, AFormatWithoutInfinityRefusesWhatOverflowsIt) {
  EXPECT_EQ(as<float8_e4m3>(464).bits, 0x7E);
  for (const double number : {464.5, 1e300, infinity}) {
    EXPECT_REFUSED(as<float8_e4m3>(number), "f8_e4m3 cannot hold", "gives 448");
    EXPECT_EQ(as<float8_e4m3>(saturate(-number)).bits, 0xFE);
  }
}

TEST(Value, ARefusedIntegerIsOfferedTheCastAsWellAsSaturation) {
  EXPECT_REFUSED(as<std::uint64_t>(-1), "saturate(value), which gives 0",
                 "cast it to the element's type, which gives 18446744073709551615");
  EXPECT_REFUSED(as<signed char>(0xFF), "which gives 127", "type, which gives -1");
  EXPECT_REFUSED(as<bool>(-256), "which gives 0", "type, which gives 1");
}

TEST(Value, ANumberGoesIntoAComplexAsItsRealPart) {
  EXPECT_EQ(as<std::complex<float>>(-3), std::complex<float>(-3, 0));
  EXPECT_FALSE(std::signbit(as<std::complex<double>>(-1.5).imag()));
  EXPECT_EQ(as<std::complex<float>>(std::complex(0.1, -2.0)), std::complex(0.1F, -2.0F));
  EXPECT_REFUSED(as<double>(std::complex(1.0, 0.0)), "own type");
}

TEST(Value, AnyOtherElementTakesOnlyItsOwnType) {
  using Point = std::array<float, 3>;
  using Triple = std::array<int, 3>;
  using Page = std::array<char, 256>;
  EXPECT_EQ(as<Point>(Point{1, 2, 3}), (Point{1, 2, 3}));
  Page page{};
  page.back() = 'z';
  EXPECT_EQ(as<Page>(page), page);
  EXPECT_REFUSED(as<Point>(Triple{}), "own type");
  EXPECT_REFUSED(as<Point>(0), "own type");
  EXPECT_REFUSED(Value(Element{ElementType::opaque, 257}, page.data()), "257");
}

TEST(Value, EachChannelIsConvertedFromItsOwnType) {
  std::array<std::int64_t, 3> pixel{};
  const auto dst = channels(view(pixel.data(), {3}));
  fill(host_queue(), dst, per_channel(INT64_MAX, 2.0F, saturate(2.5)));
  EXPECT_EQ(pixel, (std::array<std::int64_t, 3>{INT64_MAX, 2, 2}));
  fill(host_queue(), dst, saturate(per_channel_list(std::vector{0.5, 1.5, -infinity})));
  EXPECT_EQ(pixel, (std::array<std::int64_t, 3>{0, 2, INT64_MIN}));
  EXPECT_REFUSED(fill(host_queue(), dst, per_channel()), "no channel");
  EXPECT_REFUSED(per_channel(per_channel(1)), "one scalar");
}

}  // namespace
}  // namespace stridefill::test
