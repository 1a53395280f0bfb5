/// \file
/// The typed kernels' access to memory, on Kokkos. A number has 2 to the power `shift` bytes.
#pragma once

#include "kernels/arithmetic/elements.h"
#include "kernels/kokkos/intrinsics.hpp"

namespace stridefill::detail::grid {

using Place = int64_t;

KOKKOS_FORCEINLINE_FUNCTION uint64_t load_number(Place from, int shift) {
  if (shift == 0) return *global<1>(from);
  if (shift == 1) return *global<2>(from);
  if (shift == 2) return *global<4>(from);
  const Word<8> word = load<8>(from);
  return uint64_t{word.parts[1]} << 32 | word.parts[0];
}

KOKKOS_FORCEINLINE_FUNCTION void store_number(Place to, uint64_t bits, int shift) {
  const auto low = static_cast<uint32_t>(bits);
  if (shift == 0) store<1>(to, {{low}});
  if (shift == 1) store<2>(to, {{low}});
  if (shift == 2) store<4>(to, {{low}});
  if (shift == 3) store<8>(to, {{low, static_cast<uint32_t>(bits >> 32)}});
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* pointer_to(Place place) {
  return reinterpret_cast<T*>(place);  // NOLINT(performance-no-int-to-ptr)
}

/// Combines by compare-and-swap, unless that would change nothing.
template <class Bits>
KOKKOS_FORCEINLINE_FUNCTION void swap_in(Place place, uint64_t other, int number, int combine) {
  Bits expected = *pointer_to<volatile Bits>(place);
  for (;;) {
    const auto wanted = static_cast<Bits>(combined(expected, other, number, combine));
    if (wanted == expected) return;
    const Bits found = Kokkos::atomic_compare_exchange(pointer_to<Bits>(place), expected, wanted);
    if (found == expected) return;
    expected = found;
  }
}

KOKKOS_FORCEINLINE_FUNCTION void combine_atomically(Place place, uint64_t other, int number,
                                                    int combine) {
  using Wide = unsigned long long;
  const bool is_wide = size_shift_of(number) == 3;
  if (combine != combine_sum) {
    is_wide ? swap_in<Wide>(place, other, number, combine)
            : swap_in<uint32_t>(place, other, number, combine);
  } else if (number == number_f32) {
    Kokkos::atomic_add(pointer_to<float>(place), single_of(other));
  } else if (number == number_f64) {
    Kokkos::atomic_add(pointer_to<double>(place), double_of(other));
  } else if (is_wide) {
    Kokkos::atomic_add(pointer_to<Wide>(place), static_cast<Wide>(other));
  } else {
    Kokkos::atomic_add(pointer_to<uint32_t>(place), static_cast<uint32_t>(other));
  }
}

}  // namespace stridefill::detail::grid
