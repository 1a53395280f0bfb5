#include "core/values/conversion.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iomanip>
#include <limits>

#include "core/interface/message.hpp"
#include "core/values/element_types.hpp"

namespace stridefill::detail {
namespace {

/// Any real scalar, exactly. Integers stay integers, since `long double` may be a mere double.
struct Number {
  bool is_integer = true;
  bool negative = false;
  std::uint64_t magnitude = 0;
  long double real = 0;
};

/// A 16-bit floating-point format.
struct Format {
  int fraction_bits;
  int bias;
  int infinity() const noexcept { return (2 * bias + 1) << fraction_bits; }
};
constexpr Format binary16{10, 15};
constexpr Format brain16{7, 127};
constexpr int sign16 = 0x8000;

template <class T>
T load(const unsigned char* bytes) noexcept {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
void store(T value, unsigned char* bytes) noexcept {
  // The x87 format fills 10 of its bytes. The rest are zeroed, so that results are repeatable.
  constexpr std::size_t used =
      std::numeric_limits<T>::digits == 64 && sizeof(T) > 10 ? 10 : sizeof(T);
  std::memset(bytes, 0, sizeof(T));
  std::memcpy(bytes, &value, used);
}

Number from_signed(std::int64_t value) noexcept {
  const auto bits = static_cast<std::uint64_t>(value);
  return {true, value < 0, value < 0 ? 0 - bits : bits};
}
Number from_unsigned(std::uint64_t value) noexcept { return {true, false, value}; }
Number from_real(long double value) noexcept { return {false, std::signbit(value), 0, value}; }

Number from_16_bits(int bits, Format format) noexcept {
  const int body = bits & ~sign16;
  const int exponent = body >> format.fraction_bits;
  const int one = 1 << format.fraction_bits;
  long double value = std::ldexp(static_cast<long double>(body % one + (exponent > 0 ? one : 0)),
                                 std::max(exponent, 1) - format.bias - format.fraction_bits);
  if (body == format.infinity()) value = std::numeric_limits<long double>::infinity();
  if (body > format.infinity()) value = std::numeric_limits<long double>::quiet_NaN();
  return from_real(bits == body ? value : -value);
}

Number read(ElementType type, const unsigned char* bytes) noexcept {
  switch (type) {
    case ElementType::boolean:
      return from_unsigned(bytes[0] != 0 ? 1 : 0);
    case ElementType::i8:
      return from_signed(load<std::int8_t>(bytes));
    case ElementType::i16:
      return from_signed(load<std::int16_t>(bytes));
    case ElementType::i32:
      return from_signed(load<std::int32_t>(bytes));
    case ElementType::i64:
      return from_signed(load<std::int64_t>(bytes));
    case ElementType::u8:
      return from_unsigned(bytes[0]);
    case ElementType::u16:
      return from_unsigned(load<std::uint16_t>(bytes));
    case ElementType::u32:
      return from_unsigned(load<std::uint32_t>(bytes));
    case ElementType::u64:
      return from_unsigned(load<std::uint64_t>(bytes));
    case ElementType::f16:
      return from_16_bits(load<std::uint16_t>(bytes), binary16);
    case ElementType::bf16:
      return from_16_bits(load<std::uint16_t>(bytes), brain16);
    case ElementType::f32:
      return from_real(load<float>(bytes));
    case ElementType::f64:
      return from_real(load<double>(bytes));
    default:
      return from_real(load<long double>(bytes));
  }
}

/// Rounds a value that is not negative to the nearest whole number, ties to even.
long double round_to_even(long double value) noexcept {
  const long double below = std::floor(value);
  const long double rest = value - below;
  return rest > 0.5L || (rest == 0.5L && std::fmod(below, 2.0L) != 0) ? below + 1 : below;
}

std::uint16_t to_16_bits(const Number& number, Format format) noexcept {
  long double value = std::fabs(number.real);
  if (number.is_integer) {
    // Bits that a double would drop are kept as one sticky bit, so the one rounding is below.
    constexpr std::uint64_t low = (1U << 11) - 1;
    const std::uint64_t whole = number.magnitude;
    const bool inexact = whole >> 53 != 0 && (whole & low) != 0;
    value = static_cast<long double>(inexact ? (whole & ~low) | (low + 1) : whole);
  }
  int body = format.infinity();
  if (std::isnan(value)) {
    body |= 1 << (format.fraction_bits - 1);
  } else if (value == 0) {
    body = 0;
  } else if (value < std::ldexp(1.0L, format.bias + 1)) {
    const int exponent = std::max(std::ilogb(value), 1 - format.bias);
    // A significand that rounds up to a power of two carries into the exponent, up to infinity.
    body = ((exponent + format.bias - 1) << format.fraction_bits) +
           static_cast<int>(round_to_even(std::ldexp(value, format.fraction_bits - exponent)));
  }
  return static_cast<std::uint16_t>(number.negative ? body | sign16 : body);
}

template <class Real>
Real to_real(const Number& number) noexcept {
  if (!number.is_integer) return static_cast<Real>(number.real);
  const auto magnitude = static_cast<Real>(number.magnitude);
  return number.negative ? -magnitude : magnitude;
}

/// Writes the nearest integer that `to` holds. Returns whether it is the number itself.
bool write_integer(const Number& number, const Element& to, unsigned char* bytes) noexcept {
  std::uint64_t magnitude = number.magnitude;
  bool exact = true;
  if (!number.is_integer) {
    const long double value = std::fabs(number.real);
    if (value < 0x1p64L) magnitude = static_cast<std::uint64_t>(value);
    exact = value < 0x1p64L && static_cast<long double>(magnitude) == value;
    if (!exact && !std::isnan(value)) {
      const long double whole = value < 0x1p64L ? round_to_even(value) : value;
      magnitude = whole < 0x1p64L ? static_cast<std::uint64_t>(whole) : UINT64_MAX;
    }
  }
  const bool is_signed = to.type >= ElementType::i8 && to.type <= ElementType::i64;
  std::uint64_t most = UINT64_MAX >> (64 - 8 * to.size + (is_signed ? 1 : 0));
  if (to.type == ElementType::boolean) most = 1;
  if (number.negative) most = is_signed ? most + 1 : 0;
  const std::uint64_t held = std::min(magnitude, most);
  const std::uint64_t bits = number.negative ? 0 - held : held;
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stridefill needs a little-endian CPU");
  std::memcpy(bytes, &bits, to.size);
  return exact && held == magnitude;
}

std::string text_of(const Number& number) {
  if (number.is_integer) return concatenate(number.negative ? "-" : "", number.magnitude);
  return concatenate(std::setprecision(std::numeric_limits<double>::max_digits10), number.real);
}

void write_real(const Number& number, ElementType type, unsigned char* bytes) noexcept {
  switch (type) {
    case ElementType::f16:
      return store(to_16_bits(number, binary16), bytes);
    case ElementType::bf16:
      return store(to_16_bits(number, brain16), bytes);
    case ElementType::f32:
      return store(to_real<float>(number), bytes);
    case ElementType::f64:
      return store(to_real<double>(number), bytes);
    default:
      return store(to_real<long double>(number), bytes);
  }
}

/// The type of a complex element's parts; any other element is its own.
Element part_of(const Element& element) noexcept {
  if (!is_complex(element.type)) return element;
  constexpr int distance =
      static_cast<int>(ElementType::complex_f32) - static_cast<int>(ElementType::f32);
  return {static_cast<ElementType>(static_cast<int>(element.type) - distance), element.size / 2};
}

}  // namespace

void convert(const char* operation, const Element& from_element, const unsigned char* from,
             bool saturates, const Element& to_element, unsigned char* to) {
  if (from_element.type == ElementType::opaque || to_element.type == ElementType::opaque ||
      (is_complex(from_element.type) && !is_complex(to_element.type))) {
    refuse(operation, "a value of ", name_of(from_element), " cannot go into elements of ",
           name_of(to_element), "; give a value of the element's own type");
  }
  const Element from_part = part_of(from_element);
  const Element to_part = part_of(to_element);
  const Number number = read(from_part.type, from);
  if (is_integer_or_bool(to_element.type)) {
    if (write_integer(number, to_element, to) || saturates) return;
    refuse(operation, "elements of ", name_of(to_element), " cannot hold the value ",
           text_of(number), " exactly; to round and saturate it, pass saturate(value)");
  }
  if (from_part.type == to_part.type) {
    std::memcpy(to, from, to_part.size);
  } else {
    write_real(number, to_part.type, to);
  }
  if (is_complex(to_element.type)) {
    const Number imaginary =
        is_complex(from_element.type) ? read(from_part.type, from + from_part.size) : Number{};
    write_real(imaginary, to_part.type, to + to_part.size);
  }
}

}  // namespace stridefill::detail
