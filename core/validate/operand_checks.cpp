#include "core/validate/operand_checks.hpp"

#include <algorithm>
#include <cstring>

#include "core/interface/message.hpp"
#include "core/validate/overlap.hpp"
#include "core/values/element_types.hpp"

namespace stridefill::detail {
namespace {

/// How to mend a mask or source whose rank does not suit the destination.
Message advice_on_rank(const Descriptor& array, const Descriptor& dst, Argument argument) {
  const bool is_plain_copy = std::strcmp(argument.operation, name_of(Operation::copy)) == 0;
  if (is_plain_copy && element_count(array) == element_count(dst)) {
    if (dst.rank == 1) return message_of("to copy it into a flat buffer, ", Term::use_pack);
    if (array.rank == 1) return message_of("to copy it out of a flat buffer, ", Term::use_unpack);
  }
  if (array.rank > dst.rank) {
    return message_of("it has more ", Term::axes, " than the destination; pass ", Term::a_slice,
                      " of it");
  }
  // Suggests the axes on which its extents fit the destination, in order.
  std::int64_t fitting = 0;
  int axis = 0;
  for (int i = 0; i < array.rank; ++i, ++axis) {
    while (axis < dst.rank && dst.extents[axis] != array.extents[i]) ++axis;
    fitting |= std::int64_t{1} << axis;
  }
  return message_of("to say which ", Term::axes, " it has, ",
                    MessagePart{Term::pass_along, axis > dst.rank ? 0 : fitting, argument.name});
}

/// Whether each axis steps over all those within it, in row-major or in column-major order. That
/// settles most arrays with no sorting.
bool is_plainly_nested(const Descriptor& array) noexcept {
  if (array.rank == 0) return true;
  const bool column_major = array.byte_strides[0] < array.byte_strides[array.rank - 1];
  auto span = static_cast<std::int64_t>(array.element.size);
  for (int i = 0; i < array.rank; ++i) {
    const int axis = column_major ? i : array.rank - 1 - i;
    if (array.extents[axis] > 1 && array.byte_strides[axis] < span) return false;
    span += array.byte_strides[axis] * (array.extents[axis] - 1);
  }
  return true;
}

}  // namespace

bool check_shape(const Descriptor& array, Argument argument) {
  if (array.rank < 0 || array.rank > max_rank) {
    refuse(argument.operation, "the ", argument.name, " has rank ", array.rank, "; the limit is ",
           max_rank);
  }
  check_element(argument.operation, array.element);
  if (array.channel_axis < -1 || array.channel_axis >= array.rank) {
    refuse(argument.operation, "the ", argument.name, " of shape ", shape_of(array),
           " has no channel ", axis_number(array.channel_axis));
  }
  bool has_elements = true;
  for (int i = 0; i < array.rank; ++i) {
    if (array.extents[i] < 0) {
      refuse(argument.operation, "the ", argument.name, " has a negative extent in its shape ",
             shape_of(array));
    }
    has_elements = has_elements && array.extents[i] > 0;
  }
  return has_elements;
}

void refuse_marks(Marks marks, Argument argument) {
  struct Use {
    Marks mark;
    const char* name;
    const char* bearer;
  };
  static constexpr Use uses[] = {
      {mark_inverted, "inverted", "a mask"},
      {mark_negated, "negated", "a source"},
      {mark_along_axes, "with along", "a mask, a source or an index list"},
      {mark_skipping, "skipping", "an index list"},
      {mark_origin, "counting_from", "an index list"},
      {mark_exclusive, "exclusive", "the destination of a masked call"},
      {mark_converted, "converted", "the source of copy, pack, unpack, upload or download"},
      {mark_accumulating, "accumulating", "the destination of copy, unpack or scatter"}};
  const Use& use = *std::find_if(std::begin(uses), std::end(uses) - 1,
                                 [&](const Use& each) { return (each.mark & marks) != 0; });
  refuse(argument.operation, "the ", argument.name, " is marked ", use.name, "; only ", use.bearer,
         " can be");
}

const unsigned char* check_has_signs(const char* operation, const Element& element) {
  const unsigned char* signs = sign_bits_of(element.type);
  if (signs == nullptr) {
    refuse(operation, "elements of ", type_of(element), " cannot be negated: only ", Term::floating,
           " and ",
           "complex elements have a sign bit to flip; negate these in a kernel of your own");
  }
  return signs;
}

std::int64_t element_count(const Descriptor& array) noexcept {
  std::int64_t count = 1;
  bool overflows = false;
  for (int i = 0; i < array.rank; ++i) {
    if (array.extents[i] == 0) return 0;
    overflows = __builtin_mul_overflow(count, array.extents[i], &count) || overflows;
  }
  return overflows ? -1 : count;
}

Operand check_memory(const Backend& backend, const Descriptor& array, Argument argument) {
  const std::int64_t offset = array.memory.byte_offset;
  ByteRange range{0, static_cast<std::int64_t>(array.element.size)};
  bool overflows = offset < -max_span || offset > max_span;
  for (int i = 0; i < array.rank && !overflows; ++i) {
    std::int64_t reach = 0;
    overflows = __builtin_mul_overflow(array.extents[i] - 1, array.byte_strides[i], &reach) ||
                reach < -max_span || reach > max_span;
    if (!overflows) (reach < 0 ? range.begin : range.end) += reach;
    overflows = overflows || range.end - range.begin > max_span;
  }
  if (overflows) {
    refuse(argument.operation, "the size of the ", argument.name, " overflows: shape ",
           shape_of(array), ", byte strides ", strides_of(array), " and offset ", offset,
           " reach beyond 2^60 bytes");
  }
  if (argument.written && array.read_only) {
    refuse(argument.operation, "the ", argument.name, " of shape ", shape_of(array),
           " is marked read-only by its owner; write to a copy of it");
  }
  if (array.memory.handle == nullptr) {
    refuse(argument.operation, "the ", argument.name, " of shape ", shape_of(array),
           " has a null pointer");
  }
  return {array.memory.handle, offset,
          backend.locate(array.memory, {offset + range.begin, offset + range.end}, argument)};
}

void check_aligned(const Descriptor& array, const Operand& operand, Argument argument) {
  std::int64_t bits = operand.address() | operand.placement.alignment;
  for (int i = 0; i < array.rank; ++i) bits |= array.extents[i] > 1 ? array.byte_strides[i] : 0;
  if ((bits & static_cast<std::int64_t>(array.element.size - 1)) != 0) {
    refuse(argument.operation, "the ", argument.name, " is not aligned: its address and its byte ",
           "strides ", strides_of(array), " must be multiples of ", array.element.size);
  }
}

void check_distinct_elements(const char* operation, const Descriptor& dst) {
  if (is_plainly_nested(dst)) return;
  const Overlap verdict = self_overlap(dst);
  if (verdict == Overlap::no) return;
  refuse(operation,
         verdict == Overlap::yes ? "the destination's elements overlap each other"
                                 : "cannot prove that the destination's elements do not overlap",
         ": shape ", shape_of(dst), ", byte strides ", strides_of(dst), ", elements of ",
         dst.element.size, " bytes");
}

void check_disjoint(const char* operation, const Located& a, const Located& b,
                    const char* indexed) {
  const Overlap verdict =
      overlap(footprint_of(a.array, a.operand), footprint_of(b.array, b.operand));
  if (verdict == Overlap::no) return;
  refuse(operation, "the ", a.name,
         verdict == Overlap::yes ? " overlaps the " : " may overlap the ", b.name,
         verdict == Overlap::yes ? "" : ": cannot prove them disjoint", "; it has shape ",
         shape_of(a.array), " and byte strides ", strides_of(a.array), ", and starts ",
         a.operand.address() - b.operand.address(), " bytes after the ", b.name, ", of shape ",
         shape_of(b.array), " and byte strides ", strides_of(b.array),
         indexed == nullptr
             ? message_of("; pass a copy of it")
             : message_of("; any part of the ", indexed, " may be indexed, so pass ", Term::a_slice,
                          " of the ", indexed, " that leaves the other array out"));
}

int destination_axis(const Descriptor& array, const Descriptor& dst, int i) noexcept {
  if (array.has_along) return static_cast<unsigned char>(array.along[i]);
  const bool past_channels = dst.channel_axis >= 0 && i >= dst.channel_axis;
  return array.rank == dst.rank - 1 && past_channels ? i + 1 : i;
}

void match_axes(const Descriptor& array, const Descriptor& dst, Argument argument, Axis* axes,
                std::int64_t Axis::*stride, const char* wanted) {
  const auto refuse_shape = [&](const Message& advice) {
    refuse(argument.operation, argument.name, " of shape ", shape_of(array), " does not match ",
           wanted, shape_of(dst), "; ", advice);
  };
  const bool per_pixel = dst.channel_axis >= 0 && array.rank == dst.rank - 1;
  if (!array.has_along && array.rank != 0 && array.rank != dst.rank && !per_pixel) {
    refuse_shape(advice_on_rank(array, dst, argument));
  }
  bool taken[max_rank] = {};
  for (int i = 0; i < array.rank; ++i) {
    const int axis = destination_axis(array, dst, i);
    if (axis >= dst.rank || taken[axis]) {
      refuse_shape(message_of("along names ", axis_number(axis),
                              axis >= dst.rank ? ", which the destination lacks" : " twice"));
    }
    taken[axis] = true;
    if (array.extents[i] == 1) continue;
    if (array.extents[i] != dst.extents[axis]) {
      refuse_shape(
          message_of("its ", axis_number(i), " must have extent ", dst.extents[axis], " or 1"));
    }
    axes[axis].*stride = array.byte_strides[i];
  }
}

}  // namespace stridefill::detail
