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

/// A floating-point format of 8 or 16 bits. A number's body is its bits without the sign.
struct Format {
  std::size_t size;
  int fraction_bits;
  int bias;
  int largest;  ///< The body of the largest finite number. Infinity, if there is one, comes next.
  int nan;      ///< The body of the quiet NaN.
  bool has_infinity;

  int sign() const noexcept { return 1 << (8 * size - 1); }
};
constexpr Format binary16{2, 10, 15, 0x7BFF, 0x7E00, true};
constexpr Format brain16{2, 7, 127, 0x7F7F, 0x7FC0, true};
constexpr Format e4m3{1, 3, 7, 0x7E, 0x7F, false};
constexpr Format e5m2{1, 2, 15, 0x7B, 0x7E, true};

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stridefill needs a little-endian CPU");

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

Number read_small_float(const unsigned char* bytes, const Format& format) noexcept {
  int bits = 0;
  std::memcpy(&bits, bytes, format.size);
  const int body = bits & ~format.sign();
  const int exponent = body >> format.fraction_bits;
  const int one = 1 << format.fraction_bits;
  long double value = std::ldexp(static_cast<long double>(body % one + (exponent > 0 ? one : 0)),
                                 std::max(exponent, 1) - format.bias - format.fraction_bits);
  if (body > format.largest) {
    const bool is_infinite = format.has_infinity && body == format.largest + 1;
    value = is_infinite ? std::numeric_limits<long double>::infinity()
                        : std::numeric_limits<long double>::quiet_NaN();
  }
  return from_real(bits == body ? value : -value);
}

/// Reads one real number. A complex element is read part by part.
Number read(ElementType type, const unsigned char* bytes) {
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
    case ElementType::f8_e4m3:
      return read_small_float(bytes, e4m3);
    case ElementType::f8_e5m2:
      return read_small_float(bytes, e5m2);
    case ElementType::f16:
      return read_small_float(bytes, binary16);
    case ElementType::bf16:
      return read_small_float(bytes, brain16);
    case ElementType::f32:
      return from_real(load<float>(bytes));
    case ElementType::f64:
      return from_real(load<double>(bytes));
    case ElementType::long_double:
      return from_real(load<long double>(bytes));
    case ElementType::opaque:
    case ElementType::complex_f32:
    case ElementType::complex_f64:
    case ElementType::complex_long_double:
      break;
  }
  refuse("Value", facts_of(type).name, " is not a real number");
}

/// Rounds a value that is not negative to the nearest whole number, ties to even.
long double round_to_even(long double value) noexcept {
  const long double below = std::floor(value);
  const long double rest = value - below;
  return rest > 0.5L || (rest == 0.5L && std::fmod(below, 2.0L) != 0) ? below + 1 : below;
}

/// Writes the nearest number of the format. Returns false if that would be an infinity which the
/// format lacks, and then writes its largest number.
bool write_small_float(const Number& number, const Format& format, unsigned char* bytes) noexcept {
  long double value = std::fabs(number.real);
  if (number.is_integer) {
    // Bits that a double would drop are kept as one sticky bit, so the one rounding is below.
    constexpr std::uint64_t low = (1U << 11) - 1;
    const std::uint64_t whole = number.magnitude;
    const bool inexact = whole >> 53 != 0 && (whole & low) != 0;
    value = static_cast<long double>(inexact ? (whole & ~low) | (low + 1) : whole);
  }
  const int infinite = format.largest + 1;
  int body = infinite;
  if (value == 0) {
    body = 0;
  } else if (std::isfinite(value)) {
    const int exponent = std::max(std::ilogb(value), 1 - format.bias);
    // A significand that rounds up to a power of two carries into the exponent.
    const long double significand = std::ldexp(value, format.fraction_bits - exponent);
    body = std::min(infinite, ((exponent + format.bias - 1) << format.fraction_bits) +
                                  static_cast<int>(round_to_even(significand)));
  }
  const bool held = format.has_infinity || body != infinite || std::isnan(value);
  if (!held) body = format.largest;
  if (std::isnan(value)) body = format.nan;
  const int bits = number.negative ? body | format.sign() : body;
  std::memcpy(bytes, &bits, format.size);
  return held;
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
  const bool is_signed = facts_of(to.type).kind == ElementKind::signed_integer;
  std::uint64_t most = UINT64_MAX >> (64 - 8 * to.size + (is_signed ? 1 : 0));
  if (to.type == ElementType::boolean) most = 1;
  if (number.negative) most = is_signed ? most + 1 : 0;
  const std::uint64_t held = std::min(magnitude, most);
  const std::uint64_t bits = number.negative ? 0 - held : held;
  std::memcpy(bytes, &bits, to.size);
  return exact && held == magnitude;
}

std::string text_of(const Number& number) {
  if (number.is_integer) return concatenate(number.negative ? "-" : "", number.magnitude);
  return concatenate(std::setprecision(std::numeric_limits<double>::max_digits10), number.real);
}

/// Writes the nearest number that `to`, which is not complex, holds. Returns false if it takes
/// `saturate` to accept that.
bool write(const Number& number, const Element& to, unsigned char* bytes) {
  switch (to.type) {
    case ElementType::boolean:
    case ElementType::i8:
    case ElementType::i16:
    case ElementType::i32:
    case ElementType::i64:
    case ElementType::u8:
    case ElementType::u16:
    case ElementType::u32:
    case ElementType::u64:
      return write_integer(number, to, bytes);
    case ElementType::f8_e4m3:
      return write_small_float(number, e4m3, bytes);
    case ElementType::f8_e5m2:
      return write_small_float(number, e5m2, bytes);
    case ElementType::f16:
      return write_small_float(number, binary16, bytes);
    case ElementType::bf16:
      return write_small_float(number, brain16, bytes);
    case ElementType::f32:
      store(to_real<float>(number), bytes);
      return true;
    case ElementType::f64:
      store(to_real<double>(number), bytes);
      return true;
    case ElementType::long_double:
      store(to_real<long double>(number), bytes);
      return true;
    case ElementType::opaque:
    case ElementType::complex_f32:
    case ElementType::complex_f64:
    case ElementType::complex_long_double:
      break;
  }
  refuse("Value", type_of(to), " is not a real number");
}

/// Says what each way of mending the call would write. `saturated` holds the first of them.
[[noreturn]] void refuse_number(const char* operation, const Number& number, const Element& to,
                                const unsigned char* saturated) {
  std::string cast;
  if (number.is_integer && is_integer_or_bool(to.type)) {
    // A cast keeps the low bits of the two's complement: -1 becomes 255 in a byte.
    std::uint64_t bits = number.negative ? 0 - number.magnitude : number.magnitude;
    if (to.type == ElementType::boolean) bits = 1;
    cast = concatenate(", or cast it to the element's type, which gives ",
                       text_of(read(to.type, reinterpret_cast<const unsigned char*>(&bits))));
  }
  refuse(operation, "elements of ", type_of(to), " cannot hold the value ", text_of(number),
         " exactly; ",
         MessagePart{Term::pass_saturate, 0,
                     ", which gives " + text_of(read(to.type, saturated)) + cast});
}

/// The type of a complex element's parts; any other element is its own.
Element part_of(const Element& element) noexcept {
  const TypeFacts& part = facts_of(facts_of(element.type).part);
  return {part.type, part.size};
}

}  // namespace

void convert(const char* operation, const Element& from_element, const unsigned char* from,
             bool saturates, const Element& to_element, unsigned char* to) {
  if (from_element.type == ElementType::opaque || to_element.type == ElementType::opaque ||
      (is_complex(from_element.type) && !is_complex(to_element.type))) {
    refuse(operation, "a value of ", type_of(from_element), " cannot go into elements of ",
           type_of(to_element), "; give a value of the element's own type");
  }
  const Element from_part = part_of(from_element);
  const Element to_part = part_of(to_element);
  const Number number = read(from_part.type, from);
  if (from_part.type == to_part.type) {
    std::memcpy(to, from, to_part.size);
  } else if (!write(number, to_part, to) && !saturates) {
    refuse_number(operation, number, to_part, to);
  }
  if (is_complex(to_element.type)) {
    const Number imaginary =
        is_complex(from_element.type) ? read(from_part.type, from + from_part.size) : Number{};
    write(imaginary, to_part, to + to_part.size);
  }
}

}  // namespace stridefill::detail
