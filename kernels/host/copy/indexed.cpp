// Gathers and scatters short runs. An indexed fill is a scatter whose source is one value.
#include <cstdlib>

#include "kernels/host/kernels.hpp"
#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/loops.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/runs/index_reader.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {
namespace {

enum Direction { gathers, scatters, fills };

bool exceeds_cache(const Plan& plan) noexcept {
  return plan.index_limit * std::abs(plan.index_stride) > second_level_budget();
}

/// Copies one row. `step` and `signs` may be constants that the compiler sees.
template <int IndexSize, Direction Way, class Copier>
[[gnu::always_inline]] inline void copy_listed(Copier copier, IndexReader indices, const Rows& row,
                                               Axis step, Signs signs, bool prefetches) noexcept {
  const int64_t dst = row.dst;
  const int64_t src = row.src;
  const int64_t list = row.selector;
  const int64_t count = row.count;
  const auto value = Way == fills ? copier.load(at(src)) : typename Copier::Held{};
  const auto copy = [&](int64_t i) {
    const uint64_t index = indices.read<IndexSize>(list + i * step.selector);
    if (__builtin_expect(indices.skips(index), false)) return;
    const int64_t to = dst + i * step.dst;
    if (Way == fills) return copier.store(at(indices.move(to, index)), value);
    const int64_t from = src + i * step.src;
    copier(at(Way == gathers ? to : indices.move(to, index)),
           at(Way == gathers ? indices.move(from, index) : from), signs);
  };
  int64_t i = 0;
  for (const int64_t end = prefetches ? count - indices_ahead : 0; i < end; ++i) {
    const uint64_t later = indices.read<IndexSize>(list + (i + indices_ahead) * step.selector);
    prefetch<Way == gathers ? for_reading : for_writing>(
        indices.move(Way == gathers ? src : dst, later));
    copy(i);
  }
#pragma GCC unroll 4
  for (; i < count; ++i) copy(i);
}

template <int IndexSize, Direction Way, class Copier>
[[gnu::noinline]] void copy_listed_rows(Copier copier, const Plan& plan, Range runs) noexcept {
  const Signs signs = Signs::of(plan.signs, plan.period);
  const IndexReader indices(plan);
  const bool prefetches = Way != fills && exceeds_cache(plan);
  for (Rows row(plan, runs.first, runs.end); row.count > 0; row.next()) {
    // Between plain vectors of numbers, every instruction that a constant saves counts.
    constexpr int64_t size = Copier::move_size;
    if (Way != fills && Copier::moves == 1 && !signs.any() && row.step.selector == IndexSize &&
        plan.index_stride == size && (Way == gathers ? row.step.dst : row.step.src) == size) {
      copy_listed<IndexSize, Way>(
          copier, indices.with_stride(size), row,
          {0, Way == gathers ? size : 0, IndexSize, Way == gathers ? 0 : size}, Signs{},
          prefetches);
    } else if (row.step.selector !=
               0) {  // The row is the list, so only the index moves its operand.
      const Axis step{0, Way == gathers ? row.step.dst : 0, row.step.selector,
                      Way == gathers ? 0 : row.step.src};
      copy_listed<IndexSize, Way>(copier, indices, row, step, signs, prefetches);
    } else {
      copy_listed<IndexSize, Way>(copier, indices, row, row.step, signs, false);
    }
  }
}

template <Direction Way>
void copy_indexed(const Plan& plan, Range runs, Stores stores) noexcept {
  if (plan.run > cache_line) {
    const CopyListed copy_row = vector_loops(stores.bytes).copy_listed;
    for (Rows row(plan, runs.first, runs.end); row.count > 0; row.next()) {
      copy_row(plan, row, exceeds_cache(plan));
    }
    return;
  }
  with_copier(plan.run, [&](auto copier) {
    if (plan.selector_size == 4) return copy_listed_rows<4, Way>(copier, plan, runs);
    copy_listed_rows<8, Way>(copier, plan, runs);
  });
}

void count_skipped(const Plan& plan, Range runs) noexcept {
  const Rows list(plan, runs.first, runs.end);
  const IndexReader indices(plan);
  uint64_t count = 0;
  for (int64_t i = 0; i < list.count; ++i) {
    if (indices.skips(indices.read(list.selector + i * list.step.selector))) ++count;
  }
  if (plan.run == 8) {
    __atomic_fetch_add(reinterpret_cast<uint64_t*>(at(list.dst)), count, __ATOMIC_RELAXED);
  } else {
    __atomic_fetch_add(reinterpret_cast<std::uint32_t*>(at(list.dst)),
                       static_cast<std::uint32_t>(count), __ATOMIC_RELAXED);
  }
}

}  // namespace

void write_indexed(const Piece& piece, Stores stores) noexcept {
  const Plan& plan = piece.plan;
  if (plan.work == works::count_skipped) return count_skipped(plan, piece.runs());
  if (plan.work == works::gather) return copy_indexed<gathers>(plan, piece.runs(), stores);
  if (plan.work == works::scatter) return copy_indexed<scatters>(plan, piece.runs(), stores);
  alignas(cache_line) Byte run[shortest_aligned_run];
  vector_loops(stores.bytes).fill_value(run, plan.run, plan.value, plan.period, false);
  Plan scatter = plan;
  scatter.src = {run, 0, {}};
  copy_indexed<fills>(scatter, piece.runs(), stores);
}

}  // namespace stridefill::detail::host
