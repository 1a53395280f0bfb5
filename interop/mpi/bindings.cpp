#include "bindings.hpp"

#include <algorithm>
#include <string>

#include "errors.hpp"

namespace stridefill::mpi {
namespace {

detail::Message layout_in_words(const Descriptor& array) {
  return message_of(detail::type_of(array.element), " of shape ", detail::shape_of(array),
                    " with byte strides ", detail::strides_of(array), " and ",
                    array.channel_axis < 0
                        ? message_of("no channel ", Term::axis)
                        : message_of("channel ", axis_number(array.channel_axis)));
}

bool same_element(const Element& a, const Element& b) noexcept {
  const bool both_named = a.identity != nullptr && b.identity != nullptr;
  return a.type == b.type && a.size == b.size && (!both_named || *a.identity == *b.identity);
}

bool same_layout(const Descriptor& a, const Descriptor& b) noexcept {
  if (!same_element(a.element, b.element) || a.rank != b.rank || a.channel_axis != b.channel_axis) {
    return false;
  }
  for (int axis = 0; axis < a.rank; ++axis) {
    if (a.extents[axis] != b.extents[axis]) return false;
    if (a.extents[axis] > 1 && a.byte_strides[axis] != b.byte_strides[axis]) return false;
  }
  return true;
}

bool same_place(const Memory& a, const Memory& b) noexcept {
  return a.kind == b.kind && a.handle == b.handle && a.byte_offset == b.byte_offset &&
         a.device == b.device;
}

}  // namespace

Bindings::Bindings(const Descriptor& first, std::shared_ptr<const void> owner, bool is_owning)
    : layout_(first) {
  latest_.push_back({first.memory, std::move(owner), nullptr, is_owning});
}

void Bindings::check_layout(const Descriptor& array) const {
  if (same_layout(array, layout_)) return;
  refuse_halo("the array is ", layout_in_words(array), ", but the field was added as ",
              layout_in_words(layout_), "; an array of another layout needs a field of its own");
}

bool Bindings::recall(const Memory& memory) noexcept {
  const auto found = std::find_if(latest_.begin(), latest_.end(), [&](const Binding& binding) {
    return same_place(binding.memory, memory);
  });
  if (found == latest_.end()) return false;
  std::rotate(found, found + 1, latest_.end());
  return true;
}

void Bindings::remember(Binding binding) {
  if (is_full()) latest_.erase(latest_.begin());
  latest_.push_back(std::move(binding));
}

}  // namespace stridefill::mpi
