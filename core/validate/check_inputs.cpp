// The checks of masks, sources and flat buffers.
#include <algorithm>

#include "core/interface/message.hpp"
#include "core/validate/checked_call.hpp"
#include "core/validate/operand_checks.hpp"
#include "core/values/element_types.hpp"

namespace stridefill::detail {
namespace {

/// A flat buffer as an array of `array`'s shape, whose elements follow each other in this order.
Descriptor shaped_like(const Descriptor& buffer, const Descriptor& array, Order order,
                       const char* operation) {
  check_shape(buffer, {operation, "buffer"});
  if (order != Order::row_major && order != Order::column_major) {
    refuse(operation, "unknown Order ", static_cast<int>(order));
  }
  if (buffer.has_along || array.has_along) {
    refuse(operation, "an array is marked with along; to change the order of its ", Term::axes,
           ", ", Term::permute);
  }
  const std::int64_t count = element_count(array);
  if (count < 0) refuse(operation, "the size overflows: the array has shape ", shape_of(array));
  if (buffer.rank != 1 || buffer.extents[0] != count) {
    refuse(operation, "the buffer has shape ", shape_of(buffer), ", but the array of shape ",
           shape_of(array), " needs one of rank 1 and exactly ", count, " elements; pass ",
           Term::a_slice, " of that length");
  }
  Descriptor shaped = buffer;
  shaped.rank = array.rank;
  shaped.channel_axis = -1;
  std::int64_t stride = count > 1 ? buffer.byte_strides[0] : 0;
  for (int i = 0; i < array.rank; ++i) {
    const int axis = order == Order::column_major ? i : array.rank - 1 - i;
    shaped.extents[axis] = array.extents[axis];
    shaped.byte_strides[axis] = stride;
    if (__builtin_mul_overflow(stride, array.extents[axis], &stride)) {
      refuse(operation, "the size of the buffer overflows: ", count, " elements, ",
             buffer.byte_strides[0], " bytes apart");
    }
  }
  return shaped;
}

}  // namespace

/// Takes a mask or a source. Returns whether it is the destination itself.
bool CheckedCall::take_input(const Descriptor& array, const char* name, Operand& operand,
                             std::int64_t Axis::*stride) {
  const Descriptor& dst = *dst_;
  match_axes(array, dst, {operation(), name}, whole.axes, stride);
  if (empty) return false;
  operand = check_memory(reader_, array, {operation(), name});
  const bool in_place =
      operand.placement.space == whole.dst.placement.space &&
      operand.address() == whole.dst.address() && array.element.size == dst.element.size &&
      std::all_of(whole.axes, whole.axes + whole.rank,
                  [&](const Axis& axis) { return axis.extent == 1 || axis.*stride == axis.dst; });
  if (!in_place) check_disjoint(operation(), {array, operand, name}, {dst, whole.dst, dst_name_});
  return in_place;
}

/// Returns whether the mask is the destination itself.
bool CheckedCall::take_mask() {
  const Descriptor& mask = *call_.selector;
  const Argument argument{operation(), "mask"};
  check_shape(mask, argument);
  check_marks(mask, mark_inverted | mark_along_axes, argument);
  if (!is_integer_or_bool(mask.element.type)) {
    refuse(operation(), "the mask holds ", type_of(mask.element), "; ", Term::mask_types);
  }
  whole.work.which = which_masked;
  whole.selector_size = static_cast<int>(mask.element.size);
  whole.inverted = mask.inverted;
  whole.may_blend = dst_->exclusive;
  const bool in_place = take_input(mask, argument.name, whole.selector, &Axis::selector);
  if (!empty) check_aligned(mask, whole.selector, argument);
  return in_place;
}

/// The checks of a source that do not depend on its shape.
void CheckedCall::check_source_type(const Descriptor& src, const char* name) {
  static constexpr unsigned char zeros[max_element_size] = {};
  check_shape(src, {operation(), name});
  const bool may_convert = call_.selector == nullptr;
  check_marks(src, mark_negated | mark_along_axes | (may_convert ? Marks{mark_converted} : 0),
              {operation(), name});
  whole.work.what = what_source;
  whole.value = zeros;
  whole.diagonal = zeros;
  if (src.negated) whole.signs = check_has_signs(operation(), src.element);
  if (dst_->accumulating) take_accumulation(dst_->op, "be accumulated");
  if (!same_element(src.element, dst_->element)) take_conversion(src, name);
  if (!whole.work.is_typed()) return;
  whole.signs = nullptr;
  whole.negated_channels = src.negated ? ~std::uint64_t{0} : 0;
}

void CheckedCall::take_masked_copy() {
  const bool masks_itself = take_mask();
  const Descriptor& src = *call_.source;
  check_source_type(src, "source");
  if (call_.unselected != Unselected::keep && call_.unselected != Unselected::zero) {
    refuse(operation(), "unknown choice ", static_cast<int>(call_.unselected), " of Unselected");
  }
  whole.zero_unselected = call_.unselected == Unselected::zero;
  take_input(src, "source", whole.src, &Axis::src);
  // An element that is its own mask must be written by one thread, so in one store.
  if (masks_itself) check_aligned(src, whole.src, {operation(), "source"});
}

void CheckedCall::take_copy(const Descriptor& src, const char* name) {
  check_source_type(src, name);
  const bool in_place = take_input(src, name, whole.src, &Axis::src);
  if (in_place && !src.negated && !whole.work.is_typed()) empty = true;
}

void CheckedCall::take_pack() {
  check_shape(*call_.source, {operation(), "source"});
  const Descriptor buffer =
      shaped_like(*call_.destination, *call_.source, call_.order, operation());
  take_destination(buffer, "buffer");
  take_copy(*call_.source);
  dst_ = call_.destination;
}

void CheckedCall::take_unpack() {
  take_copy(shaped_like(*call_.source, *dst_, call_.order, operation()), "buffer");
}

}  // namespace stridefill::detail
