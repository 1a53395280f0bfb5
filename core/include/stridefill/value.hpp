#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

#include <stridefill/element.hpp>
#include <stridefill/export.hpp>

namespace stridefill {

/// What is to be written: one scalar, or one per channel. A scalar keeps its own type until it
/// meets the destination, so it is converted once. Never allocates.
class STRIDEFILL_EXPORT Value {
 public:
  template <class T, std::enable_if_t<!std::is_same_v<T, Value>, int> = 0>
  Value(const T& scalar) noexcept : Value(element_of<T>(), &scalar, Unchecked{}) {}

  /// A scalar whose type is known only at run time.
  Value(const Element& element, const void* bytes);

  Value(const Value& other) noexcept { *this = other; }
  Value& operator=(const Value& other) noexcept;
  ~Value() = default;

  /// A per-channel value with no channel yet.
  static Value no_channels() noexcept { return {}; }

  /// Adds the next channel to a per-channel value.
  Value& add_channel(const Value& scalar);

  /// This value, rounding and saturating where an integer element cannot hold it.
  Value saturated() const noexcept;

  /// Converts to `element` and writes the bits to `bytes`, which has room for `max_element_size`.
  /// Returns the number of channels written, or 0 for one scalar. Throws as `operation` would.
  int encode(const Element& element, void* bytes, const char* operation = "Value") const;

 private:
  struct Unchecked {};
  struct Scalar {
    ElementType type;
    bool saturates;
  };

  Value() noexcept : per_channel_(true) {}
  Value(const Element& element, const void* bytes, Unchecked /*tag*/) noexcept
      : first_(element), count_(1), used_(element.size) {
    scalars_[0] = {element.type, false};
    std::memcpy(bytes_, bytes, element.size);
  }

  Element first_;
  bool per_channel_ = false;
  std::size_t count_ = 0;
  std::size_t used_ = 0;
  // Room for the most channels that a pixel can have, each given as a double. Only the part in
  // use is ever touched.
  Scalar scalars_[max_element_size];
  unsigned char bytes_[max_element_size * sizeof(double)];
};

/// Rounds to nearest even and saturates into integer and bool elements; NaN gives 0.
/// Takes a number or a `per_channel` list.
inline Value saturate(const Value& value) noexcept { return value.saturated(); }

/// One scalar for each channel of a destination marked with `channels`.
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

/// The same from a contiguous container.
template <class Container>
Value per_channel_list(const Container& scalars) {
  return per_channel_list(scalars.data(), scalars.size());
}

}  // namespace stridefill
