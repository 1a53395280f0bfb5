/// \file
/// Contiguous ranges in host memory, such as `std::vector`, `std::array`, `std::span` and built-in
/// arrays, as arrays of rank 1. They are borrowed: one in a `Batch` must not move or be resized.
#pragma once

#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>

#include <stridefill/stridefill.hpp>

namespace stridefill {
namespace detail {

// Asking for `begin` keeps out Kokkos Views, which have `data` and `size` but may have gaps.
template <class R>
using IfContiguousRange =
    std::void_t<decltype(std::data(std::declval<R&>())), decltype(std::size(std::declval<R&>())),
                decltype(std::begin(std::declval<R&>()))>;

/// Whether a range only points at its elements, as `std::span` does: it is copied as plain bytes,
/// and its own const does not reach them.
template <class R, class = void>
inline constexpr bool only_points = false;
template <class R>
inline constexpr bool only_points<R, IfContiguousRange<const R>> =
    std::is_trivially_copyable_v<R> && !std::is_array_v<R> &&
    std::is_same_v<decltype(std::data(std::declval<R&>())),
                   decltype(std::data(std::declval<const R&>()))>;

/// A `std::initializer_list` looks like a pointer, but its elements go with a temporary one.
template <class R>
inline constexpr bool is_braced_list = false;
template <class T>
inline constexpr bool is_braced_list<std::initializer_list<T>> = true;

}  // namespace detail

template <class Range>
struct ArrayAdapter<Range, detail::IfContiguousRange<Range>> {
  /// A `Batch` refuses a temporary that holds its elements.
  static constexpr bool holds_elements =
      !detail::only_points<Range> || detail::is_braced_list<Range>;
  /// `R` is `Range` as const as the caller has it.
  template <class R>
  static auto view(R& range) {
    return stridefill::view(std::data(range), {std::size(range)});
  }
};

}  // namespace stridefill
