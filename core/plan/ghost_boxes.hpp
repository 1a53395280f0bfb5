/// \file
/// Cuts the ghosts that fold onto some owners into boxes. One box is a plain strided operation.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/plan/fold.h"

namespace stridefill::detail {

/// One haloed axis of a reduction. Indices count from the interior's first cell.
struct ReducedAxis {
  AxisRules rules;
  std::int64_t ghosts[2];  ///< How many count on each side.
  std::int64_t begin;      ///< Of the owners in question.
  std::int64_t end;

  /// The current box: owner `owner + i` takes index `from + i * step`, for `i` below `count`.
  std::int64_t owner = 0;
  std::int64_t from = 0;
  std::int64_t count = 0;
  int step = 1;
};

/// Sets the axes to one box after another, and calls `visit(negated_channels)` for each. An owner
/// meets its ghosts in row-major order of their indices, and at most one of them in each box.
template <class Visit>
// NOLINTNEXTLINE(misc-no-recursion): once for each axis
void for_each_ghost_box(ReducedAxis* axis, const ReducedAxis* end, bool has_corners,
                        const Visit& visit, bool is_ghost = false, std::uint64_t negated = 0) {
  if (axis == end) {
    if (is_ghost) visit(negated);
    return;
  }
  const std::int64_t interior = axis->rules.interior;
  // NOLINTNEXTLINE(misc-no-recursion)
  const auto take_ghosts = [&](std::int64_t first, std::int64_t last) {
    while (first < last && (has_corners || !is_ghost)) {
      const Stretch stretch = stretch_from(axis->rules, first, last);
      first += stretch.count;
      const std::int64_t lowest =
          stretch.step > 0 ? stretch.owner : stretch.owner - stretch.count + 1;
      axis->owner = std::max(lowest, axis->begin);
      axis->count = std::min(lowest + stretch.count, axis->end) - axis->owner;
      if (axis->count <= 0) continue;
      axis->step = stretch.step;
      axis->from = stretch.first + (axis->owner - stretch.owner) * stretch.step;
      for_each_ghost_box(axis + 1, end, has_corners, visit, true,
                         negated ^ stretch.negated_channels);
    }
  };
  take_ghosts(-axis->ghosts[0], 0);
  axis->owner = axis->from = axis->begin;
  axis->count = axis->end - axis->begin;
  axis->step = 1;
  for_each_ghost_box(axis + 1, end, has_corners, visit, is_ghost, negated);
  take_ghosts(interior, interior + axis->ghosts[1]);
}

}  // namespace stridefill::detail
