/// \file
/// The types of an array's elements.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <typeinfo>

#include <stridefill/export.hpp>

// Kokkos's own numbers are declared here so that each is the same kind of element in every file of
// a program, whether or not the file includes <stridefill/kokkos.hpp>.
namespace Kokkos {
template <class RealType>
class complex;
namespace Impl {
struct half_impl_t;
}  // namespace Impl
namespace Experimental::Impl {
template <class FloatType>
class floating_point_wrapper;
}  // namespace Experimental::Impl
}  // namespace Kokkos

namespace stridefill {

/// The most bytes in one element, and in all the channels of a `per_channel` value together.
inline constexpr std::size_t max_element_size = 256;

/// IEEE 754 binary16, for storage only.
struct float16 {
  std::uint16_t bits;  ///< A sign, 5 bits of exponent and 10 of fraction.
};

/// The upper half of a `float`, for storage only.
struct bfloat16 {
  std::uint16_t bits;  ///< A sign, 8 bits of exponent and 7 of fraction.
};

/// The OCP 8-bit format E4M3, PyTorch's `float8_e4m3fn`, for storage only. It has no infinity, so a
/// number that rounds beyond 448 is refused unless it is passed through `saturate`.
struct float8_e4m3 {
  std::uint8_t bits;  ///< A sign, 4 bits of exponent and 3 of fraction.
};

/// The OCP 8-bit format E5M2, PyTorch's `float8_e5m2`, for storage only.
struct float8_e5m2 {
  std::uint8_t bits;  ///< A sign, 5 bits of exponent and 2 of fraction.
};

/// How an element's bits are read when a number is converted into it.
/// The enumerators keep their numbers: a new one goes at the end.
enum class ElementType : std::uint8_t {
  opaque,       ///< Any other trivially copyable type. It takes values of its own type only.
  boolean,      ///< `bool`
  i8,           ///< `std::int8_t`
  i16,          ///< `std::int16_t`
  i32,          ///< `std::int32_t`
  i64,          ///< `std::int64_t`
  u8,           ///< `std::uint8_t`
  u16,          ///< `std::uint16_t`
  u32,          ///< `std::uint32_t`
  u64,          ///< `std::uint64_t`
  f16,          ///< `float16`
  bf16,         ///< `bfloat16`
  f32,          ///< `float`
  f64,          ///< `double`
  long_double,  ///< `long double`
  complex_f32,  ///< `std::complex<float>`
  complex_f64,  ///< `std::complex<double>`
  complex_long_double,  ///< `std::complex<long double>`
  f8_e4m3,              ///< `float8_e4m3`
  f8_e5m2               ///< `float8_e5m2`
};

/// An element type, at run time.
struct Element {
  ElementType type = ElementType::opaque;  ///< How its bits are read.
  std::size_t size = 0;                    ///< Its size in bytes.
  /// Tells opaque types apart. Where it is null, the size alone is compared.
  const std::type_info* identity = nullptr;
};

namespace without_adl {

/// The element of a numeric type. For opaque bytes write `Element{ElementType::opaque, size}`.
STRIDEFILL_EXPORT Element element_of(ElementType type);

}  // namespace without_adl

namespace detail {

enum class ElementKind { opaque, boolean, signed_integer, unsigned_integer, real, complex };

/// All that the library knows about an element type.
struct TypeFacts {
  ElementType type;
  const char* name;
  std::size_t size;
  ElementKind kind;
  ElementType part = type;  ///< The type of a complex's two parts. Any other type is its own part.
};

/// One row for each `ElementType`, in its order.
inline constexpr TypeFacts type_facts[] = {
    {ElementType::opaque, "opaque", 0, ElementKind::opaque},
    {ElementType::boolean, "bool", 1, ElementKind::boolean},
    {ElementType::i8, "i8", 1, ElementKind::signed_integer},
    {ElementType::i16, "i16", 2, ElementKind::signed_integer},
    {ElementType::i32, "i32", 4, ElementKind::signed_integer},
    {ElementType::i64, "i64", 8, ElementKind::signed_integer},
    {ElementType::u8, "u8", 1, ElementKind::unsigned_integer},
    {ElementType::u16, "u16", 2, ElementKind::unsigned_integer},
    {ElementType::u32, "u32", 4, ElementKind::unsigned_integer},
    {ElementType::u64, "u64", 8, ElementKind::unsigned_integer},
    {ElementType::f16, "f16", 2, ElementKind::real},
    {ElementType::bf16, "bf16", 2, ElementKind::real},
    {ElementType::f32, "f32", 4, ElementKind::real},
    {ElementType::f64, "f64", 8, ElementKind::real},
    {ElementType::long_double, "long double", sizeof(long double), ElementKind::real},
    {ElementType::complex_f32, "complex f32", 8, ElementKind::complex, ElementType::f32},
    {ElementType::complex_f64, "complex f64", 16, ElementKind::complex, ElementType::f64},
    {ElementType::complex_long_double, "complex long double", 2 * sizeof(long double),
     ElementKind::complex, ElementType::long_double},
    {ElementType::f8_e4m3, "f8_e4m3", 1, ElementKind::real},
    {ElementType::f8_e5m2, "f8_e5m2", 1, ElementKind::real}};

/// The row of `type`. A number that is no `ElementType` gets the row of `opaque`.
constexpr const TypeFacts& facts_of(ElementType type) noexcept {
  const auto index = static_cast<std::size_t>(type);
  return type_facts[index < std::size(type_facts) ? index : 0];
}

constexpr bool is_integer_or_bool(ElementType type) noexcept {
  const ElementKind kind = facts_of(type).kind;
  return kind == ElementKind::boolean || kind == ElementKind::signed_integer ||
         kind == ElementKind::unsigned_integer;
}

constexpr bool is_complex(ElementType type) noexcept {
  return facts_of(type).kind == ElementKind::complex;
}

/// Whether `negated` takes elements of this type.
constexpr bool is_floating_or_complex(ElementType type) noexcept {
  return facts_of(type).kind == ElementKind::real || is_complex(type);
}

/// The type of the C++ integer `I`. One of more than 64 bits is opaque.
template <class I>
constexpr ElementType integer_type() noexcept {
  if (std::is_same_v<I, bool>) return ElementType::boolean;
  const ElementKind kind =
      std::is_signed_v<I> ? ElementKind::signed_integer : ElementKind::unsigned_integer;
  for (const TypeFacts& facts : type_facts) {
    if (facts.kind == kind && facts.size == sizeof(I)) return facts.type;
  }
  return ElementType::opaque;
}

template <ElementType Type>
struct StoredAs {
  static constexpr ElementType type = Type;
};

/// The type of a `T` for which `ElementTraits` is not specialised.
template <class T>
struct DefaultType : StoredAs<ElementType::opaque> {};
template <>
struct DefaultType<Kokkos::complex<float>> : StoredAs<ElementType::complex_f32> {};
template <>
struct DefaultType<Kokkos::complex<double>> : StoredAs<ElementType::complex_f64> {};
template <>
struct DefaultType<Kokkos::complex<long double>> : StoredAs<ElementType::complex_long_double> {};

/// Kokkos's `half_t` and `bhalf_t` each wrap a GPU's own type. `Half` is a parameter so that it is
/// looked into only where one of them is used, and Kokkos has defined it.
template <class Wrapped, class Half = Kokkos::Impl::half_impl_t>
struct KokkosHalfType : StoredAs<std::is_same_v<Wrapped, typename Half::type> ? ElementType::f16
                                                                              : ElementType::bf16> {
};
template <class Wrapped>
struct DefaultType<Kokkos::Experimental::Impl::floating_point_wrapper<Wrapped>>
    : KokkosHalfType<Wrapped> {};

}  // namespace detail

/// Specialise this to say that a type of yours is stored as one of the numeric types.
template <class T, class = void>
struct ElementTraits {
  /// How the bits of a `T` are read.
  static constexpr ElementType type = detail::DefaultType<T>::type;
};

namespace detail {

template <class T>
inline constexpr ElementType element_type = ElementTraits<std::remove_cv_t<T>>::type;

}  // namespace detail

template <class I>
struct ElementTraits<I, std::enable_if_t<std::is_integral_v<I>>>
    : detail::StoredAs<detail::integer_type<I>()> {};
template <>
struct ElementTraits<float8_e4m3> : detail::StoredAs<ElementType::f8_e4m3> {};
template <>
struct ElementTraits<float8_e5m2> : detail::StoredAs<ElementType::f8_e5m2> {};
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

namespace without_adl {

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

}  // namespace without_adl

}  // namespace stridefill
