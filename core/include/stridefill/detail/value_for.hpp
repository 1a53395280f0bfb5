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

/// Converts to `Number` and to nothing else, so it shows which number a constructor takes. Asking
/// the compiler whether a conversion narrows would be simpler, but nvcc only warns of that.
template <class Number>
struct Exactly {
  template <class To, std::enable_if_t<std::is_same_v<To, Number>, int> = 0>
  operator To() const;
};

template <class T>
void take_as(T element);

/// Whether the class `T` has an implicit constructor that takes a `Number` as it is.
template <class T, class Number, class = void>
inline constexpr bool is_made_from = false;
template <class T, class Number>
inline constexpr bool is_made_from<T, Number, decltype(detail::take_as<T>({Exactly<Number>()}))> =
    true;

/// The first of `Numbers` that the class `T` is made from, or `Otherwise`.
template <class T, class Otherwise, class... Numbers>
struct FirstTakenBy {
  using type = Otherwise;
};
template <class T, class Otherwise, class Number, class... Others>
struct FirstTakenBy<T, Otherwise, Number, Others...> {
  using type = std::conditional_t<is_made_from<T, Number>, Number,
                                  typename FirstTakenBy<T, Otherwise, Others...>::type>;
};

/// The number that the class `T` takes when it is given a `V`: `int`, if that is all that it takes.
template <class T, class V>
using NumberTakenBy =
    typename FirstTakenBy<T, V, V, decltype(+std::declval<V>()), long double, double, float,
                          long long, long, unsigned long long, unsigned long, int, unsigned, short,
                          unsigned short, char, signed char, unsigned char, bool>::type;

/// Overload resolution among these finds the number that a class converts to.
struct NumberOverloads {
  static int of(int);
  static unsigned of(unsigned);
  static long of(long);
  static unsigned long of(unsigned long);
  static long long of(long long);
  static unsigned long long of(unsigned long long);
  static double of(double);
  static long double of(long double);
};

/// The one number that a `V` converts to, or `Otherwise` if there is none or there are several.
template <class V, class Otherwise, class = void>
struct NumberGivenBy {
  using type = Otherwise;
};
template <class V, class Otherwise>
struct NumberGivenBy<V, Otherwise,
                     std::void_t<decltype(NumberOverloads::of(std::declval<const V&>()))>> {
  using type = decltype(NumberOverloads::of(std::declval<const V&>()));
};

/// `number` as a `Number`, by the rules for an element of that type. Throws if it does not fit.
template <class Number>
Number checked_number(const Value& number) {
  unsigned char bytes[max_element_size];
  number.encode(element_of<Number>(), bytes);
  Number result;
  std::memcpy(&result, bytes, sizeof result);
  return result;
}

/// `number` as an element of a type `T` that the library does not know as a number.
/// C++ would turn 0.5 into 0 on its way into a class that is constructed from an `int`. So it first
/// becomes that `int` by the library's own rules, which refuse 0.5.
template <class T, class V>
T element_from_number(V number) {
  if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
    using Number = NumberTakenBy<T, V>;
    if constexpr (std::is_same_v<Number, V>) {
      return number;
    } else {
      return checked_number<Number>(number);
    }
  } else if constexpr (static_cast<T>(0.5) > 0) {  // `__float128` or `_Float16`, which round.
    return static_cast<T>(number);
  } else if constexpr (static_cast<T>(-1) > 0 || std::is_unsigned_v<V>) {
    return checked_number<std::uint64_t>(number);
  } else {  // `__int128`
    return checked_number<std::int64_t>(number);
  }
}

/// The number that `value`, such as a `std::atomic<int>`, converts to, with nothing lost. An
/// `__int128` becomes a `long double`, which holds whatever a 64-bit element can.
template <class T, class V>
auto number_from(const V& value) {
  using Otherwise = std::conditional_t<std::is_class_v<V>, T, long double>;
  return static_cast<typename NumberGivenBy<V, Otherwise>::type>(value);
}

template <class V>
inline constexpr bool is_built_in_number =
    is_unscoped_enum<V> || (std::is_arithmetic_v<V> && element_type<V> != ElementType::opaque);

/// `value` as a `T`, by an implicit conversion.
template <class T, class V>
T implicitly(const V& value) {
  return value;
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
    if constexpr (converts && is_built_in_number<V>) {
      return element_from_number<Plain>(value);
    } else if constexpr (converts) {
      return implicitly<Plain>(value);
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
