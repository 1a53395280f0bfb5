/// \file
/// Plans `reduce_halo`.
#pragma once

#include "core/plan/plan.hpp"
#include "core/validate/checked_call.hpp"

namespace stridefill::detail {

/// The two functions of `for_each_plan`, with their types erased.
class PlanSink {
 public:
  template <class Take, class EndStep>
  PlanSink(const Take& take, const EndStep& end_step) noexcept
      : taker_(&take),
        ender_(&end_step),
        take_([](const void* function, const Plan& plan) {
          (*static_cast<const Take*>(function))(plan);
        }),
        end_([](const void* function) { (*static_cast<const EndStep*>(function))(); }) {}

  void take(const Plan& plan) const { take_(taker_, plan); }
  void end_step() const { end_(ender_); }

 private:
  const void* taker_;
  const void* ender_;
  void (*take_)(const void*, const Plan&);
  void (*end_)(const void*);
};

/// Up to three haloed axes are one step, with a face for each: the owners near its two ends. Each
/// owner there gathers all its ghosts. More axes take a step for each box of ghosts. Then each
/// pair of end points that are one point takes two steps.
void plan_reduction(const CheckedCall& call, const PlanSink& sink);

}  // namespace stridefill::detail
