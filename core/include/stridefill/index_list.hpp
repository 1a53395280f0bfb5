/// \file
/// Short lists of integers, with one for each axis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>

namespace stridefill {

/// The largest rank of an array.
inline constexpr int max_rank = 8;

/// One integer per axis: extents, strides, widths or axis numbers.
/// Made from a braced list of any integer types, from a container, or from a pointer and a count.
class IndexList {
 public:
  /// An integer of any type. One beyond `int64_t` saturates, so that the call refuses it.
  struct Entry {
    /// Takes an integer or an enumerator.
    template <class I, std::enable_if_t<std::is_integral_v<I> || std::is_enum_v<I>, int> = 0>
    constexpr Entry(I number) noexcept : value(static_cast<std::int64_t>(number)) {
      if (std::is_unsigned_v<I> && value < 0) value = INT64_MAX;
    }
    std::int64_t value;  ///< The number.
  };

  /// An empty list, as for rank 0.
  constexpr IndexList() noexcept = default;
  /// From a braced list, which may mix integer types.
  constexpr IndexList(std::initializer_list<Entry> list) noexcept
      : IndexList(list.begin(), list.size()) {}

  /// From `count` integers that start at `first`.
  template <class I>
  constexpr IndexList(const I* first, std::size_t count) noexcept : size_(count) {
    for (std::size_t i = 0; i < count && i < max_rank; ++i) values_[i] = Entry(first[i]).value;
  }

  /// From a contiguous container of integers, or a built-in array.
  template <class Container, class = decltype(Entry(*std::data(std::declval<const Container&>())))>
  constexpr IndexList(const Container& list) noexcept
      : IndexList(std::data(list), std::size(list)) {}

  /// The length given. Entries past `max_rank` are not kept: every call refuses such a list.
  constexpr std::size_t size() const noexcept { return size_; }
  /// Entry `i`, which must be below both `size()` and `max_rank`.
  constexpr std::int64_t operator[](int i) const noexcept { return values_[i]; }

 private:
  std::size_t size_ = 0;
  std::int64_t values_[max_rank] = {};
};

}  // namespace stridefill
