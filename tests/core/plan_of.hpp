/// \file
/// Plans made by hand, for tests of a kernel's arithmetic. They point at no memory.
#pragma once

#include <initializer_list>

#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// One element of `size` bytes, up to 24, at each position of the axes, innermost first.
inline Plan plan_of(Work work, int size, std::initializer_list<Axis> axes) {
  static constexpr unsigned char value[24] = {};
  const Operand aligned{nullptr, 0, {nullptr, 0, 256}};
  Plan plan(Operation::fill, aligned, size, value);
  plan.work = work;
  plan.selector = plan.src = aligned;
  plan.selector_size = work.which == which_masked ? 1 : 0;
  for (const Axis& axis : axes) plan.axes[plan.rank++] = axis;
  return plan;
}

}  // namespace stridefill::detail
