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

/// Neighbouring ghosts of one side that fold onto neighbouring cells: ghost `first + i` lands on
/// `owner + i * step`.
typedef struct {
  int64_t first;
  int64_t count;
  int64_t owner;
  int step;
  uint64_t negated_channels;
} Stretch;

/// The longest stretch that starts with ghost `first`, and ends before `end`. Under a mirror with
/// the interior `a b`, the ghosts from -3 on give the stretches `b`, and then `b a`.
STRIDEFILL_FUNCTION Stretch stretch_from(AxisRules rules, int64_t first, int64_t end) {
  const int is_high = first >= 0;
  const SideRule side = is_high ? rules.sides[1] : rules.sides[0];
  const Folded folded = fold_index(first, rules.interior, side.rule, side.shares_end);
  const int64_t cells_per_fold = rules.interior - side.shares_end;
  int64_t count = 1;
  if (side.rule != rule_nearest && cells_per_fold > 0) {
    int64_t before = is_high ? first - rules.interior : -1 - first;
    if (before >= cells_per_fold) before %= cells_per_fold;
    count = is_high ? cells_per_fold - before : before + 1;
  }
  const uint64_t negated = is_high ? rules.negated_channels[1] : rules.negated_channels[0];
  const Stretch stretch = {first, count < end - first ? count : end - first, folded.index,
                           side.rule == rule_mirror && folded.is_odd ? -1 : 1,
                           folded.is_odd ? negated : 0};
  return stretch;
}

/// What a ghost under a rule with a value becomes. `x` is the cell that it folds onto.
enum Formula {
  formula_copy,       ///< `x`
  formula_value,      ///< `v`
  formula_plus,       ///< `x + v`
  formula_dirichlet,  ///< `2 * v - x`
  formula_neumann,    ///< `x + (cells * h) * v`, where `x` lies so many cells from the ghost.
};

/// What a `SideRule` lacks to compute. Its constant is `v`, unless there is an array.
typedef struct {
  uint64_t outward_channels;  ///< A bit for each channel that may not point inwards.
  uint64_t cell_size;         ///< The bits of `h`, in the element's type.
  uint8_t formula;
  uint8_t has_array;      ///< Whether `v` comes from the plan's source.
  uint8_t negates_array;  ///< Whether its sign is changed first.
} WallRule;

STRIDEFILL_END_NAMESPACE
#endif
