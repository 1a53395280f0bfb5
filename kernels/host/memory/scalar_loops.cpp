#include <cstdlib>

#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/loops.hpp"
#include "kernels/host/memory/pair_walk.hpp"
#include "kernels/host/memory/prefetch.hpp"

namespace stridefill::detail::host {
namespace {

/// Calls `write(to, from)` for each run. One prefetch serves a group of runs that share a line.
template <class Copier, bool Copies, class Write>
[[gnu::always_inline]] inline void for_each_run(const StridedRuns& runs, int64_t run,
                                                Lookahead ahead, const Write& write) noexcept {
  // A copy of the whole struct would use wide loads, which wait until all earlier stores are done.
  int64_t dst = runs.dst;
  int64_t src = runs.src;
  int64_t count = runs.count;
  const int64_t dst_stride = runs.dst_stride;
  const int64_t src_stride = Copies ? runs.src_stride : 0;
  const auto write_groups_of = [&](int group) {
    for (; count >= group; count -= group) {
      // A run of more than half a line mostly reaches into a second.
      for (int end = 0; end < (Copier::moves > 2 ? 2 : 1); ++end) {
        prefetch<for_writing>(dst + ahead.dst + end * (run - 1));
        if (Copies) prefetch<for_reading>(src + ahead.src + end * (run - 1));
      }
      for (int i = 0; i < group; ++i, dst += dst_stride, src += src_stride) write(at(dst), at(src));
    }
  };
  if (ahead.dst != 0) {
    const int64_t stride = std::max(std::abs(dst_stride), std::abs(src_stride));
    if (!Copies && Copier::move_size <= 8 && stride <= cache_line / 8) write_groups_of(8);
    if (stride <= cache_line / 4) write_groups_of(4);
    if (stride <= cache_line / 2) write_groups_of(2);
    return write_groups_of(1);
  }
#pragma GCC unroll 4
  for (; count > 0; --count, dst += dst_stride, src += src_stride) write(at(dst), at(src));
}

template <class Copier>
void fill_runs(const StridedRuns& runs, int64_t run, Lookahead ahead,
               const UnrolledPattern& pattern) {
  const Copier copier{run};
  const auto value = copier.load(pattern.bytes);
  for_each_run<Copier, false>(runs, run, ahead,
                              [&](Byte* to, const Byte* /*from*/) { copier.store(to, value); });
}

/// Collects elements that lie a few to a line, with one store for two of them. More lines are then
/// under way before the stores hold the CPU up. Returns the runs that are left.
template <class T>
StridedRuns collect_in_pairs(const StridedRuns& runs, Lookahead ahead) noexcept {
  using Pair [[gnu::vector_size(2 * sizeof(T))]] = T;
  constexpr int64_t size = sizeof(T);
  constexpr int64_t group = 8;
  const int64_t stride = runs.src_stride;
  int64_t dst = runs.dst;
  int64_t src = runs.src;
  int64_t count = runs.count;
  for (; count >= group; count -= group) {
    prefetch<for_writing>(dst + ahead.dst);
    for (int64_t i = 0; i < group; i += 2, dst += 2 * size, src += 2 * stride) {
      if (i % 4 == 0) prefetch<for_reading>(src + ahead.src);
      store(at(dst), Pair{load<T>(at(src)), load<T>(at(src + stride))});
    }
  }
  return {dst, src, size, stride, count};
}

template <class Copier>
void copy_runs(const StridedRuns& runs, int64_t run, Lookahead ahead, Signs signs) {
  const Copier copier{run};
  if constexpr (Copier::moves == 1 && (Copier::move_size == 4 || Copier::move_size == 8)) {
    if (runs.dst_stride == run && ahead.dst != 0 && std::abs(runs.src_stride) <= cache_line / 4 &&
        !signs.any()) {
      return for_each_run<Copier, true>(collect_in_pairs<typename Copier::Part>(runs, ahead), run,
                                        {}, copier);
    }
  }
  if (Copier::moves == 1 && runs.dst_stride == run && ahead.dst == 0 && !signs.any()) {
    // Collecting cached elements is bound by its instructions, and constants save half of them.
    const int64_t src_stride = runs.src_stride;
    Byte* const to = at(runs.dst);
    const int64_t src = runs.src;
#pragma GCC unroll 8
    for (int64_t i = 0, n = runs.count; i < n; ++i)
      copier(to + i * Copier::move_size, at(src + i * src_stride));
    return;
  }
  for_each_run<Copier, true>(runs, run, ahead,
                             [&](Byte* to, const Byte* from) { copier(to, from, signs); });
}

template <class Copier>
void copy_pairs(const PairSheet& sheet, int64_t run) {
  const Copier copier{run};
  if (sheet.ahead.dst == 0) return for_each_paired_run<0>(sheet, run, copier);
  for_each_paired_run<(Copier::moves > 2 ? 2 : 1)>(sheet, run, copier);
}

template <class Copier>
void move_selected(uint64_t bits, Byte* dst, int64_t dst_stride, const Byte* src,
                   int64_t src_stride, int64_t run) {
  const Copier copier{run};
  if (src_stride == 0 && dst_stride == run) {  // A dense fill needs no load, and mostly no product.
    const auto value = copier.load(src);
    const int64_t stride = Copier::moves == 1 ? Copier::move_size : run;
    for (; bits != 0; bits &= bits - 1) copier.store(dst + lowest_bit(bits) * stride, value);
  }
  for (; bits != 0; bits &= bits - 1) {
    copier(dst + lowest_bit(bits) * dst_stride, src + lowest_bit(bits) * src_stride);
  }
}

}  // namespace

FillRuns fill_runs_for(int64_t run, const VectorLoops& vectors) noexcept {
  if (run >= cache_line) return vectors.fill_runs;
  return with_copier(run, [](auto copier) -> FillRuns { return fill_runs<decltype(copier)>; });
}

CopyRuns copy_runs_for(int64_t run, const VectorLoops& vectors) noexcept {
  if (run > cache_line) return vectors.copy_runs;
  return with_copier(run, [](auto copier) -> CopyRuns { return copy_runs<decltype(copier)>; });
}

CopyPairs copy_pairs_for(int64_t run, const VectorLoops& vectors) noexcept {
  if (run > cache_line) return vectors.copy_pairs;
  return with_copier(run, [](auto copier) -> CopyPairs { return copy_pairs<decltype(copier)>; });
}

MoveSelected move_selected_for(int64_t run) noexcept {
  return with_copier(run,
                     [](auto copier) -> MoveSelected { return move_selected<decltype(copier)>; });
}

}  // namespace stridefill::detail::host
