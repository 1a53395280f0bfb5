/// \file
/// What an element becomes under typed work, for every backend. For C++ and OpenCL C.
///
/// A number is passed as its bits, in the low end of 64, beside its `Number`. Where that is a
/// constant, inlining leaves only the code for it. No product may be fused with a sum. The pragmas
/// here see to that for Clang and OpenCL, the intrinsics for nvcc, and a flag of the build for GCC.
#ifndef STRIDEFILL_ELEMENTS_H
#define STRIDEFILL_ELEMENTS_H
#if !defined(__OPENCL_VERSION__) || defined(TYPED)

#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#else
#include "core/plan/fold.h"
#include "core/plan/work.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail)

/// The host refuses doubles on a device that has none, so there any type can stand in.
#if defined(__OPENCL_VERSION__) && !defined(cl_khr_fp64)
typedef long Double;
#else
typedef double Double;
#endif

typedef union {
  uint32_t bits;
  float real;
} SingleBits;

typedef union {
  uint64_t bits;
  Double real;
} DoubleBits;

STRIDEFILL_FUNCTION float single_of(uint64_t bits) {
  const SingleBits both = {(uint32_t)bits};
  return both.real;
}

STRIDEFILL_FUNCTION Double double_of(uint64_t bits) {
  const DoubleBits both = {bits};
  return both.real;
}

STRIDEFILL_FUNCTION uint32_t bits_of_single(float real) {
  SingleBits both;
  both.real = real;
  return both.bits;
}

STRIDEFILL_FUNCTION uint64_t bits_of_double(Double real) {
  DoubleBits both;
  both.real = real;
  return both.bits;
}

STRIDEFILL_FUNCTION uint64_t sign_bit_of(int number) {
  return (uint64_t)1 << ((8 << size_shift_of(number)) - 1);
}

/// The bit to flip in a number of this channel, if a mask of channels has it.
STRIDEFILL_FUNCTION uint64_t sign_in(uint64_t channels, int64_t channel, int number) {
  return (channels >> channel & 1) != 0 ? sign_bit_of(number) : 0;
}

/// `first ? a : b` with no branch, so that a loop round it can use vectors.
STRIDEFILL_FUNCTION uint32_t either(bool first, uint32_t a, uint32_t b) {
  return b ^ ((a ^ b) & (0U - (uint32_t)first));
}

// A half has 13 bits of fraction less than a single, and its exponent's bias is 112 less.

STRIDEFILL_FUNCTION uint32_t single_of_half(uint32_t bits) {
  const uint32_t size = bits & 0x7FFFU;
  const uint32_t subnormal = bits_of_single((float)(int32_t)size * 0x1p-24F);
  const uint32_t bias = either(size >= 0x7C00U, 224U << 23, 112U << 23);
  return (bits & 0x8000U) << 16 | either(size < 0x400U, subnormal, (size << 13) + bias);
}

/// Drops so many low bits, and rounds to nearest even: with 2 of them, 0b110 and 0b1010 give 0b10.
STRIDEFILL_FUNCTION uint32_t rounded_off(uint32_t bits, int dropped) {
  return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

STRIDEFILL_FUNCTION uint32_t half_of_single(uint32_t bits) {
  const uint32_t size = bits & 0x7FFFFFFFU;
  const bool is_subnormal = (int32_t)size < 113 << 23;
  // The last place of 0.5 is a half's least subnormal, so adding 0.5 rounds to a count of those.
  const float sum = single_of(either(is_subnormal, size, 0)) + 0.5F;
  const uint32_t finite = either(is_subnormal, bits_of_single(sum) - bits_of_single(0.5F),
                                 rounded_off(size - (112U << 23), 13));
  const uint32_t beyond = either((int32_t)size > 0x7F800000, 0x7E00U, 0x7C00U);
  return (bits >> 16 & 0x8000U) | either((int32_t)size >= 143 << 23, beyond, finite);
}

STRIDEFILL_FUNCTION uint32_t bfloat_of_single(uint32_t bits) {
  const bool is_nan = (int32_t)(bits & 0x7FFFFFFFU) > 0x7F800000;
  return either(is_nan, bits >> 16 | 0x40U, rounded_off(bits, 16));
}

/// Rounds towards zero, and sets the last bit if that lost anything. Rounding the result again, to
/// at least two bits fewer, gives what rounding the double once would.
STRIDEFILL_FUNCTION uint32_t odd_single_of_double(uint64_t bits) {
  const float nearest = (float)double_of(bits);
  const uint64_t back = bits_of_double((Double)nearest);
  return (bits_of_single(nearest) - (uint32_t)(back > bits)) | (uint32_t)(back != bits);
}

/// The first half of a conversion between two different real types.
STRIDEFILL_FUNCTION uint32_t to_single(uint64_t bits, int from, int to) {
  if (from == number_f16) return single_of_half((uint32_t)bits);
  if (from == number_bf16) return (uint32_t)bits << 16;
  if (from == number_f32) return (uint32_t)bits;
  return to == number_f32 ? bits_of_single((float)double_of(bits)) : odd_single_of_double(bits);
}

/// The second half.
STRIDEFILL_FUNCTION uint64_t from_single(uint32_t bits, int to) {
  if (to == number_f16) return half_of_single(bits);
  if (to == number_bf16) return bfloat_of_single(bits);
  return to == number_f32 ? bits : bits_of_double((Double)single_of(bits));
}

// From here on, a number is not of 2 bytes.

STRIDEFILL_FUNCTION uint64_t sum_of(uint64_t a, uint64_t b, int number) {
  if (number == number_f32) return bits_of_single(single_of(a) + single_of(b));
  if (number == number_f64) return bits_of_double(double_of(a) + double_of(b));
  return size_shift_of(number) == 2 ? (uint32_t)(a + b) : a + b;
}

/// Of two real numbers.
STRIDEFILL_FUNCTION uint64_t product_of(uint64_t a, uint64_t b, int number) {
#if defined(__clang__) && !defined(__OPENCL_VERSION__) && !defined(__NVCC__)
#pragma clang fp contract(off)
#endif
#ifdef __CUDA_ARCH__
  if (number == number_f32) return bits_of_single(__fmul_rn(single_of(a), single_of(b)));
  return bits_of_double(__dmul_rn(double_of(a), double_of(b)));
#else
  if (number == number_f32) return bits_of_single(single_of(a) * single_of(b));
  return bits_of_double(double_of(a) * double_of(b));
#endif
}

STRIDEFILL_FUNCTION bool is_nan(uint64_t bits, int number) {
  if (number == number_f32) return (bits & 0x7FFFFFFFU) > 0x7F800000U;
  return number == number_f64 && (bits & ~sign_bit_of(number)) > (uint64_t)0x7FF << 52;
}

/// Bits whose unsigned order is the order of the numbers, with -0 below +0.
STRIDEFILL_FUNCTION uint64_t rank_of(uint64_t bits, int number) {
  const uint64_t sign = sign_bit_of(number);
  if (number == number_u32 || number == number_u64) return bits;
  const bool runs_backwards = number <= number_f64 && (bits & sign) != 0;
  return bits ^ (runs_backwards ? sign | (sign - 1) : sign);
}

/// What a destination that holds `own` becomes.
STRIDEFILL_FUNCTION uint64_t combined(uint64_t own, uint64_t other, int number, int combine) {
  if (combine == combine_replace) return other;
  if (combine == combine_sum) return sum_of(own, other, number);
  const bool is_lesser = rank_of(other, number) < rank_of(own, number);
  const bool wins =
      is_nan(other, number) || (!is_nan(own, number) && is_lesser == (combine == combine_min));
  return wins ? other : own;
}

/// `cells * h` for `formula_neumann`, where the ghost has this index and its cell that one.
STRIDEFILL_FUNCTION uint64_t distance_between(int64_t ghost, int64_t cell, uint64_t h, int number) {
  const int64_t cells = ghost < cell ? cell - ghost : ghost - cell;
  const uint64_t real =
      number == number_f32 ? bits_of_single((float)cells) : bits_of_double((Double)cells);
  return product_of(real, h, number);
}

/// What a ghost becomes under a `Formula`.
STRIDEFILL_FUNCTION uint64_t ghost_of(uint64_t x, uint64_t v, uint64_t distance, int formula,
                                      int number) {
  if (formula == formula_copy) return x;
  if (formula == formula_value) return v;
  if (formula == formula_dirichlet)
    return sum_of(sum_of(v, v, number), x ^ sign_bit_of(number), number);
  return sum_of(x, formula == formula_plus ? v : product_of(distance, v, number), number);
}

/// The ghost, or +0 where that is 0 or points into the domain from this side.
STRIDEFILL_FUNCTION uint64_t kept_outward(uint64_t ghost, bool is_high, int number) {
  const uint64_t sign = sign_bit_of(number);
  const bool leaves = ((ghost & sign) == 0) == is_high && (ghost & ~sign) != 0;
  return leaves || is_nan(ghost, number) ? ghost : 0;
}

STRIDEFILL_END_NAMESPACE
#endif
#endif
