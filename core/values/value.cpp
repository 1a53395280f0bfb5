#include <stridefill/value.hpp>

#include "core/interface/message.hpp"
#include "core/values/conversion.hpp"
#include "core/values/element_types.hpp"

namespace stridefill {

using detail::refuse;

Value::Value(const Element& element, const void* bytes) {
  detail::check_element("Value", element);
  if (bytes == nullptr) refuse("Value", "the value is a null pointer");
  *this = Value(element, element.type, bytes);
}

Value& Value::operator=(const Value& other) noexcept {
  if (this == &other) return *this;
  first_ = other.first_;
  per_channel_ = other.per_channel_;
  count_ = other.count_;
  used_ = other.used_;
  std::memcpy(scalars_, other.scalars_, count_ * sizeof(Scalar));
  std::memcpy(bytes_, other.bytes_, used_);
  return *this;
}

Value& Value::add_channel(const Value& scalar) {
  if (!per_channel_ || scalar.per_channel_) {
    refuse("per_channel", "a channel is one scalar, added to a per-channel value");
  }
  if (count_ == max_element_size || used_ + scalar.used_ > sizeof bytes_) {
    refuse("per_channel", "too many channels: a pixel has at most ", max_element_size, " bytes");
  }
  if (count_ == 0) first_ = scalar.first_;
  if (!detail::same_element(first_, scalar.first_)) {
    if (scalars_[0].type == ElementType::opaque || scalar.scalars_[0].type == ElementType::opaque) {
      refuse("per_channel", "channel ", detail::ordinal(count_), " is of ",
             detail::type_of(scalar.first_), ", unlike the first; only numbers may differ in type");
    }
    // Among values of other types, an enumerator is a number and nothing more.
    first_ = element_of(scalars_[0].type);
  }
  scalars_[count_] = scalar.scalars_[0];
  ++count_;
  std::memcpy(bytes_ + used_, scalar.bytes_, scalar.used_);
  used_ += scalar.used_;
  return *this;
}

Value Value::saturated() const noexcept {
  Value value = *this;
  for (std::size_t i = 0; i < count_; ++i) value.scalars_[i].saturates = true;
  return value;
}

int Value::encode(const Element& element, void* bytes, const char* operation) const {
  return encode({first_, per_channel_, count_, scalars_, bytes_}, element, bytes, operation);
}

int Value::encode(const Parts& value, const Element& element, void* bytes, const char* operation) {
  detail::check_element(operation, element);
  if (value.count == 0) refuse(operation, "the per-channel value has no channel");
  if (value.count * element.size > max_element_size) {
    refuse(operation, "a per-channel value has at most ", max_element_size, " bytes, and ",
           value.count, " channels of ", element.size, " bytes are more");
  }
  const unsigned char* from = value.bytes;
  auto* to = static_cast<unsigned char*>(bytes);
  for (std::size_t i = 0; i < value.count; ++i) {
    const Scalar scalar = value.scalars[i];
    const bool as_first =
        scalar.type == value.first.type ||
        (value.first.type == ElementType::opaque && element.type == ElementType::opaque);
    const Element given = as_first ? value.first : element_of(scalar.type);
    if (detail::same_element(given, element)) {
      std::memcpy(to, from, element.size);
    } else {
      detail::convert(operation, given, from, scalar.saturates, element, to);
    }
    from += given.size;
    to += element.size;
  }
  return value.per_channel ? static_cast<int>(value.count) : 0;
}

}  // namespace stridefill
