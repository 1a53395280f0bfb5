// Identities of short elements. The plan's selector is each run's distance above the diagonal.
#include "kernels/host/dispatch.hpp"
#include "kernels/host/fill/diagonal.hpp"
#include "kernels/host/kernels.hpp"
#include "kernels/host/memory/loops.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {

namespace {

/// A contiguous matrix that stays in the cache is one run, and then its diagonal. Returns whether
/// the plan is such a matrix.
bool write_as_one_run(const Plan& plan, const VectorLoops& vectors) noexcept {
  if (plan.part != Part::full || plan.rank != 2 || plan.run != plan.period) return false;
  const Axis row = plan.axes[0];
  const Axis down = plan.axes[1];
  if (row.dst != plan.run || row.selector == 0 || down.dst != row.extent * row.dst) return false;
  Byte* const dst = plan.dst.pointer();
  vectors.fill_value(dst, down.extent * down.dst, plan.value, plan.period, false);
  const Byte* const diagonal = plan.diagonal;
  for (int64_t y = 0, distance = plan.selector.offset; y < down.extent;
       ++y, distance += down.selector) {
    const DiagonalCut cut = cut_at_diagonal(Part::full, distance, row.selector, row.extent);
    if (cut.has_diagonal())
      move_few(dst + y * down.dst + cut.diagonal * row.dst, diagonal, row.dst);
  }
  return true;
}

}  // namespace

void write_identity_rows(const Piece& piece, Stores stores) noexcept {
  const Plan& plan = piece.plan;
  const VectorLoops& vectors = vector_loops(stores.bytes);
  if (stores.small && piece.end - piece.begin == plan.bytes() && write_as_one_run(plan, vectors))
    return;
  const int64_t run = plan.run;
  const Axis step = plan.rank > 0 ? plan.axes[0] : Axis{1, 0, 0, 0};
  const UnrolledPattern value(plan.value, plan.period);
  const UnrolledPattern diagonal(plan.diagonal, plan.period);
  // The diagonal's line is read from memory, which only a long row of streamed lines makes up for.
  const bool long_rows = step.extent * run >= longest_medium_run;
  const bool streams = stores.streaming && long_rows;
  const bool prefetches_rows = !long_rows && plan.bytes() > second_level_budget();
  const FillRuns fill_runs = fill_runs_for(run, vectors);
  const Lookahead ahead{
      stores.small ? 0 : prefetch_distance / cache_line * std::max(step.dst, cache_line)};
  const auto fill = [&](int64_t row, int64_t first, int64_t end, const UnrolledPattern& pattern) {
    const int64_t dst = row + first * step.dst;
    if (step.dst != run) return fill_runs({dst, 0, step.dst, 0, end - first}, run, ahead, pattern);
    const int64_t bytes = (end - first) * run;
    if (prefetches_rows) prefetch_run<for_writing>(dst + ahead.dst, bytes);
    vectors.fill(at(dst), bytes, pattern, streams);
  };
  const Range runs = piece.runs();
  for (Rows row(plan, runs.first, runs.end); row.count > 0; row.next()) {
    if (step.selector == 0) {
      if (!is_written(plan.part, row.selector)) continue;
      fill(row.dst, 0, row.count, row.selector == 0 ? diagonal : value);
      continue;
    }
    DiagonalCut cut = cut_at_diagonal(plan.part, row.selector, step.selector, row.count);
    const bool has_diagonal = cut.has_diagonal();
    if (streams && has_diagonal) {  // A line that gets both kinds of store is slow.
      prefetch<for_writing>(row.dst + cut.diagonal * step.dst);
      fill(row.dst, cut.begin, cut.diagonal, value);
      cut.begin = cut.diagonal + 1;
    }
    fill(row.dst, cut.begin, cut.end, value);
    if (has_diagonal) move_few(at(row.dst + cut.diagonal * step.dst), diagonal.bytes, run);
  }
}

/// Writes one matrix on the stack, and makes it the value of a plain fill.
void write_matrix_pattern(const Piece& piece, Stores stores) noexcept {
  const Plan& plan = piece.plan;
  Byte matrix[longest_period];
  Plan one = plan;
  one.rank = 2;
  one.dst = {matrix, 0, {}};
  write_identity_rows({one, 0, one.bytes()}, {stores.bytes, false, true});

  Plan fill(plan.operation, plan.dst, static_cast<int>(one.bytes()), matrix);
  const bool adjacent = plan.axes[2].dst == fill.run;
  if (adjacent) fill.run *= plan.axes[2].extent;
  for (int i = adjacent ? 3 : 2; i < plan.rank; ++i, ++fill.rank)
    fill.axes[fill.rank] = plan.axes[i];
  run_piece(fill, piece.begin, piece.end, stores);
}

}  // namespace stridefill::detail::host
