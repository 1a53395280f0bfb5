#include "numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace stridefill::test {
namespace {

template <class T>
T read(const unsigned char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
void write(T value, unsigned char* bytes) {
  std::memcpy(bytes, &value, sizeof value);
}

/// A format of 16 bits.
struct Short {
  explicit Short(ElementType type)
      : fraction(type == ElementType::f16 ? 10 : 7),
        top_exponent((1 << (15 - fraction)) - 1),
        bias(top_exponent / 2) {}

  double decode(int bits) const {
    const int exponent = bits >> fraction & top_exponent;
    const int digits = bits % (1 << fraction);
    double size = std::ldexp(digits + (exponent > 0 ? 1 << fraction : 0),
                             std::max(exponent, 1) - bias - fraction);
    if (exponent == top_exponent) size = digits == 0 ? HUGE_VAL : std::nan("");
    return bits >> 15 != 0 ? -size : size;
  }

  int encode(double value) const {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    const int infinity = top_exponent << fraction;
    if (std::isnan(value)) return sign | infinity | 1 << (fraction - 1);
    if (std::abs(value) >= std::ldexp(2, bias)) return sign | infinity;
    const int exponent = value == 0 ? 1 - bias : std::max(std::ilogb(value), 1 - bias);
    const auto digits =
        static_cast<int>(std::nearbyint(std::ldexp(std::abs(value), fraction - exponent)));
    return sign | (((exponent + bias - 1) << fraction) + digits);
  }

  int fraction;
  int top_exponent;
  int bias;
};

template <class T>
void combine(const unsigned char* from, unsigned char* to, Op op) {
  const T a = read<T>(to);
  const T b = read<T>(from);
  if constexpr (std::is_integral_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    if (op == Op::sum)
      return write<Unsigned>(static_cast<Unsigned>(a) + static_cast<Unsigned>(b), to);
  } else {
    if (op == Op::sum || std::isnan(a) || std::isnan(b)) return write(a + b, to);
    if (a == b) return write(std::signbit(a) == (op == Op::min) ? a : b, to);
  }
  write(op == Op::min ? std::min(a, b) : std::max(a, b), to);
}

template <class T>
T ghost_of(const Wall& wall, T x, const unsigned char* value, std::int64_t cells) {
  switch (wall.formula) {
    case Formula::none:
      break;
    case Formula::plus:
      return x + read<T>(value);
    case Formula::dirichlet:
      return 2 * read<T>(value) - x;
    case Formula::neumann:
      // Being volatile keeps the product from being fused with the sum.
      const volatile T product =
          (static_cast<T>(cells) * static_cast<T>(wall.cell_size)) * read<T>(value);
      return x + product;
  }
  return x;
}

}  // namespace

Element part_of(const Element& element) {
  if (element.type == ElementType::complex_f32) return element_of<float>();
  return element.type == ElementType::complex_f64 ? element_of<double>() : element;
}

double read_real(ElementType type, const unsigned char* bytes) {
  if (type == ElementType::f64) return read<double>(bytes);
  return type == ElementType::f32 ? read<float>(bytes)
                                  : Short(type).decode(read<std::uint16_t>(bytes));
}

void write_real(ElementType type, double value, unsigned char* bytes) {
  if (type == ElementType::f64) return write(value, bytes);
  if (type == ElementType::f32) return write(static_cast<float>(value), bytes);
  write(static_cast<std::uint16_t>(Short(type).encode(value)), bytes);
}

void deliver(const Element& from_element, const unsigned char* from, const Element& to_element,
             unsigned char* to, std::optional<Op> op) {
  const Element given = part_of(from_element);
  const Element part = part_of(to_element);
  for (const unsigned char* end = to + to_element.size; to != end;
       to += part.size, from += given.size) {
    Bytes other(from, from + given.size);
    other.resize(std::max(given.size, part.size));
    if (given.type != part.type) write_real(part.type, read_real(given.type, from), other.data());
    if (!op) std::copy_n(other.data(), part.size, to);
    if (op && part.type == ElementType::f32) combine<float>(other.data(), to, *op);
    if (op && part.type == ElementType::f64) combine<double>(other.data(), to, *op);
    if (op && part.type == ElementType::i32) combine<std::int32_t>(other.data(), to, *op);
    if (op && part.type == ElementType::u32) combine<std::uint32_t>(other.data(), to, *op);
    if (op && part.type == ElementType::i64) combine<std::int64_t>(other.data(), to, *op);
    if (op && part.type == ElementType::u64) combine<std::uint64_t>(other.data(), to, *op);
  }
}

void compute_ghost(const Wall& wall, const Element& element, const unsigned char* value,
                   std::int64_t k, bool on_nodes, bool is_outward, bool is_high,
                   unsigned char* ghost) {
  const auto compute = [&](auto x) {
    const auto result = ghost_of(wall, x, value, on_nodes ? 2 * k : 2 * k - 1);
    write(is_outward && (is_high ? result <= 0 : result >= 0) ? 0 : result, ghost);
  };
  element.type == ElementType::f32 ? compute(read<float>(ghost)) : compute(read<double>(ghost));
}

}  // namespace stridefill::test
