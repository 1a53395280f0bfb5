#pragma once

#include <algorithm>
#include <cstdint>

#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// The part of a plan at `count` positions of one axis, from `first` on.
Plan part_of(const Plan& plan, int axis, std::int64_t first, std::int64_t count) noexcept;

/// Calls `use` with disjoint pieces of `plan` that each write at most `most_bytes`, which is 64 KiB
/// or more. It cuts the outermost axes first.
template <class Use>
// NOLINTNEXTLINE(misc-no-recursion): once for each axis
void for_each_piece(const Plan& plan, std::int64_t most_bytes, const Use& use) {
  const std::int64_t bytes = plan.bytes();
  if (bytes <= most_bytes) return use(plan);
  int axis = plan.rank - 1;
  while (axis >= 0 && plan.axes[axis].extent == 1) --axis;
  if (axis >= 0) {
    const std::int64_t extent = plan.axes[axis].extent;
    const std::int64_t step = std::max<std::int64_t>(most_bytes / (bytes / extent), 1);
    for (std::int64_t first = 0; first < extent; first += step) {
      for_each_piece(part_of(plan, axis, first, std::min(step, extent - first)), most_bytes, use);
    }
    return;
  }
  // One run is left. Cuts at multiples of this keep both the pattern's phase and the alignment.
  const std::int64_t unit = std::int64_t{plan.period} * 256;
  const std::int64_t step = most_bytes / unit * unit;
  for (std::int64_t first = 0; first < plan.run; first += step) {
    Plan piece = plan;
    piece.advance({plan.run, first, 0, plan.source_bytes(first)}, 1);
    piece.run = std::min(step, plan.run - first);
    use(piece);
  }
}

}  // namespace stridefill::detail
