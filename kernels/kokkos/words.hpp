/// \file
/// The kernel for any layout: each item is one word of a run.
#pragma once

#include "kernels/kokkos/cursor.hpp"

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
                                            const Cursor& first)
      : word_(pattern_word<Width>(job, pattern, offset_of(job, first.at.dst, first.column))) {}

  KOKKOS_FORCEINLINE_FUNCTION void write(const Job& job, const uint32_t* pattern, int64_t dst,
                                         uint32_t column) {
    const int offset = offset_of(job, dst, column);
    if (job.phase_moves) word_ = pattern_word<Width>(job, pattern, offset);
    if constexpr (Width >= ragged_width) {
      dst += offset - static_cast<int>(column * Width);
      const int end = static_cast<int>(job.length) - offset;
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

  Word<Width> word_;
};

KOKKOS_FORCEINLINE_FUNCTION uint64_t load_index(int64_t address, int size) {
  if (size == 4) return load<4>(address).parts[0];
  const Word<8> word = load<8>(address);
  return uint64_t{word.parts[1]} << 32 | word.parts[0];
}

/// Bit `k` says whether the mask is non-zero at the `k`th of the next `Depth` items. All the loads
/// are in flight before the first is used.
template <int Size, int Depth>
KOKKOS_FORCEINLINE_FUNCTION uint32_t nonzero_items(const Job& job, const Cursor& cursor) {
  Word<Size> words[Depth];
  STRIDEFILL_UNROLL
  for (int k = 0; k < Depth; ++k) {
    words[k] =
        k < cursor.count ? load<Size>(cursor.at.selector + k * job.walk.selector) : Word<Size>{};
  }
  uint32_t bits = 0;
  STRIDEFILL_UNROLL
  for (int k = 0; k < Depth; ++k) {
    if ((words[k].parts[0] | words[k].parts[Word<Size>::count - 1]) != 0) bits |= 1U << k;
  }
  return bits;
}

template <int Depth>
KOKKOS_FORCEINLINE_FUNCTION uint32_t selected_items(const Job& job, const Cursor& cursor,
                                                    uint32_t present) {
  const int size = job.selector_size;
  const uint32_t bits = size == 1   ? nonzero_items<1, Depth>(job, cursor)
                        : size == 4 ? nonzero_items<4, Depth>(job, cursor)
                        : size == 8 ? nonzero_items<8, Depth>(job, cursor)
                                    : nonzero_items<2, Depth>(job, cursor);
  return job.inverted ? bits ^ present : bits;
}

template <Action Act, int Width>
KOKKOS_FORCEINLINE_FUNCTION void masked_words(const Job& job, const uint32_t* pattern,
                                              Cursor cursor) {
  // Loads in flight for each thread, against its registers.
  constexpr int depth = Width <= 8 ? 8 : 4;
  PatternWriter<Width> value(job, pattern, cursor);
  while (cursor.count > 0) {
    const uint32_t present = (1U << (cursor.count < depth ? cursor.count : depth)) - 1;
    const uint32_t selected = selected_items<depth>(job, cursor, present);
    const uint32_t written = job.zero_unselected ? present : selected;
    [[maybe_unused]] Word<Width> sources[depth];
    if constexpr (Act == Action::masked_copy) {
      STRIDEFILL_UNROLL
      for (int k = 0; k < depth; ++k) {
        sources[k] = (selected >> k & 1) != 0 ? load<Width>(cursor.at.src + k * job.walk.src)
                                              : Word<Width>{};
      }
    }
    STRIDEFILL_UNROLL
    for (int k = 0; k < depth; ++k, cursor.step(job)) {
      if ((written >> k & 1) == 0) continue;
      if constexpr (Act == Action::masked_copy) {
        store(cursor.at.dst, sources[k]);
      } else {
        value.write(job, pattern, cursor.at.dst, cursor.column);
      }
    }
  }
}

template <int Width>
KOKKOS_FORCEINLINE_FUNCTION void count_skipped(const Job& job, Cursor cursor) {
  using Count = std::conditional_t<Width == 8, unsigned long long, unsigned>;
  Count skipped = 0;
  for (; cursor.count > 0; cursor.step(job)) {
    if (load_index(cursor.at.selector, job.selector_size) >= job.index_limit) ++skipped;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (skipped > 0) Kokkos::atomic_add(reinterpret_cast<Count*>(job.origin.dst), skipped);
}

template <Action Act, int Width>
KOKKOS_FORCEINLINE_FUNCTION void write_words(const Job& job, const uint32_t* pattern,
                                             Cursor cursor) {
  if constexpr (Act == Action::masked_fill || Act == Action::masked_copy) {
    masked_words<Act, Width>(job, pattern, cursor);
  } else if constexpr (Act == Action::count_skipped) {
    count_skipped<Width>(job, cursor);
  } else {
    PatternWriter<Width> value(job, pattern, cursor);
    const uint32_t* diagonal_pattern = pattern + (Act == Action::identity ? job.pattern_words : 0);
    PatternWriter<Width> diagonal(job, diagonal_pattern, cursor);
    STRIDEFILL_NO_UNROLL
    for (; cursor.count > 0; cursor.step(job)) {
      int64_t dst = cursor.at.dst;
      if constexpr (Act == Action::indexed) {
        const uint64_t index = load_index(cursor.at.selector, job.selector_size);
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
