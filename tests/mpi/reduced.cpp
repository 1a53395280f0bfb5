// The oracle of a reduction: every cell of every rank is taken to its point of the undivided array.

#include <algorithm>

#include "problem.hpp"

namespace stridefill::test {
namespace {

using std::size_t;

struct Target {
  Point point{};
  unsigned negated = 0;  ///< A bit for each channel.
  bool is_data = true;   ///< Whether the cell is that point, and no mere copy of it.
};

std::optional<Target> target_of(const FieldSpec& field, const Point& place, const Point& index) {
  Target target;
  int ghost_axes = 0;
  for (size_t number = 0; number < field.axes.size(); ++number) {
    const AxisSpec& axis = field.axes[number];
    const int n = axis.start(axis.blocks() - 1) + axis.interior(axis.blocks() - 1);
    int at = axis.start(place[number]) + index[number];
    const bool is_ghost = index[number] < 0 || index[number] >= axis.interior(place[number]);
    const SideSpec& rule = axis.sides[at < 0 ? 0 : 1][0];
    const Side::Kind kind = axis.wraps ? Side::Kind::periodic : rule.kind;
    const bool is_outside = at < 0 || at >= n;
    if (is_outside && kind == Side::Kind::constant) return std::nullopt;
    if (is_outside && kind != Side::Kind::skip) {
      at = copied_index(kind, at, n, axis.on_nodes);
      target.negated ^= rule.negated;
    }
    if (is_ghost && !(is_outside && kind == Side::Kind::skip)) target.is_data = false;
    ghost_axes += is_ghost ? 1 : 0;
    target.point[number] = axis.on_nodes && is_periodic(axis) && at == n - 1 ? 0 : at;
  }
  if (ghost_axes > 1 && !field.has_corners) return std::nullopt;
  return target;
}

}  // namespace

Reduced::Reduced(const FieldSpec& field, Op op) : field_(field) {
  int blocks = 1;
  for (const AxisSpec& axis : field.axes) blocks *= axis.blocks();
  for (int block = 0; block < blocks; ++block) {
    Point place{};
    int rest = block;
    for (size_t axis = 0; axis < field.axes.size(); ++axis) {
      place[axis] = rest % field.axes[axis].blocks();
      rest /= field.axes[axis].blocks();
    }
    for_each_cell(field, place, [&](const Point& index, int channel) {
      const std::optional<Target> target = target_of(field, place, index);
      if (!target) return;
      double value = to_number(field.initial(place, index, channel), field.element);
      if ((target->negated >> channel) % 2 == 1) value = -value;
      const auto [entry, is_first] = totals_.emplace(std::pair(target->point, channel), value);
      double& total = entry->second;
      if (is_first) return;
      total = op == Op::sum   ? total + value
              : op == Op::min ? std::min(total, value)
                              : std::max(total, value);
    });
  }
}

Bits Reduced::at(const Point& place, const Point& index, int channel) const {
  const std::optional<Point> point = point_of(field_, place, index);
  if (!point) return field_.initial(place, index, channel);
  return to_bits(totals_.at({*point, channel}), field_.element);
}

std::optional<Point> point_of(const FieldSpec& field, const Point& place, const Point& index) {
  const std::optional<Target> target = target_of(field, place, index);
  return target && target->is_data ? std::optional(target->point) : std::nullopt;
}

}  // namespace stridefill::test
