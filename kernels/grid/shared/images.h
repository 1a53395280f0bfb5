/// \file
/// Finds the ghosts of one axis that fold onto a cell, which undoes `fold_index`. For C++ and
/// OpenCL C.
#ifndef STRIDEFILL_GRID_IMAGES_H
#define STRIDEFILL_GRID_IMAGES_H

#ifndef __OPENCL_VERSION__
#include "kernels/grid/shared/typed_job.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

/// Goes through the indices that fold onto an owner's, in ascending order. The owner's own is one
/// of them. Each fold of a ghost layer has one at most, so it tries fold after fold: those of the
/// low side are numbered from -1 down, and those of the high side from 1 up.
typedef struct Images {
  int64_t next_fold;
  int64_t last_fold;
  int64_t steps;  ///< From the owner to the current index.
  uint64_t negated_channels;
} Images;

/// Whether ghosts may fold onto this index.
STRIDEFILL_FUNCTION bool is_near_an_end(STRIDEFILL_IN_JOB FoldedAxis* axis, int64_t owner) {
  const int64_t reach = axis->ghosts[0] > axis->ghosts[1] ? axis->ghosts[0] : axis->ghosts[1];
  return owner <= reach || owner >= axis->rules.interior - 1 - reach;
}

/// The ghosts in one fold of a side; or 0 if they all land on its end point.
STRIDEFILL_FUNCTION int64_t cells_in_fold(STRIDEFILL_IN_JOB FoldedAxis* axis, int side) {
  const SideRule rule = axis->rules.sides[side];
  return rule.rule == rule_nearest ? 0 : axis->rules.interior - rule.shares_end;
}

STRIDEFILL_FUNCTION int64_t folds_of(STRIDEFILL_IN_JOB FoldedAxis* axis, int side) {
  const int64_t ghosts = axis->ghosts[side];
  const int64_t cells = cells_in_fold(axis, side);
  if (ghosts == 0 || cells <= 0) return ghosts;
  return ghosts <= cells ? 1 : (ghosts - 1) / cells + 1;
}

/// Unless `is_near`, the owner is its only image, and `axis` is never read.
STRIDEFILL_FUNCTION Images before_images(STRIDEFILL_IN_JOB FoldedAxis* axis, bool is_near) {
  const Images images = {is_near ? -folds_of(axis, 0) : 0, is_near ? folds_of(axis, 1) : 0, 0, 0};
  return images;
}

/// Moves to the next one. Returns false after the last.
STRIDEFILL_FUNCTION bool next_image(STRIDEFILL_IN_JOB FoldedAxis* axis, int64_t owner,
                                    Images* images) {
  STRIDEFILL_NO_UNROLL
  while (images->next_fold <= images->last_fold) {
    const int64_t fold = images->next_fold++;
    images->steps = 0;
    images->negated_channels = 0;
    if (fold == 0) return true;
    const int side = fold > 0 ? 1 : 0;
    const SideRule rule = axis->rules.sides[side];
    const int64_t interior = axis->rules.interior;
    const int64_t earlier_folds = (side != 0 ? fold : -fold) - 1;
    const int64_t from_own_end = side != 0 ? interior - 1 - owner : owner;
    const int64_t cells = cells_in_fold(axis, side);
    const bool is_odd = cells <= 0 || (earlier_folds & 1) == 0;
    int64_t ghosts_before = earlier_folds;
    if (cells > 0) {
      const bool runs_inwards = rule.rule == rule_mirror && is_odd;
      const int64_t place =
          runs_inwards ? from_own_end - rule.shares_end : cells - 1 - from_own_end;
      ghosts_before = earlier_folds * cells + place;
      if (place < 0 || place >= cells || ghosts_before >= axis->ghosts[side]) continue;
    } else if (from_own_end != 0) {
      continue;
    }
    images->steps = (side != 0 ? interior + ghosts_before : -1 - ghosts_before) - owner;
    if (is_odd) images->negated_channels = axis->rules.negated_channels[side];
    return true;
  }
  return false;
}

STRIDEFILL_END_NAMESPACE
#endif
