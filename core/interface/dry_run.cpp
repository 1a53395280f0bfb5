#include <stridefill/dry_run.hpp>

#include "core/interface/message.hpp"
#include "core/launch/backend.hpp"
#include "core/plan/planner.hpp"

namespace stridefill::detail {

void QueueAdapter<DryRun>::submit(DryRun& dry_run, const Call& call) {
  const Queue& queue = dry_run.queue_;
  Backend& backend = *queue.backend();
  const CheckedCall checked(backend, call);
  std::string plans;
  for (int piece = 0; piece < piece_count(checked); ++piece) {
    Plan plan;
    if (!plan_piece(checked, piece, plan)) continue;
    plans += concatenate("  ", to_text(plan), "\n    ",
                         backend.explain(plan, {queue.policy(), queue.options()}), "\n");
  }
  if (plans.empty()) plans = "  empty: no launch\n";
  if (call.skipped != nullptr) plans += "  two more launches clear and count the skipped indices\n";
  dry_run.text_ =
      concatenate("stridefill::", name_of(call.operation), " on ", backend.name(), "\n", plans);
}

}  // namespace stridefill::detail
