// The views whose axes are not simply those of their parent: `reshape` and `diagonal`.

#include <stridefill/detail/reshape.hpp>

#include <algorithm>

#include "core/interface/message.hpp"

namespace stridefill::detail {
namespace {

/// The product of `extents[0]` to `extents[count - 1]`.
std::int64_t product(const std::int64_t* extents, int count) {
  if (std::find(extents, extents + count, 0) != extents + count) return 0;
  std::int64_t result = 1;
  for (int axis = 0; axis < count; ++axis) {
    if (__builtin_mul_overflow(result, extents[axis], &result)) {
      refuse("reshape", "the size of shape ", Tuple{extents, count}, " overflows 64 bits");
    }
  }
  return result;
}

/// Refuses a descriptor that no view has, and a mark that the new axes could not carry.
void check_parent(const char* operation, const Descriptor& array) {
  if (array.rank < 0 || array.rank > max_rank) {
    refuse(operation, "rank ", array.rank, " is not between 0 and ", max_rank);
  }
  for (int axis = 0; axis < array.rank; ++axis) {
    if (array.extents[axis] < 0) {
      refuse(operation, axis_number(axis), " has negative extent ", array.extents[axis]);
    }
  }
  if (array.has_along) {
    refuse(operation, "the ", Term::axes, " that along names would change; call ", operation,
           " first, and ", Term::along_afterwards);
  }
}

/// `array` with the given extents, an extent of -1 worked out, and no strides yet.
Descriptor with_extents(const Descriptor& array, const IndexList& extents) {
  if (extents.size() > max_rank) {
    refuse("reshape", "rank ", extents.size(), " is above the limit of ", max_rank);
  }
  Descriptor result = array;
  result.rank = static_cast<int>(extents.size());
  result.shifted_axes = 0;
  std::fill_n(result.extents, max_rank, 0);
  std::fill_n(result.byte_strides, max_rank, 0);
  std::int64_t known[max_rank] = {};
  int open_axis = -1;
  for (int axis = 0; axis < result.rank; ++axis) {
    result.extents[axis] = extents[axis];
    known[axis] = extents[axis];
    if (extents[axis] >= 0) continue;
    if (extents[axis] != -1 || open_axis >= 0) {
      refuse("reshape", axis_number(axis), " has negative extent ", extents[axis],
             "; one extent at most may be -1, for whatever is left");
    }
    open_axis = axis;
    known[axis] = 1;
  }
  const std::int64_t count = product(array.extents, array.rank);
  const std::int64_t known_count = product(known, result.rank);
  const bool fits =
      open_axis < 0 ? known_count == count : known_count > 0 && count % known_count == 0;
  if (!fits) {
    refuse("reshape", "the ", count, " elements of shape ", shape_of(array), " do not make shape ",
           shape_of(result), "; give extents whose product is ", count);
  }
  if (open_axis >= 0) result.extents[open_axis] = count / known_count;
  return result;
}

/// Elements that lie at one constant stride.
struct Run {
  std::int64_t count;
  std::int64_t byte_stride;
};

/// The longest run that starts with axis `next` and goes on over the axes before it.
/// Leaves `next` at the first axis that is not part of it.
Run take_run(const Descriptor& array, int& next) {
  Run run{1, static_cast<std::int64_t>(array.element.size)};
  for (; next >= 0; --next) {
    if (array.extents[next] == 1) continue;
    if (run.count == 1) run.byte_stride = array.byte_strides[next];
    std::int64_t span = 0;
    if (__builtin_mul_overflow(run.count, run.byte_stride, &span)) break;
    if (span != array.byte_strides[next]) break;
    run.count *= array.extents[next];
  }
  return run;
}

/// Cuts the runs of `array`, from the last axis on, into the axes of `result`. A new axis must lie
/// within one run. Three rows of 4 with padding between them are a run of 4 and a run of 3: they
/// make shape (3, 2, 2), but neither (2, 6) nor (12).
void find_strides(const Descriptor& array, Descriptor& result) {
  int next = array.rank - 1;
  Run left{1, static_cast<std::int64_t>(array.element.size)};
  for (int axis = result.rank - 1; axis >= 0; --axis) {
    const std::int64_t extent = result.extents[axis];
    if (left.count == 1 && extent > 1) left = take_run(array, next);
    if (left.count % extent != 0) {
      refuse("reshape", "an array of shape ", shape_of(array), " and byte strides ",
             strides_of(array), " cannot be seen as shape ", shape_of(result),
             " without moving elements; pack it into a buffer, and reshape that");
    }
    result.byte_strides[axis] = left.byte_stride;
    left.count /= extent;
    if (left.count > 1 && __builtin_mul_overflow(left.byte_stride, extent, &left.byte_stride)) {
      refuse("reshape", "the byte strides ", strides_of(array), " overflow 64 bits");
    }
  }
}

/// The axis of `result` that is the channel axis of `array`, neither split nor merged.
int find_channel_axis(const Descriptor& array, const Descriptor& result) {
  const int channel = array.channel_axis;
  if (channel < 0 || channel >= array.rank) return channel;
  const std::int64_t before = product(array.extents, channel);
  for (int axis = result.rank - 1; axis >= 0; --axis) {
    if (result.extents[axis] == array.extents[channel] && product(result.extents, axis) == before) {
      return axis;
    }
  }
  refuse("reshape", "shape ", shape_of(result), " splits or merges the channel ",
         axis_number(channel), " of shape ", shape_of(array), "; call reshape first, and ",
         Term::channels_afterwards);
}

}  // namespace

Descriptor reshape(const Descriptor& array, const IndexList& extents) {
  check_parent("reshape", array);
  Descriptor result = with_extents(array, extents);
  if (product(array.extents, array.rank) > 0) {
    find_strides(array, result);
  } else {
    std::fill_n(result.byte_strides, result.rank, static_cast<std::int64_t>(array.element.size));
  }
  result.channel_axis = find_channel_axis(array, result);
  return result;
}

Descriptor diagonal(const Descriptor& array, int axis1, int axis2, std::int64_t offset) {
  check_parent("diagonal", array);
  for (const int axis : {axis1, axis2}) {
    if (axis < 0 || axis >= array.rank) {
      refuse("diagonal", "there is no ", axis_number(axis), " in an array of rank ", array.rank);
    }
    if (axis == array.channel_axis) {
      refuse("diagonal", axis_number(axis), " is the channel ", Term::axis, "; name two other ",
             Term::axes);
    }
  }
  if (axis1 == axis2) {
    refuse("diagonal", axis_number(axis1), " is named twice; name two different ", Term::axes);
  }

  // Cut off the rows or columns before the diagonal's first element, which is then at (0, 0).
  const std::int64_t rows = array.extents[axis1];
  const std::int64_t columns = array.extents[axis2];
  const std::int64_t shift = std::clamp(offset, -rows, columns);
  Descriptor result =
      shift >= 0 ? slice(array, axis2, shift, columns, 1) : slice(array, axis1, -shift, rows, 1);
  const std::int64_t length = std::min(result.extents[axis1], result.extents[axis2]);
  std::int64_t stride = 0;
  if (__builtin_add_overflow(array.byte_strides[axis1], array.byte_strides[axis2], &stride) &&
      length > 1) {
    refuse("diagonal", "the byte strides ", strides_of(array), " overflow 64 bits");
  }

  int to = 0;
  result.shifted_axes = 0;
  for (int from = 0; from < array.rank; ++from) {
    if (from == axis1 || from == axis2) continue;
    result.extents[to] = array.extents[from];
    result.byte_strides[to] = array.byte_strides[from];
    if (from == array.channel_axis) result.channel_axis = to;
    ++to;
  }
  result.extents[to] = length;
  result.byte_strides[to] = stride;
  result.rank = to + 1;
  return result;
}

}  // namespace stridefill::detail
