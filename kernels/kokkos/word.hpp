/// \file
/// Making, choosing and storing single words.
#pragma once

#include "kernels/grid/shared/job.h"
#include "kernels/kokkos/intrinsics.hpp"

namespace stridefill::detail::grid {

/// The word of the pattern that starts `offset` bytes into a run.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION Word<Width> pattern_word(const Job& job, const uint32_t* pattern,
                                                     int offset) {
  const uint32_t phase = phase_at(&job, offset);
  Word<Width> word;
  STRIDEFILL_UNROLL
  for (int i = 0; i < Word<Width>::count; ++i) word.parts[i] = pattern_part(pattern + i, phase);
  return word;
}

/// The bits of a source's word that are flipped.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION Word<Width> signs_word(const Job& job, const uint32_t* pattern,
                                                   int offset) {
  return job.negates ? pattern_word<Width>(job, pattern, offset) : Word<Width>{};
}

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

/// A mask element or an index.
KOKKOS_FORCEINLINE_FUNCTION uint64_t load_unsigned(int size, int64_t address) {
  if (size == 1) return load<1>(address).parts[0];
  if (size == 2) return load<2>(address).parts[0];
  if (size == 4) return load<4>(address).parts[0];
  const Word<8> word = load<8>(address);
  return uint64_t{word.parts[1]} << 32 | word.parts[0];
}

}  // namespace stridefill::detail::grid
