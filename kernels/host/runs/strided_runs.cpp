// A plain fill or copy of short and medium runs: one call of an inner loop for each row.
#include "kernels/host/kernels.hpp"
#include "kernels/host/runs/row_lookahead.hpp"

namespace stridefill::detail::host {
namespace {

/// How many runs ahead a piece of so many `runs` prefetches; or 0.
int64_t lead_of(const Plan& plan, int64_t runs, Stores stores) noexcept {
  if (stores.small || plan.rank == 0) return 0;
  const Axis& row = plan.axes[0];
  const int64_t run_bytes = footprint(std::max(row.dst, std::abs(row.src)), plan.run);
  int64_t distance = prefetch_distance;
  if (plan.reads_source()) {
    // The hardware prefetches runs of several lines well enough, unless they come from memory.
    const bool cached = plan.run > cache_line && !stores.streaming
                            ? 2 * runs * plan.run <= last_level_budget()
                            : plan.runs() * run_bytes <= second_level_budget();
    if (cached) return 0;
  } else if (this_cpu().needs_eager_prefetches && plan.run < cache_line &&
             row.dst <= 2 * cache_line && runs * row.dst > last_level_budget() &&
             row.extent * row.dst > longest_row_ahead) {
    distance *= eager_distance_factor;
  }
  return runs * run_bytes > distance ? distance / run_bytes + 1 : 0;
}

}  // namespace

void write_strided_runs(const Piece& piece, Stores stores) noexcept {
  const Plan& plan = piece.plan;
  const int64_t run = plan.run;
  const auto [first, end] = piece.runs();
  const int64_t lead = lead_of(plan, end - first, stores);
  const VectorLoops& vectors = vector_loops(stores.bytes);
  if (plan.reads_source()) {
    const CopyRuns copy = copy_runs_for(run, vectors);
    const Signs signs = Signs::of(plan.signs, plan.period);
    visit_with_lookahead(plan, first, end, lead, [&](const StridedRuns& runs, Lookahead ahead) {
      copy(runs, run, ahead, signs);
    });
  } else if (run >= cache_line) {
    vectors.fill_rows(plan, first, end, lead);
  } else {
    const UnrolledPattern value(plan.value, plan.period);
    const FillRuns fill = fill_runs_for(run, vectors);
    visit_with_lookahead(plan, first, end, lead, [&](const StridedRuns& runs, Lookahead ahead) {
      fill(runs, run, ahead, value);
    });
  }
}

}  // namespace stridefill::detail::host
