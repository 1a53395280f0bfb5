#include "kernels/host/fill/short_runs.hpp"

#include "kernels/host/fill/diagonal.hpp"
#include "kernels/host/memory/sized_move.hpp"
#include "kernels/host/memory/unrolled_pattern.hpp"
#include "kernels/host/runs/index_reader.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {
namespace {

using std::int64_t;

/// The bytes from a run to the one whose line is asked for as it is written: further on in its row,
/// or in a later row if the rows are short. `runs` is how many this thread writes.
int64_t prefetch_offset(const Plan& plan, int64_t runs) noexcept {
  if (plan.rank == 0) return 0;
  const int64_t rows = rows_in_flight(plan);
  if (rows > 1 && plan.rank > 1) return rows * plan.axes[1].dst;
  const Axis& row = plan.axes[0];
  const int64_t usual = std::max(prefetch_distance, prefetch_distance / cache_line * row.dst);
  // With few stores to a line, some cores overtake such prefetches from memory, and are then slower
  // than with none. They look further if few prefetches then fall beyond the row's end.
  constexpr int64_t most_cached_bytes = int64_t{8} << 20;
  const int64_t further = 4 * usual;
  const bool overtakes = row.dst <= 2 * cache_line && runs * row.dst > most_cached_bytes &&
                         this_cpu().needs_eager_prefetches;
  return overtakes && row.extent * row.dst >= 8 * further ? further : usual;
}

template <int Size>
[[gnu::always_inline]] inline void fill_strided(int64_t dst, int64_t stride, int64_t count,
                                                int64_t ahead, const RunValue& value,
                                                int64_t run) noexcept {
  // One prefetch serves a group of runs that lie within a line.
  const auto fill_groups_of = [&](int group) {
    for (; count >= group; count -= group) {
      __builtin_prefetch(at(dst + ahead), 1);
      for (int i = 0; i < group; ++i, dst += stride) move_run<Size>(at(dst), value.bytes, run);
    }
  };
  if (Size <= 8 && stride <= cache_line / 8) fill_groups_of(8);
  if (Size <= 16 && stride <= cache_line / 4) fill_groups_of(4);
  if (stride <= cache_line / 2) fill_groups_of(2);
  fill_groups_of(1);
}

template <int Size>
void fill(const Plan& plan, int64_t first, int64_t end) noexcept {
  const RunValue value(plan, plan.value);
  const int64_t run = plan.run;
  const int64_t ahead = prefetch_offset(plan, end - first);
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    fill_strided<Size>(row.dst, row.step.dst, row.count, ahead, value, run);
  }
}

/// An element that is not selected is stored into a scratch run instead, so that no branch depends
/// on the mask. A fill is a copy from its value. `MaskSize` is 0 where it is not a constant.
template <int Size, int MaskSize>
void masked(const Plan& plan, int64_t first, int64_t end) noexcept {
  const RunValue value(plan, plan.value);
  Byte scratch[2 * longest_short_run];
  const int64_t run = plan.run;
  const int mask_size = MaskSize > 0 ? MaskSize : plan.selector_size;
  const bool inverted = plan.inverted;
  const bool copies = plan.reads_source();
  const bool zeroes = plan.zero_unselected;
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    int64_t dst = row.dst;
    int64_t mask = row.selector;
    int64_t src = row.src;
    for (int64_t i = row.count; i > 0; --i) {
      const bool selected = (load_unsigned(at(mask), mask_size) != 0) != inverted;
      const Byte* from = copies ? at(choose(selected, src, address_of(value.bytes))) : value.bytes;
      move_run<Size>(at(choose(selected || zeroes, dst, address_of(scratch))), from, run);
      dst += row.step.dst;
      mask += row.step.selector;
      src += row.step.src;
    }
  }
}

template <int Size>
void identity(const Plan& plan, int64_t first, int64_t end) noexcept {
  const RunValue value(plan, plan.value);
  const RunValue diagonal(plan, plan.diagonal);
  const int64_t run = plan.run;
  const Part part = plan.part;
  const int64_t ahead = prefetch_offset(plan, end - first);
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    const int64_t stride = row.step.dst;
    if (row.step.selector == 0) {
      if (!is_written(part, row.selector)) continue;
      fill_strided<Size>(row.dst, stride, row.count, ahead,
                         RunValue(row.selector == 0 ? diagonal : value), run);
      continue;
    }
    const DiagonalCut cut = cut_at_diagonal(part, row.selector, row.step.selector, row.count);
    fill_strided<Size>(row.dst + cut.begin * stride, stride, cut.end - cut.begin, ahead, value,
                       run);
    if (cut.has_diagonal())
      move_run<Size>(at(row.dst + cut.diagonal * stride), diagonal.bytes, run);
  }
}

template <int Size>
void indexed(const Plan& plan, int64_t first, int64_t end) noexcept {
  const RunValue value(plan, plan.value);
  const int64_t run = plan.run;
  const IndexReader indices(plan);
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    for (int64_t i = 0; i < row.count; ++i) {
      const std::uint64_t index = indices.read(row.selector + i * row.step.selector);
      if (indices.skips(index)) continue;
      move_run<Size>(at(indices.move(row.dst + i * row.step.dst, index)), value.bytes, run);
    }
  }
}

void count_skipped(const Plan& plan, int64_t first, int64_t end) noexcept {
  const Rows list(plan, first, end);
  const IndexReader indices(plan);
  std::uint64_t count = 0;
  for (int64_t i = 0; i < list.count; ++i) {
    if (indices.skips(indices.read(list.selector + i * list.step.selector))) ++count;
  }
  if (plan.run == 8) {
    __atomic_fetch_add(reinterpret_cast<std::uint64_t*>(at(list.dst)), count, __ATOMIC_RELAXED);
  } else {
    __atomic_fetch_add(reinterpret_cast<std::uint32_t*>(at(list.dst)),
                       static_cast<std::uint32_t>(count), __ATOMIC_RELAXED);
  }
}

template <int Size>
void move_selected(std::uint64_t bits, Byte* dst, int64_t dst_stride, const Byte* src,
                   int64_t src_stride, int64_t run) noexcept {
  if (Size > 0 && dst_stride == Size && src_stride == 0) {
    Byte value[Size + 1];
    move_run<Size>(value, src, run);
    for (; bits != 0; bits &= bits - 1) {
      move_run<Size>(dst + std::size_t{Size} * static_cast<unsigned>(__builtin_ctzll(bits)), value,
                     run);
    }
    return;
  }
  for (; bits != 0; bits &= bits - 1) {
    const int64_t i = __builtin_ctzll(bits);
    move_run<Size>(dst + i * dst_stride, src + i * src_stride, run);
  }
}

}  // namespace

void write_short_runs(const Plan& plan, int64_t first, int64_t end) {
  with_size(plan.run, [&](auto size) {
    if (plan.work == works::fill) return fill<size>(plan, first, end);
    if (plan.work == works::identity) return identity<size>(plan, first, end);
    if (plan.work == works::indexed_fill) return indexed<size>(plan, first, end);
    if (plan.work == works::count_skipped) return count_skipped(plan, first, end);
    if (plan.work.which != which_masked) refuse_work(plan, "host's scalar");
    return plan.selector_size == 1 ? masked<size, 1>(plan, first, end)
                                   : masked<size, 0>(plan, first, end);
  });
}

MoveSelected move_selected_for(int64_t run) noexcept {
  return with_size(run, [](auto size) -> MoveSelected { return move_selected<size>; });
}

}  // namespace stridefill::detail::host
