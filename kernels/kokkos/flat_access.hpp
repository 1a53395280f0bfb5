/// \file
/// The flat kernel's loads and stores. It is so short that the way nvcc compiles them shows.
///
/// nvcc does not know that an address which was a number is in global memory, and does not always
/// keep that in mind when it is told. So for CUDA the instructions are spelt out. They also stay in
/// the order in which they are written.
#pragma once

#include "kernels/kokkos/intrinsics.hpp"

namespace stridefill::detail::grid {

/// The address of a word, by its place in an operand.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION int64_t address_of(int64_t origin, uint32_t place) {
  int64_t address = origin + int64_t{static_cast<int>(place)} * Width;
#if defined(__CUDA_ARCH__)
  // Keeps this sum from moving under the condition of the access, which loads the origin anew.
  asm volatile("" : "+l"(address));
#endif
  return address;
}

/// With `LeavesFirst`, the word's line is marked to leave the cache before others do.
template <int Width, bool LeavesFirst>
KOKKOS_FORCEINLINE_FUNCTION Word<Width> load_flat(int64_t address) {
#if defined(__CUDA_ARCH__)
  Word<Width> word;
  [[maybe_unused]] uint32_t* p = word.parts;
  if constexpr (LeavesFirst) {
    word = word_of<Width>(__ldcs(global<Width>(address)));
  } else if constexpr (Width == 1) {
    asm volatile("ld.global.u8 %0, [%1];" : "=r"(p[0]) : "l"(address));
  } else if constexpr (Width == 2) {
    asm volatile("ld.global.u16 %0, [%1];" : "=r"(p[0]) : "l"(address));
  } else if constexpr (Width == 4) {
    asm volatile("ld.global.u32 %0, [%1];" : "=r"(p[0]) : "l"(address));
  } else if constexpr (Width == 8) {
    asm volatile("ld.global.v2.u32 {%0, %1}, [%2];" : "=r"(p[0]), "=r"(p[1]) : "l"(address));
  } else {
    asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(p[0]), "=r"(p[1]), "=r"(p[2]), "=r"(p[3])
                 : "l"(address));
  }
  return word;
#else
  return load<Width>(address);
#endif
}

template <int Width>
KOKKOS_FORCEINLINE_FUNCTION void store_flat(int64_t address, const Word<Width>& word) {
#if defined(__CUDA_ARCH__)
  const uint32_t* p = word.parts;
  if constexpr (Width == 1) {
    asm volatile("st.global.u8 [%0], %1;" ::"l"(address), "r"(p[0]));
  } else if constexpr (Width == 2) {
    asm volatile("st.global.u16 [%0], %1;" ::"l"(address), "r"(p[0]));
  } else if constexpr (Width == 4) {
    asm volatile("st.global.u32 [%0], %1;" ::"l"(address), "r"(p[0]));
  } else if constexpr (Width == 8) {
    asm volatile("st.global.v2.u32 [%0], {%1, %2};" ::"l"(address), "r"(p[0]), "r"(p[1]));
  } else {
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(p[0]), "r"(p[1]),
                 "r"(p[2]), "r"(p[3]));
  }
#else
  store(address, word);
#endif
}

}  // namespace stridefill::detail::grid
