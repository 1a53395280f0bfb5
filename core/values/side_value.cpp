#include <stridefill/side_value.hpp>

#include <algorithm>
#include <new>

#include "core/interface/message.hpp"

namespace stridefill {

SideValue::SideValue(const Value& value) : holds_(Holds::few_scalars) {
  if (value.count_ > std::size(few_.scalars) || value.used_ > sizeof few_.bytes) {
    holds_ = Holds::many_scalars;
    kept_ = std::make_shared<const Value>(value);
    return;
  }
  new (&few_) Few;
  few_.first = value.first_;
  few_.per_channel = value.per_channel_;
  few_.count = static_cast<std::uint8_t>(value.count_);
  few_.used = static_cast<std::uint16_t>(value.used_);
  std::copy_n(value.scalars_, value.count_, few_.scalars);
  std::copy_n(value.bytes_, value.used_, few_.bytes);
}

SideValue& SideValue::operator=(const SideValue& other) noexcept {
  if (this == &other) return *this;
  holds_ = other.holds_;
  kept_ = other.kept_;
  if (holds_ == Holds::array) new (&array_) Descriptor(other.array_);
  if (holds_ != Holds::few_scalars) return *this;
  new (&few_) Few;
  few_.first = other.few_.first;
  few_.per_channel = other.few_.per_channel;
  few_.count = other.few_.count;
  few_.used = other.few_.used;
  std::copy_n(other.few_.scalars, few_.count, few_.scalars);
  std::copy_n(other.few_.bytes, few_.used, few_.bytes);
  return *this;
}

int SideValue::encode(const Element& element, void* bytes, const char* operation) const {
  switch (holds_) {
    case Holds::few_scalars:
      return Value::encode({few_.first, few_.per_channel, few_.count, few_.scalars, few_.bytes},
                           element, bytes, operation);
    case Holds::many_scalars:
      return static_cast<const Value*>(kept_.get())->encode(element, bytes, operation);
    case Holds::array:
      break;
  }
  detail::refuse(operation, "the side has an array, and no value to convert");
}

}  // namespace stridefill
