#include "kernels/host/copy/long_copies.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/host/kernel_choice.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/memory/vector_copy.hpp"
#include "kernels/host/runs/index_reader.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {
namespace {

using std::int64_t;

/// From this length on the C library's copy is the faster one through the cache, as it can write
/// whole lines without reading them first.
constexpr int64_t shortest_library_copy = 8192;

/// Walks a plan run by run, and applies its mask or index.
class RunWalk {
 public:
  enum class Action { skip, copy, zero };
  struct Step {
    Action action;
    int64_t dst;
    int64_t src;
  };

  RunWalk(const Plan& plan, int64_t first, int64_t end) noexcept
      : plan_(plan), indices_(plan), row_(plan, first, end) {}

  bool done() const noexcept { return row_.count <= 0; }

  [[gnu::always_inline]] Step take() noexcept {
    Step step{Action::copy, row_.dst + taken_ * row_.step.dst, row_.src + taken_ * row_.step.src};
    if (plan_.reads_selector()) select(row_.selector + taken_ * row_.step.selector, step);
    ++taken_;
    if (taken_ == row_.count) {
      taken_ = 0;
      row_.next();
    }
    return step;
  }

 private:
  [[gnu::always_inline]] void select(int64_t selector, Step& step) const noexcept {
    if (plan_.work.which == which_masked) {
      if ((load_unsigned(at(selector), plan_.selector_size) != 0) != plan_.inverted) return;
      step.action = plan_.zero_unselected ? Action::zero : Action::skip;
      return;
    }
    const std::uint64_t index = indices_.read(selector);
    if (indices_.skips(index)) step.action = Action::skip;
    if (plan_.work.where == where_indexed_source) {
      step.src = indices_.move(step.src, index);
    } else {
      step.dst = indices_.move(step.dst, index);
    }
  }

  const Plan& plan_;
  IndexReader indices_;
  Rows row_;
  int64_t taken_ = 0;  ///< Of the row's runs.
};

class RunCopier {
 public:
  RunCopier(const Plan& plan, Stores stores) noexcept
      : run_(plan.run),
        streams_(stores.streaming && plan.run >= shortest_streamed_run),
        // The C library does not promise to keep elements whole where a scatter's index repeats.
        uses_library_(!streams_ && plan.signs == nullptr && plan.run >= shortest_library_copy &&
                      plan.work != works::scatter),
        signs_(Signs::of(plan.signs, plan.period)),
        copy_(copy_bytes_for({stores.bytes, streams_})) {}

  /// Writes the bytes of a run from `begin` to `end`, which both lie between elements.
  void write(const RunWalk::Step& step, int64_t begin, int64_t end) const noexcept {
    if (step.action == RunWalk::Action::skip) return;
    Byte* const to = at(step.dst + begin);
    const auto size = static_cast<std::size_t>(end - begin);
    if (step.action == RunWalk::Action::zero) {
      std::memset(to, 0, size);
    } else if (uses_library_) {
      std::memmove(to, at(step.src + begin), size);
    } else {
      copy_(to, at(step.src + begin), end - begin, signs_);
    }
  }

  /// Asks for the first lines of a run. Of a streamed destination only the ends are read.
  void prefetch(const RunWalk::Step& step) const noexcept {
    if (step.action != RunWalk::Action::copy) return;
    const int64_t bytes = std::min(run_, prefetch_distance);
    for (int64_t line = step.src & -cache_line; line < step.src + bytes; line += cache_line) {
      prefetch_for_later(line);
    }
    if (streams_) return prefetch_partial_lines(step.dst, step.dst + run_);
    for (int64_t line = step.dst & -cache_line; line < step.dst + bytes; line += cache_line) {
      __builtin_prefetch(at(line), 1);
    }
  }

 private:
  int64_t run_;
  bool streams_;
  bool uses_library_;
  Signs signs_;
  CopyBytes copy_;
};

}  // namespace

void copy_long_runs(const Piece& piece, Stores stores) noexcept {
  const Plan& plan = piece.plan;
  const RunCopier copier(plan, stores);
  const int64_t run = plan.run;
  const int64_t begin = piece.begin / plan.period * plan.period;
  const int64_t end = piece.end / plan.period * plan.period;
  const int64_t first = begin / run;
  const int64_t after_last = (end + run - 1) / run;
  const bool prefetches = outgrows_nearest_caches(plan);
  RunWalk walk(plan, first, after_last);
  RunWalk ahead(plan, prefetches ? std::min(first + prefetch_distance / run + 1, after_last) : 0,
                prefetches ? after_last : 0);
  for (int64_t start = first * run; !walk.done(); start += run) {
    if (!ahead.done()) copier.prefetch(ahead.take());
    copier.write(walk.take(), std::max<int64_t>(begin - start, 0), std::min(run, end - start));
  }
}

}  // namespace stridefill::detail::host
