/// \file
/// Contiguous ranges in host memory, such as `std::vector`, `std::array`, `std::span` and built-in
/// arrays, as arrays of rank 1. They are borrowed: one in a `Batch` must not move or be resized.
#pragma once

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

}  // namespace detail

template <class Range>
struct ArrayAdapter<Range, detail::IfContiguousRange<Range>> {
  /// `R` is `Range` as const as the caller has it.
  template <class R>
  static auto view(R& range) {
    return stridefill::view(std::data(range), {std::size(range)});
  }
};

}  // namespace stridefill
