#include "kernels/host/memory/vector_copy.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/host/memory/vector_copy.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/memory/run_writer-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

/// Calls `copy(to, from)` for each run, as `CopyRuns` has it.
template <class Copy>
HWY_INLINE void for_each_run(StridedRuns runs, int64_t run, Lookahead ahead, const Copy& copy) {
  for (; runs.count > 0; --runs.count, runs.dst += runs.dst_stride, runs.src += runs.src_stride) {
    if (ahead.dst != 0) {
      for (int64_t i = 0; i < run + cache_line - 1; i += cache_line) {
        const int64_t byte = std::min(i, run - 1);
        __builtin_prefetch(at(runs.src + ahead.src + byte));
        __builtin_prefetch(at(runs.dst + ahead.dst + byte), 1);
      }
    }
    copy(at(runs.dst), at(runs.src));
  }
}

#if HWY_TARGET == HWY_SCALAR

// A vector of this target has one byte, so the compiler's own do better.
void copy_without_vectors(Byte* to, const Byte* from, int64_t n, Signs signs) {
  int64_t i = 0;
  for (; n - i > cache_line; i += cache_line) FourMoves{cache_line}(to + i, from + i, signs);
  copy_few(to + i, from + i, n - i, signs);
}

void copy_runs_without_vectors(const StridedRuns& runs, int64_t run, Lookahead ahead) {
  for_each_run(runs, run, ahead,
               [run](Byte* to, const Byte* from) { copy_without_vectors(to, from, run, Signs{}); });
}

CopyBytes copy_bytes_on_target(Stores /*stores*/) { return copy_without_vectors; }
CopyRuns copy_runs_on_target(Stores /*stores*/) { return copy_runs_without_vectors; }

#else

template <class D>
HWY_INLINE hn::VFromD<D> sign_vector(D d, Signs signs) {
  const hn::Repartition<std::uint64_t, D> halves;
  return hn::BitCast(d, hn::OddEven(hn::Set(halves, signs.high), hn::Set(halves, signs.low)));
}

template <std::size_t Width>
void copy_through_cache(Byte* to, const Byte* from, int64_t n, Signs signs) {
  if (n <= cache_line) return copy_few(to, from, n, signs);
  const hn::CappedTag<Byte, Width> d;
  const auto width = static_cast<int64_t>(hn::Lanes(d));
  // An unaligned vector at each end overlaps the aligned ones between. Both are read first and
  // written last, so that a negation in place flips no byte twice.
  const int64_t last = n - width;
  int64_t i = width - (address_of(to) & (width - 1));
  auto head = hn::LoadU(d, from);
  auto tail = hn::LoadU(d, from + last);
  auto flips = hn::Zero(d);
  if (signs.any()) {
    head = hn::Xor(head, sign_vector(d, signs));
    tail = hn::Xor(tail, sign_vector(d, signs.from(last)));
    flips = sign_vector(d, signs.from(i));
  }
  for (; last - i > prefetch_distance; i += cache_line) {
    __builtin_prefetch(to + i + prefetch_distance, 1);
    for (int64_t k = 0; k < cache_line; k += width) {
      hn::Store(hn::Xor(hn::LoadU(d, from + i + k), flips), d, to + i + k);
    }
  }
  HWY_UNROLL(2)
  for (; i < last; i += width) hn::Store(hn::Xor(hn::LoadU(d, from + i), flips), d, to + i);
  hn::StoreU(head, d, to);
  hn::StoreU(tail, d, to + last);
}

/// The ends are stored exactly, since a line that gets both kinds of store is slow.
template <std::size_t Width>
void copy_past_cache(Byte* to, const Byte* from, int64_t n, Signs signs) {
  const hn::CappedTag<Byte, Width> d;
  const auto width = static_cast<int64_t>(hn::Lanes(d));
  int64_t i = std::min(-address_of(to) & (cache_line - 1), n);
  if (i > 0) copy_few(to, from, i, signs);
  const Signs line_signs = signs.any() ? signs.from(i) : signs;
  const auto flips = sign_vector(d, line_signs);
  for (; n - i >= cache_line; i += cache_line) {
    if (n - i > prefetch_distance) prefetch_for_later(address_of(from) + i + prefetch_distance);
    for (int64_t k = 0; k < cache_line; k += width) {
      hn::Stream(hn::Xor(hn::LoadU(d, from + i + k), flips), d, to + i + k);
    }
  }
  if (i < n) copy_few(to + i, from + i, n - i, line_signs);
}

/// A run's first and last vector are unaligned, and overlap the aligned ones between.
template <std::size_t Width>
void copy_runs(const StridedRuns& runs, int64_t run, Lookahead ahead) {
  const hn::CappedTag<Byte, Width> d;
  const auto width = static_cast<int64_t>(hn::Lanes(d));
  const int64_t last = run - width;
  for_each_run(runs, run, ahead, [=](Byte* to, const Byte* from) HWY_ATTR {
    hn::StoreU(hn::LoadU(d, from), d, to);
    if (last > width) {
      for (int64_t i = width - (address_of(to) & (width - 1)); i < last; i += width) {
        hn::Store(hn::LoadU(d, from + i), d, to + i);
      }
    }
    hn::StoreU(hn::LoadU(d, from + last), d, to + last);
  });
}

CopyRuns copy_runs_on_target(Stores stores) {
  if (stores.bytes >= 64) return copy_runs<64>;
  return stores.bytes == 32 ? copy_runs<32> : copy_runs<16>;
}

CopyBytes copy_bytes_on_target(Stores stores) {
  if (stores.bytes >= 64) return stores.streaming ? copy_past_cache<64> : copy_through_cache<64>;
  if (stores.bytes == 32) return stores.streaming ? copy_past_cache<32> : copy_through_cache<32>;
  return stores.streaming ? copy_past_cache<16> : copy_through_cache<16>;
}

#endif

void repeat_on_target(Byte* to, int64_t n, const UnrolledPattern& pattern) {
  write_run(hn::CappedTag<Byte, cache_line>(), to, n, pattern, 0, false);
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridefill::detail::host {

HWY_EXPORT(copy_bytes_on_target);
HWY_EXPORT(copy_runs_on_target);
HWY_EXPORT(repeat_on_target);

CopyBytes copy_bytes_for(Stores stores) noexcept {
  return HWY_DYNAMIC_DISPATCH(copy_bytes_on_target)(stores);
}

CopyRuns copy_runs_for(Stores stores) noexcept {
  return HWY_DYNAMIC_DISPATCH(copy_runs_on_target)(stores);
}

void repeat_pattern(Byte* to, std::int64_t n, const UnrolledPattern& pattern) noexcept {
  HWY_DYNAMIC_DISPATCH(repeat_on_target)(to, n, pattern);
}

}  // namespace stridefill::detail::host
#endif
