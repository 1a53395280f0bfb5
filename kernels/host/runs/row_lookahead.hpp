/// \file
/// Where a kernel that goes along rows should prefetch. A fixed distance would fetch the gap that
/// follows a row, and leave the next row's start cold.
#pragma once

#include <cstdlib>

#include "kernels/host/memory/loops.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {

/// The bytes of cache that each run takes up, at this stride.
inline int64_t footprint(int64_t stride, int64_t run) noexcept {
  return std::max(run, std::min(std::abs(stride), cache_line));
}

/// Walks some rows ahead of a kernel that walks `Rows(plan, first, end)`.
class RowLookahead {
 public:
  /// Stays ahead by the fewest whole rows that hold `lead` runs.
  RowLookahead(const Plan& plan, int64_t first, int64_t end, int64_t lead) noexcept
      : coming_(plan, first, end) {
    for (; lead > 0 && coming_.count > 0; lead -= coming_.step.extent) coming_.next();
  }

  /// Call it once for each row, in order. The last rows have nothing to prefetch.
  Lookahead next(const Rows& row) noexcept {
    if (coming_.count == 0) return {};
    const Lookahead lookahead{coming_.dst - row.dst, coming_.src - row.src};
    coming_.next();
    return lookahead;
  }

 private:
  Rows coming_;
};

/// Calls `visit(runs, lookahead)` for all of `Rows(plan, first, end)`. A run prefetches the one
/// `lead` runs later in its row, or else one of a later row. With a `lead` of 0, none prefetches.
template <class Visit>
[[gnu::always_inline]] inline void visit_with_lookahead(const Plan& plan, int64_t first,
                                                        int64_t end, int64_t lead,
                                                        const Visit& visit) {
  Rows row(plan, first, end);
  const Axis step = row.step;
  if (lead == 0) {
    for (; row.count > 0; row.next()) visit({row.dst, row.src, step.dst, step.src, row.count}, {});
    return;
  }
  for (RowLookahead later_rows(plan, first, end, lead); row.count > 0; row.next()) {
    const StridedRuns runs{row.dst, row.src, step.dst, step.src, row.count};
    const int64_t early = std::max<int64_t>(row.count - lead, 0);
    if (early > 0) visit(runs.part(0, early), {lead * step.dst, lead * step.src});
    const Lookahead later = later_rows.next(row);
    visit(runs.part(early, row.count - early),
          {later.dst - early * step.dst, later.src - early * step.src});
  }
}

}  // namespace stridefill::detail::host
