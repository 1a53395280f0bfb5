/// \file
/// The value of a boundary's rule.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include <stridefill/adapter.hpp>
#include <stridefill/value.hpp>

namespace stridefill {

/// What `Side::constant`, `dirichlet`, `neumann` and `plus` take: a number, a `per_channel` value
/// or a `View`. Each converts to this by itself.
class STRIDEFILL_EXPORT SideValue {
 public:
  /// The number 0.
  SideValue() : SideValue(0) {}

  /// A value, which is converted as for `fill`. This allocates only for more than 32 channels.
  SideValue(const Value& value);

  /// One scalar.
  template <class T>
  SideValue(const T& scalar) : SideValue(Value(scalar)) {
    static_assert(detail::element_type<T> != ElementType::opaque || std::is_trivially_copyable_v<T>,
                  "stridefill: a side's value is a number, per_channel(...) or view(array)");
  }

  /// An array, which is read at every run: a profile, or a value that changes with time. It has the
  /// field's type, and broadcasts over the side's slab of ghosts as a source does. That slab has
  /// the field's extents, but the side's width on its own axis. The array's owner is kept alive.
  template <class T, class Owner>
  SideValue(const View<T, Owner>& array)
      : holds_(Holds::array),
        array_(array.descriptor()),
        kept_(detail::keep<const View<T, Owner>&>(array)) {}

  /// Copies only the room that is in use.
  SideValue(const SideValue& other) noexcept { *this = other; }
  /// Copies only the room that is in use.
  SideValue& operator=(const SideValue& other) noexcept;
  /// Lets go of an array's owner.
  ~SideValue() = default;

  /// The array, or null for a value.
  const Descriptor* array() const noexcept { return holds_ == Holds::array ? &array_ : nullptr; }
  /// What keeps the array alive.
  const std::shared_ptr<const void>& owner() const noexcept { return kept_; }
  /// `Value::encode`, unless this is an array.
  int encode(const Element& element, void* bytes, const char* operation = "Value") const;

 private:
  enum class Holds : std::uint8_t { few_scalars, many_scalars, array };

  /// A `Value` with an eighth of its room, since a `Boundary` has a place for sixteen.
  struct Few {
    Element first;
    bool per_channel;
    std::uint8_t count;
    std::uint16_t used;
    Value::Scalar scalars[max_element_size / sizeof(double)];
    unsigned char bytes[max_element_size];
  };

  Holds holds_;
  union {
    Few few_;           ///< A value of few scalars.
    Descriptor array_;  ///< An array.
  };
  std::shared_ptr<const void> kept_;  ///< The array's owner, or a `Value` of many scalars.
};

}  // namespace stridefill
