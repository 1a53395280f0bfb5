/// \file
/// The items that one thread of the flat kernel holds, and the steps of writing them.
#pragma once

#include "kernels/grid/shared/flat_job.h"
#include "kernels/kokkos/flat_access.hpp"

namespace stridefill::detail::grid {

/// The value's word of this number.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION Word<Width> flat_value_word(const FlatJob& job, uint32_t number) {
  Word<Width> word;
  STRIDEFILL_UNROLL
  for (int i = 0; i < Word<Width>::count; ++i) {
    word.parts[i] = flat_pattern_part(&job, Width, number, i);
  }
  return word;
}

/// `Count` items, each of so many `Words` of this `Width`. Each step takes all of them, so that
/// their loads are in flight together.
template <class Warp, int Width, int Words, int Count>
struct FlatItems {
  static constexpr uint32_t warp_threads = 1U << Warp::shift;

  FlatPlace places[Count] = {};
  bool is_selected[Count] = {};
  Word<Width> words[Count][Words] = {};

  KOKKOS_FORCEINLINE_FUNCTION void select_all() {
    STRIDEFILL_UNROLL
    for (int k = 0; k < Count; ++k) is_selected[k] = true;
  }

  template <bool LeavesFirst>
  KOKKOS_FORCEINLINE_FUNCTION void select_by_mask(const FlatJob& job) {
    uint32_t masks[Count];
    if (job.selector_size == 1) {
      load_masks<1, LeavesFirst>(job, masks);
    } else if (job.selector_size == 4) {
      load_masks<4, LeavesFirst>(job, masks);
    } else if (job.selector_size == 8) {
      load_masks<8, LeavesFirst>(job, masks);
    } else {
      load_masks<2, LeavesFirst>(job, masks);
    }
    STRIDEFILL_UNROLL
    for (int k = 0; k < Count; ++k) is_selected[k] = (masks[k] != 0) != (job.inverted != 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_selected_items(const FlatJob& job) const {
    STRIDEFILL_UNROLL
    for (int k = 0; k < Count; ++k) {
      const int64_t dst = address_of<Width>(job.origin.dst, places[k].dst);
      if (is_selected[k]) prefetch(dst);
      // A long pixel often ends in a sector in which no other starts.
      if (Words > 1 && Width >= 4 && is_selected[k]) prefetch(dst + int64_t{Words - 1} * Width);
    }
  }

  /// `first` is the number of the first item, here and below.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_ends_of_runs(const FlatJob& job, uint32_t first) const {
    STRIDEFILL_UNROLL
    for (uint32_t k = 0; k < Count; ++k) {
      const int64_t dst = address_of<Width>(job.origin.dst, places[k].dst);
      const auto low_bits = static_cast<uint32_t>(dst);
      if (flat_word_ends_within_sector(&job, Width, low_bits, first + warp_threads * k)) {
        prefetch(dst);
      }
    }
  }

  /// If the value is longer than an item, the item's number tells which word of it to take.
  KOKKOS_FORCEINLINE_FUNCTION void take_value(const FlatJob& job, uint32_t first) {
    constexpr uint32_t phases = Count < flat_phases ? Count : int{flat_phases};
    STRIDEFILL_UNROLL
    for (uint32_t k = 0; k < phases; ++k) {
      STRIDEFILL_UNROLL
      for (uint32_t i = 0; i < Words; ++i) words[k][i] = flat_value_word<Width>(job, i);
    }
    if (Words == 1 && job.words_in_pattern.value > 1) {
      STRIDEFILL_UNROLL
      for (uint32_t k = 0; k < phases; ++k) {
        const uint32_t number = modulo(first + warp_threads * k, job.words_in_pattern);
        words[k][0] = flat_value_word<Width>(job, number);
      }
    }
    STRIDEFILL_UNROLL
    for (uint32_t k = phases; k < Count; ++k) {
      STRIDEFILL_UNROLL
      for (int i = 0; i < Words; ++i) words[k][i] = words[k % phases][i];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void take_source(const FlatJob& job) {
    if (job.inputs_leave_first) return load_source<true>(job);
    load_source<false>(job);
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_selected(const FlatJob& job) const {
    STRIDEFILL_UNROLL
    for (int k = 0; k < Count; ++k) {
      const int64_t dst = address_of<Width>(job.origin.dst, places[k].dst);
      STRIDEFILL_UNROLL
      for (int i = 0; i < Words; ++i) {
        if (is_selected[k]) store_flat(dst + int64_t{i} * Width, words[k][i]);
      }
    }
  }

 private:
  template <int Size, bool LeavesFirst>
  KOKKOS_FORCEINLINE_FUNCTION void load_masks(const FlatJob& job, uint32_t* masks) const {
    STRIDEFILL_UNROLL
    for (int k = 0; k < Count; ++k) {
      const int64_t address = job.origin.selector + static_cast<int>(places[k].selector);
      const Word<Size> mask = load_flat<Size, LeavesFirst>(address);
      masks[k] = mask.parts[0] | mask.parts[Word<Size>::count - 1];
    }
  }

  template <bool LeavesFirst>
  KOKKOS_FORCEINLINE_FUNCTION void load_source(const FlatJob& job) {
    STRIDEFILL_UNROLL
    for (int k = 0; k < Count; ++k) {
      const int64_t src = address_of<Width>(job.origin.src, places[k].src);
      STRIDEFILL_UNROLL
      for (int i = 0; i < Words; ++i) {
        if (is_selected[k]) words[k][i] = load_flat<Width, LeavesFirst>(src + int64_t{i} * Width);
      }
    }
  }
};

}  // namespace stridefill::detail::grid
