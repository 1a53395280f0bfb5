/// \file
/// Where a kernel that goes along rows should prefetch.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/host/cpu.hpp"
#include "kernels/host/runs/rows.hpp"
#include "kernels/host/runs/strided_runs.hpp"

namespace stridefill::detail::host {

/// The bytes from a run to the one whose lines are asked for as it is written, in each operand.
struct Lookahead {
  std::int64_t dst = prefetch_distance;
  std::int64_t src = prefetch_distance;
};

/// A long row prefetches within itself. Doing so in a short one would fetch the gap that follows
/// it, and leave the next row's start cold. This walks some rows ahead of the kernel instead.
class RowLookahead {
 public:
  /// Whether a wide gap comes so often that many prefetches at a fixed distance would go astray.
  /// Narrow gaps do not count: the lines round them are needed anyway.
  static bool is_needed(const Plan& plan) noexcept {
    if (plan.rank < 2 || span_of_row(plan) < shortest_row) return false;
    std::int64_t stretch = span_of_row(plan);
    for (int i = 1; i < plan.rank && stretch < longest_stretch; ++i) {
      const Axis& axis = plan.axes[i];
      if (axis.dst - stretch > std::max(stretch / 4, cache_line)) return true;
      stretch = axis.extent * axis.dst;
    }
    return false;
  }

  /// For a kernel that walks `Rows(plan, first, end)`, and touches so many bytes in each row.
  RowLookahead(const Plan& plan, std::int64_t first, std::int64_t end,
               std::int64_t row_bytes) noexcept
      : coming_(plan, first, end) {
    for (std::int64_t lead = 0; lead < prefetch_distance && coming_.count > 0; lead += row_bytes) {
      coming_.next();
    }
  }

  /// The same for one that touches each row's whole span, of a plan for which it `is_needed`.
  RowLookahead(const Plan& plan, std::int64_t first, std::int64_t end) noexcept
      : RowLookahead(plan, first, end, span_of_row(plan)) {}

  /// Call it once for each row, in order. The last rows have nothing to ask for but themselves.
  Lookahead next(const Rows& row) noexcept {
    if (coming_.count == 0) return {0, 0};
    const Lookahead lookahead{coming_.dst - row.dst, coming_.src - row.src};
    coming_.next();
    return lookahead;
  }

 private:
  /// Walking shorter rows twice costs more than their prefetches save.
  static constexpr std::int64_t shortest_row = 4 * cache_line;
  /// With this many bytes between two wide gaps, three quarters of the prefetches land well.
  static constexpr std::int64_t longest_stretch = 4 * prefetch_distance;

  static std::int64_t span_of_row(const Plan& plan) noexcept {
    return plan.axes[0].extent * plan.axes[0].dst;
  }

  Rows coming_;
};

/// Calls `visit(runs, lookahead)` for all of `Rows(plan, first, end)`, where a run has a cache line
/// or more. A row's runs look ahead within it for as long as they can, and then to a later row.
template <class Visit>
[[gnu::always_inline]] inline void visit_with_lookahead(const Plan& plan, std::int64_t first,
                                                        std::int64_t end, const Visit& visit) {
  const Axis step = plan.axes[0];
  const std::int64_t lead = prefetch_distance / plan.run + 1;
  RowLookahead later_rows(plan, first, end, step.extent * plan.run);
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    const std::int64_t early = std::max<std::int64_t>(row.count - lead, 0);
    if (early > 0) {
      visit(StridedRuns{row.dst, row.src, step.dst, step.src, early},
            Lookahead{lead * step.dst, lead * step.src});
    }
    const Lookahead later = later_rows.next(row);
    const std::int64_t dst_passed = early * step.dst;
    const std::int64_t src_passed = early * step.src;
    visit(StridedRuns{row.dst + dst_passed, row.src + src_passed, step.dst, step.src,
                      row.count - early},
          Lookahead{later.dst - dst_passed, later.src - src_passed});
  }
}

}  // namespace stridefill::detail::host
