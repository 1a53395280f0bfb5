#include "kernels/host/copy/short_copies.hpp"

#include <algorithm>
#include <cstdlib>
#include <type_traits>

#include "kernels/host/memory/copier.hpp"
#include "kernels/host/runs/index_reader.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {
namespace {

using std::int64_t;

/// Runs that lie apart are asked for this many ahead: each needs a line of its own.
constexpr int64_t runs_ahead = prefetch_distance / cache_line;
/// Runs at random places also wait for their pages to be looked up, and are asked for sooner.
constexpr int64_t indices_ahead = 2 * runs_ahead;

template <class Copier>
[[gnu::always_inline]] inline void copy_along(Copier copier, int64_t dst, int64_t src, Axis step,
                                              int64_t count, Signs signs) noexcept {
  // Where this many runs lie within a line, one prefetch serves them all.
  constexpr int group = 4;
  if (std::max(std::abs(step.dst), std::abs(step.src)) <= cache_line / group) {
    const int64_t src_ahead = step.src < 0 ? -prefetch_distance : prefetch_distance;
    for (; count >= group; count -= group) {
      __builtin_prefetch(at(dst + prefetch_distance), 1);
      __builtin_prefetch(at(src + src_ahead));
      for (int i = 0; i < group; ++i, dst += step.dst, src += step.src) {
        copier(at(dst), at(src), signs);
      }
    }
  }
  for (; count > runs_ahead; --count, dst += step.dst, src += step.src) {
    __builtin_prefetch(at(dst + runs_ahead * step.dst), 1);
    __builtin_prefetch(at(src + runs_ahead * step.src));
    copier(at(dst), at(src), signs);
  }
#pragma GCC unroll 2
  for (; count > 0; --count, dst += step.dst, src += step.src) copier(at(dst), at(src), signs);
}

template <class Copier>
void copy_strided(int64_t dst, int64_t src, const Axis& step, int64_t count, int64_t run,
                  Signs signs) {
  copy_along(Copier{run}, dst, src, step, count, signs);
}

/// An indexed operand that spans more than this is not in a core's own caches. Its lines are then
/// asked for ahead, since the CPU itself looks only a few dozen runs ahead.
constexpr int64_t largest_cached_span = int64_t{1} << 20;

/// A row with an index for each run. `step` and `signs` may be constants that the compiler sees.
template <int IndexSize, bool Gathers, class Copier>
[[gnu::always_inline]] inline void copy_listed(Copier copier, IndexReader indices, const Rows& row,
                                               Axis step, Signs signs, bool prefetches) noexcept {
  const int64_t dst = row.dst;
  const int64_t src = row.src;
  const int64_t list = row.selector;
  const int64_t count = row.count;
  const auto copy = [&](int64_t i) {
    const std::uint64_t index = indices.read<IndexSize>(list + i * step.selector);
    if (__builtin_expect(indices.skips(index), false)) return;
    copier(at(Gathers ? dst + i * step.dst : indices.move(dst, index)),
           at(Gathers ? indices.move(src, index) : src + i * step.src), signs);
  };
  int64_t i = 0;
  for (const int64_t end = prefetches ? count - indices_ahead : 0; i < end; ++i) {
    const std::uint64_t later = indices.read<IndexSize>(list + (i + indices_ahead) * step.selector);
    __builtin_prefetch(at(indices.move(Gathers ? src : dst, later)), Gathers ? 0 : 1);
    copy(i);
  }
#pragma GCC unroll 4
  for (; i < count; ++i) copy(i);
}

template <int IndexSize, bool Gathers, class Copier>
[[gnu::noinline]] void copy_listed_rows(Copier copier, const Piece& piece) noexcept {
  const Plan& plan = piece.plan;
  const Signs signs = Signs::of(plan.signs, plan.period);
  const IndexReader indices(plan);
  const bool prefetches = plan.index_limit * std::abs(plan.index_stride) > largest_cached_span;
  const Range runs = piece.runs();
  for (Rows row(plan, runs.first, runs.end); row.count > 0; row.next()) {
    // Between plain vectors of numbers, every instruction that a constant saves counts.
    if constexpr (std::is_empty_v<Copier>) {
      constexpr int64_t size = Copier::bytes;
      if (!signs.any() && row.step.selector == IndexSize && plan.index_stride == size &&
          (Gathers ? row.step.dst : row.step.src) == size) {
        copy_listed<IndexSize, Gathers>(copier, indices.with_stride(size), row,
                                        {0, size, IndexSize, size}, Signs{}, prefetches);
        continue;
      }
    }
    copy_listed<IndexSize, Gathers>(copier, indices, row, row.step, signs, prefetches);
  }
}

/// Rows that have one index each.
template <class Copier>
[[gnu::noinline]] void copy_indexed_rows(Copier copier, const Piece& piece) noexcept {
  const Plan& plan = piece.plan;
  const Signs signs = Signs::of(plan.signs, plan.period);
  const IndexReader indices(plan);
  const bool gathers = plan.work.where == where_indexed_source;
  const Range runs = piece.runs();
  for (Rows row(plan, runs.first, runs.end); row.count > 0; row.next()) {
    const std::uint64_t index = indices.read(row.selector);
    if (indices.skips(index)) continue;
    int64_t dst = gathers ? row.dst : indices.move(row.dst, index);
    int64_t src = gathers ? indices.move(row.src, index) : row.src;
    for (int64_t i = row.count; i > 0; --i, dst += row.step.dst, src += row.step.src) {
      copier(at(dst), at(src), signs);
    }
  }
}

/// A run that is not selected gets zeros, or is stored into a scratch run, so that no branch
/// depends on the mask.
template <class Copier>
[[gnu::noinline]] void negate_selected(Copier copier, const Piece& piece) noexcept {
  const Plan& plan = piece.plan;
  const Signs signs = Signs::of(plan.signs, plan.period);
  // Flipping the signs of these gives zeros.
  const Signs negative_zeros[cache_line / Signs::period] = {signs, signs, signs, signs};
  Byte scratch[cache_line];
  const int mask_size = plan.selector_size;
  const bool inverted = plan.inverted;
  const bool zeroes = plan.zero_unselected;
  const Range runs = piece.runs();
  for (Rows row(plan, runs.first, runs.end); row.count > 0; row.next()) {
    for (int64_t i = 0; i < row.count; ++i) {
      const Byte* const mask = at(row.selector + i * row.step.selector);
      const bool selected = (load_unsigned(mask, mask_size) != 0) != inverted;
      copier(at(choose(selected || zeroes, row.dst + i * row.step.dst, address_of(scratch))),
             at(choose(selected, row.src + i * row.step.src, address_of(negative_zeros))), signs);
    }
  }
}

}  // namespace

CopyStrided copy_strided_for(int64_t run) noexcept {
  return with_copier(run,
                     [](auto copier) -> CopyStrided { return copy_strided<decltype(copier)>; });
}

void copy_indexed(const Piece& piece) noexcept {
  const Plan& plan = piece.plan;
  const bool gathers = plan.work.where == where_indexed_source;
  with_copier(plan.run, [&](auto copier) {
    if (plan.rank == 0 || plan.axes[0].selector == 0) return copy_indexed_rows(copier, piece);
    if (plan.selector_size == 4) {
      return gathers ? copy_listed_rows<4, true>(copier, piece)
                     : copy_listed_rows<4, false>(copier, piece);
    }
    return gathers ? copy_listed_rows<8, true>(copier, piece)
                   : copy_listed_rows<8, false>(copier, piece);
  });
}

void copy_masked_negated(const Piece& piece) noexcept {
  with_copier(piece.plan.run, [&](auto copier) { negate_selected(copier, piece); });
}

}  // namespace stridefill::detail::host
