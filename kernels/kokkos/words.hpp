/// \file
/// The kernel for any layout: each item is one word of a run.
#pragma once

#include "kernels/kokkos/selected.hpp"

namespace stridefill::detail::grid {

/// Stores the bytes of an aligned word from `begin` to `end`, which may lie outside it.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION void store_part(int64_t address, const Word<Width>& word, int begin,
                                            int end) {
  STRIDEFILL_UNROLL
  for (int i = 0; i < Width; i += 4) {
    const uint32_t part = word.parts[i / 4];
    if (begin <= i && i + 4 <= end) {
      store<4>(address + i, {{part}});
    } else if (begin < i + 4 && i < end) {
      STRIDEFILL_UNROLL
      for (int k = 0; k < 4; ++k) {
        if (begin <= i + k && i + k < end) store<1>(address + i + k, {{part >> 8 * k}});
      }
    }
  }
}

/// A thread's share of the value, kept in phase as it walks.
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
    if (job.prefetches) {
      const auto low = static_cast<int>(dst & (sector - 1));
      if (offset <= 0 && offset > -Width && low != offset) prefetch(dst - offset);
      if (end > 0 && end <= Width && low + end != sector) prefetch(dst + end - 1);
    }
    if constexpr (Width >= ragged_width) {
      if (offset < 0 || end < Width) return store_part(dst, word_, -offset, end);
    }
    store(dst, word_);
  }

 private:
  /// Where in its run the item starts. Wide items start from an aligned address before the run.
  KOKKOS_FORCEINLINE_FUNCTION static int offset_of(const Job& job, int64_t dst, uint32_t column) {
    const uint32_t along = column * Width;
    const uint32_t lead =
        Width >= ragged_width ? (static_cast<uint32_t>(dst) - along) & job.lead_mask : 0;
    return static_cast<int>(along - lead);
  }

  Word<Width> word_{};
};

/// A mask element or an index.
KOKKOS_FORCEINLINE_FUNCTION uint64_t load_selector(const Job& job, const Cursor& cursor) {
  const int64_t address = cursor.at.selector;
  if (job.selector_size == 1) return load<1>(address).parts[0];
  if (job.selector_size == 2) return load<2>(address).parts[0];
  if (job.selector_size == 4) return load<4>(address).parts[0];
  const Word<8> word = load<8>(address);
  return uint64_t{word.parts[1]} << 32 | word.parts[0];
}

/// For words that tile their runs exactly, each thread keeping to one place in them.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION void fill_column(const Job& job, const uint32_t* pattern,
                                             Cursor cursor) {
  const uint32_t offset = cursor.column * Width;
  const Word<Width> value = pattern_word<Width>(job, pattern, static_cast<int>(offset));
  const uint32_t start_bits = job.prefetches && offset == 0 ? sector - 1 : 0;
  const uint32_t end_bits = job.prefetches && offset + Width == job.length ? sector - 1 : 0;
  STRIDEFILL_NO_UNROLL
  for (; cursor.count > 0; cursor.step(job)) {
    const auto low = static_cast<uint32_t>(cursor.at.dst);
    if (((low & start_bits) | ((low + Width) & end_bits)) != 0) prefetch(cursor.at.dst);
    store(cursor.at.dst, value);
  }
}

/// For words that tile their runs exactly, and a value that stays in phase.
template <bool Copies, int Width>
KOKKOS_FORCEINLINE_FUNCTION void masked_words(const Job& job, const uint32_t* pattern,
                                              Cursor cursor) {
  const Word<Width> value =
      Copies ? Word<Width>{}
             : pattern_word<Width>(job, pattern, static_cast<int>(cursor.column * Width));
  STRIDEFILL_NO_UNROLL
  for (; cursor.count > 0; cursor.count -= words_deep, move(cursor.at, job.walk, words_deep)) {
    const uint32_t present = (1U << smaller(cursor.count, words_deep)) - 1;
    write_selected<Copies>(job, job.selector_size, present, cursor.at, job.walk, value);
  }
}

template <int Width>
KOKKOS_FORCEINLINE_FUNCTION void count_skipped(const Job& job, Cursor cursor) {
  using Count = std::conditional_t<Width == 8, unsigned long long, unsigned>;
  Count skipped = 0;
  for (; cursor.count > 0; cursor.step(job)) {
    if (load_selector(job, cursor) >= job.index_limit) ++skipped;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (skipped > 0) Kokkos::atomic_add(reinterpret_cast<Count*>(job.origin.dst), skipped);
}

template <Action Act, int Width>
KOKKOS_FORCEINLINE_FUNCTION void write_words(const Job& job, const uint32_t* pattern,
                                             Cursor cursor) {
  if constexpr (Act == Action::masked_copy) {
    masked_words<true, Width>(job, pattern, cursor);
  } else if constexpr (Act == Action::count_skipped) {
    count_skipped<Width>(job, cursor);
  } else if (Act == Action::fill && job.lead_mask == 0 && job.column_step == 0) {
    fill_column<Width>(job, pattern, cursor);
  } else if (Act == Action::masked_fill && job.lead_mask == 0 && !job.phase_moves) {
    masked_words<false, Width>(job, pattern, cursor);
  } else {
    PatternWriter<Width> value(job, pattern, cursor);
    const uint32_t* diagonal_pattern = pattern + (Act == Action::identity ? job.pattern_words : 0);
    PatternWriter<Width> diagonal(job, diagonal_pattern, cursor);
    STRIDEFILL_NO_UNROLL
    for (; cursor.count > 0; cursor.step(job)) {
      int64_t dst = cursor.at.dst;
      if constexpr (Act == Action::masked_fill) {
        if ((load_selector(job, cursor) != 0) == (job.inverted != 0)) continue;
      }
      if constexpr (Act == Action::indexed) {
        const uint64_t index = load_selector(job, cursor);
        if (index >= job.index_limit) continue;
        dst += static_cast<int64_t>(index) * job.index_stride;
      }
      if constexpr (Act == Action::identity) {
        // One store serves both values, so that a warp writes whole sectors.
        if (!is_written(job, cursor.at.selector)) continue;
        const bool on_diagonal = cursor.at.selector == 0;
        PatternWriter<Width> chosen =
            on_diagonal ? PatternWriter<Width>(diagonal) : PatternWriter<Width>(value);
        chosen.write(job, on_diagonal ? diagonal_pattern : pattern, dst, cursor.column);
      } else {
        value.write(job, pattern, dst, cursor.column);
      }
    }
  }
}

}  // namespace stridefill::detail::grid
