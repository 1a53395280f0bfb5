/// \file
/// Writes one contiguous run with vector stores.

// Highway includes this file once for each instruction set.
#if defined(STRIDEFILL_RUN_WRITER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEFILL_RUN_WRITER_INL
#undef STRIDEFILL_RUN_WRITER_INL
#else
#define STRIDEFILL_RUN_WRITER_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "kernels/host/memory/unrolled_pattern.hpp"
#include "kernels/host/stores.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using std::int64_t;

/// Stores `n` bytes, a whole number of vectors, at an aligned address. Returns the phase after.
template <bool Streaming, class D>
HWY_INLINE int64_t store_vectors(D d, Byte* dst, int64_t n, const UnrolledPattern& pattern,
                                 int64_t phase) {
  const auto width = static_cast<int64_t>(hn::Lanes(d));
  const int64_t period = pattern.period;
  Byte* const end = dst + n;
  const auto put = [&](hn::VFromD<D> vector) HWY_ATTR {
    if (Streaming) return hn::Stream(vector, d, dst);
    if (end - dst > prefetch_distance) __builtin_prefetch(dst + prefetch_distance, 1);
    hn::Store(vector, d, dst);
  };
  if (pattern.repeats_within <= width) {
    const auto vector = hn::LoadU(d, pattern.bytes + phase);
    // The last lines are asked for already, and a small call has no others.
    const int64_t unprefetched = Streaming ? 0 : prefetch_distance;
    HWY_UNROLL(4)
    for (; end - dst > unprefetched; dst += width) put(vector);
    HWY_UNROLL(4)
    for (; dst != end; dst += width) hn::Store(vector, d, dst);
    return phase;
  }
  if (pattern.repeats_within_three <= width && n >= 3 * width) {
    // Three vectors hold whole values, so they stay in registers and leave the phase as it is.
    const int64_t second_phase = pattern.advance(phase, width);
    const auto first = hn::LoadU(d, pattern.bytes + phase);
    const auto second = hn::LoadU(d, pattern.bytes + second_phase);
    const auto third = hn::LoadU(d, pattern.bytes + pattern.advance(second_phase, width));
    while (end - dst >= 3 * width) {
      put(first);
      dst += width;
      put(second);
      dst += width;
      put(third);
      dst += width;
    }
  }
  for (; dst != end; dst += width) {
    put(hn::LoadU(d, pattern.bytes + phase));
    phase = phase + width >= period ? phase + width - period : phase + width;
  }
  return phase;
}

/// Whole cache lines go past the cache. The ends are stored exactly, since a line that gets both
/// kinds of store is slow.
template <class D>
HWY_NOINLINE void stream_run(D d, Byte* dst, int64_t n, const UnrolledPattern& pattern,
                             int64_t phase) {
  const int64_t head = -address_of(dst) & (cache_line - 1);
  const int64_t body = (n - head) & -cache_line;
  move_few(dst, pattern.bytes + phase, head);
  phase = store_vectors<true>(d, dst + head, body, pattern, pattern.advance(phase, head));
  move_few(dst + head + body, pattern.bytes + phase, n - head - body);
}

/// Writes `n` bytes of the pattern, from `phase` on, with vectors of type `D`.
template <class D>
HWY_INLINE void write_run(D d, Byte* dst, int64_t n, const UnrolledPattern& pattern, int64_t phase,
                          bool streaming) {
  const auto width = static_cast<int64_t>(hn::Lanes(d));
  if (n <= cache_line) return move_few(dst, pattern.bytes + phase, n);
  if (streaming && n >= shortest_streamed_run) return stream_run(d, dst, n, pattern, phase);
  if (HWY_UNLIKELY(n >= shortest_memset_run) && pattern.is_one_byte()) {
    std::memset(dst, pattern.bytes[0], static_cast<std::size_t>(n));
    return;
  }
  // An unaligned vector at each end overlaps the aligned ones between.
  const int64_t head = width - (address_of(dst) & (width - 1));
  const int64_t body = (n - head - 1) & -width;
  hn::StoreU(hn::LoadU(d, pattern.bytes + phase), d, dst);
  phase = store_vectors<false>(d, dst + head, body, pattern, pattern.advance(phase, head));
  phase += n - head - body - width;
  hn::StoreU(hn::LoadU(d, pattern.bytes + (phase < 0 ? phase + pattern.period : phase)), d,
             dst + n - width);
}

/// Copies a selected run, which may be its own source.
HWY_INLINE void copy_run(Byte* dst, const Byte* src, int64_t n) {
  if (n <= cache_line) return move_few(dst, src, n);
  if (dst != src) std::memcpy(dst, src, static_cast<std::size_t>(n));
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
