/// \file
/// Copies a source between any layouts: each item is one word of a run. Masked and indexed fills
/// wait for loads as copies do, and so share the first two loops.
///
/// A loop that returns a `bool` tells whether all its indices were in range.
#pragma once

#include "kernels/kokkos/indices.hpp"
#include "kernels/kokkos/selected.hpp"

namespace stridefill::detail::grid {

KOKKOS_FORCEINLINE_FUNCTION bool is_selected(const Job& job, const Offsets& at) {
  return (load_unsigned(job.selector_size, at.selector) != 0) != (job.inverted != 0);
}

/// The word that a thread fills with, or the sign bits that it flips, if the phase does not move.
template <bool Copies, int Width>
KOKKOS_FORCEINLINE_FUNCTION Word<Width> fixed_word(const Job& job, const uint32_t* pattern,
                                                   const Cursor& cursor) {
  const auto offset = static_cast<int>(cursor.column * Width);
  return Copies ? signs_word<Width>(job, pattern, offset)
                : pattern_word<Width>(job, pattern, offset);
}

/// For words under a mask that tile their runs exactly, and a pattern that stays in phase.
template <bool Copies, int Width>
KOKKOS_FORCEINLINE_FUNCTION void masked_words(const Job& job, const uint32_t* pattern,
                                              Cursor cursor) {
  const Word<Width> value = fixed_word<Copies, Width>(job, pattern, cursor);
  STRIDEFILL_NO_UNROLL
  for (; cursor.count > 0; walk_on(&job, &cursor, words_deep)) {
    const uint32_t present = (1U << smaller(cursor.count, words_deep)) - 1;
    write_selected<Copies>(job, job.selector_size, present, cursor.at, job.walk, value);
  }
}

/// The same with no mask. A few indices are loaded together, and then their words.
template <bool Copies, Where Place, int Width>
KOKKOS_FORCEINLINE_FUNCTION bool words_in_flight(const Job& job, const uint32_t* pattern,
                                                 Cursor cursor) {
  constexpr int depth = Width >= 8 || Place != where_strides ? words_deep / 2 : words_deep;
  const Word<Width> value = fixed_word<Copies, Width>(job, pattern, cursor);
  bool in_range = true;
  STRIDEFILL_NO_UNROLL
  for (; cursor.count > 0; walk_on(&job, &cursor, depth)) {
    Offsets at[depth];
    bool present[depth];
    Word<Width> words[depth];
    STRIDEFILL_UNROLL
    for (int k = 0; k < depth; ++k) {
      at[k] = moved(cursor.at, job.walk, k);
      present[k] = k < cursor.count && apply_index<Place>(job, at[k]);
      // Here and without a branch, the flag costs nvcc no occupancy.
      if (Place != where_strides) in_range &= present[k] | (k >= cursor.count);
    }
    STRIDEFILL_UNROLL
    for (int k = 0; k < depth; ++k) {
      words[k] = Copies && present[k] ? load<Width>(at[k].src) : Word<Width>{};
    }
    if (job.prefetch_mask != 0) {
      STRIDEFILL_UNROLL
      for (int k = 0; k < depth; ++k) {
        const uint32_t column = cursor.column + static_cast<uint32_t>(k) * job.column_step;
        const auto low_bits = static_cast<uint32_t>(at[k].dst);
        if (present[k] && ends_within_sector(&job, Width, low_bits, column)) prefetch(at[k].dst);
      }
    }
    STRIDEFILL_UNROLL
    for (int k = 0; k < depth; ++k) {
      if (present[k]) store(at[k].dst, words[k] ^ value);
    }
  }
  return in_range;
}

/// The 16 bytes that start `shift` bytes into `low`, and go on into `high`.
KOKKOS_FORCEINLINE_FUNCTION Word<16> shifted(const Word<16>& low, const Word<16>& high, int shift) {
  uint32_t parts[8];
  STRIDEFILL_UNROLL
  for (int i = 0; i < 8; ++i) parts[i] = i < 4 ? low.parts[i % 4] : high.parts[i % 4];
  // Registers cannot be indexed, so whole parts are dropped by two choices.
  STRIDEFILL_UNROLL
  for (int i = 0; i < 6; ++i) parts[i] = (shift & 8) != 0 ? parts[i + 2] : parts[i];
  STRIDEFILL_UNROLL
  for (int i = 0; i < 5; ++i) parts[i] = (shift & 4) != 0 ? parts[i + 1] : parts[i];
  Word<16> word;
  STRIDEFILL_UNROLL
  for (int i = 0; i < 4; ++i) {
    word.parts[i] = four_bytes_from(parts[i], parts[i + 1], static_cast<uint32_t>(shift));
  }
  return word;
}

/// Writes one aligned word of a run whose source is out of step with it. The word comes from the
/// two aligned words of the source that hold it, unless those would reach outside the run.
KOKKOS_FORCEINLINE_FUNCTION void copy_shifted_word(const Job& job, const uint32_t* pattern,
                                                   const Offsets& at, uint32_t column) {
  const int offset = offset_in_run(&job, 16, static_cast<uint32_t>(at.dst), column);
  const int lead = static_cast<int>(column * 16) - offset;
  const int end = static_cast<int>(job.length) - offset;
  const int64_t src = at.src - lead;
  const auto shift = static_cast<int>(src & 15);
  const Word<16> signs = signs_word<16>(job, pattern, offset);
  if (offset >= shift && end + shift >= 32) {
    return store(at.dst - lead, shifted(load<16>(src - shift),
                                        load<16>(src - shift + (shift > 0 ? 16 : 0)), shift) ^
                                    signs);
  }
  Word<16> word{};
  STRIDEFILL_UNROLL
  for (int i = 0; i < 16; ++i) {
    if (i >= -offset && i < end) word.parts[i / 4] |= load<1>(src + i).parts[0] << i % 4 * 8;
  }
  store_part(at.dst - lead, word ^ signs, -offset, end);
}

/// For any words, one at a time.
template <Which Positions, Where Place, int Width>
KOKKOS_FORCEINLINE_FUNCTION bool copy_each_word(const Job& job, const uint32_t* pattern,
                                                Cursor cursor) {
  bool in_range = true;
  STRIDEFILL_NO_UNROLL
  for (; cursor.count > 0; walk_on(&job, &cursor, 1)) {
    Offsets at = cursor.at;
    if (!apply_index<Place>(job, at)) {
      in_range = false;
    } else if (Positions == which_masked && !is_selected(job, at)) {
      if (job.zero_unselected) store(at.dst, Word<Width>{});
    } else if (Positions == which_all && Width == ragged_width && job.lead_mask != 0) {
      copy_shifted_word(job, pattern, at, cursor.column);
    } else {
      store(at.dst, load<Width>(at.src) ^ fixed_word<true, Width>(job, pattern, cursor));
    }
  }
  return in_range;
}

template <Which Positions, Where Place, int Width>
KOKKOS_FORCEINLINE_FUNCTION bool copy_words(const Job& job, const uint32_t* pattern,
                                            const Cursor& cursor) {
  static_assert(Positions == which_all || (Positions == which_masked && Place == where_strides));
  if (job.lead_mask != 0 || job.phase_moves) {
    return copy_each_word<Positions, Place, Width>(job, pattern, cursor);
  }
  bool in_range = true;
  if constexpr (Positions == which_masked) {
    masked_words<true, Width>(job, pattern, cursor);
  } else {
    in_range = words_in_flight<true, Place, Width>(job, pattern, cursor);
  }
  return in_range;
}

}  // namespace stridefill::detail::grid
