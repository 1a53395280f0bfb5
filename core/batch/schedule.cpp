#include "core/batch/schedule.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "core/validate/overlap.hpp"

namespace stridefill::detail {
namespace {

using std::int64_t;
using std::size_t;

/// Up to so many accesses that no interval tells apart are compared in pairs. More launches
/// against a planning time that grows with its square.
constexpr std::ptrdiff_t most_in_pairs = 48;
/// Search steps for one such pair, and projections for one group, before it counts as a conflict.
constexpr int pair_budget = 256;
constexpr int deepest = 24;

struct Access {
  Footprint footprint;
  size_t entry;
  bool writes;
};

/// An access seen as an interval, of addresses or of their remainders.
struct Shadow {
  std::uintptr_t space;
  int64_t begin;
  int64_t end;
  const Access* access;
};
using Shadows = std::vector<Shadow>::iterator;

void add_accesses(const Plan& given, size_t entry, std::vector<Access>& accesses) {
  // A face of ghost cells counts as writing all that it reads.
  const Plan plan = given.work.where == where_folded ? hull_of(given) : given;
  const auto add = [&](const Operand& operand, int64_t run, int64_t Axis::*stride, bool writes) {
    Footprint print(operand, run);
    for (int i = 0; i < plan.rank; ++i) print.repeat(plan.axes[i].extent, plan.axes[i].*stride);
    const bool indexed = (stride == &Axis::dst && plan.work.where == where_indexed_destination) ||
                         (stride == &Axis::src && plan.work.where == where_indexed_source);
    if (indexed) print.repeat(plan.index_limit, plan.index_stride);
    accesses.push_back({print, entry, writes});
  };
  add(plan.dst, plan.run, &Axis::dst, true);
  if (plan.reads_selector()) add(plan.selector, plan.selector_size, &Axis::selector, false);
  if (plan.reads_source()) add(plan.src, plan.run, &Axis::src, false);
}

bool independent_in_pairs(Shadows first, Shadows last) noexcept {
  for (auto i = first; i != last; ++i) {
    for (auto j = first; j != i; ++j) {
      const Access& a = *i->access;
      const Access& b = *j->access;
      if ((a.writes || b.writes) && a.entry != b.entry &&
          overlap(a.footprint, b.footprint, pair_budget) != Overlap::no) {
        return false;
      }
    }
  }
  return true;
}

/// The largest stride below `limit` that any of the accesses has, or 0.
int64_t next_stride(Shadows first, Shadows last, int64_t limit) noexcept {
  int64_t largest = 0;
  for (; first != last; ++first) {
    const Footprint& print = first->access->footprint;
    for (int i = 0; i < print.rank && print.steps[i].stride < limit; ++i) {
      largest = std::max(largest, print.steps[i].stride);
    }
  }
  return largest;
}

/// Casts each shadow anew: its addresses from the lowest one on, modulo `modulus`.
void project(Shadows first, Shadows last, int64_t modulus) noexcept {
  int64_t origin = INT64_MAX;
  for (auto i = first; i != last; ++i) origin = std::min(origin, i->access->footprint.begin);
  // The lowest address need not be in the leftmost column. Where a shadow would wrap round, every
  // column that it covers is in use, so the turn is moved to the first column after it.
  for (const bool may_move : {true, false}) {
    for (auto i = first; i != last; ++i) {
      const Footprint& print = i->access->footprint;
      int64_t length = print.run;
      for (int k = 0; k < print.rank; ++k) {
        length += print.steps[k].stride % modulus * print.steps[k].last;
      }
      i->begin = ((print.begin - origin) % modulus + modulus) % modulus;
      i->end = i->begin + length;
    }
    const auto wraps = std::find_if(first, last, [&](const Shadow& s) { return s.end > modulus; });
    if (wraps == last) return;
    if (may_move) origin += wraps->begin;
  }
  for (auto i = first; i != last; ++i) {
    if (i->end > modulus) *i = {i->space, 0, modulus, i->access};
  }
}

/// Whether no two of the accesses conflict. Those whose shadows are apart cannot. A group whose
/// shadows touch is looked at again modulo its next smaller stride, which parts the columns, tiles
/// and blocks of one parent in time n log n.
// NOLINTNEXTLINE(misc-no-recursion): `deepest` bounds it
bool independent(Shadows first, Shadows last, int64_t modulus, int depth) {
  std::sort(first, last, [](const Shadow& a, const Shadow& b) {
    return std::tie(a.space, a.begin) < std::tie(b.space, b.begin);
  });
  while (first != last) {
    auto end = first;
    bool writes = false;
    for (int64_t reach = first->end;
         end != last && end->space == first->space && end->begin < reach; ++end) {
      reach = std::max(reach, end->end);
      writes = writes || end->access->writes;
    }
    if (writes && end - first > 2) {
      const int64_t next = depth < deepest ? next_stride(first, end, modulus) : 0;
      if (next > 0) project(first, end, next);
      if (next > 0 ? !independent(first, end, next, depth + 1)
                   : end - first > most_in_pairs || !independent_in_pairs(first, end)) {
        return false;
      }
    } else if (!independent_in_pairs(first, end)) {
      return false;
    }
    first = end;
  }
  return true;
}

}  // namespace

std::vector<Plans> schedule(const std::vector<Plan>& plans, const std::vector<size_t>& entry_ends) {
  const size_t entries = entry_ends.size();
  const auto first_plan = [&](size_t entry) { return entry == 0 ? 0 : entry_ends[entry - 1]; };
  std::vector<Access> accesses;
  accesses.reserve(plans.size());
  std::vector<size_t> first_access{0};
  for (size_t entry = 0; entry < entries; ++entry) {
    for (size_t i = first_plan(entry); i < entry_ends[entry]; ++i) {
      add_accesses(plans[i], entry, accesses);
    }
    first_access.push_back(accesses.size());
  }

  std::vector<Shadow> shadows;
  const auto can_share = [&](size_t begin, size_t end) {
    shadows.clear();
    for (size_t i = first_access[begin]; i < first_access[end]; ++i) {
      const Footprint& print = accesses[i].footprint;
      shadows.push_back(
          {reinterpret_cast<std::uintptr_t>(print.space), print.begin, print.end, &accesses[i]});
    }
    return independent(shadows.begin(), shadows.end(), INT64_MAX, 0);
  };

  std::vector<Plans> stages;
  for (size_t begin = 0; begin < entries;) {
    // Lengthens the stage by ever larger steps until that fails, then by ever smaller ones.
    size_t good = begin + 1;
    size_t bad = entries + 1;
    while (good + 1 < bad) {
      const size_t end =
          bad > entries ? std::min(begin + 4 * (good - begin), entries) : (good + bad) / 2;
      (can_share(begin, end) ? good : bad) = end;
    }
    const size_t count = first_plan(good) - first_plan(begin);
    if (count > 0) stages.push_back({plans.data() + first_plan(begin), count});
    begin = good;
  }
  return stages;
}

}  // namespace stridefill::detail
