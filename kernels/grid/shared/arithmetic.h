/// \file
/// The bit tricks that all grid kernels share. For C++ and OpenCL C.
#ifndef STRIDEFILL_GRID_ARITHMETIC_H
#define STRIDEFILL_GRID_ARITHMETIC_H

#ifndef __OPENCL_VERSION__
#include "core/plan/two_languages.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

/// How many bits `n` has, up to its highest set one: 3 for 5, and 0 for 0.
STRIDEFILL_FUNCTION int bit_width(uint32_t n) {
#if defined(__OPENCL_VERSION__)
  return 32 - (int)clz(n);
#elif defined(__CUDA_ARCH__)
  return 32 - __clz((int)n);
#else
  return n == 0 ? 0 : 32 - __builtin_clz(n);
#endif
}

/// The upper 32 bits of a product.
STRIDEFILL_FUNCTION uint32_t high_product(uint32_t a, uint32_t b) {
#if defined(__OPENCL_VERSION__)
  return mul_hi(a, b);
#elif defined(__CUDA_ARCH__)
  return __umulhi(a, b);
#else
  return (uint32_t)((uint64_t)a * b >> 32);
#endif
}

STRIDEFILL_FUNCTION int smaller(int a, int b) { return a < b ? a : b; }

/// A number to divide by, with the multiplier that `divide` needs. `divisor_of` makes one.
typedef struct Divisor {
  uint32_t value;
  uint32_t multiplier;
} Divisor;

/// `n / by.value` for `n` below 2^31, by one multiplication, as a GPU has no quick division.
///
/// It multiplies by 2^(32 + s) / value, rounded up, and shifts right by 32 + s, where 2^s is the
/// value rounded up to a power of two. That factor has 33 bits, so `multiplier` holds the low 32,
/// and adding `n` stands for the top one. For the value 3, s is 2 and the multiplier 0x55555556,
/// about a third of 2^32: 10 becomes (3 + 10) >> 2 = 3.
STRIDEFILL_FUNCTION uint32_t divide(uint32_t n, Divisor by) {
  return ((uint32_t)((uint64_t)n * by.multiplier >> 32) + n) >> bit_width(by.value - 1);
}

STRIDEFILL_FUNCTION uint32_t modulo(uint32_t n, Divisor by) { return n - divide(n, by) * by.value; }

/// The four bytes that start `skipped` bytes, 0 to 3, into the eight of `low` and then `high`.
STRIDEFILL_FUNCTION uint32_t four_bytes_from(uint32_t low, uint32_t high, uint32_t skipped) {
  return (uint32_t)(((uint64_t)high << 32 | low) >> (skipped % 4 * 8));
}

/// Bit `i` says whether byte `i` of four is not zero: the bytes 00 05 00 80 give 0b1010.
STRIDEFILL_FUNCTION uint32_t nonzero_bytes(uint32_t bytes) {
  // Adding 0x7F to a byte's low seven bits carries into its top bit, unless they are all zero.
  const uint32_t tops = (((bytes & 0x7F7F7F7FU) + 0x7F7F7F7FU) | bytes) & 0x80808080U;
  // The factor's four bits move the tops, at 7, 15, 23 and 31, to the bits 28 to 31.
  return tops * 0x00204081U >> 28;
}

/// Likewise for the first `lanes` elements of `size` bytes each, which `parts` holds in a row.
STRIDEFILL_FUNCTION uint32_t nonzero_lanes(const uint32_t* parts, int lanes, int size) {
  uint32_t bits = 0;
  STRIDEFILL_UNROLL
  for (int i = 0; i < 4; ++i) {
    const int first = size == 8 ? 2 * i : size == 4 ? i : i / 2;
    if (size == 1) {
      if (4 * i < lanes) bits |= nonzero_bytes(parts[i]) << 4 * i;
    } else if (i < lanes) {  // A mask wider than bytes has four lanes at most.
      uint32_t element = size == 2 ? parts[first] >> (i % 2 * 16) & 0xFFFF : parts[first];
      if (size == 8) element |= parts[first + 1];
      bits |= (element != 0 ? 1U : 0U) << i;
    }
  }
  return bits;
}

STRIDEFILL_END_NAMESPACE
#endif
