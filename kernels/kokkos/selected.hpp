/// \file
/// The step that every masked kernel shares: a few words, each under a mask element of its own.
#pragma once

#include "kernels/kokkos/word.hpp"

namespace stridefill::detail::grid {

/// Words whose loads a thread has in flight together, against the registers that they take.
inline constexpr int words_deep = 8;

/// Those that are not present read as not selected.
template <int Size>
KOKKOS_FORCEINLINE_FUNCTION void load_masks(const Job& job, uint32_t present, int64_t address,
                                            int64_t step, uint32_t (&masks)[words_deep]) {
  STRIDEFILL_UNROLL
  for (int k = 0; k < words_deep; ++k, address += step) {
    // Not a conditional expression, in which nvcc leaves the rest of a short initialiser unset.
    Word<Size> mask;
    for (uint32_t& part : mask.parts) part = job.inverted;
    if ((present >> k & 1) != 0) mask = load<Size>(address);
    masks[k] = mask.parts[0] | mask.parts[Word<Size>::count - 1];
  }
}

/// Writes the selected ones of `words_deep` words, `step` apart. Bit `k` of `present` says whether
/// there is a `k`th. All the loads are in flight before the first is used. `value` is what a
/// fill writes, or the sign bits that a copy flips.
template <bool Copies, int Width>
KOKKOS_FORCEINLINE_FUNCTION void write_selected(const Job& job, int mask_size, uint32_t present,
                                                Offsets at, const Offsets& step,
                                                const Word<Width>& value) {
  uint32_t masks[words_deep];
  if (mask_size == 1) {
    load_masks<1>(job, present, at.selector, step.selector, masks);
  } else if (mask_size == 4) {
    load_masks<4>(job, present, at.selector, step.selector, masks);
  } else if (mask_size == 8) {
    load_masks<8>(job, present, at.selector, step.selector, masks);
  } else {
    load_masks<2>(job, present, at.selector, step.selector, masks);
  }
  const auto is_selected = [&](int k) { return (masks[k] != 0) != (job.inverted != 0); };
  if (job.prefetch_mask != 0) {
    STRIDEFILL_UNROLL
    for (int k = 0; k < words_deep; ++k) {
      if (is_selected(k)) prefetch(at.dst + k * step.dst);
    }
  }
  const uint32_t zeroed = Copies && job.zero_unselected ? present : 0;
  Word<Width> words[words_deep];
  STRIDEFILL_UNROLL
  for (int k = 0; k < words_deep; ++k, at.src += step.src) {
    words[k] = !Copies ? value : is_selected(k) ? load<Width>(at.src) : value;
  }
  STRIDEFILL_UNROLL
  for (int k = 0; k < words_deep; ++k, at.dst += step.dst) {
    if (is_selected(k) || (zeroed >> k & 1) != 0) store(at.dst, Copies ? words[k] ^ value : value);
  }
}

}  // namespace stridefill::detail::grid
