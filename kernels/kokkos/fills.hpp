/// \file
/// Writes a pattern into any layout: each item is one word of a run.
#pragma once

#include "kernels/kokkos/copies.hpp"

namespace stridefill::detail::grid {

/// A thread's word of a value, kept in phase as it walks.
template <int Width>
class PatternWriter {
 public:
  KOKKOS_FORCEINLINE_FUNCTION PatternWriter(const Job& job, const uint32_t* pattern,
                                            const Cursor& first) {
    if (job.phase_moves) return;
    word_ = pattern_word<Width>(job, pattern, offset_of(job, first.at.dst, first.column));
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(const Job& job, const uint32_t* pattern, int64_t dst,
                                         uint32_t column) {
    const int offset = offset_of(job, dst, column);
    if (job.phase_moves) word_ = pattern_word<Width>(job, pattern, offset);
    const int end = static_cast<int>(job.length) - offset;
    dst += offset - static_cast<int>(column * Width);
    if (offset > 0 && end > Width) return store(dst, word_);
    if (job.prefetch_mask != 0) {
      const bool has_start = offset <= 0 && offset > -Width;
      const bool has_end = end > 0 && end <= Width;
      if (has_start && ((dst - offset) & job.prefetch_mask) != 0) prefetch(dst - offset);
      if (has_end && ((dst + end) & job.prefetch_mask) != 0) prefetch(dst + end - 1);
    }
    if constexpr (Width >= ragged_width) {
      if (offset < 0 || end < Width) return store_part(dst, word_, -offset, end);
    }
    store(dst, word_);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int offset_of(const Job& job, int64_t dst, uint32_t column) {
    return offset_in_run(&job, Width, static_cast<uint32_t>(dst), column);
  }

  Word<Width> word_{};
};

/// For words that tile their runs exactly, each thread keeping to one place in them.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION void fill_column(const Job& job, const uint32_t* pattern,
                                             Cursor cursor) {
  const uint32_t column = cursor.column;
  const Word<Width> value = pattern_word<Width>(job, pattern, static_cast<int>(column * Width));
  STRIDEFILL_NO_UNROLL
  for (; cursor.count > 0; walk_on(&job, &cursor, 1)) {
    if (ends_within_sector(&job, Width, static_cast<uint32_t>(cursor.at.dst), column)) {
      prefetch(cursor.at.dst);
    }
    store(cursor.at.dst, value);
  }
}

/// For any words, one at a time. Returns whether all indices were in range, as `fill_words` does.
template <Which Positions, Where Place, int Width>
KOKKOS_FORCEINLINE_FUNCTION bool fill_each_word(const Job& job, const uint32_t* pattern,
                                                Cursor cursor) {
  PatternWriter<Width> value(job, pattern, cursor);
  const uint32_t* diagonal_pattern = pattern + (Positions == which_matrix ? job.pattern_parts : 0);
  PatternWriter<Width> diagonal(job, diagonal_pattern, cursor);
  bool in_range = true;
  STRIDEFILL_NO_UNROLL
  for (; cursor.count > 0; walk_on(&job, &cursor, 1)) {
    Offsets at = cursor.at;
    if (!apply_index<Place>(job, at)) {
      in_range = false;
      continue;
    }
    if (Positions == which_masked && !is_selected(job, at)) continue;
    if constexpr (Positions == which_matrix) {
      // One store serves both values, so that a warp writes whole sectors.
      if (!is_written(&job, at.selector)) continue;
      const bool on_diagonal = at.selector == 0;
      PatternWriter<Width> chosen =
          on_diagonal ? PatternWriter<Width>(diagonal) : PatternWriter<Width>(value);
      chosen.write(job, on_diagonal ? diagonal_pattern : pattern, at.dst, cursor.column);
    } else {
      value.write(job, pattern, at.dst, cursor.column);
    }
  }
  return in_range;
}

template <Which Positions, Where Place, int Width>
KOKKOS_FORCEINLINE_FUNCTION bool fill_words(const Job& job, const uint32_t* pattern,
                                            const Cursor& cursor) {
  const bool in_step = job.lead_mask == 0 && !job.phase_moves;
  if constexpr (Positions == which_masked) {
    if (in_step) {
      masked_words<false, Width>(job, pattern, cursor);
      return true;
    }
  } else if constexpr (Place != where_strides) {
    if (in_step) return words_in_flight<false, Place, Width>(job, pattern, cursor);
  } else if constexpr (Positions == which_all) {
    if (in_step && job.column_step == 0) {
      fill_column<Width>(job, pattern, cursor);
      return true;
    }
  }
  return fill_each_word<Positions, Place, Width>(job, pattern, cursor);
}

}  // namespace stridefill::detail::grid
