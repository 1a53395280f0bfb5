/// \file
/// What differs between CUDA, HIP, SYCL and a host compiler, which runs the same kernels for tests.
#pragma once

#include <Kokkos_Core.hpp>

#include "core/plan/two_languages.h"

namespace stridefill::detail::grid {

/// Four bytes at a time, in registers. A narrower word is in the low bytes of one part.
template <int Width>
struct Word {
  static constexpr int count = (Width + 3) / 4;
  uint32_t parts[count];

  KOKKOS_FORCEINLINE_FUNCTION Word operator^(const Word& other) const {
    Word result;
    STRIDEFILL_UNROLL
    for (int i = 0; i < count; ++i) result.parts[i] = parts[i] ^ other.parts[i];
    return result;
  }
};

/// What one aligned instruction moves.
template <int Width>
struct Stored;
#if defined(__CUDACC__)
#define STRIDEFILL_STORED(width, Type) \
  template <>                          \
  struct Stored<width> {               \
    using type = Type;                 \
  }
STRIDEFILL_STORED(8, uint2);
STRIDEFILL_STORED(16, uint4);
#else
#define STRIDEFILL_STORED(width, Type)    \
  template <>                             \
  struct Stored<width> {                  \
    using type [[gnu::may_alias]] = Type; \
  }
using TwoParts [[gnu::vector_size(8)]] = uint32_t;
using FourParts [[gnu::vector_size(16)]] = uint32_t;
STRIDEFILL_STORED(8, TwoParts);
STRIDEFILL_STORED(16, FourParts);
#endif
STRIDEFILL_STORED(1, std::uint8_t);
STRIDEFILL_STORED(2, std::uint16_t);
STRIDEFILL_STORED(4, uint32_t);
#undef STRIDEFILL_STORED

/// An address as a pointer that the compiler knows to be in global memory.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION auto global(int64_t address) {
  using Type = typename Stored<Width>::type;
#if defined(__HIP_DEVICE_COMPILE__)
  return (__attribute__((address_space(1))) Type*)address;
#elif defined(__SYCL_DEVICE_ONLY__)
  return (__attribute__((opencl_global)) Type*)address;
#else
  auto* pointer = reinterpret_cast<Type*>(address);  // NOLINT(performance-no-int-to-ptr)
#if defined(__CUDA_ARCH__) && CUDART_VERSION >= 11020
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
#endif
}

template <int Width>
KOKKOS_FORCEINLINE_FUNCTION Word<Width> word_of(const typename Stored<Width>::type bits) {
  if constexpr (Width <= 4) {
    return {{bits}};
#if defined(__CUDACC__)
  } else if constexpr (Width == 8) {
    return {{bits.x, bits.y}};
  } else {
    return {{bits.x, bits.y, bits.z, bits.w}};
#else
  } else if constexpr (Width == 8) {
    return {{bits[0], bits[1]}};
  } else {
    return {{bits[0], bits[1], bits[2], bits[3]}};
#endif
  }
}

template <int Width>
KOKKOS_FORCEINLINE_FUNCTION typename Stored<Width>::type stored(const Word<Width>& word) {
  using Type = typename Stored<Width>::type;
  const uint32_t* parts = word.parts;
  if constexpr (Width <= 4) {
    return static_cast<Type>(parts[0]);
  } else if constexpr (Width == 8) {
    return Type{parts[0], parts[1]};
  } else {
    return Type{parts[0], parts[1], parts[2], parts[3]};
  }
}

/// A team's scratch memory, so many bytes on, as a pointer that the compiler knows to be in it.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION auto in_scratch(unsigned char* scratch, uint32_t offset) {
  using Type = typename Stored<Width>::type;
  auto* pointer = reinterpret_cast<Type*>(scratch + offset);
#if defined(__HIP_DEVICE_COMPILE__)
  return (__attribute__((address_space(3))) Type*)pointer;
#elif defined(__SYCL_DEVICE_ONLY__)
  return (__attribute__((opencl_local)) Type*)pointer;
#else
#if defined(__CUDA_ARCH__) && CUDART_VERSION >= 11020
  __builtin_assume(__isShared(pointer));
#endif
  return pointer;
#endif
}

template <int Width>
KOKKOS_FORCEINLINE_FUNCTION Word<Width> load(int64_t address) {
  return word_of<Width>(*global<Width>(address));
}

template <int Width>
KOKKOS_FORCEINLINE_FUNCTION void store(int64_t address, const Word<Width>& word) {
  *global<Width>(address) = stored(word);
}

/// Prefetches a sector that is about to be written in part. Left to the cache, such a write costs
/// several times what a read and a write do.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] int64_t address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/// Whether this is true for over a quarter of a warp, all of which must vote.
///
/// A `Warp` is a struct from `warps/`. A warp (AMD's wavefront, SYCL's sub-group) has 2 to the
/// power `shift` threads, and a launch has whole ones. `count(condition)` is the number of its
/// threads for which the condition holds, or 0 where the hardware does not run so many threads in
/// step. `from_lane(value, lane)` is the value of its thread of that number. All its threads must
/// call that too, and only after a count above 0.
template <class Warp>
KOKKOS_FORCEINLINE_FUNCTION bool holds_for_many(bool condition) {
  return Warp::count(condition) > (1 << Warp::shift) / 4;
}

}  // namespace stridefill::detail::grid
