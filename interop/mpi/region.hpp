#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "block.hpp"

namespace stridefill::mpi {

/// `count` indices of an axis, from `first` on.
struct Range {
  std::int64_t first;
  std::int64_t count;
};

/// A range for each axis but the channel axis.
using Box = std::vector<Range>;

/// A field's blocks on this rank and on its neighbours, by their direction from here.
using Neighbourhood = std::map<Direction, const Block*>;

inline Range interior_of(const BlockAxis& axis) noexcept {
  return {axis.sides[low].width, axis.interior()};
}

/// The interior, with the ghosts of the sides that `includes` picks.
template <class Includes>
Range interior_with(const BlockAxis& axis, const Includes& includes) {
  const std::int64_t before = includes(low) ? axis.sides[low].width : 0;
  const std::int64_t after = includes(high) ? axis.sides[high].width : 0;
  return {axis.sides[low].width - before, before + axis.interior() + after};
}

/// The ghosts of a block that copy from the rank in one direction, with the rims that they have on
/// the other axes.
class Region {
 public:
  /// `owner` is the block's direction from this rank, and `towards` the region's from the block.
  Region(const Neighbourhood& blocks, const Direction& owner, const Direction& towards)
      : blocks_(blocks), owner_(owner), towards_(towards), block_(*blocks.at(owner)) {}

  int step(std::size_t axis) const noexcept { return block_.axes[axis].step(towards_); }

  /// The side as the sweep applies it to these cells. They come from a neighbour on each later axis
  /// with a step, and that rank had applied its own rule to them before it sent them.
  const BlockSide& side_in_force(std::size_t axis, int side) const {
    Direction direction = owner_;
    for (std::size_t later = axis + 1; later < block_.axes.size(); ++later) {
      if (step(later) != 0)
        direction[static_cast<std::size_t>(block_.axes[later].dimension)] += step(later);
    }
    return blocks_.at(direction)->axes[axis].sides[side];
  }

  /// The signs that change where the axes from `first` on wrap round.
  Signs wrapping_signs(std::size_t first) const {
    Signs signs;
    for (std::size_t axis = first; axis < block_.axes.size(); ++axis) {
      if (step(axis) != 0) signs = combined(signs, side_in_force(axis, facing(axis)).rule.negated);
    }
    return signs;
  }

  /// The rule for a rim. A constant never travels, so it takes here the signs that the later axes
  /// would have given it on the way.
  Rule rim_rule(std::size_t axis, int side, const Element& element) const {
    const BlockSide& in_force = side_in_force(axis, side);
    if (step(axis) != 0 || in_force.has_neighbour) return {};
    return with_negated_constant(in_force.rule, wrapping_signs(axis + 1), element);
  }

  /// All the cells, with every rim.
  Box whole() const {
    return box([](std::size_t /*axis*/, int /*side*/) { return true; });
  }

  /// The cells that a message brings. A skipped rim holds data, and no rule will fill it.
  Box received() const {
    return box([&](std::size_t axis, int side) {
      return block_.has_corners && side_in_force(axis, side).rule.kind == Side::Kind::skip;
    });
  }

  /// Where the `received` cells lie in the sender's block.
  Box source(const Block& sender) const {
    Box cells = received();
    for (std::size_t axis = 0; axis < cells.size(); ++axis) {
      if (step(axis) == 0) continue;
      const Range interior = interior_of(sender.axes[axis]);
      const std::int64_t shared = sender.axes[axis].on_nodes ? 1 : 0;
      cells[axis].first = step(axis) > 0
                              ? interior.first + shared
                              : interior.first + interior.count - shared - cells[axis].count;
    }
    return cells;
  }

  /// The size of the `received` cells. It is 0 for a corner that the block does without.
  std::int64_t bytes() const {
    const auto steps =
        std::count_if(towards_.begin(), towards_.end(), [](int s) { return s != 0; });
    if (steps > 1 && !block_.has_corners) return 0;
    std::int64_t product = block_.element_size * block_.channels;
    for (const Range& range : received()) product *= range.count;
    return product;
  }

 private:
  int facing(std::size_t axis) const noexcept { return step(axis) < 0 ? low : high; }

  template <class HasRim>
  Box box(const HasRim& has_rim) const {
    Box cells;
    for (std::size_t number = 0; number < block_.axes.size(); ++number) {
      const BlockAxis& axis = block_.axes[number];
      if (step(number) == 0) {
        cells.push_back(interior_with(axis, [&](int side) {
          return !axis.sides[side].has_neighbour && has_rim(number, side);
        }));
      } else {
        const std::int64_t width = axis.sides[facing(number)].width;
        cells.push_back({step(number) < 0 ? 0 : axis.extent - width, width});
      }
    }
    return cells;
  }

  const Neighbourhood& blocks_;
  Direction owner_;
  Direction towards_;
  const Block& block_;
};

}  // namespace stridefill::mpi
