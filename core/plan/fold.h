/// \file
/// Maps a ghost cell's index on one axis to the interior cell that it copies. For C++ and OpenCL C.
#ifndef STRIDEFILL_FOLD_H
#define STRIDEFILL_FOLD_H

#ifndef __OPENCL_VERSION__
#include "core/plan/two_languages.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail)

enum {
  /// The most haloed axes that one launch fills.
  most_folded_axes = 3,
  /// The most bytes that the constants of one launch have together.
  most_constant_bytes = 256,
  /// One launch can negate a choice among so many channels: one for each bit of a mask.
  most_listed_channels = 64,
};

/// What one side of an axis gets. With the interior `a b c d`, two low ghosts become:
enum Rule {
  rule_none,      ///< what they were;
  rule_constant,  ///< `v v`;
  rule_nearest,   ///< `a a`;
  rule_mirror,    ///< `b a`, or `c b` if the end point lies on the boundary;
  rule_periodic,  ///< `c d`, or `b c` likewise.
};

typedef struct {
  uint8_t rule;
  uint8_t shares_end;       ///< 1 if the interior's end point lies on the boundary, else 0.
  uint8_t constant_offset;  ///< Where a constant starts among the launch's constants.
  /// For a constant, whether each channel has its own. For a copying rule, whether the negated
  /// channels are listed; if not, bit 0 of the list stands for them all.
  uint8_t per_channel;
} SideRule;

/// The rules of one haloed axis. Index 0 of each pair is the low side.
typedef struct {
  int64_t interior;              ///< Its count of cells.
  uint64_t negated_channels[2];  ///< Bit `c` says that each fold changes the sign of channel `c`.
  SideRule sides[2];
} AxisRules;

/// Where a ghost cell lands, and whether it got there by an odd number of folds.
typedef struct {
  int64_t index;
  int is_odd;
} Folded;

/// Folds `index`, which counts from the interior's first cell and lies outside it, under a copying
/// rule. A ghost layer wider than the interior folds again at the far end. Under a mirror with the
/// interior `a b`, the indices -1 to -5 land on `a b b a a`, after 1, 1, 2, 2 and 3 folds.
STRIDEFILL_FUNCTION Folded fold_index(int64_t index, int64_t interior, int rule, int shares_end) {
  const int is_high = index >= 0;
  const int64_t cells_per_fold = interior - shares_end;
  int64_t ghosts_before = is_high ? index - interior : -1 - index;
  int64_t from_own_end = 0;
  int is_odd = 1;
  if (rule != rule_nearest && cells_per_fold > 0) {
    if (ghosts_before >= cells_per_fold) {
      const int64_t earlier_folds = ghosts_before / cells_per_fold;
      ghosts_before -= earlier_folds * cells_per_fold;
      is_odd = (earlier_folds & 1) == 0;
    }
    const int runs_inwards = rule == rule_mirror && is_odd;
    from_own_end = runs_inwards ? shares_end + ghosts_before : cells_per_fold - 1 - ghosts_before;
  }
  const Folded folded = {is_high ? interior - 1 - from_own_end : from_own_end, is_odd};
  return folded;
}

STRIDEFILL_END_NAMESPACE
#endif
