#include "core/plan/planner.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/interface/message.hpp"

namespace stridefill::detail {
namespace {

/// Drops unit axes, turns each axis to run upwards in the destination, and sorts by that stride.
void sort_axes(Plan& plan) noexcept {
  // Only an index list's axis has no stride of its own in the destination.
  const auto key = [&](const Axis& axis) {
    return axis.dst != 0 ? axis.dst : std::abs(plan.index_stride);
  };
  int kept = 0;
  for (int i = 0; i < plan.rank; ++i) {
    Axis axis = plan.axes[i];
    if (axis.extent == 1) continue;
    if (axis.dst < 0) {
      plan.advance(axis, axis.extent - 1);
      axis = {axis.extent, -axis.dst, -axis.selector, -axis.src};
    }
    int at = kept++;
    for (; at > 0 && key(plan.axes[at - 1]) > key(axis); --at) plan.axes[at] = plan.axes[at - 1];
    plan.axes[at] = axis;
  }
  plan.rank = kept;
}

/// Whether stepping along `axis` only lengthens the run.
bool continues_run(const Plan& plan, const Axis& axis) noexcept {
  return axis.dst == plan.run && axis.selector == 0 &&
         (!plan.reads_source() || axis.src == plan.run);
}

bool continues_axis(const Axis& inner, const Axis& outer) noexcept {
  return outer.dst == inner.dst * inner.extent && outer.selector == inner.selector * inner.extent &&
         outer.src == inner.src * inner.extent;
}

/// Merges each axis into the run or its inner neighbour where every operand is dense across the
/// two. Expects the axes sorted.
void merge_axes(Plan& plan) noexcept {
  int kept = 0;
  for (int i = 0; i < plan.rank; ++i) {
    const Axis axis = plan.axes[i];
    if (kept == 0 && continues_run(plan, axis)) {
      plan.run *= axis.extent;
    } else if (kept > 0 && continues_axis(plan.axes[kept - 1], axis)) {
      plan.axes[kept - 1].extent *= axis.extent;
    } else {
      plan.axes[kept++] = axis;
    }
  }
  plan.rank = kept;
}

/// Keeps `count` indices of one of the user's axes, from `first` on.
void narrow(const CheckedCall& call, Plan& plan, int axis, std::int64_t first,
            std::int64_t count) noexcept {
  if (count > 0) plan.advance(plan.axes[axis], first);
  plan.axes[axis].extent = count;
  if (axis == call.value_axis) {
    plan.value += first * call.whole.period;
    plan.diagonal += first * call.whole.period;
  }
}

/// Narrows the plan to the low or high face of one axis. A corner goes to the axis of larger
/// stride, whose face is the more contiguous. Returns false if the face is empty.
bool narrow_to_face(const CheckedCall& call, Plan& plan, int axis, bool high) noexcept {
  const Axis* whole = call.whole.axes;
  const auto order = [&](int i) {
    return std::pair(whole[i].extent > 1 ? std::abs(whole[i].dst) : 0, i);
  };
  for (int other = 0; other < call.whole.rank; ++other) {
    if (order(other) <= order(axis)) continue;
    const std::int64_t low = call.low_widths[other];
    const std::int64_t interior = whole[other].extent - low - call.high_widths[other];
    if (interior == 0) return false;
    narrow(call, plan, other, low, interior);
  }
  const std::int64_t width = high ? call.high_widths[axis] : call.low_widths[axis];
  const std::int64_t last_start = whole[axis].extent - width;
  // Faces of one width are one plan with an axis more: both ends of a row are then written
  // together.
  const bool twins = call.low_widths[axis] == call.high_widths[axis] && plan.rank < max_rank &&
                     axis != call.value_axis;
  if (width == 0 || (twins && high)) return false;
  narrow(call, plan, axis, high ? last_start : 0, width);
  if (twins) plan.axes[plan.rank++] = {2, last_start * whole[axis].dst, 0, 0};
  return true;
}

/// How many pieces a per-channel value needs: 1 if its channels fold into one element.
int channel_pieces(const CheckedCall& call) noexcept {
  if (call.value_axis < 0) return 1;
  const Axis& axis = call.whole.axes[call.value_axis];
  return continues_run(call.whole, axis) ? 1 : static_cast<int>(axis.extent);
}

/// Folds the channels into the element, or narrows the plan to one of them.
/// Returns false if the plan does not have that channel.
bool settle_channels(const CheckedCall& call, Plan& plan, int channel) noexcept {
  Axis& axis = plan.axes[call.value_axis];
  if (channel_pieces(call) > 1) {
    if (channel >= axis.extent) return false;
    narrow(call, plan, call.value_axis, channel, 1);
  }
  plan.run = plan.period *= static_cast<int>(axis.extent);
  axis.extent = 1;
  return true;
}

}  // namespace

int piece_count(const CheckedCall& call) noexcept {
  if (call.empty) return 0;
  const int faces = call.whole.operation == Operation::fill_halo ? 2 * call.whole.rank : 1;
  return faces * channel_pieces(call);
}

bool plan_piece(const CheckedCall& call, int piece, Plan& plan) noexcept {
  plan = call.whole;
  if (plan.operation == Operation::fill_halo) {
    const int face = piece % (2 * call.whole.rank);
    piece /= 2 * call.whole.rank;
    if (!narrow_to_face(call, plan, face / 2, face % 2 == 1)) return false;
  }
  if (call.value_axis >= 0 && !settle_channels(call, plan, piece)) return false;
  sort_axes(plan);
  merge_axes(plan);
  return true;
}

Plan plan_clearing_count(const CheckedCall& call) noexcept {
  static constexpr unsigned char zero = 0;
  Plan plan{};
  plan.operation = call.whole.operation;
  plan.action = Action::fill;
  plan.dst = call.counter;
  plan.run = call.counter_size;
  plan.period = 1;
  plan.value = &zero;
  return plan;
}

bool plan_counting(const CheckedCall& call, Plan& plan) noexcept {
  plan = plan_clearing_count(call);
  plan.action = Action::count_skipped;
  plan.selector = call.whole.selector;
  plan.selector_size = call.whole.selector_size;
  plan.index_limit = call.whole.index_limit;
  plan.axes[0] = call.whole.axes[call.index_axis];
  plan.rank = plan.axes[0].extent > 1 ? 1 : 0;
  return plan.axes[0].extent > 0;
}

int crossing_axis(const Plan& plan) noexcept {
  // Tiles pay once neighbours along axis 0 lie in different sectors of the operand, and both axes
  // are long enough to fill a part of one.
  constexpr std::int64_t sector = 32;
  constexpr std::int64_t shortest = 8;
  const bool masked = plan.action == Action::masked_fill || plan.action == Action::masked_copy;
  if (!masked || plan.rank < 2 || plan.axes[0].extent < shortest || plan.run >= sector) return 0;
  for (const auto stride : {&Axis::src, &Axis::selector}) {
    if (std::abs(plan.axes[0].*stride) < sector) continue;
    int best = 0;
    for (int i = 1; i < plan.rank; ++i) {
      const std::int64_t step = std::abs(plan.axes[i].*stride);
      if (step != 0 && step < std::abs(plan.axes[best].*stride) &&
          plan.axes[i].extent >= shortest) {
        best = i;
      }
    }
    if (std::abs(plan.axes[best].*stride) < 2 * sector && best != 0) return best;
  }
  return 0;
}

std::string to_text(const Plan& plan) {
  constexpr const char* actions[] = {"fill",     "masked fill",  "masked copy",
                                     "identity", "indexed fill", "count of skipped indices"};
  const auto column = [&](std::int64_t Axis::*field) {
    std::int64_t values[max_rank];
    for (int i = 0; i < plan.rank; ++i) values[i] = plan.axes[plan.rank - 1 - i].*field;
    return concatenate(Tuple{values, plan.rank});
  };
  std::string text =
      concatenate(actions[static_cast<int>(plan.action)], " of ", plan.bytes(),
                  " bytes; merged shape ", column(&Axis::extent), " of ", plan.run, "-byte runs");
  if (plan.rank == 0) return text;
  text += "; byte strides " + column(&Axis::dst);
  if (plan.reads_selector()) text += ", selector " + column(&Axis::selector);
  if (plan.reads_source()) text += ", source " + column(&Axis::src);
  return text;
}

}  // namespace stridefill::detail
