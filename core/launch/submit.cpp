// The way of a direct call: validate, plan, launch.
#include <new>

#include "core/launch/backend.hpp"
#include "core/launch/dense_fill.hpp"
#include "core/launch/transfer.hpp"
#include "core/plan/planner.hpp"
#include "core/plan/simplify.hpp"

namespace stridefill::detail {
namespace {

/// Collects a step's plans, so that the backend gets as many at once as it takes.
class Launcher {
 public:
  Launcher(Backend& backend, Tuning tuning) noexcept : backend_(backend), tuning_(tuning) {}

  void add(const Plan& plan) {
    new (&plans_[count_++]) Plan(plan);
    if (count_ == max_plans_at_once) flush();
  }

  void flush() {
    if (count_ > 0) backend_.enqueue({plans_, count_}, tuning_);
    count_ = 0;
  }

 private:
  Backend& backend_;
  Tuning tuning_;
  std::size_t count_ = 0;
  union {  // Leaves the plans unmade until they are needed.
    Plan plans_[max_plans_at_once];
  };
};

/// Whether the call's `whole` needs only to be simplified, which spares a small call two copies.
bool is_one_plan(const CheckedCall& call) noexcept {
  return !call.empty && !call.is_halo() && call.value_axis < 0 && call.counter_size == 0;
}

}  // namespace

void submit(Backend& backend, const Call& call, Tuning tuning) {
  if (enqueue_dense_fill(backend, call, tuning)) return;
  if (is_transfer(call.operation)) return transfer(backend, call, tuning);
  CheckedCall checked(backend, call);
  if (checked.whole.work.is_indexed()) backend.raise_index_report(name_of(call.operation));
  if (is_one_plan(checked)) {
    simplify(checked.whole);
    return backend.enqueue({&checked.whole, 1}, tuning);
  }
  Launcher launcher(backend, tuning);
  for_each_plan(
      checked, backend.constant_halo(), [&](const Plan& plan) { launcher.add(plan); },
      [&] { launcher.flush(); },
      [&](const Plan& face) { return backend.enqueue_whole_halo(face, tuning); });
}

void submit(Backend& backend, const Call& call, const Policy& policy) {
  const QueueOptions defaults;
  submit(backend, call, {policy, defaults});
}

}  // namespace stridefill::detail
