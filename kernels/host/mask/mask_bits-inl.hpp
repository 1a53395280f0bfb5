/// \file
/// Reads up to 64 mask elements as the bits of one integer.

// Highway includes this file once for each instruction set.
#if defined(STRIDEFILL_MASK_BITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEFILL_MASK_BITS_INL
#undef STRIDEFILL_MASK_BITS_INL
#else
#define STRIDEFILL_MASK_BITS_INL
#endif

#include <hwy/highway.h>

#include "core/plan/plan.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/runs/offset_table.hpp"

// AVX-512 loads and stores any subset of a vector's bytes, and touches no other. Elsewhere
// Highway's masked stores are slow, or rewrite the lanes that are not selected.
#undef STRIDEFILL_MASKED_STORES
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3 && HWY_MAX_BYTES == 64
#define STRIDEFILL_MASKED_STORES 1
#else
#define STRIDEFILL_MASKED_STORES 0
#endif

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE uint64_t zero_lanes(D d, hn::VFromD<D> vector) {
  uint64_t bits = 0;
  hn::StoreMaskBits(d, hn::Eq(vector, hn::Zero(d)), reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// The bits of a whole block's contiguous mask. The mask's later lines are prefetched, since a
/// wide mask is most of what such a kernel reads.
template <class T>
HWY_INLINE uint64_t nonzero_bits_of_block(const Byte* mask) {
  for (int64_t i = 0; i < block_runs * int64_t{sizeof(T)}; i += cache_line) {
    prefetch<for_reading>(address_of(mask) + prefetch_distance + i);
  }
  const hn::CappedTag<T, block_runs / sizeof(T)> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const T* const elements = reinterpret_cast<const T*>(mask);
  uint64_t bits = 0;
  HWY_UNROLL(16)
  for (int64_t i = 0; i < block_runs; i += lanes)
    bits |= zero_lanes(d, hn::LoadU(d, elements + i)) << i;
  return ~bits;
}

template <class T>
HWY_INLINE uint64_t nonzero_bits(const Byte* mask, int64_t stride, int64_t n) {
  uint64_t zeros = 0;
  int64_t i = 0;
  if (stride == sizeof(T)) {
    if (sizeof(T) > 1 && n == block_runs) return nonzero_bits_of_block<T>(mask);
    const hn::CappedTag<T, block_runs / sizeof(T)> d;
    const auto lanes = static_cast<int64_t>(hn::Lanes(d));
    const T* elements = reinterpret_cast<const T*>(mask);
    for (; i + lanes <= n; i += lanes) zeros |= zero_lanes(d, hn::LoadU(d, elements + i)) << i;
    if (i == n) return ~zeros & low_bits(n);
#if STRIDEFILL_MASKED_STORES
    const auto rest = hn::FirstN(d, static_cast<std::size_t>(n - i));
    return ~(zeros | zero_lanes(d, hn::MaskedLoad(rest, d, elements + i)) << i) & low_bits(n);
#endif
  }
  uint64_t rest = 0;
  HWY_UNROLL(4)
  for (int64_t k = n - 1; k >= i; --k) rest = 2 * rest + (load<T>(mask + k * stride) == 0 ? 1 : 0);
  return ~(zeros | rest << i) & low_bits(n);
}

/// Bit `i` says whether the plan's mask selects at `mask + i * stride`, for `n` from 1 to 64.
HWY_INLINE uint64_t selected_bits(const Plan& plan, const Byte* mask, int64_t stride, int64_t n) {
  uint64_t bits = 0;
  if (stride == 0) {
    bits = load_unsigned(mask, plan.selector_size) != 0 ? low_bits(n) : 0;
  } else if (plan.selector_size == 1) {
    bits = nonzero_bits<std::uint8_t>(mask, stride, n);
  } else if (plan.selector_size == 4) {
    bits = nonzero_bits<std::uint32_t>(mask, stride, n);
  } else {
    bits = plan.selector_size == 8 ? nonzero_bits<uint64_t>(mask, stride, n)
                                   : nonzero_bits<std::uint16_t>(mask, stride, n);
  }
  return plan.inverted ? bits ^ low_bits(n) : bits;
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
