#include <stridefill/descriptor.hpp>

#include <algorithm>

#include "core/interface/message.hpp"
#include "core/values/element_types.hpp"

namespace stridefill::detail {
namespace {

/// `a * b + c`, or a refusal if that overflows.
std::int64_t multiply_add(const char* operation, std::int64_t a, std::int64_t b,
                          std::int64_t c = 0) {
  std::int64_t result = 0;
  if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result)) {
    refuse(operation, "the size overflows 64 bits: ", a, " times ", b);
  }
  return result;
}

void check_axis(const char* operation, const Descriptor& array, std::int64_t axis) {
  if (axis < 0 || axis >= array.rank || array.rank > max_rank) {
    refuse(operation, "there is no ", axis_number(axis), " in an array of rank ", array.rank);
  }
}

void check_length(const char* operation, const char* what, const IndexList& list, int rank) {
  if (list.size() > max_rank || list.size() != static_cast<std::size_t>(rank)) {
    refuse(operation, list.size(), " ", what, " given for an array of rank ", rank);
  }
}

/// Axis `to` of `result` becomes axis `from` of `array`, with its marks.
void take_axis(Descriptor& result, int to, const Descriptor& array, int from) noexcept {
  result.extents[to] = array.extents[from];
  result.byte_strides[to] = array.byte_strides[from];
  result.along[to] = array.along[from];
  result.shifted_axes = static_cast<std::uint8_t>((result.shifted_axes & ~(1U << to)) |
                                                  (array.shifted_axes >> from & 1U) << to);
  if (from == array.channel_axis) result.channel_axis = to;
}

}  // namespace

Descriptor describe(const Memory& memory, const Element& element, const IndexList& extents,
                    const Strides& strides, std::int64_t element_offset) {
  check_element("view", element);
  if (extents.size() > max_rank) {
    refuse("view", "rank ", extents.size(), " is above the limit of ", max_rank);
  }
  const auto size = static_cast<std::int64_t>(element.size);
  Descriptor array;
  array.memory = memory;
  array.memory.byte_offset = multiply_add("view", element_offset, size, memory.byte_offset);
  array.element = element;
  array.rank = static_cast<int>(extents.size());
  bool empty = false;
  for (int axis = 0; axis < array.rank; ++axis) {
    if (extents[axis] < 0)
      refuse("view", axis_number(axis), " has negative extent ", extents[axis]);
    array.extents[axis] = extents[axis];
    empty = empty || extents[axis] == 0;
  }
  if (strides.unit == Strides::Unit::row_major) {
    std::int64_t stride = size;
    for (int axis = array.rank - 1; axis >= 0; --axis) {
      array.byte_strides[axis] = stride;
      if (!empty) stride = multiply_add("view", stride, extents[axis]);
    }
    return array;
  }
  check_length("view", "strides", strides.values, array.rank);
  const std::int64_t unit = strides.unit == Strides::Unit::bytes ? 1 : size;
  for (int axis = 0; axis < array.rank; ++axis) {
    array.byte_strides[axis] = multiply_add("view", strides.values[axis], unit);
  }
  return array;
}

Descriptor slice(Descriptor array, int axis, std::int64_t begin, std::int64_t end,
                 std::int64_t step) {
  check_axis("slice", array, axis);
  if (step == 0) refuse("slice", "the step is 0");
  const std::int64_t extent = array.extents[axis];
  if (step > 0 ? begin < 0 || begin > end || end > extent
               : end < -1 || end > begin || begin >= extent) {
    refuse("slice", "the range from ", begin, " to ", end, " in steps of ", step,
           " does not lie in ", axis_number(axis), ", of extent ", extent);
  }
  array.extents[axis] = begin == end ? 0 : (end - begin - (step > 0 ? 1 : -1)) / step + 1;
  if (begin == end) return array;
  std::int64_t& stride = array.byte_strides[axis];
  array.memory.byte_offset = multiply_add("slice", begin, stride, array.memory.byte_offset);
  if (array.extents[axis] > 1) stride = multiply_add("slice", stride, step);
  return array;
}

Descriptor reverse(Descriptor array, int axis) {
  check_axis("reversed", array, axis);
  return slice(array, axis, std::max<std::int64_t>(array.extents[axis], 0) - 1, -1, -1);
}

Descriptor select(Descriptor array, int axis, std::int64_t index) {
  check_axis("at", array, axis);
  if (index < 0 || index >= array.extents[axis]) {
    refuse("at", "index ", index, " does not lie in ", axis_number(axis), ", of extent ",
           array.extents[axis]);
  }
  Descriptor result = slice(array, axis, index, index + 1, 1);
  if (axis == array.channel_axis) result.channel_axis = -1;
  --result.rank;
  for (int to = axis; to < result.rank; ++to) take_axis(result, to, array, to + 1);
  return result;
}

Descriptor permute(const Descriptor& array, const IndexList& axes) {
  check_length("permute", "axes", axes, array.rank);
  Descriptor result = array;
  bool taken[max_rank] = {};
  for (int to = 0; to < array.rank; ++to) {
    check_axis("permute", array, axes[to]);
    const auto from = static_cast<int>(axes[to]);
    if (taken[from]) refuse("permute", axis_number(from), " is named twice");
    taken[from] = true;
    take_axis(result, to, array, from);
  }
  return result;
}

Descriptor mark_channels(Descriptor array, int axis) {
  check_axis("channels", array, axis);
  array.channel_axis = axis;
  return array;
}

Descriptor mark_first_index(Descriptor indices, std::int64_t first) {
  if (first < INT32_MIN || first > INT32_MAX) {
    refuse("counting_from", "the first index ", first,
           " does not fit in 32 bits; take it off the indices");
  }
  indices.first_index = static_cast<int>(first);
  indices.has_first_index = true;
  return indices;
}

Descriptor mark_along(Descriptor array, const IndexList& axes) {
  check_length("along", "axes", axes, array.rank);
  for (int i = 0; i < array.rank; ++i) {
    if (axes[i] < 0 || axes[i] >= max_rank)
      refuse("along", "no array has ", Term::an_axis, " ", ordinal(axes[i]));
    array.along[i] = static_cast<std::int8_t>(axes[i]);
  }
  array.has_along = true;
  return array;
}

}  // namespace stridefill::detail
