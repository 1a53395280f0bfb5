// Any work on runs that are long enough for a decision and a call each. A piece may begin and end
// within a run, so that threads share a few long ones evenly.
#include <cstring>

#include "kernels/host/fill/diagonal.hpp"
#include "kernels/host/kernels.hpp"
#include "kernels/host/memory/loops.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/runs/index_reader.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {
namespace {

enum class Action { skip, copy, fill, fill_diagonal };

struct Step {
  Action action;
  int64_t dst;
  int64_t src;
};

/// Walks a plan run by run, and applies its selector.
class RunWalk {
 public:
  RunWalk(const Plan& plan, int64_t first, int64_t end) noexcept
      : plan_(plan),
        action_(plan.reads_source() ? Action::copy : Action::fill),
        selects_(plan.work != works::fill && plan.work != works::copy),
        row_(plan, first, end) {}

  bool done() const noexcept { return row_.count <= 0; }

  [[gnu::always_inline]] Step take() noexcept {
    Step step{action_, row_.dst + taken_ * row_.step.dst, row_.src + taken_ * row_.step.src};
    if (selects_) select(row_.selector + taken_ * row_.step.selector, step);
    ++taken_;
    if (taken_ == row_.count) {
      taken_ = 0;
      row_.next();
    }
    return step;
  }

 private:
  [[gnu::always_inline]] void select(int64_t selector, Step& step) const noexcept {
    if (plan_.work.which == which_matrix) {
      if (selector == 0) step.action = Action::fill_diagonal;
      if (!is_written(plan_.part, selector)) step.action = Action::skip;
    } else if (plan_.work.which == which_masked) {
      if ((load_unsigned(at(selector), plan_.selector_size) != 0) != plan_.inverted) return;
      step.action = plan_.zero_unselected ? Action::fill : Action::skip;
    } else {
      const IndexReader indices(plan_);
      const uint64_t index = indices.read(selector);
      if (indices.skips(index)) step.action = Action::skip;
      int64_t& moved = plan_.work.where == where_indexed_source ? step.src : step.dst;
      moved = indices.move(moved, index);
    }
  }

  const Plan& plan_;
  Action action_;
  bool selects_;
  Rows row_;
  int64_t taken_ = 0;  ///< Of the row's runs.
};

/// Prefetches the first lines of a run. Of a streamed destination only the ends are read.
[[gnu::always_inline]] inline void prefetch_start(const Step& step, int64_t run,
                                                  bool streams) noexcept {
  if (step.action == Action::skip) return;
  const int64_t bytes = std::min(run, prefetch_distance);
  if (step.action == Action::copy) prefetch_run<for_later>(step.src, bytes);
  if (streams) return prefetch_partial_lines(step.dst, step.dst + run);
  prefetch_run<for_writing>(step.dst, bytes);
}

void copy_by_library(Byte* to, const Byte* from, int64_t n, Signs /*none*/) {
  std::memmove(to, from, static_cast<std::size_t>(n));
}

}  // namespace

void write_long_runs(const Piece& piece, Stores stores) noexcept {
  const Plan& plan = piece.plan;
  const int64_t run = plan.run;
  const bool streams = stores.streaming && run >= shortest_aligned_run;
  const VectorLoops& vectors = vector_loops(stores.bytes);
  // The C library does not promise to keep elements whole where a scatter's index repeats.
  const bool suits_library =
      plan.signs == nullptr && run >= shortest_library_run && plan.work != works::scatter;
  const CopyBytes copy = streams ? vectors.stream : suits_library ? copy_by_library : vectors.copy;
  const Signs signs = Signs::of(plan.signs, plan.period);
  // With a source the value is zero, of which one byte is a period too.
  const UnrolledPattern value(plan.value, plan.reads_source() ? 1 : plan.period);
  const UnrolledPattern diagonal(plan.diagonal, plan.work == works::identity ? plan.period : 1);

  const int64_t begin = piece.begin / plan.period * plan.period;
  const int64_t end = piece.end / plan.period * plan.period;
  const int64_t first = begin / run;
  const int64_t after_last = (end + run - 1) / run;
  const bool prefetches =
      plan.bytes() > second_level_budget() && (!plan.reads_source() || run < longest_medium_run);
  RunWalk walk(plan, first, after_last);
  RunWalk ahead(plan, prefetches ? std::min(first + prefetch_distance / run + 1, after_last) : 0,
                prefetches ? after_last : 0);
  for (int64_t start = first * run; !walk.done(); start += run) {
    if (!ahead.done()) prefetch_start(ahead.take(), run, streams);
    const Step step = walk.take();
    const int64_t skipped = std::max<int64_t>(begin - start, 0);
    const int64_t n = std::min(run, end - start) - skipped;
    if (step.action == Action::copy) {
      copy(at(step.dst + skipped), at(step.src + skipped), n, signs);
    } else if (step.action != Action::skip) {
      vectors.fill(at(step.dst + skipped), n, step.action == Action::fill ? value : diagonal,
                   streams);
    }
  }
}

}  // namespace stridefill::detail::host
