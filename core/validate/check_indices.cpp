// The checks of fill_indexed, gather and scatter.
#include <algorithm>

#include "core/interface/message.hpp"
#include "core/validate/checked_call.hpp"
#include "core/validate/operand_checks.hpp"
#include "core/values/element_types.hpp"

namespace stridefill::detail {
namespace {

constexpr const char* list_name = "index list";

/// Refuses what is not 32- or 64-bit integers of this rank. Returns whether there are any.
bool check_integers(const Descriptor& array, int rank, Argument argument) {
  const bool has_elements = check_shape(array, argument);
  check_marks(array, rank == 1 ? mark_along_axes | mark_skipping | mark_origin : 0, argument);
  if (array.rank != rank || !is_integer_or_bool(array.element.type) || array.element.size < 4) {
    refuse(argument.operation, "the ", argument.name, " must have rank ", rank,
           " and 32- or 64-bit integers, not shape ", shape_of(array), " and elements of ",
           type_of(array.element));
  }
  return has_elements;
}

/// The destination's shape with another extent on one axis: the shape that the source must have.
Descriptor with_extent(Descriptor array, int axis, std::int64_t extent) noexcept {
  array.extents[axis] = extent;
  return array;
}

}  // namespace

/// Returns the destination's axis that the list is about.
int CheckedCall::take_index_list() {
  const Descriptor& dst = *dst_;
  const Descriptor& indices = *call_.selector;
  const Argument argument{operation(), list_name};
  const bool has_indices = check_integers(indices, 1, argument);
  const int axis = indices.has_along ? static_cast<unsigned char>(indices.along[0]) : 0;
  if (axis >= dst.rank || axis == dst.channel_axis) {
    refuse(operation(), "the destination of shape ", shape_of(dst), " has no ", axis_number(axis),
           " to index, other than channels");
  }
  const std::int64_t slice_bytes = empty ? 1 : whole.bytes() / dst.extents[axis];
  if (indices.extents[0] > max_span / slice_bytes) {
    refuse(operation(), "the size overflows: ", indices.extents[0], " slices of ", slice_bytes,
           " bytes");
  }
  if (has_indices) {
    whole.selector = check_memory(reader_, indices, argument);
    check_aligned(indices, whole.selector, argument);
  }
  if (has_indices && !empty) {
    check_disjoint(operation(), {indices, whole.selector, list_name}, {dst, whole.dst, dst_name_});
  }
  if (indices.first_index < 0 &&
      facts_of(indices.element.type).kind != ElementKind::signed_integer) {
    refuse(operation(), "indices that count from ", indices.first_index,
           " need a signed type, not ", type_of(indices.element));
  }
  whole.first_index = indices.first_index;
  whole.skips_indices = indices.skipping || call_.skipped != nullptr;
  whole.selector_size = static_cast<int>(indices.element.size);
  index_list = {indices.extents[0], 0, indices.byte_strides[0], 0};
  return axis;
}

/// Refuses a list that does not say where it counts from, if the indexed array has its own idea.
void CheckedCall::check_origin(const Descriptor& array, int axis, const char* name) const {
  if ((array.shifted_axes >> axis & 1) == 0 || call_.selector->has_first_index) return;
  refuse(operation(), axis_number(axis), " of the ", name,
         " does not begin at 0, so say where the indices count from: ",
         "pass counting_from(indices, array.begin(", axis, ")) if they are the array's own, or ",
         "counting_from(indices, 0) if 0 names its first element");
}

/// Says that the indices choose among `extent` slices, `stride` bytes apart.
void CheckedCall::use_indices(std::int64_t extent, std::int64_t stride, bool slices_have_elements) {
  // Kernels take `first_index` off an index in the list's own width, and compare that as unsigned.
  // One below `first_index` wraps round to more than the type's highest does, so that is the limit.
  const ElementType type = call_.selector->element.type;
  const std::int64_t highest = type == ElementType::i32 ? INT32_MAX : UINT32_MAX;
  whole.index_limit =
      whole.selector_size == 4 ? std::min(extent, highest - whole.first_index + 1) : extent;
  whole.index_stride = extent > 1 ? stride : 0;
  if (extent == 0 && index_list.extent > 0 && !whole.skips_indices && slices_have_elements) {
    refuse(operation(), "all ", index_list.extent, " indices are out of range, since the indexed ",
           Term::axis, " is empty; correct the array, or to skip them, ", Term::pass_skipping);
  }
  if (call_.skipped != nullptr) take_counter();
  empty = empty || index_list.extent == 0 || extent == 0;
}

void CheckedCall::take_indexed_destination() {
  const Descriptor& dst = *dst_;
  const int indexed = take_index_list();
  check_origin(dst, indexed, dst_name_);
  if (call_.source != nullptr) {
    const Descriptor& src = *call_.source;
    check_source_type(src, "source");
    match_axes(src, with_extent(dst, indexed, index_list.extent), {operation(), "source"},
               whole.axes, &Axis::src, "one slice for each index, in shape ");
    if (!empty && index_list.extent > 0) {
      whole.src = check_memory(reader_, src, {operation(), "source"});
      check_disjoint(operation(), {src, whole.src, "source"}, {dst, whole.dst, dst_name_},
                     dst_name_);
    }
  }
  whole.work.where = where_indexed_destination;
  Axis& axis = whole.axes[indexed];
  use_indices(axis.extent, axis.dst, element_count(with_extent(dst, indexed, 1)) != 0);
  axis = {index_list.extent, 0, index_list.selector, axis.src};
}

void CheckedCall::take_gather() {
  const Descriptor& dst = *dst_;
  const Descriptor& src = *call_.source;
  const int indexed = take_index_list();
  if (dst.extents[indexed] != index_list.extent) {
    refuse(operation(), "the destination of shape ", shape_of(dst), " needs one slice for each of ",
           index_list.extent, " indices along its ", axis_number(indexed));
  }
  check_source_type(src, "source");
  int own = 0;
  while (own < src.rank && destination_axis(src, dst, own) != indexed) ++own;
  if (own == src.rank) {
    refuse(operation(), "the source of shape ", shape_of(src), " has no ", Term::axis,
           " that stands for ", axis_number(indexed), " of the destination, of shape ",
           shape_of(dst), ", so nothing to index");
  }
  check_origin(src, own, "source");
  match_axes(src, with_extent(dst, indexed, src.extents[own]), {operation(), "source"}, whole.axes,
             &Axis::src, "the destination's slices, in shape ");
  if (!empty && src.extents[own] > 0) {
    whole.src = check_memory(reader_, src, {operation(), "source"});
    check_disjoint(operation(), {src, whole.src, "source"}, {dst, whole.dst, dst_name_}, "source");
  }
  whole.work.where = where_indexed_source;
  Axis& axis = whole.axes[indexed];
  use_indices(src.extents[own], axis.src, !empty);
  axis = {axis.extent, axis.dst, index_list.selector, 0};
}

void CheckedCall::take_counter() {
  const Descriptor& count = *call_.skipped;
  const Argument argument{operation(), "count of skipped indices", true};
  check_integers(count, 0, argument);
  if (count.element.size == 4 && index_list.extent > INT32_MAX) {
    refuse(operation(), "a 32-bit count cannot count ", index_list.extent, " indices");
  }
  counter = check_memory(writer_, count, argument);
  counter_size = static_cast<int>(count.element.size);
  check_memory(reader_, count, {operation(), argument.name});  // Counting reads it too.
  check_aligned(count, counter, argument);
  const Located located{count, counter, argument.name};
  if (!empty) check_disjoint(operation(), located, {*dst_, whole.dst, dst_name_});
  if (index_list.extent > 0) {
    check_disjoint(operation(), located, {*call_.selector, whole.selector, list_name});
  }
  if (whole.src.handle != nullptr) {
    check_disjoint(operation(), located, {*call_.source, whole.src, "source"});
  }
}

}  // namespace stridefill::detail
