// The checks that every call has, and those of values and identities.
#include "core/validate/checked_call.hpp"

#include <algorithm>
#include <cstring>

#include "core/interface/message.hpp"
#include "core/validate/operand_checks.hpp"

namespace stridefill::detail {

namespace {

Marks marks_of_destination(Operation operation) noexcept {
  if (operation == Operation::masked_fill || operation == Operation::masked_copy)
    return mark_exclusive;
  const bool accumulates = operation == Operation::copy || operation == Operation::unpack ||
                           operation == Operation::scatter;
  return accumulates ? Marks{mark_accumulating} : 0;
}

}  // namespace

void repeat_for_channels(unsigned char* bytes, std::size_t element_size, int channels) noexcept {
  for (std::size_t i = 1; i < static_cast<std::size_t>(channels); ++i) {
    std::memcpy(bytes + i * element_size, bytes, element_size);
  }
}

CheckedCall::CheckedCall(const Backend& writer, const Backend& reader, const Call& call)
    : whole(call.operation, {}, 1, value), writer_(writer), reader_(reader), call_(call) {
  writer.check_running(operation());
  if (&reader != &writer) reader.check_running(operation());
  // A pack's destination takes its shape from the source.
  if (call.operation != Operation::pack) take_destination(*call.destination);
  if (call.value != nullptr) take_value(*call.value, value);
  switch (call.operation) {
    case Operation::fill:
      break;
    case Operation::masked_fill:
      take_mask();
      break;
    case Operation::masked_copy:
      take_masked_copy();
      break;
    case Operation::set_identity:
      take_identity(call.identity->settings());
      break;
    case Operation::fill_halo:
      take_halo();
      break;
    case Operation::reduce_halo:
      take_halo();
      take_reduction();
      break;
    case Operation::fill_indexed:
    case Operation::scatter:
      take_indexed_destination();
      break;
    case Operation::gather:
      take_gather();
      break;
    case Operation::copy:
    case Operation::upload:
    case Operation::download:
      take_copy(*call.source);
      break;
    case Operation::pack:
      take_pack();
      break;
    case Operation::unpack:
      take_unpack();
      break;
  }
  if (whole.work.is_typed() || computing_sides_ != 0) check_device_computes();
}

void CheckedCall::take_destination(const Descriptor& dst, const char* name) {
  const Argument argument{operation(), name, true};
  dst_ = &dst;
  dst_name_ = name;
  empty = !check_shape(dst, argument);
  check_marks(dst, marks_of_destination(call_.operation), argument);
  channel_axis = dst.channel_axis;
  whole.period = static_cast<int>(dst.element.size);
  whole.run = whole.period;
  whole.rank = dst.rank;
  for (int i = 0; i < dst.rank; ++i) whole.axes[i] = {dst.extents[i], dst.byte_strides[i], 0, 0};
  if (empty) return;
  whole.dst = check_memory(writer_, dst, argument);
  check_distinct_elements(operation(), dst);
}

/// Whether a value that `encode` gave so many channels is per channel. They must suit the
/// destination.
bool CheckedCall::suits_channels(int channels) const {
  if (channels == 0) return false;
  const Descriptor& dst = *dst_;
  if (dst.channel_axis < 0) {
    refuse(operation(), Term::a_per_channel_value, " needs a channel ", Term::axis,
           " in the destination of shape ", shape_of(dst), "; ", Term::pass_channels);
  }
  if (channels != dst.extents[dst.channel_axis]) {
    refuse(operation(), "the value has ", channels, " channels, but the destination of shape ",
           shape_of(dst), " has ", dst.extents[dst.channel_axis]);
  }
  return true;
}

/// Converts one of the call's own values to the element. Returns whether it is per channel.
bool CheckedCall::take_value(const Value& given, unsigned char* bytes) {
  const bool per_channel = suits_channels(given.encode(dst_->element, bytes, operation()));
  if (per_channel) value_axis = channel_axis;
  return per_channel;
}

void CheckedCall::take_identity(const Identity::Settings& identity) {
  const Descriptor& dst = *dst_;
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
    refuse(operation(), "the destination of shape ", shape_of(dst), " needs two matrix ",
           Term::axes, " that are not channels",
           identity.has_axes
               ? message_of(", which ", ordinal(row), " and ", ordinal(column), " are not")
               : Message());
  }
  if (identity.part != Part::full && identity.part != Part::upper && identity.part != Part::lower) {
    refuse(operation(), "unknown Part ", static_cast<int>(identity.part));
  }
  const bool diagonal_varies = take_value(identity.diagonal, diagonal);
  const bool rest_varies = take_value(identity.off_diagonal, value);
  if (diagonal_varies != rest_varies) {
    repeat_for_channels(rest_varies ? diagonal : value, dst.element.size,
                        static_cast<int>(dst.extents[value_axis]));
  }
  whole.work = works::identity;
  whole.diagonal = diagonal;
  whole.part = identity.part;
  whole.axes[row].selector = -1;
  whole.axes[column].selector = 1;
  whole.selector.offset = -std::clamp(identity.offset, -dst.extents[row], dst.extents[column]);
}

}  // namespace stridefill::detail
