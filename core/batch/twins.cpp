#include "core/batch/twins.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace stridefill::detail {
namespace {

using std::int64_t;
using std::size_t;

/// Longer runs have most of their cache lines to themselves.
constexpr int64_t longest_twin_run = 128;

/// Whether the plan moves a short run of each row of the operand that has this stride, and the
/// other operand has its axes in the same order.
bool takes_ends_of_rows(const Plan& plan, int64_t Axis::*stride) noexcept {
  const bool is_plain =
      (plan.work == works::copy && plan.signs == nullptr) ||
      (plan.work == works::combine && plan.negated_channels == 0 && plan.selector.offset == 0);
  if (!is_plain || plan.rank == 0 || plan.rank == max_rank || plan.run > longest_twin_run)
    return false;
  const auto follows_rows = [&](const Axis& axis) {
    return axis.selector == 0 && std::abs(axis.src) >= std::abs(plan.axes[0].src);
  };
  return std::abs(plan.axes[0].*stride) > 2 * plan.run &&
         std::all_of(plan.axes, plan.axes + plan.rank, follows_rows);
}

/// Orders plans by all but their addresses: less than, equal to or greater than 0.
int compare_shapes(const Plan& a, const Plan& b) noexcept {
  const auto compare = [](const auto& x, const auto& y) { return x == y ? 0 : (x < y ? -1 : 1); };
  const auto kind_of = [](const Plan& plan) {
    return std::tie(plan.run, plan.rank, plan.period, plan.work.what, plan.numbers.dst,
                    plan.numbers.src, plan.numbers.combine);
  };
  int order = compare(kind_of(a), kind_of(b));
  for (int i = 0; order == 0 && i < a.rank; ++i) {
    const auto steps_of = [&](const Plan& plan) {
      return std::tie(plan.axes[i].extent, plan.axes[i].dst, plan.axes[i].src);
    };
    order = compare(steps_of(a), steps_of(b));
  }
  return order;
}

int64_t distance(const Operand& from, const Operand& to) noexcept {
  return reinterpret_cast<std::intptr_t>(to.pointer()) -
         reinterpret_cast<std::intptr_t>(from.pointer());
}

}  // namespace

std::vector<std::pair<size_t, size_t>> find_twins(Plans stage) {
  std::vector<std::pair<size_t, size_t>> twins;
  if (stage.count < 2) return twins;
  std::vector<bool> has_twin(stage.count);
  std::vector<size_t> ends;
  const auto pair_up = [&](Operand Plan::*operand, int64_t Axis::*stride) {
    ends.clear();
    for (size_t i = 0; i < stage.count; ++i) {
      if (!has_twin[i] && takes_ends_of_rows(stage.first[i], stride)) ends.push_back(i);
    }
    const auto address_of = [&](size_t i) { return (stage.first[i].*operand).address(); };
    std::sort(ends.begin(), ends.end(), [&](size_t a, size_t b) {
      const int order = compare_shapes(stage.first[a], stage.first[b]);
      return order != 0 ? order < 0 : std::pair(address_of(a), a) < std::pair(address_of(b), b);
    });
    for (size_t i = 1; i < ends.size(); ++i) {
      const size_t a = ends[i - 1];
      const size_t b = ends[i];
      if (has_twin[a] ||
          address_of(b) - address_of(a) >= std::abs(stage.first[a].axes[0].*stride) ||
          compare_shapes(stage.first[a], stage.first[b]) != 0) {
        continue;
      }
      twins.emplace_back(std::minmax(a, b));
      has_twin[a] = has_twin[b] = true;
    }
  };
  pair_up(&Plan::dst, &Axis::dst);
  pair_up(&Plan::src, &Axis::src);
  return twins;
}

void join_twins(const Plan& first, const Plan& second, Plan& joined) noexcept {
  const bool is_in_order = distance(first.dst, second.dst) > 0;
  const Plan& low = is_in_order ? first : second;
  const Plan& high = is_in_order ? second : first;
  const Axis across{2, distance(low.dst, high.dst), 0, distance(low.src, high.src)};
  joined.dst = low.dst;
  joined.src = low.src;
  joined.rank = low.rank + 1;
  const Axis* const outer = std::find_if(low.axes, low.axes + low.rank,
                                         [&](const Axis& axis) { return axis.dst > across.dst; });
  Axis* const place = std::copy(low.axes, outer, joined.axes);
  *place = across;
  std::copy(outer, low.axes + low.rank, place + 1);
}

}  // namespace stridefill::detail
