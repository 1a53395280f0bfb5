/// \file
/// Turns a checked call into plans. Pure, and allocates nothing.
#pragma once

#include "core/plan/faces.hpp"
#include "core/plan/plan.hpp"
#include "core/plan/reduction.hpp"
#include "core/validate/checked_call.hpp"

namespace stridefill::detail {

/// How many plans a call that is not folded may have. That is 1, but for a halo's faces, and for a
/// per-channel value whose channels are not adjacent in memory.
int plan_count(const CheckedCall& call) noexcept;

/// Narrows `plan`, a copy of `call.whole`, to one of them. Returns false if it is empty.
bool narrow_to_plan(const CheckedCall& call, int number, Plan& plan) noexcept;

/// Sets the count of skipped indices to 0.
Plan plan_clearing_count(const CheckedCall& call) noexcept;

/// Counts the skipped indices of a list that is not empty.
Plan plan_counting(const CheckedCall& call) noexcept;

/// For a caller of `for_each_plan` that wants every face.
struct EveryFace {
  bool operator()(const Plan& /*outermost_face*/) const noexcept { return false; }
};

/// Gives `take` each plan of the call, and calls `end_step` after each *step*: a group of plans
/// that can share a launch, and must be done before the next step starts. Most calls are one step.
/// What a plan points to lasts until its step has ended.
///
/// A step of ghost cells first offers its outermost face to `take_whole`. If that returns true, it
/// has done the whole step.
template <class Take, class EndStep, class TakeWhole = EveryFace>
void for_each_plan(const CheckedCall& call, ConstantHalo constant_halo, const Take& take,
                   const EndStep& end_step, const TakeWhole& take_whole = {}) {
  if (call.counter_size > 0) {
    take(plan_clearing_count(call));
    end_step();
    if (call.index_list.extent > 0) take(plan_counting(call));
    end_step();
  }
  if (call.empty) return;
  if (call.whole.operation == Operation::reduce_halo) {
    return plan_reduction(call, PlanSink(take, end_step));
  }
  const bool halo = call.whole.operation == Operation::fill_halo;
  if (halo &&
      (call.has_rules() || (constant_halo == ConstantHalo::folded && folds_at_once(call)))) {
    for (Sweep sweep(call); sweep.next_step();) {
      const int outermost = sweep.outermost_face();
      Plan outer_face = call.whole;
      const bool has_outer_face = sweep.narrow_to_plan(outermost, outer_face);
      if (has_outer_face && take_whole(outer_face)) continue;
      for (int k = 0; k < sweep.plan_count(); ++k) {
        if (k == outermost) {
          if (has_outer_face) take(outer_face);
          continue;
        }
        Plan face = call.whole;
        if (sweep.narrow_to_plan(k, face)) take(face);
      }
      end_step();
    }
    return;
  }
  for (int number = 0, count = plan_count(call); number < count; ++number) {
    Plan plan = call.whole;
    if (narrow_to_plan(call, number, plan)) take(plan);
  }
  end_step();
}

}  // namespace stridefill::detail
