/// \file
/// The one place where a plan gets its host kernel. The thresholds are in tuning.hpp.
#pragma once

#include "kernels/host/kernels.hpp"
#include "kernels/host/tuning.hpp"

namespace stridefill::detail::host {

/// The kernel for a plan. Throws if there is none for the plan's work.
Kernel* choose_kernel(const Plan& plan, Stores stores);

/// Throws as `choose_kernel` would. Threads cannot throw, so this comes before they start.
void check_has_kernel(const Plan& plan);

/// Whether a row's runs are contiguous in the destination, and in the source if there is one.
inline bool has_dense_rows(const Plan& plan) noexcept {
  return plan.axes[0].dst == plan.run && (!plan.reads_source() || plan.axes[0].src == plan.run);
}

/// Whether whole vectors may be stored over a row's unselected runs, and enough runs make up for
/// the blender's tables. A copy that zeroes those runs writes them anyway.
inline bool can_blend(const Plan& plan) noexcept {
  return (plan.may_blend || plan.zero_unselected) && plan.run <= longest_blended_run &&
         has_dense_rows(plan) && plan.runs() >= fewest_tabled_runs;
}

/// Whether there are masked stores, and one covers enough runs of a row.
inline bool uses_masked_stores(const Plan& plan, Stores stores) noexcept {
  const Axis& row = plan.axes[0];
  const bool lie_close = row.dst == plan.run || row.dst <= cache_line / fewest_runs_in_masked_store;
  return stores.masked && lie_close && (!plan.reads_source() || row.src == row.dst);
}

}  // namespace stridefill::detail::host
