#pragma once

#include "kernels/grid/job.hpp"
#include "kernels/kokkos/intrinsics.hpp"

namespace stridefill::detail::grid {

KOKKOS_FORCEINLINE_FUNCTION uint32_t divide(uint32_t n, const Divisor& by) {
  return (static_cast<uint32_t>(uint64_t{n} * by.multiplier >> 32) + n) >> bit_width(by.value - 1);
}

KOKKOS_FORCEINLINE_FUNCTION void move(Offsets& at, const Offsets& step, int steps) {
  at.dst += step.dst * steps;
  at.selector += step.selector * steps;
  at.src += step.src * steps;
}

/// Where a thread is on its walk.
struct Cursor {
  /// Operands that `Act` does not have cost no arithmetic.
  template <Action Act>
  KOKKOS_FORCEINLINE_FUNCTION static Cursor start(const Job& job, const GridAxis* axes,
                                                  uint32_t thread) {
    Cursor cursor{job.origin, 0, 0};
    const bool idle = thread >= job.threads;
    STRIDEFILL_NO_UNROLL
    for (int i = 0; i < job.rank; ++i) {
      const GridAxis& axis = axes[i];
      const uint32_t rest = divide(thread, axis.threads);
      uint32_t index = thread - rest * axis.threads.value;
      thread = rest;
      if (i == job.walk_axis) {
        index += (index >> job.block_shift << job.block_shift) * (job.per_thread - 1);
        const auto left = static_cast<int>(job.walk_extent - 1 - index) >> job.block_shift;
        cursor.count = idle ? 0 : smaller(left + 1, static_cast<int>(job.per_thread));
      }
      if (i == 0 && job.has_columns) cursor.column = index;
      cursor.at.dst += axis.stride.dst * index;
      if (Act != Action::fill) cursor.at.selector += axis.stride.selector * index;
      if (Act == Action::masked_copy) cursor.at.src += axis.stride.src * index;
    }
    return cursor;
  }

  KOKKOS_FORCEINLINE_FUNCTION void step(const Job& job) {
    move(at, job.walk, 1);
    column += job.column_step;
    --count;
  }

  Offsets at;
  uint32_t column;  ///< Items from the start of the run or row.
  int count;        ///< Items left, this one included.
};

/// The word that starts `offset` bytes into a run, which may be up to 128 before it.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION Word<Width> pattern_word(const Job& job, const uint32_t* pattern,
                                                     int offset) {
  const uint32_t ahead = static_cast<uint32_t>(offset) + 128 * job.period.value;
  const uint32_t phase = ahead - divide(ahead, job.period) * job.period.value;
  Word<Width> word;
  STRIDEFILL_UNROLL
  for (uint32_t i = 0; i < Word<Width>::count; ++i) {
    word.parts[i] = funnel(pattern[phase / 4 + i], pattern[phase / 4 + i + 1], phase % 4 * 8);
  }
  return word;
}

/// Whether an identity writes an element so far above the diagonal.
KOKKOS_FORCEINLINE_FUNCTION bool is_written(const Job& job, int64_t distance) {
  return job.part != static_cast<int>(distance < 0 ? Part::upper : Part::lower) || distance == 0;
}

}  // namespace stridefill::detail::grid
