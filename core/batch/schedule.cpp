// Finds out whether many accesses conflict, without comparing each with every other.
//
// Each access casts a *shadow*: at first, the interval from its lowest address to its highest.
// Accesses whose shadows are apart cannot conflict, and sorting finds the groups whose shadows
// touch. Such a group is looked at again, with its addresses taken modulo its largest stride.
//
// Take three columns of a matrix of bytes with 4 rows of 10. Their shadows are [0, 31), [1, 32) and
// [2, 33), which is one group. Modulo the row stride of 10 they are [0, 1), [1, 2) and [2, 3),
// which are apart. The tiles and blocks of one parent are parted in the same way, one axis at a
// time, so n of them take time n log n. Only what no stride parts is compared in pairs.

#include "core/batch/schedule.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "core/validate/overlap.hpp"

namespace stridefill::detail {
namespace {

using std::int64_t;
using std::size_t;

/// In a group that no stride parts, each write is compared with every other access. With more
/// writes than this the group counts as a conflict: more launches, against a planning time that
/// would grow with the square of the group.
constexpr std::ptrdiff_t most_writes_in_pairs = 48;
/// The search steps for one such pair before it counts as a conflict.
constexpr int pair_budget = 256;
/// How many strides one group is tried with. Slices of one parent need one or two for each axis.
constexpr int most_projections = 24;

thread_local size_t work_done = 0;

struct Access {
  Footprint footprint;
  size_t step;
  bool writes;
};

/// An access seen as an interval, of addresses or of their remainders.
struct Shadow {
  std::uintptr_t space;
  int64_t begin;
  int64_t end;
  const Access* access;
};

/// Shadows that are next to each other in their list.
struct Group {
  Shadow* first;
  Shadow* last;

  Shadow* begin() const noexcept { return first; }
  Shadow* end() const noexcept { return last; }
  std::ptrdiff_t size() const noexcept { return last - first; }
};

/// Adds the plan's destination, then any selector, then any source.
void add_accesses(const Plan& given, size_t step, std::vector<Access>& accesses) {
  // A face of ghost cells counts as writing all that it reads.
  const Plan hull = given.work.where == where_folded ? hull_of(given) : given;
  const auto add = [&](const Plan& plan, const Operand& operand, int64_t run,
                       int64_t Axis::*stride) {
    Footprint print(operand, run);
    for (int i = 0; i < plan.rank; ++i) print.repeat(plan.axes[i].extent, plan.axes[i].*stride);
    const bool indexed = (stride == &Axis::dst && plan.work.where == where_indexed_destination) ||
                         (stride == &Axis::src && plan.work.where == where_indexed_source);
    if (indexed) print.repeat(plan.index_limit, plan.index_stride);
    accesses.push_back({print, step, stride == &Axis::dst});
  };
  add(hull, hull.dst, hull.run, &Axis::dst);
  if (given.reads_selector()) add(given, given.selector, given.selector_size, &Axis::selector);
  if (given.reads_source()) add(given, given.src, given.source_bytes(given.run), &Axis::src);
}

/// Whether the group has anything that could conflict: a write, and accesses of two steps. Any
/// number of entries may share a mask, a source or an index list, since they only read it.
bool may_conflict(Group group) noexcept {
  const size_t first_step = group.first->access->step;
  bool has_write = false;
  bool has_other_step = false;
  for (const Shadow& shadow : group) {
    has_write = has_write || shadow.access->writes;
    has_other_step = has_other_step || shadow.access->step != first_step;
  }
  return has_write && has_other_step;
}

/// Compares each write with the group's other accesses. Reorders the group.
bool independent_in_pairs(Group group) {
  const Shadow* const reads = std::partition(
      group.first, group.last, [](const Shadow& shadow) { return shadow.access->writes; });
  if (reads - group.first > most_writes_in_pairs) return false;
  for (const Shadow* write = group.first; write != reads; ++write) {
    for (const Shadow* other = write + 1; other != group.last; ++other) {
      ++work_done;
      const Access& a = *write->access;
      const Access& b = *other->access;
      if (a.step != b.step && overlap(a.footprint, b.footprint, pair_budget) != Overlap::no) {
        return false;
      }
    }
  }
  return true;
}

/// The largest stride below `limit` that any of the accesses has, or 0.
int64_t next_stride(Group group, int64_t limit) noexcept {
  int64_t largest = 0;
  for (const Shadow& shadow : group) {
    const Footprint& print = shadow.access->footprint;
    for (int i = 0; i < print.rank && print.steps[i].stride < limit; ++i) {
      largest = std::max(largest, print.steps[i].stride);
    }
  }
  return largest;
}

/// Makes each shadow the columns that its access covers, if memory is cut into rows of `modulus`
/// bytes, one of which starts at `origin`. A shadow that wraps round ends beyond `modulus`.
void cast_shadows(Group group, int64_t origin, int64_t modulus) noexcept {
  for (Shadow& shadow : group) {
    const Footprint& print = shadow.access->footprint;
    int64_t width = print.run;
    for (int i = 0; i < print.rank; ++i) {
      width += print.steps[i].stride % modulus * print.steps[i].last;
    }
    shadow.begin = ((print.begin - origin) % modulus + modulus) % modulus;
    shadow.end = shadow.begin + width;
  }
}

/// Casts the shadows modulo `modulus`, so that none wraps round.
void project(Group group, int64_t modulus) noexcept {
  const auto wraps = [&](const Shadow& shadow) { return shadow.end > modulus; };
  int64_t origin = INT64_MAX;
  for (const Shadow& shadow : group) origin = std::min(origin, shadow.access->footprint.begin);
  cast_shadows(group, origin, modulus);

  // The lowest address need not be in the parent's first column, so the cut may run through a tile.
  // The second try cuts where that tile begins.
  const Shadow* const cut = std::find_if(group.first, group.last, wraps);
  if (cut == group.last) return;
  cast_shadows(group, origin + cut->begin, modulus);

  // What still wraps is taken to cover every column.
  for (Shadow& shadow : group) {
    if (!wraps(shadow)) continue;
    shadow.begin = 0;
    shadow.end = modulus;
  }
}

/// The first of the sorted shadows, with all that touch it directly or through others.
Group first_touching(Group sorted) noexcept {
  Group group{sorted.first, sorted.first + 1};
  int64_t reach = sorted.first->end;
  while (group.last != sorted.last && group.last->space == group.first->space &&
         group.last->begin < reach) {
    reach = std::max(reach, group.last->end);
    ++group.last;
  }
  return group;
}

/// Whether no two of the accesses conflict. Their shadows have been cast modulo `modulus`, by the
/// last of so many `projections`.
// NOLINTNEXTLINE(misc-no-recursion): `most_projections` bounds it
bool independent(Group all, int64_t modulus, int projections) {
  work_done += static_cast<size_t>(all.size());
  std::sort(all.first, all.last, [](const Shadow& a, const Shadow& b) {
    return std::tie(a.space, a.begin) < std::tie(b.space, b.begin);
  });
  for (Group rest = all; rest.size() > 0;) {
    const Group group = first_touching(rest);
    rest.first = group.last;
    if (!may_conflict(group)) continue;
    // One exact comparison settles two accesses.
    const bool projects = group.size() > 2 && projections < most_projections;
    const int64_t stride = projects ? next_stride(group, modulus) : 0;
    if (stride > 0) {
      project(group, stride);
      if (!independent(group, stride, projections + 1)) return false;
    } else if (!independent_in_pairs(group)) {
      return false;
    }
  }
  return true;
}

/// Whether no two accesses of different steps conflict. `shadows` is room to work in.
bool are_independent(const Access* first, const Access* last, std::vector<Shadow>& shadows) {
  shadows.clear();
  for (const Access* access = first; access != last; ++access) {
    const Footprint& print = access->footprint;
    shadows.push_back(
        {reinterpret_cast<std::uintptr_t>(print.space), print.begin, print.end, access});
  }
  return independent({shadows.data(), shadows.data() + shadows.size()}, INT64_MAX, 0);
}

/// The accesses of a batch, by step.
class Accesses {
 public:
  Accesses(const std::vector<Plan>& plans, const std::vector<size_t>& step_ends) {
    accesses_.reserve(plans.size());
    size_t plan = 0;
    for (size_t step = 0; step < step_ends.size(); ++step) {
      for (; plan < step_ends[step]; ++plan) add_accesses(plans[plan], step, accesses_);
      first_of_step_.push_back(accesses_.size());
    }
  }

  /// Where the longest stage that starts with step `begin` ends. It tries 4, 16, 64, ... steps
  /// until some conflict, and then bisects, so that a short stage of a long batch is found quickly.
  size_t end_of_stage(size_t begin) {
    const size_t steps = first_of_step_.size() - 1;
    size_t good = begin + 1;
    size_t bad = steps + 1;
    while (good + 1 < bad) {
      const bool has_failed = bad <= steps;
      const size_t end =
          has_failed ? (good + bad) / 2 : std::min(begin + 4 * (good - begin), steps);
      if (can_share_a_launch(begin, end)) {
        good = end;
      } else {
        bad = end;
      }
    }
    return good;
  }

 private:
  bool can_share_a_launch(size_t begin, size_t end) {
    return are_independent(accesses_.data() + first_of_step_[begin],
                           accesses_.data() + first_of_step_[end], shadows_);
  }

  std::vector<Access> accesses_;
  std::vector<size_t> first_of_step_{0};  ///< And where the last step's accesses end.
  std::vector<Shadow> shadows_;
};

}  // namespace

std::vector<Plans> schedule(const std::vector<Plan>& plans, const std::vector<size_t>& step_ends) {
  const auto first_plan = [&](size_t step) { return step == 0 ? 0 : step_ends[step - 1]; };
  Accesses accesses(plans, step_ends);
  std::vector<Plans> stages;
  for (size_t begin = 0; begin < step_ends.size();) {
    const size_t end = accesses.end_of_stage(begin);
    const size_t count = first_plan(end) - first_plan(begin);
    if (count > 0) stages.push_back({plans.data() + first_plan(begin), count});
    begin = end;
  }
  return stages;
}

std::vector<size_t> interleave(const std::vector<Plan>& plans, const std::vector<size_t>& step_ends,
                               const std::vector<size_t>& entry_ends) {
  std::vector<size_t> last_plans;
  last_plans.reserve(entry_ends.size());
  for (const size_t end : entry_ends) last_plans.push_back(end == 0 ? 0 : step_ends[end - 1]);
  Accesses entries(plans, last_plans);
  std::vector<size_t> order;
  std::vector<size_t> place_in_entry(step_ends.size());
  for (size_t begin = 0; begin < entry_ends.size();) {
    const size_t end = entries.end_of_stage(begin);
    const auto group = static_cast<std::ptrdiff_t>(order.size());
    for (size_t entry = begin; entry < end; ++entry) {
      for (size_t place = 0; order.size() < entry_ends[entry]; ++place) {
        place_in_entry[order.size()] = place;
        order.push_back(order.size());
      }
    }
    std::stable_sort(order.begin() + group, order.end(),
                     [&](size_t a, size_t b) { return place_in_entry[a] < place_in_entry[b]; });
    begin = end;
  }
  return order;
}

bool may_write_a_checked_list(const std::vector<Plans>& stages) {
  const Plans all{stages[0].first, static_cast<size_t>(stages.back().end() - stages[0].first)};
  const auto checks_list = [](const Plan& plan) { return plan.needs_indices_in_range(); };
  if (std::none_of(all.begin(), all.end(), checks_list)) return false;
  // All the destinations count as one step, and all the lists as another.
  std::vector<Access> accesses;
  for (const Plan& plan : all) {
    const size_t destination = accesses.size();
    add_accesses(plan, 0, accesses);
    if (checks_list(plan)) accesses[destination + 1].step = 1;
    const size_t kept = destination + (checks_list(plan) ? 2 : 1);
    accesses.erase(accesses.begin() + static_cast<std::ptrdiff_t>(kept), accesses.end());
  }
  std::vector<Shadow> shadows;
  return !are_independent(accesses.data(), accesses.data() + accesses.size(), shadows);
}

size_t scheduling_work() noexcept { return work_done; }

}  // namespace stridefill::detail
