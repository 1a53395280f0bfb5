#include "core/plan/simplify.hpp"

#include <algorithm>
#include <cstdlib>

namespace stridefill::detail {
namespace {

/// Stands in the `selector` column of a folded axis while the axes are moved about. A face counts
/// channels in that column, so it holds no more than 1 otherwise.
constexpr std::int64_t tag_of(int rules_axis) noexcept { return rules_axis + 2; }

bool is_folded(const Plan& plan, const Axis& axis) noexcept {
  return plan.work.where == where_folded && axis.selector >= tag_of(0);
}

void sort_axes(Plan& plan) noexcept {
  // An axis with no stride in the destination walks a list of indices into it.
  const auto key = [&](const Axis& axis) {
    return std::abs(axis.dst != 0 ? axis.dst : plan.index_stride);
  };
  // Row-major axes come in the worst order for an insertion sort.
  if (plan.rank > 1 && plan.axes[0].dst > plan.axes[plan.rank - 1].dst) {
    std::reverse(plan.axes, plan.axes + plan.rank);
  }
  int kept = 0;
  for (int i = 0; i < plan.rank; ++i) {
    Axis axis = plan.axes[i];
    if (!is_folded(plan, axis)) {
      if (axis.extent == 1) continue;
      if (axis.dst < 0) {
        plan.advance(axis, axis.extent - 1);
        axis = {axis.extent, -axis.dst, -axis.selector, -axis.src};
      }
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
         axis.src == (plan.reads_source() ? plan.source_bytes(plan.run) : 0);
}

bool continues_axis(const Plan& plan, const Axis& inner, const Axis& outer) noexcept {
  return outer.dst == inner.dst * inner.extent && outer.selector == inner.selector * inner.extent &&
         outer.src == inner.src * inner.extent && !is_folded(plan, inner) &&
         !is_folded(plan, outer);
}

void merge_axes(Plan& plan) noexcept {
  int kept = 0;
  for (int i = 0; i < plan.rank; ++i) {
    const Axis axis = plan.axes[i];
    if (kept == 0 && continues_run(plan, axis)) {
      plan.run *= axis.extent;
    } else if (kept > 0 && continues_axis(plan, plan.axes[kept - 1], axis)) {
      plan.axes[kept - 1].extent *= axis.extent;
    } else {
      plan.axes[kept++] = axis;
    }
  }
  plan.rank = kept;
}

void tag_folded_axes(Plan& plan) noexcept {
  for (int k = 0; k < most_folded_axes; ++k) {
    if (plan.face.axis_of[k] >= 0) plan.axes[plan.face.axis_of[k]].selector = tag_of(k);
  }
}

void find_tagged_axes(Plan& plan) noexcept {
  for (int i = 0; i < plan.rank; ++i) {
    if (!is_folded(plan, plan.axes[i])) continue;
    plan.face.axis_of[plan.axes[i].selector - tag_of(0)] = i;
    plan.axes[i].selector = 0;
  }
}

}  // namespace

void simplify(Plan& plan) noexcept {
  const bool folded = plan.work.where == where_folded;
  if (folded) tag_folded_axes(plan);
  sort_axes(plan);
  merge_axes(plan);
  if (folded) find_tagged_axes(plan);
#ifndef NDEBUG
  assert_invariants(plan);
#endif
}

}  // namespace stridefill::detail
