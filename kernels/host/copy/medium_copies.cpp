#include "kernels/host/copy/medium_copies.hpp"

#include "kernels/host/kernel_choice.hpp"
#include "kernels/host/memory/vector_copy.hpp"
#include "kernels/host/runs/row_lookahead.hpp"

namespace stridefill::detail::host {
namespace {

/// While the arrays come from a cache, prefetches cost up to half as much again as the copy. They
/// come from memory if the launch streams, or if one thread alone has a large piece.
bool repays_prefetches(const Piece& piece, Stores stores) noexcept {
  constexpr std::int64_t largest_cached_piece = std::int64_t{4} << 20;
  return stores.streaming ? outgrows_nearest_caches(piece.plan)
                          : piece.end - piece.begin > largest_cached_piece;
}

}  // namespace

void copy_medium_runs(const Piece& piece, Stores stores) noexcept {
  const Plan& plan = piece.plan;
  const auto [first, end] = piece.runs();
  const CopyRuns copy = copy_runs_for(stores);
  if (repays_prefetches(piece, stores)) {
    return visit_with_lookahead(plan, first, end, [&](const StridedRuns& runs, Lookahead ahead) {
      copy(runs, plan.run, ahead);
    });
  }
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    copy({row.dst, row.src, row.step.dst, row.step.src, row.count}, plan.run, {0, 0});
  }
}

}  // namespace stridefill::detail::host
