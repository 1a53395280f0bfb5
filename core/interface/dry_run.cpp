#include <stridefill/dry_run.hpp>

#include "core/interface/message.hpp"
#include "core/launch/backend.hpp"
#include "core/launch/transfer.hpp"
#include "core/plan/planner.hpp"

namespace stridefill::detail {

namespace {

std::string explain_plans(Backend& backend, const Call& call, Tuning tuning) {
  const CheckedCall checked(backend, call);
  std::string text;
  bool starts_step = false;
  const auto explain = [&](const Plan& plan) {
    if (starts_step) text += "  and after that:\n";
    starts_step = false;
    text += concatenate("  ", to_text(plan), "\n    ", backend.explain(plan, tuning), "\n");
  };
  for_each_plan(checked, backend.constant_halo(), explain, [&] { starts_step = !text.empty(); });
  return text;
}

}  // namespace

void QueueAdapter<DryRun>::submit(DryRun& dry_run, const Call& call) {
  const Queue& queue = dry_run.queue_;
  Backend& backend = *queue.backend();
  const Tuning tuning{queue.policy(), queue.options()};
  std::string plans = is_transfer(call.operation) ? explain_transfer(backend, call, tuning)
                                                  : explain_plans(backend, call, tuning);
  if (plans.empty()) plans = "  empty: no launch\n";
  dry_run.text_ =
      concatenate("stridefill::", name_of(call.operation), " on ", backend.name(), "\n", plans);
}

}  // namespace stridefill::detail
