/// \file
/// Turns what a caller gives as a value into something that a `Value` can be made from.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <stridefill/error.hpp>
#include <stridefill/value.hpp>

namespace stridefill::detail {

/// Stands for `{}` as a value.
struct ZeroValue {};

/// What a braced list makes as a value for elements of `T`: `{}`, or `{1.0, 2.0}` for a complex.
template <class T>
using BracedValue = std::conditional_t<std::is_void_v<T>, ZeroValue, std::remove_cv_t<T>>;

template <class To>
void take_as(To value);

/// Whether `To to = {from}` compiles, so that no value of `From` is narrowed on the way.
template <class From, class To, class = void>
inline constexpr bool never_narrows = false;
template <class From, class To>
inline constexpr bool
    never_narrows<From, To, decltype(detail::take_as<To>({std::declval<const From&>()}))> =
        std::is_convertible_v<const From&, To>;

/// The first of `Numbers` that goes into `To` without narrowing, or void.
template <class To, class... Numbers>
struct FirstTakenBy {
  using type = void;
};
template <class To, class Number, class... Others>
struct FirstTakenBy<To, Number, Others...> {
  using type = std::conditional_t<never_narrows<Number, To>, Number,
                                  typename FirstTakenBy<To, Others...>::type>;
};

/// The widest number that `T` takes whole: `int` for a class that is constructed from an `int`.
template <class T>
using WidestNumberOf =
    typename FirstTakenBy<T, long double, double, float, std::int64_t, std::uint64_t, std::int32_t,
                          std::uint32_t, std::int16_t, std::uint16_t, std::int8_t, std::uint8_t,
                          bool>::type;

/// `number` as a `Number`, by the rules for an element of that type. Throws if it does not fit.
template <class Number>
Number checked_number(const Value& number) {
  unsigned char bytes[max_element_size];
  number.encode(element_of<Number>(), bytes);
  Number result;
  std::memcpy(&result, bytes, sizeof result);
  return result;
}

/// `value` as an element of a type `T` that the library does not know as a number.
/// C++ would turn 0.5 into 0 on its way into a class that is constructed from an `int`. So a number
/// that might be narrowed first becomes that `int` by the library's own rules, which refuse 0.5.
template <class T, class V>
T opaque_element_from(const V& value) {
  constexpr bool is_number =
      is_unscoped_enum<V> || (std::is_arithmetic_v<V> && element_type<V> != ElementType::opaque);
  if constexpr (is_number && !never_narrows<V, T> && !std::is_void_v<WidestNumberOf<T>>) {
    return checked_number<WidestNumberOf<T>>(value);
  } else if constexpr (std::is_class_v<T>) {
    return value;
  } else {
    return static_cast<T>(value);
  }
}

/// The number that `value`, such as a `std::atomic<int>`, converts to, with nothing lost.
template <class T, class V>
auto number_from(const V& value) {
  if constexpr (never_narrows<V, T> || !std::is_convertible_v<const V&, long double>) {
    const T element = value;
    return element;
  } else if constexpr (never_narrows<V, std::int64_t>) {
    return static_cast<std::int64_t>(value);
  } else if constexpr (never_narrows<V, std::uint64_t>) {
    return static_cast<std::uint64_t>(value);
  } else {
    return static_cast<long double>(value);
  }
}

/// `0` and `NULL` arrive as integers, so only their value shows that they mean a null pointer.
template <class Pointer, class Integer>
Pointer null_pointer_from(Integer zero) {
  if (zero != 0) {
    throw Error(
        "stridefill::Value: a pointer element takes no integer but 0; give a pointer, or nullptr");
  }
  return nullptr;
}

/// `value`, ready to become a `Value` for elements of `T`, which is void for an untyped view.
/// It takes what converts to `T` implicitly. A number for a numeric element is passed on as it is,
/// to be converted once, and checked, when it meets the destination.
template <class T, class V>
decltype(auto) value_for(const V& value) {
  using Plain = std::remove_cv_t<T>;
  constexpr bool to_opaque = element_type<T> == ElementType::opaque;
  if constexpr (std::is_same_v<V, ZeroValue>) {
    return std::conditional_t < std::is_void_v<T> || !to_opaque, int, Plain > {};
  } else if constexpr (std::is_void_v<T> || std::is_same_v<V, Value> || std::is_same_v<V, Plain>) {
    return value;
  } else if constexpr (std::is_pointer_v<T> && std::is_integral_v<V>) {
    return null_pointer_from<Plain>(value);
  } else if constexpr (to_opaque) {
    constexpr bool slices = std::is_base_of_v<Plain, V> && sizeof(std::decay_t<V>) > sizeof(T);
    constexpr bool converts = std::is_convertible_v<const V&, Plain> && !slices;
    static_assert(converts,
                  "stridefill: an element that is not a number takes a value of its own type only, "
                  "or one that converts to it implicitly and without loss");
    if constexpr (converts) {
      return opaque_element_from<Plain>(value);
    } else {
      return value;
    }
  } else if constexpr (element_type<V> != ElementType::opaque || is_unscoped_enum<V>) {
    static_assert(is_complex(element_type<T>) || !is_complex(element_type<V>),
                  "stridefill: a real element cannot hold a complex value");
    return value;
  } else {
    constexpr bool converts =
        std::is_convertible_v<const V&, Plain> && !std::is_pointer_v<std::decay_t<V>>;
    static_assert(converts, "stridefill: a numeric element takes a number as its value");
    if constexpr (converts) {
      return number_from<Plain>(value);
    } else {
      return value;
    }
  }
}

}  // namespace stridefill::detail
