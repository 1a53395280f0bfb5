#include "core/validate/checked_call.hpp"

#include <algorithm>
#include <cstring>

#include "core/interface/message.hpp"
#include "core/validate/operand_checks.hpp"
#include "core/values/element_types.hpp"

namespace stridefill::detail {
namespace {

void check_not_inverted(const Descriptor& array, Argument argument) {
  if (array.inverted) {
    refuse(argument.operation, "the ", argument.name, " is marked inverted; only a mask can be");
  }
}

/// Refuses what is not 32- or 64-bit integers of this rank. Returns whether there are any.
bool check_integers(const Descriptor& array, int rank, Argument argument) {
  const bool has_elements = check_shape(array, argument);
  check_not_inverted(array, argument);
  if (array.rank != rank || !is_integer_or_bool(array.element.type) || array.element.size < 4) {
    refuse(argument.operation, "the ", argument.name, " must have rank ", rank,
           " and 32- or 64-bit integers, not shape ", shape_of(array), " and elements of ",
           name_of(array.element));
  }
  return has_elements;
}

}  // namespace

void repeat_for_channels(unsigned char* bytes, std::size_t element_size, int channels) noexcept {
  for (std::size_t i = 1; i < static_cast<std::size_t>(channels); ++i) {
    std::memcpy(bytes + i * element_size, bytes, element_size);
  }
}

CheckedCall::CheckedCall(const Backend& backend, const Call& call) {
  whole.operation = call.operation;
  backend.check_running(operation());
  take_destination(backend, *call.destination);
  if (call.value != nullptr) take_value(*call.value, *call.destination, value);
  switch (call.operation) {
    case Operation::fill:
      break;
    case Operation::masked_fill:
    case Operation::masked_copy:
      take_mask_and_source(backend, call);
      break;
    case Operation::set_identity:
      take_identity(call.identity->settings(), *call.destination);
      break;
    case Operation::fill_halo:
      take_halo(call);
      break;
    case Operation::fill_indexed:
      take_indices(backend, call);
      break;
  }
}

void CheckedCall::take_destination(const Backend& backend, const Descriptor& dst) {
  const Argument argument{operation(), "destination", true};
  empty = !check_shape(dst, argument);
  if (dst.inverted || dst.has_along) {
    refuse(operation(), "the destination is marked with inverted or along, which are for masks");
  }
  whole.action = Action::fill;
  whole.inverted = whole.zero_unselected = false;
  whole.part = Part::full;
  whole.selector_size = 0;
  whole.run = whole.period = static_cast<int>(dst.element.size);
  whole.rank = dst.rank;
  for (int i = 0; i < dst.rank; ++i) whole.axes[i] = {dst.extents[i], dst.byte_strides[i], 0, 0};
  whole.dst = empty ? Operand{} : check_memory(backend, dst, argument);
  whole.selector = whole.src = Operand{};
  whole.value = value;
  whole.diagonal = diagonal;
  whole.index_limit = whole.index_stride = 0;
  if (!empty) check_distinct_elements(operation(), dst);
}

/// Returns whether the value is per channel.
bool CheckedCall::take_value(const Value& given, const Descriptor& dst, unsigned char* bytes) {
  const int channels = given.encode(dst.element, bytes, operation());
  if (channels == 0) return false;
  if (dst.channel_axis < 0) {
    refuse(operation(), "a per_channel value needs a channel axis in the destination of shape ",
           shape_of(dst), "; pass channels(destination)");
  }
  if (channels != dst.extents[dst.channel_axis]) {
    refuse(operation(), "the value has ", channels, " channels, but the destination of shape ",
           shape_of(dst), " has ", dst.extents[dst.channel_axis]);
  }
  value_axis = dst.channel_axis;
  return true;
}

/// Takes a mask or a source. Returns whether it is the destination itself.
bool CheckedCall::take_input(const Backend& backend, const Descriptor& array, const Descriptor& dst,
                             const char* name, Operand& operand, std::int64_t Axis::*stride) {
  match_axes(array, dst, {operation(), name}, whole.axes, stride);
  if (empty) return false;
  operand = check_memory(backend, array, {operation(), name});
  const bool in_place =
      operand.placement.space == whole.dst.placement.space &&
      operand.address() == whole.dst.address() && array.element.size == dst.element.size &&
      std::all_of(whole.axes, whole.axes + whole.rank,
                  [&](const Axis& axis) { return axis.extent == 1 || axis.*stride == axis.dst; });
  if (!in_place) {
    check_disjoint(operation(), {array, operand, name}, {dst, whole.dst, "destination"});
  }
  return in_place;
}

void CheckedCall::take_mask_and_source(const Backend& backend, const Call& call) {
  const Descriptor& dst = *call.destination;
  const Descriptor& mask = *call.selector;
  check_shape(mask, {operation(), "mask"});
  if (!is_integer_or_bool(mask.element.type)) {
    refuse(operation(), "the mask holds ", name_of(mask.element),
           "; a mask holds bool or integers");
  }
  whole.action = Action::masked_fill;
  whole.selector_size = static_cast<int>(mask.element.size);
  whole.inverted = mask.inverted;
  const bool masks_itself = take_input(backend, mask, dst, "mask", whole.selector, &Axis::selector);
  if (!empty) check_aligned(mask, whole.selector, {operation(), "mask"});
  if (call.source == nullptr) return;

  const Descriptor& src = *call.source;
  check_shape(src, {operation(), "source"});
  check_not_inverted(src, {operation(), "source"});
  if (!same_element(src.element, dst.element)) {
    refuse(operation(), "the source holds ", name_of(src.element), ", but the destination holds ",
           name_of(dst.element), "; they must be of one type");
  }
  if (call.unselected != Unselected::keep && call.unselected != Unselected::zero) {
    refuse(operation(), "unknown choice ", static_cast<int>(call.unselected), " of Unselected");
  }
  whole.action = Action::masked_copy;
  whole.zero_unselected = call.unselected == Unselected::zero;
  whole.period = 1;
  value[0] = 0;
  take_input(backend, src, dst, "source", whole.src, &Axis::src);
  // An element that is its own mask must be written by one thread, so in one store.
  if (masks_itself) check_aligned(src, whole.src, {operation(), "source"});
}

void CheckedCall::take_identity(const Identity::Settings& identity, const Descriptor& dst) {
  int column = dst.rank - 1 == dst.channel_axis ? dst.rank - 2 : dst.rank - 1;
  int row = column - 1 == dst.channel_axis ? column - 2 : column - 1;
  if (identity.has_axes) {
    row = identity.row_axis;
    column = identity.column_axis;
  }
  const auto usable = [&](int axis) {
    return axis >= 0 && axis < dst.rank && axis != dst.channel_axis;
  };
  if (!usable(row) || !usable(column) || row == column) {
    refuse(operation(), "the destination of shape ", shape_of(dst),
           " needs two matrix axes that are not channels",
           identity.has_axes ? concatenate("; axes ", row, " and ", column, " were given") : "");
  }
  if (identity.part != Part::full && identity.part != Part::upper && identity.part != Part::lower) {
    refuse(operation(), "unknown Part ", static_cast<int>(identity.part));
  }
  const bool diagonal_varies = take_value(identity.diagonal, dst, diagonal);
  const bool rest_varies = take_value(identity.off_diagonal, dst, value);
  if (diagonal_varies != rest_varies) {
    repeat_for_channels(rest_varies ? diagonal : value, dst.element.size,
                        static_cast<int>(dst.extents[value_axis]));
  }
  whole.action = Action::identity;
  whole.part = identity.part;
  whole.axes[row].selector = -1;
  whole.axes[column].selector = 1;
  whole.selector.offset = -std::clamp(identity.offset, -dst.extents[row], dst.extents[column]);
}

void CheckedCall::take_widths(const IndexList& widths, const Descriptor& dst,
                              std::int64_t* taken) const {
  const auto rank = static_cast<std::size_t>(dst.rank);
  const bool per_pixel = dst.channel_axis >= 0 && widths.size() == rank - 1;
  if (widths.size() != rank && !per_pixel) {
    refuse(operation(), widths.size(), " widths given for a destination of shape ", shape_of(dst),
           "; give one for each axis, and 0 to skip it");
  }
  for (int axis = 0, next = 0; axis < dst.rank; ++axis) {
    taken[axis] = per_pixel && axis == dst.channel_axis ? 0 : widths[next++];
    if (taken[axis] < 0) refuse(operation(), "axis ", axis, " has negative width ", taken[axis]);
  }
}

void CheckedCall::take_halo(const Call& call) {
  const Descriptor& dst = *call.destination;
  take_widths(*call.low_widths, dst, low_widths);
  take_widths(*call.high_widths, dst, high_widths);
  for (int axis = 0; axis < dst.rank; ++axis) {
    if (high_widths[axis] >= dst.extents[axis] - low_widths[axis]) {
      low_widths[axis] = dst.extents[axis];
      high_widths[axis] = 0;
    }
  }
}

void CheckedCall::take_indices(const Backend& backend, const Call& call) {
  const Descriptor& dst = *call.destination;
  const Descriptor& indices = *call.selector;
  const Argument argument{operation(), "index list"};
  const bool has_indices = check_integers(indices, 1, argument);
  index_axis = indices.has_along ? static_cast<unsigned char>(indices.along[0]) : 0;
  if (index_axis >= dst.rank || index_axis == dst.channel_axis) {
    refuse(operation(), "the destination of shape ", shape_of(dst), " has no axis ", index_axis,
           " to index, other than channels");
  }
  Axis& axis = whole.axes[index_axis];
  const std::int64_t slice_bytes = empty ? 1 : whole.bytes() / axis.extent;
  if (indices.extents[0] > max_span / slice_bytes) {
    refuse(operation(), "the size overflows: ", indices.extents[0], " slices of ", slice_bytes,
           " bytes");
  }
  if (has_indices) {
    whole.selector = check_memory(backend, indices, argument);
    check_aligned(indices, whole.selector, argument);
  }
  if (has_indices && !empty) {
    check_disjoint(operation(), {indices, whole.selector, argument.name},
                   {dst, whole.dst, "destination"});
  }
  if (call.skipped != nullptr) take_counter(backend, call);
  whole.action = Action::indexed;
  whole.selector_size = static_cast<int>(indices.element.size);
  // Kernels read indices as unsigned, where a negative 32-bit one is 2^31 or more.
  whole.index_limit = indices.element.type == ElementType::i32
                          ? std::min(axis.extent, std::int64_t{1} << 31)
                          : axis.extent;
  whole.index_stride = axis.extent > 1 ? axis.dst : 0;
  axis = {indices.extents[0], 0, indices.byte_strides[0], 0};
  empty = empty || !has_indices;
}

void CheckedCall::take_counter(const Backend& backend, const Call& call) {
  const Descriptor& count = *call.skipped;
  const Descriptor& indices = *call.selector;
  const Argument argument{operation(), "count of skipped indices", true};
  check_integers(count, 0, argument);
  if (count.element.size == 4 && indices.extents[0] > INT32_MAX) {
    refuse(operation(), "a 32-bit count cannot count ", indices.extents[0], " indices");
  }
  counter = check_memory(backend, count, argument);
  counter_size = static_cast<int>(count.element.size);
  check_aligned(count, counter, argument);
  const Located located{count, counter, argument.name};
  if (!empty) check_disjoint(operation(), located, {*call.destination, whole.dst, "destination"});
  if (indices.extents[0] > 0) {
    check_disjoint(operation(), located, {indices, whole.selector, "index list"});
  }
}

}  // namespace stridefill::detail
