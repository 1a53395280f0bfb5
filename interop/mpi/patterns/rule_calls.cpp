#include "rule_calls.hpp"

#include <algorithm>

namespace stridefill::mpi {
namespace {

using std::int64_t;

const Block& own_block(const Neighbourhood& around) { return *around.at(here).block; }

/// The direction of the rank whose rule holds for a region on `axis`. The region comes from a
/// neighbour on each later axis with a step, and that rank had applied its own rule by then.
Direction ruler_of(const Block& block, const Direction& region, int axis) noexcept {
  Direction direction{};
  for (int later = axis + 1; later < block.axis_count; ++later) {
    const BlockAxis& stepped = block.axes[later];
    if (stepped.step(region) != 0) direction[stepped.dimension] = stepped.step(region);
  }
  return direction;
}

const BlockAxis& axis_in_force(const Neighbourhood& around, const Direction& region, int axis) {
  return around.at(ruler_of(own_block(around), region, axis)).block->axes[axis];
}

/// Whether the block has ghosts that come from this direction.
bool is_region(const Block& block, const Direction& direction) noexcept {
  return std::all_of(block.axes.begin(), block.axes.end(), [&](const BlockAxis& axis) {
    const int step = axis.step(direction);
    return step == 0 || axis.sides[side_towards(step)].width > 0;
  });
}

/// Without corners, only the centre has walls.
bool has_walls(const Block& block, const Direction& region) noexcept {
  return is_region(block, region) && (block.has_corners || region == here);
}

/// A region's cells, with its walls on the axes from `first` to before `end`.
Box box_of(const Block& block, const Direction& region, int first, int end) noexcept {
  Box box = block.interior();
  for (int number = 0; number < block.axis_count; ++number) {
    const BlockAxis& axis = block.axes[number];
    if (const int step = axis.step(region)) {
      box[number] = axis.ghosts(side_towards(step));
    } else if (block.has_corners || (first <= number && number < end)) {
      for (const int side : {low, high}) {
        if (axis.sides[side].is_wall()) widen(box[number], side, axis.sides[side].width);
      }
    }
  }
  return box;
}

class RuleCaller {
 public:
  RuleCaller(const Neighbourhood& around, const Place& array, Calls& calls)
      : around_(around), block_(own_block(around)), array_(array), calls_(calls) {}

  /// Whether the walls of all the regions follow this rank's own rules, as they usually do.
  bool rules_are_uniform() const {
    const Nearby& own = around_.at(here);
    for (const auto& [direction, nearby] : around_) {
      if (direction == here || !has_walls(block_, direction)) continue;
      for (int axis = 0; block_.axes[axis].step(direction) == 0; ++axis) {
        for (const int side : {low, high}) {
          const BlockSide& ours = block_.axes[axis].sides[side];
          if (ours.is_wall() && !are_alike(ours.rule, calls_.values_of(own.rank),
                                           nearby.block->axes[axis].sides[side].rule,
                                           calls_.values_of(nearby.rank))) {
            return false;
          }
        }
      }
    }
    return true;
  }

  /// One call, in which the sides with a neighbour are skipped.
  void fill_whole_block() const { fill(here, block_.whole(), 0, block_.axis_count, true); }

  /// A call for each region, with the rules of some axes. They share no cell.
  void fill_regions(int first, int end) const {
    for (const auto& [region, unused] : around_) {
      if (has_walls(block_, region))
        fill(region, box_of(block_, region, first, end), first, end, false);
    }
  }

  void negate_regions(int axis) const {
    for (const auto& [region, unused] : around_) {
      if (!is_region(block_, region)) continue;
      const Place cells = array_.part(box_of(block_, region, 0, 0));
      const auto negate = [&](Range channels, bool is_listed) {
        if (!is_listed) return;
        calls_.negate(block_.has_channels ? cells.slice(block_.axis_count, channels) : cells);
      };
      for_each_stretch(wrapping_signs(around_, region, axis), block_.channels, negate);
    }
  }

 private:
  Side side_in_force(const Direction& region, const Box& box, int axis, int side) const {
    const Direction direction = ruler_of(block_, region, axis);
    const Nearby& ruler = around_.at(direction);
    const Rule& rule = ruler.block->axes[axis].sides[side].rule;
    Descriptor array;
    if (rule.source == Rule::Source::array) {
      const Place& slab = wall_of(ruler, axis, side);
      Box part = slab.whole();
      for (int other = 0; other < block_.axis_count; ++other) {
        if (other != axis && block_.axes[other].step(direction) == 0) part[other] = box[other];
      }
      array = calls_.input(slab.part(part));
    }
    return to_side(rule, array_.cells.element, block_.channels, calls_.values_of(ruler.rank),
                   &array);
  }

  void fill(const Direction& region, Box box, int first, int end, bool is_whole_block) const {
    if (array_.part(box).is_empty()) return;
    Boundary rules;
    if (!block_.has_corners) rules.without_corners();
    int64_t widths[2][max_rank] = {};
    bool writes = false;
    for (int number = first; number < end; ++number) {
      if (block_.axes[number].step(region) != 0) continue;
      const BlockAxis& axis = axis_in_force(around_, region, number);
      if (axis.on_nodes) rules.on_nodes(number);
      for (const int side : {low, high}) {
        const BlockSide& wall = axis.sides[side];
        if (is_whole_block || wall.is_wall()) widths[side][number] = wall.width;
        if (!wall.is_wall() || wall.rule.kind == Side::Kind::skip) continue;
        // The neighbour's first cell then counts as interior.
        if (axis.reads_neighbour(side)) widen(box[number], 1 - side, 1);
        const Side rule = side_in_force(region, box, number, side);
        side == low ? rules.low(number, rule) : rules.high(number, rule);
        writes = true;
      }
    }
    if (!writes) return;
    const auto count = static_cast<std::size_t>(block_.axis_count);
    calls_.fill_halo(array_.part(box).marked(block_.has_channels), {widths[low], count},
                     {widths[high], count}, rules);
  }

  const Neighbourhood& around_;
  const Block& block_;
  const Place& array_;
  Calls& calls_;
};

}  // namespace

const Place& wall_of(const Nearby& nearby, int axis, int side) noexcept {
  const auto is_it = [&](const WallPlace& wall) { return wall.axis == axis && wall.side == side; };
  return std::find_if(nearby.walls.begin(), nearby.walls.end(), is_it)->place;
}

const Channels& wrapping_signs(const Neighbourhood& around, const Direction& region, int axis) {
  static const Channels none;
  const int step = own_block(around).axes[axis].step(region);
  if (step == 0) return none;
  return axis_in_force(around, region, axis).sides[side_towards(step)].rule.negated;
}

bool needs_sweep(const Neighbourhood& around) {
  const Block& block = own_block(around);
  for (const auto& [region, unused] : around) {
    if (!has_walls(block, region)) continue;
    bool has_computed = false;
    for (int number = 0; number < block.axis_count; ++number) {
      if (block.axes[number].step(region) != 0) {
        if (has_computed && !wrapping_signs(around, region, number).empty()) return true;
        continue;
      }
      const BlockAxis& axis = axis_in_force(around, region, number);
      for (const int side : {low, high}) {
        if (axis.reads_neighbour(side)) return true;
        has_computed = has_computed || axis.sides[side].rule.has_arithmetic();
      }
    }
  }
  return false;
}

void apply_rules(const Neighbourhood& around, const Place& array, bool sweeps, Calls& calls) {
  if (array.is_empty()) return;
  const RuleCaller caller(around, array, calls);
  const int axes = own_block(around).axis_count;
  if (sweeps) {
    for (int axis = 0; axis < axes; ++axis) {
      caller.negate_regions(axis);
      caller.fill_regions(axis, axis + 1);
    }
  } else if (caller.rules_are_uniform()) {
    caller.fill_whole_block();
  } else {
    caller.fill_regions(0, axes);
  }
}

}  // namespace stridefill::mpi
