#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <typeinfo>

#include <stridefill/export.hpp>

namespace stridefill {

/// The most bytes in one element, and in all the channels of a `per_channel` value together.
inline constexpr std::size_t max_element_size = 256;

/// IEEE 754 binary16, for storage only.
struct float16 {
  std::uint16_t bits;
};

/// The upper half of a `float`, for storage only.
struct bfloat16 {
  std::uint16_t bits;
};

/// How an element's bits are read when a number is converted into it.
enum class ElementType : std::uint8_t {
  opaque,  ///< Any other trivially copyable type. It takes values of its own type only.
  boolean,
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  f16,
  bf16,
  f32,
  f64,
  long_double,
  complex_f32,
  complex_f64,
  complex_long_double
};

/// An element type, at run time.
struct Element {
  ElementType type = ElementType::opaque;
  std::size_t size = 0;
  /// Tells opaque types apart. Where it is null, the size alone is compared.
  const std::type_info* identity = nullptr;
};

/// The element of a numeric type. For opaque bytes write `Element{ElementType::opaque, size}`.
STRIDEFILL_EXPORT Element element_of(ElementType type);

/// Specialise this to say that a type of yours is stored as one of the numeric types.
template <class T, class = void>
struct ElementTraits {
  static constexpr ElementType type = ElementType::opaque;
};

namespace detail {

template <ElementType Type>
struct StoredAs {
  static constexpr ElementType type = Type;
};

template <class I>
constexpr ElementType integer_type() noexcept {
  if (std::is_same_v<I, bool>) return ElementType::boolean;
  const int first = static_cast<int>(std::is_signed_v<I> ? ElementType::i8 : ElementType::u8);
  int doublings = 0;
  while ((std::size_t{1} << doublings) < sizeof(I)) ++doublings;
  return doublings < 4 ? static_cast<ElementType>(first + doublings) : ElementType::opaque;
}

constexpr bool is_integer_or_bool(ElementType type) noexcept {
  return type >= ElementType::boolean && type <= ElementType::u64;
}

constexpr bool is_complex(ElementType type) noexcept { return type >= ElementType::complex_f32; }

template <class T>
inline constexpr ElementType element_type = ElementTraits<std::remove_cv_t<T>>::type;

}  // namespace detail

template <class I>
struct ElementTraits<I, std::enable_if_t<std::is_integral_v<I>>>
    : detail::StoredAs<detail::integer_type<I>()> {};
template <>
struct ElementTraits<float16> : detail::StoredAs<ElementType::f16> {};
template <>
struct ElementTraits<bfloat16> : detail::StoredAs<ElementType::bf16> {};
template <>
struct ElementTraits<float> : detail::StoredAs<ElementType::f32> {};
template <>
struct ElementTraits<double> : detail::StoredAs<ElementType::f64> {};
template <>
struct ElementTraits<long double> : detail::StoredAs<ElementType::long_double> {};
template <>
struct ElementTraits<std::complex<float>> : detail::StoredAs<ElementType::complex_f32> {};
template <>
struct ElementTraits<std::complex<double>> : detail::StoredAs<ElementType::complex_f64> {};
template <>
struct ElementTraits<std::complex<long double>>
    : detail::StoredAs<ElementType::complex_long_double> {};

/// The element of the C++ type `T`.
template <class T>
Element element_of() noexcept {
  constexpr ElementType type = detail::element_type<T>;
  static_assert(type != ElementType::opaque || std::is_trivially_copyable_v<T>,
                "stridefill: an element or value must be trivially copyable");
  static_assert(sizeof(T) <= max_element_size, "stridefill: an element has at most 256 bytes");
  if constexpr (type == ElementType::opaque) {
    return {type, sizeof(T), &typeid(T)};
  } else {
    return {type, sizeof(T), nullptr};
  }
}

}  // namespace stridefill
