/// \file
/// Kernels whose unit of work is a run long enough for vector stores.

// Highway includes this file once for each instruction set.
#if defined(STRIDEFILL_LONG_RUNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEFILL_LONG_RUNS_INL
#undef STRIDEFILL_LONG_RUNS_INL
#else
#define STRIDEFILL_LONG_RUNS_INL
#endif

#include "kernels/host/fill/diagonal.hpp"
#include "kernels/host/memory/run_writer-inl.hpp"
#include "kernels/host/runs/index_reader.hpp"
#include "kernels/host/runs/row_lookahead.hpp"
#include "kernels/host/runs/rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

/// Does the plan's work on `n` bytes of one run, from byte `skip` on.
template <class D>
HWY_INLINE void act_on_run(D d, const Plan& plan, int64_t dst, int64_t selector, int64_t src,
                           int64_t skip, int64_t n, const UnrolledPattern& value,
                           const UnrolledPattern& diagonal, bool streaming) {
  const UnrolledPattern* pattern = &value;
  if (plan.work == works::identity) {
    if (!is_written(plan.part, selector)) return;
    if (selector == 0) pattern = &diagonal;
  } else if (plan.work == works::indexed_fill) {
    const IndexReader indices(plan);
    const std::uint64_t index = indices.read(selector);
    if (indices.skips(index)) return;
    dst = indices.move(dst, index);
  } else if (plan.work.which == which_masked) {
    const bool selected = (load_unsigned(at(selector), plan.selector_size) != 0) != plan.inverted;
    if (selected && plan.reads_source()) return copy_run(at(dst + skip), at(src + skip), n);
    if (!selected && !plan.zero_unselected) return;
  }
  write_run(d, at(dst + skip), n, *pattern, skip == 0 ? 0 : skip % pattern->period, streaming);
}

/// Fills whole runs, and asks for the first lines of a run further on. Of one that is streamed it
/// asks only for the two partial lines.
template <class D>
HWY_NOINLINE void fill_runs(D d, const Plan& plan, int64_t first, int64_t end,
                            const UnrolledPattern& value, bool streaming) {
  const int64_t run = plan.run;
  const int64_t asked =
      streaming && run >= shortest_streamed_run ? 1 : std::min(run, prefetch_distance);
  Rows ahead(plan, std::min(first + prefetch_distance / run + 1, end), end);
  int64_t passed = 0;  // Of the runs in that row.
  int64_t line = 0;    // The first that has not been asked for.
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    for (int64_t i = 0; i < row.count; ++i) {
      if (ahead.count > 0) {
        const int64_t coming = ahead.dst + passed * row.step.dst;
        for (line = std::max(line, coming & -cache_line); line < coming + asked; line += cache_line)
          __builtin_prefetch(at(line), 1);
        if (asked == 1) __builtin_prefetch(at(coming + run - 1), 1);
        ++passed;
        if (passed == ahead.count) {
          passed = 0;
          ahead.next();
        }
      }
      write_run(d, at(row.dst + i * row.step.dst), run, value, 0, streaming);
    }
  }
}

/// Fills whole runs of a few lines with one vector. Aligning so few stores would cost more than it
/// saves.
template <class D>
HWY_NOINLINE void fill_medium_runs(D d, const Plan& plan, int64_t first, int64_t end,
                                   const UnrolledPattern& value) {
  const int64_t run = plan.run;
  const auto width = static_cast<int64_t>(hn::Lanes(d));
  const auto vector = hn::LoadU(d, value.bytes);
  visit_with_lookahead(plan, first, end, [&](StridedRuns runs, Lookahead ahead) HWY_ATTR {
    for (; runs.count > 0; --runs.count, runs.dst += runs.dst_stride) {
      for (int64_t i = 0; i < run - width; i += width) {
        __builtin_prefetch(at(runs.dst + ahead.dst + i), 1);
        hn::StoreU(vector, d, at(runs.dst + i));
      }
      __builtin_prefetch(at(runs.dst + ahead.dst + run - width), 1);
      __builtin_prefetch(at(runs.dst + ahead.dst + run - 1), 1);
      hn::StoreU(vector, d, at(runs.dst + run - width));
    }
  });
}

/// Fills whole runs that are likely to be cached, where aligning and prefetching do not pay.
template <class D>
HWY_NOINLINE void fill_cached_runs(D d, const Plan& plan, int64_t first, int64_t end,
                                   const UnrolledPattern& value) {
  const int64_t run = plan.run;
  const auto width = static_cast<int64_t>(hn::Lanes(d));
  const bool one_vector = value.repeats_within <= width && width <= run && run <= 8 * width;
  const auto vector = hn::LoadU(d, value.bytes);
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    int64_t dst = row.dst;
    for (int64_t left = row.count; left > 0; --left, dst += row.step.dst) {
      if (!one_vector) {
        write_run(d, at(dst), run, value, 0, false);
        continue;
      }
      for (int64_t i = 0; i < run - width; i += width) hn::StoreU(vector, d, at(dst + i));
      hn::StoreU(vector, d, at(dst + run - width));
    }
  }
}

/// Any work of `HostKernel::long_runs`, cut at exactly the bytes `begin` and `end`.
template <class D>
HWY_NOINLINE void long_runs(D d, const Plan& plan, int64_t begin, int64_t end, Stores stores) {
  const bool streaming = stores.streaming;
  const UnrolledPattern value(plan.value, plan.period);
  const UnrolledPattern diagonal(plan.work == works::identity ? plan.diagonal : plan.value,
                                 plan.period);
  const int64_t run = plan.run;
  const auto act = [&](int64_t from, int64_t to) HWY_ATTR {
    if (from >= to) return;
    int64_t position = from / run * run;
    for (Rows row(plan, from / run, (to + run - 1) / run); row.count > 0; row.next()) {
      for (int64_t i = 0; i < row.count; ++i, position += run) {
        const int64_t skip = std::max<int64_t>(from - position, 0);
        act_on_run(d, plan, row.dst + i * row.step.dst, row.selector + i * row.step.selector,
                   row.src + i * row.step.src, skip, std::min(run, to - position) - skip, value,
                   diagonal, streaming);
      }
    }
  };
  const int64_t first = (begin + run - 1) / run;
  const int64_t last = end / run;
  if (plan.work != works::fill || first >= last) return act(begin, end);
  act(begin, first * run);
  if (stores.small) {
    fill_cached_runs(d, plan, first, last, value);
  } else if (is_medium_fill(plan) && value.repeats_within <= static_cast<int64_t>(hn::Lanes(d))) {
    fill_medium_runs(d, plan, first, last, value);
  } else {
    fill_runs(d, plan, first, last, value, streaming);
  }
  act(last * run, end);
}

/// An identity of one contiguous matrix with short elements.
template <class D>
HWY_NOINLINE void small_matrix(D d, const Plan& plan) {
  const Axis row = plan.axes[0];
  const Axis column = plan.axes[1];
  const int64_t run = plan.run;
  Byte* const dst = plan.dst.pointer();
  write_run(d, dst, column.extent * column.dst, UnrolledPattern(plan.value, plan.period), 0, false);
  const UnrolledPattern diagonal(plan.diagonal, plan.period);
  int64_t distance = plan.selector.offset;
  for (int64_t y = 0; y < column.extent; ++y, distance += column.selector) {
    const DiagonalCut cut = cut_at_diagonal(Part::full, distance, row.selector, row.extent);
    if (cut.has_diagonal())
      move_few(dst + y * column.dst + cut.diagonal * run, diagonal.bytes, run);
  }
}

/// An identity whose rows are contiguous and whose elements are short.
template <class D>
HWY_NOINLINE void identity_rows(D d, const Plan& plan, int64_t first, int64_t end, bool streaming) {
  const UnrolledPattern value(plan.value, plan.period);
  const UnrolledPattern diagonal(plan.diagonal, plan.period);
  const int64_t run = plan.run;
  // The diagonal's line is read from memory, which only a long row of streamed lines repays.
  streaming = streaming && plan.axes[0].extent * run >= 4 * shortest_streamed_run;
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    DiagonalCut cut = cut_at_diagonal(plan.part, row.selector, row.step.selector, row.count);
    const bool has_diagonal = cut.has_diagonal();
    Byte* const dst = at(row.dst);
    if (streaming && has_diagonal) {
      __builtin_prefetch(dst + cut.diagonal * run, 1);
      write_run(d, dst + cut.begin * run, (cut.diagonal - cut.begin) * run, value, 0, true);
      cut.begin = cut.diagonal + 1;
    }
    write_run(d, dst + cut.begin * run, (cut.end - cut.begin) * run, value, 0, streaming);
    if (has_diagonal) move_few(dst + cut.diagonal * run, diagonal.bytes, run);
  }
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
