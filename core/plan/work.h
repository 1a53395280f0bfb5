/// \file
/// The three questions that a plan answers. For C++ and OpenCL C.
#ifndef STRIDEFILL_WORK_H
#define STRIDEFILL_WORK_H

#ifndef __OPENCL_VERSION__
#include "core/plan/two_languages.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail)

/// Which positions are written. The plan's *selector* is the operand that tells.
enum Which {
  which_all,      ///< Every one.
  which_masked,   ///< Those that a mask selects.
  which_matrix,   ///< A matrix, or one of its triangles. The selector is no array here: its offset
                  ///< is the position's distance above the diagonal.
  which_skipped,  ///< Those whose index, read from a list, is out of range.
};

/// What is written there.
enum What {
  what_pattern,  ///< A value, repeated. A matrix has a second one for its diagonal.
  what_source,   ///< The source's bytes, with their sign bits flipped if the plan has `signs`.
  what_count,    ///< One is added to the destination, which is a single integer.
  // These are *typed*: they compute, by the plan's `Numbers`.
  what_combined,  ///< The source's number, converted, and maybe combined with the one that is
                  ///< there.
  what_wall,      ///< What a rule with a value makes of the cell that the ghost folds onto.
  what_ghosts,    ///< The cell's own number, combined with the ghosts that fold onto it.
};

/// Where the operands lie.
enum Where {
  where_strides,              ///< At their strides.
  where_indexed_destination,  ///< The destination is also moved by an index from a list.
  where_indexed_source,       ///< The source is.
  where_folded,  ///< A boundary's rules fold each ghost cell onto the cell of the same array that
                 ///< it copies, or give it a constant.
};

/// The types that typed work computes in. A complex is two of them.
enum Number {
  number_f16,
  number_bf16,
  number_f32,
  number_f64,
  number_i32,
  number_u32,
  number_i64,
  number_u64
};

/// What becomes of the number that a destination holds.
enum Combine { combine_replace, combine_sum, combine_min, combine_max };

/// The arithmetic of typed work.
typedef struct Numbers {
  uint8_t dst;      ///< A `Number`.
  uint8_t src;      ///< Likewise.
  uint8_t combine;  ///< A `Combine`.
} Numbers;

/// The number has 2 to this power bytes.
STRIDEFILL_FUNCTION int size_shift_of(int number) {
  if (number <= number_bf16) return 1;
  return number == number_f64 || number >= number_i64 ? 3 : 2;
}

STRIDEFILL_END_NAMESPACE
#endif
