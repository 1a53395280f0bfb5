#include "core/plan/planner.hpp"

#include <cstdlib>
#include <utility>

#include "core/plan/simplify.hpp"

namespace stridefill::detail {
namespace {

/// Keeps `count` indices of one of the user's axes, from `first` on.
void narrow_with_values(const CheckedCall& call, Plan& plan, int axis, std::int64_t first,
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
    const std::int64_t low = call.widths[other][0];
    const std::int64_t interior = whole[other].extent - low - call.widths[other][1];
    if (interior == 0) return false;
    narrow_with_values(call, plan, other, low, interior);
  }
  const std::int64_t width = call.widths[axis][high ? 1 : 0];
  const std::int64_t last_start = whole[axis].extent - width;
  // Faces of one width are one plan with an axis more: both ends of a row are then written
  // together.
  const bool twins = call.widths[axis][0] == call.widths[axis][1] && plan.rank < max_rank;
  if (width == 0 || (twins && high)) return false;
  narrow_with_values(call, plan, axis, high ? last_start : 0, width);
  if (twins) plan.axes[plan.rank++] = {2, last_start * whole[axis].dst, 0, 0};
  return true;
}

/// How many plans a per-channel value needs: 1 if its channels fold into one element.
int channel_plans(const CheckedCall& call) noexcept {
  if (call.value_axis < 0) return 1;
  const Axis& axis = call.whole.axes[call.value_axis];
  return axis.dst == call.whole.run && axis.selector == 0 ? 1 : static_cast<int>(axis.extent);
}

/// Folds the channels into the element, or narrows the plan to one of them.
void settle_channels(const CheckedCall& call, Plan& plan, int channel) noexcept {
  Axis& axis = plan.axes[call.value_axis];
  if (channel_plans(call) > 1) narrow_with_values(call, plan, call.value_axis, channel, 1);
  plan.period *= static_cast<int>(axis.extent);
  plan.run = plan.period;
  axis.extent = 1;
}

}  // namespace

int plan_count(const CheckedCall& call) noexcept {
  const int faces = call.whole.operation == Operation::fill_halo ? 2 * call.whole.rank : 1;
  return faces * channel_plans(call);
}

bool narrow_to_plan(const CheckedCall& call, int number, Plan& plan) noexcept {
  if (plan.operation == Operation::fill_halo) {
    const int face = number % (2 * plan.rank);
    number /= 2 * plan.rank;
    if (!narrow_to_face(call, plan, face / 2, face % 2 == 1)) return false;
  }
  if (call.value_axis >= 0) settle_channels(call, plan, number);
  simplify(plan);
  return true;
}

Plan plan_clearing_count(const CheckedCall& call) noexcept {
  static constexpr unsigned char zero = 0;
  Plan plan(call.whole.operation, call.counter, 1, &zero);
  plan.run = call.counter_size;
  return plan;
}

Plan plan_counting(const CheckedCall& call) noexcept {
  Plan plan = plan_clearing_count(call);
  plan.work = works::count_skipped;
  plan.selector = call.whole.selector;
  plan.selector_size = call.whole.selector_size;
  plan.first_index = call.whole.first_index;
  plan.index_limit = call.whole.index_limit;
  plan.axes[0] = call.index_list;
  plan.rank = call.index_list.extent > 1 ? 1 : 0;
  return plan;
}

}  // namespace stridefill::detail
