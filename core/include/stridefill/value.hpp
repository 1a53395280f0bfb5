/// \file
/// The values that operations write.
#pragma once

#include <cstddef>
#include <cstring>
#include <iterator>
#include <type_traits>
#include <utility>

#include <stridefill/element.hpp>
#include <stridefill/export.hpp>

namespace stridefill {
namespace detail {

template <class T>
inline constexpr bool is_unscoped_enum =
    std::conjunction_v<std::is_enum<T>, std::is_convertible<T, long double>>;

/// The type as which a `T` goes into a numeric element. An unscoped enumerator counts as an
/// integer.
template <class T>
constexpr ElementType number_type() noexcept {
  if constexpr (is_unscoped_enum<T> && element_type<T> == ElementType::opaque) {
    return element_type<std::underlying_type_t<T>>;
  } else {
    return element_type<T>;
  }
}

}  // namespace detail

/// What is to be written: one scalar, or one per channel. A scalar keeps its own type until it
/// meets the destination, so it is converted once. Never allocates.
class STRIDEFILL_EXPORT Value {
 public:
  /// The number 0.
  Value() noexcept : Value(0) {}

  /// One scalar: a number, an unscoped enumerator, or an element of any other type.
  template <class T, std::enable_if_t<!std::is_same_v<T, Value>, int> = 0>
  Value(const T& scalar) noexcept : Value(element_of<T>(), detail::number_type<T>(), &scalar) {}

  /// A scalar whose type is known only at run time.
  Value(const Element& element, const void* bytes);

  /// Copies only the room that is in use.
  Value(const Value& other) noexcept { *this = other; }
  /// Copies only the room that is in use.
  Value& operator=(const Value& other) noexcept;
  ~Value() = default;

  /// A per-channel value with no channel yet.
  static Value no_channels() noexcept { return Value(NoChannels{}); }

  /// Adds the next channel to a per-channel value.
  Value& add_channel(const Value& scalar);

  /// This value, rounding and saturating where an integer element cannot hold it.
  Value saturated() const noexcept;

  /// Converts to `element` and writes the bits to `bytes`, which has room for `max_element_size`.
  /// Returns the number of channels written, or 0 for one scalar. Throws as `operation` would.
  int encode(const Element& element, void* bytes, const char* operation = "Value") const;

 private:
  friend class SideValue;
  struct NoChannels {};
  struct Scalar {
    ElementType type;  ///< As which number its bytes can be read; opaque if they are no number.
    bool saturates;
  };
  /// A value's members, wherever they are kept.
  struct Parts {
    const Element& first;
    bool per_channel;
    std::size_t count;
    const Scalar* scalars;
    const unsigned char* bytes;
  };

  static int encode(const Parts& value, const Element& element, void* bytes, const char* operation);

  explicit Value(NoChannels /*tag*/) noexcept : per_channel_(true) {}
  Value(const Element& element, ElementType number_type, const void* bytes) noexcept
      : first_(element), count_(1), used_(element.size) {
    scalars_[0] = {number_type, false};
    std::memcpy(bytes_, bytes, element.size);
  }

  Element first_;  ///< The first scalar's element. It is opaque only if all scalars share it.
  bool per_channel_ = false;
  std::size_t count_ = 0;
  std::size_t used_ = 0;
  // Room for the most channels that a pixel can have, each given as a double. Only the part in
  // use is ever touched.
  Scalar scalars_[max_element_size];
  unsigned char bytes_[max_element_size * sizeof(double)];
};

namespace without_adl {

/// Rounds to nearest even and saturates into integer and bool elements; NaN gives 0. It also
/// saturates into `float8_e4m3`, which has no infinity. Takes a number or a `per_channel` list.
inline Value saturate(const Value& value) noexcept { return value.saturated(); }

/// One scalar for each channel of a destination marked with `channels`. Once converted, they have
/// at most 256 bytes together.
template <class... Scalars>
Value per_channel(const Scalars&... scalars) {
  Value value = Value::no_channels();
  (value.add_channel(scalars), ...);
  return value;
}

/// The same from a pointer and a count.
template <class T>
Value per_channel_list(const T* first, std::size_t count) {
  Value value = Value::no_channels();
  for (std::size_t i = 0; i < count; ++i) value.add_channel(first[i]);
  return value;
}

/// The same from a contiguous container, or a built-in array.
template <class Container>
Value per_channel_list(const Container& scalars) {
  return per_channel_list(std::data(scalars), std::size(scalars));
}

}  // namespace without_adl

}  // namespace stridefill
