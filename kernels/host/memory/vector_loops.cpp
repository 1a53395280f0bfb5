// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/host/memory/vector_loops.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/host/mask/mask_bits-inl.hpp"
#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/loops.hpp"
#include "kernels/host/memory/pair_walk.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/runs/index_reader.hpp"
#include "kernels/host/runs/row_lookahead.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

template <class D>
int64_t width_of() {
  return static_cast<int64_t>(hn::Lanes(D()));
}

/// Stores `n` bytes, a whole number of vectors, at an aligned address. Returns the phase after.
template <class D, bool Streaming>
HWY_INLINE int64_t store_vectors(Byte* to, int64_t n, const UnrolledPattern& pattern,
                                 int64_t phase) {
  const D d;
  const int64_t width = width_of<D>();
  const int64_t period = pattern.period;
  Byte* const end = to + n;
  const auto put = [&](hn::VFromD<D> vector) HWY_ATTR {
    if (!Streaming && end - to > prefetch_distance) __builtin_prefetch(to + prefetch_distance, 1);
    Streaming ? hn::Stream(vector, d, to) : hn::Store(vector, d, to);
    to += width;
  };
  if (pattern.repeats_within <= width) {
    const auto vector = hn::LoadU(d, pattern.bytes + phase);
    // The last lines have been prefetched already, and a small call has no others.
    const int64_t unprefetched = Streaming ? 0 : prefetch_distance;
    HWY_UNROLL(4)
    while (end - to > unprefetched) put(vector);
    HWY_UNROLL(4)
    for (; to != end; to += width) hn::Store(vector, d, to);
    return phase;
  }
  if (pattern.repeats_within_three <= width && n >= 3 * width) {
    // Three vectors hold whole values, so they stay in registers and leave the phase as it is.
    const int64_t second_phase = pattern.advance(phase, width);
    const auto first = hn::LoadU(d, pattern.bytes + phase);
    const auto second = hn::LoadU(d, pattern.bytes + second_phase);
    const auto third = hn::LoadU(d, pattern.bytes + pattern.advance(second_phase, width));
    while (end - to >= 3 * width) {
      put(first);
      put(second);
      put(third);
    }
  }
  while (to != end) {
    put(hn::LoadU(d, pattern.bytes + phase));
    phase = phase + width >= period ? phase + width - period : phase + width;
  }
  return phase;
}

/// An unaligned vector at each end overlaps the aligned ones between.
template <class D>
HWY_INLINE void fill_through_cache(Byte* to, int64_t n, const UnrolledPattern& pattern) {
  const D d;
  const int64_t width = width_of<D>();
  const int64_t head = width - (address_of(to) & (width - 1));
  const int64_t body = (n - head - 1) & -width;
  hn::StoreU(hn::LoadU(d, pattern.bytes), d, to);
  int64_t phase = store_vectors<D, false>(to + head, body, pattern, pattern.advance(0, head));
  phase += n - head - body - width;
  if (phase < 0) phase += pattern.period;
  hn::StoreU(hn::LoadU(d, pattern.bytes + phase), d, to + n - width);
}

template <class D>
HWY_NOINLINE void fill_long(Byte* to, int64_t n, const UnrolledPattern& pattern, bool streaming) {
  if (streaming) {
    // The ends are stored exactly, since a line that gets both kinds of store is slow.
    const int64_t head = -address_of(to) & (cache_line - 1);
    const int64_t body = (n - head) & -cache_line;
    move_few(to, pattern.bytes, head);
    const int64_t phase = store_vectors<D, true>(to + head, body, pattern, head);
    move_few(to + head + body, pattern.bytes + phase, n - head - body);
  } else if (n > second_level_budget() && pattern.is_one_byte()) {
    // The C library has the string instruction, which writes whole lines without reading them.
    std::memset(to, pattern.bytes[0], static_cast<std::size_t>(n));
  } else {
    fill_through_cache<D>(to, n, pattern);
  }
}

template <class D>
HWY_INLINE void fill(Byte* to, int64_t n, const UnrolledPattern& pattern, bool streaming) {
  if (n <= cache_line) return move_few(to, pattern.bytes, n);
  if (n < (streaming ? shortest_aligned_run : shortest_library_run))
    return fill_through_cache<D>(to, n, pattern);
  fill_long<D>(to, n, pattern, streaming);
}

/// Calls `write(to, from)` for each run, and prefetches the start of a later one.
template <bool Copies, class Write>
HWY_INLINE void for_each_run(const StridedRuns& runs, int64_t run, Lookahead ahead,
                             const Write& write) {
  const int64_t last = std::min(run, prefetch_distance) - 1;
  const int64_t dst_stride = runs.dst_stride;
  const int64_t src_stride = runs.src_stride;
  for (int64_t left = runs.count, dst = runs.dst, src = runs.src; left > 0;
       --left, dst += dst_stride, src += src_stride) {
    for (int64_t i = 0; ahead.dst != 0 && i < last + cache_line; i += cache_line) {
      if (Copies) prefetch<for_reading>(src + ahead.src + std::min(i, last));
      prefetch<for_writing>(dst + ahead.dst + std::min(i, last));
    }
    write(at(dst), at(src));
  }
}

template <class D>
HWY_INLINE void fill_runs(const StridedRuns& runs, int64_t run, Lookahead ahead,
                          const UnrolledPattern& pattern) {
  const D d;
  const int64_t width = width_of<D>();
  if (run >= shortest_aligned_run) {
    return for_each_run<false>(runs, run, ahead, [&](Byte* to, const Byte* /*from*/) HWY_ATTR {
      fill_through_cache<D>(to, run, pattern);
    });
  }
  // Byte `i` of a run is at `i & wrap`: the remainder by a period that is a power of two, or `i`.
  const int64_t wrap = pattern.repeats_within <= cache_line ? pattern.repeats_within - 1 : -1;
  const int64_t last = run - width;
  const auto tail = hn::LoadU(d, pattern.bytes + (last & wrap));
  const auto fill_with = [&](const auto& vector_at) HWY_ATTR {
    for_each_run<false>(runs, run, {}, [&](Byte* to, const Byte* /*from*/) HWY_ATTR {
      const int64_t later = address_of(to) + ahead.dst;
      for (int64_t i = 0; i < last; i += width) {
        if (ahead.dst != 0) prefetch<for_writing>(later + i);
        hn::StoreU(vector_at(i), d, to + i);
      }
      if (ahead.dst != 0) {
        prefetch<for_writing>(later + last);
        prefetch<for_writing>(later + run - 1);
      }
      hn::StoreU(tail, d, to + last);
    });
  };
  if (pattern.repeats_within <= width)
    return fill_with([&](int64_t /*i*/) HWY_ATTR { return tail; });
  fill_with([&](int64_t i) HWY_ATTR { return hn::LoadU(d, pattern.bytes + (i & wrap)); });
}

template <class D>
void fill_value(Byte* to, int64_t n, const Byte* value, int period, bool streaming) {
  fill<D>(to, n, {value, period}, streaming);
}

template <class D>
void fill_rows(const Plan& plan, int64_t first, int64_t end, int64_t lead) {
  const UnrolledPattern value(plan.value, plan.period);
  const int64_t run = plan.run;
  if (lead == 0) {  // Spelled out, since compilers do not inline the lambda below.
    for (Rows row(plan, first, end); row.count > 0; row.next()) {
      fill_runs<D>({row.dst, 0, row.step.dst, 0, row.count}, run, {}, value);
    }
    return;
  }
  visit_with_lookahead(plan, first, end, lead,
                       [&](const StridedRuns& runs, Lookahead ahead)
                           HWY_ATTR { fill_runs<D>(runs, run, ahead, value); });
}

#if HWY_TARGET == HWY_SCALAR

// A vector of this target has one byte, so the compiler's own do better.
template <class D, bool Streaming>
void copy(Byte* to, const Byte* from, int64_t n, Signs signs) {
  const Copier<SixteenBytes, 4> line{cache_line};
  int64_t i = 0;
  for (; n - i > cache_line; i += cache_line) line(to + i, from + i, signs);
  copy_few(to + i, from + i, n - i, signs);
}

#else

template <class D>
HWY_INLINE hn::VFromD<D> sign_vector(D d, Signs signs) {
  const hn::Repartition<uint64_t, D> halves;
  return hn::BitCast(d, hn::OddEven(hn::Set(halves, signs.high), hn::Set(halves, signs.low)));
}

template <class D, bool Streaming>
void copy(Byte* to, const Byte* from, int64_t n, Signs signs) {
  const D d;
  const int64_t width = width_of<D>();
  if constexpr (Streaming) {
    int64_t i = std::min(-address_of(to) & (cache_line - 1), n);
    if (i > 0) copy_few(to, from, i, signs);
    const Signs line_signs = signs.any() ? signs.from(i) : signs;
    const auto flips = sign_vector(d, line_signs);
    for (; n - i >= cache_line; i += cache_line) {
      if (n - i > prefetch_distance) prefetch<for_later>(address_of(from) + i + prefetch_distance);
      for (int64_t k = 0; k < cache_line; k += width) {
        hn::Stream(hn::Xor(hn::LoadU(d, from + i + k), flips), d, to + i + k);
      }
    }
    if (i < n) copy_few(to + i, from + i, n - i, line_signs);
    return;
  }
  if (n <= cache_line) return copy_few(to, from, n, signs);
  // Both ends are read first and written last, so that a negation in place flips no byte twice.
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

#endif

template <class D>
void copy_runs(const StridedRuns& runs, int64_t run, Lookahead ahead, Signs signs) {
  if (HWY_TARGET == HWY_SCALAR || signs.any() || run > longest_medium_run) {
    return for_each_run<true>(runs, run, ahead, [&](Byte* to, const Byte* from) HWY_ATTR {
      copy<D, false>(to, from, run, signs);
    });
  }
  const D d;
  const int64_t width = width_of<D>();
  const int64_t last = run - width;
  for_each_run<true>(runs, run, ahead, [=](Byte* to, const Byte* from) HWY_ATTR {
    hn::StoreU(hn::LoadU(d, from), d, to);
    if (last > width) {
      for (int64_t i = width - (address_of(to) & (width - 1)); i < last; i += width) {
        hn::Store(hn::LoadU(d, from + i), d, to + i);
      }
    }
    hn::StoreU(hn::LoadU(d, from + last), d, to + last);
  });
}

/// A run has at most two cache lines, so it is one at its start and one at its end.
template <class D>
HWY_FLATTEN void copy_pairs(const PairSheet& sheet, int64_t run) {
  const auto copy_run = [last = run - cache_line](Byte* to, const Byte* from) HWY_ATTR {
    const D d;
    for (const int64_t line : {int64_t{0}, last}) {
      for (int64_t i = 0; i < cache_line; i += width_of<D>())
        hn::StoreU(hn::LoadU(d, from + line + i), d, to + line + i);
    }
  };
  if (sheet.ahead.dst == 0) return for_each_paired_run<0>(sheet, run, copy_run);
  for_each_paired_run<2>(sheet, run, copy_run);
}

/// Its stores are not aligned, so that no branch depends on where a run lies.
template <class D>
void copy_listed(const Plan& plan, const Rows& given, bool prefetches) {
  const D d;
  const IndexReader indices(plan);
  const Axis step = given.step;
  const bool gathers = plan.work == works::gather;
  const int64_t last = plan.run - width_of<D>();
  int64_t dst = given.dst;
  int64_t src = given.src;
  int64_t list = given.selector;
  for (int64_t left = given.count; left > 0;
       --left, dst += step.dst, src += step.src, list += step.selector) {
    if (prefetches && left > indices_ahead) {
      const uint64_t later = indices.read(list + indices_ahead * step.selector);
      prefetch<for_reading>(indices.move(gathers ? src : dst, later));
    }
    const uint64_t index = indices.read(list);
    if (indices.skips(index)) continue;
    Byte* const to = at(gathers ? dst : indices.move(dst, index));
    const Byte* const from = at(gathers ? indices.move(src, index) : src);
    if (HWY_TARGET == HWY_SCALAR) {  // Single bytes could mix two slices within an element.
      LinesCopier{plan.run}(to, from);
      continue;
    }
    for (int64_t i = 0; i < last; i += width_of<D>()) hn::StoreU(hn::LoadU(d, from + i), d, to + i);
    hn::StoreU(hn::LoadU(d, from + last), d, to + last);
  }
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

template <std::size_t Width, class D = hn::CappedTag<Byte, Width> >
constexpr VectorLoops loops{fill<D>,        copy<D, false>,
                            copy<D, true>,  fill_runs<D>,
                            copy_runs<D>,   copy_pairs<D>,
                            copy_listed<D>, fill_value<D>,
                            fill_rows<D>,   STRIDEFILL_MASKED_STORES != 0 && Width == cache_line,
                            width_of<D>,    target_name};

const VectorLoops* loops_on_target(int store_bytes) {
  if (store_bytes >= 64) return &loops<64>;
  return store_bytes == 32 ? &loops<32> : &loops<16>;
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridefill::detail::host {

HWY_EXPORT(loops_on_target);

const VectorLoops& vector_loops(int store_bytes) noexcept {
  return *HWY_DYNAMIC_DISPATCH(loops_on_target)(store_bytes);
}

}  // namespace stridefill::detail::host
#endif
