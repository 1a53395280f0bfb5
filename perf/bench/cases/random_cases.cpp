// The seeded sweeps. Each layout is made as text, so that a bad one can be run alone.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cases/dice.hpp"
#include "cases/suites.hpp"

namespace perf {
namespace {

constexpr Index least_written_bytes = 16 << 20;
/// An allocation is at most this many times its view, which bounds the sweep's memory.
constexpr Index most_spread = 12;

/// Extents of 2 or more whose product is just over `count`.
Indices random_extents(Dice& dice, Index rank, Index count) {
  Indices extents;
  for (Index left = rank; left > 1; --left) {
    const auto even_bits = static_cast<Index>(std::log2(count)) / left;
    const Index least = Index{1} << dice.between(1, std::max<Index>(1, even_bits * 3 / 2));
    extents.push_back(dice.between(least, 2 * least - 1));
    count = (count + extents.back() - 1) / extents.back();
  }
  extents.push_back(std::max<Index>(count, 2));
  dice.shuffle(extents);
  return extents;
}

/// How often an axis is something other than a plain range: one time in so many.
struct Odds {
  Index step;
  Index padding;   ///< At each end.
  Index reversal;  ///< 0 for never.
};

/// An allocation in a random order, and the slices that take `extents` from it.
Array random_layout(Dice& dice, const std::string& type, const Indices& extents, const Odds& odds) {
  std::vector<std::size_t> axes(extents.size());
  std::iota(axes.begin(), axes.end(), 0);
  dice.shuffle(axes);

  std::string shape;
  std::string order;
  std::string slices;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const Index step = dice.one_in(odds.step) ? dice.between(2, 3) : 1;
    const Index first = dice.one_in(odds.padding) ? dice.between(1, 3) : 0;
    const Index last = first + (extents[axis] - 1) * step;
    const std::string comma = axis == 0 ? "" : ",";
    shape +=
        comma + std::to_string(last + 1 + (dice.one_in(odds.padding) ? dice.between(1, 3) : 0));
    order += comma + std::to_string(axes[axis]);
    slices += comma;
    if (odds.reversal > 0 && dice.one_in(odds.reversal)) {
      slices += std::to_string(last) + ":" + (first > 0 ? std::to_string(first - 1) : "") + ":" +
                std::to_string(-step);
    } else {
      slices += std::to_string(first) + ":" + std::to_string(last + 1) +
                (step > 1 ? ":" + std::to_string(step) : "");
    }
  }
  return parse_array(type + "[" + shape + "](" + order + ")[" + slices + "]");
}

Array random_array(Dice& dice, Index bytes) {
  static const std::vector<std::string> types = {"u8",  "u16",   "u8x3",  "f32",  "u16x3",
                                                 "f64", "f32x3", "f64x2", "f64x3"};
  const std::string& type = types[static_cast<std::size_t>(dice.between(0, 8))];
  const Index size = parse_array(type + "[1]").element_size();
  const Indices extents = random_extents(dice, dice.between(1, 6), bytes / size + 1);
  return random_layout(dice, type, extents, {5, 2, 5});
}

/// One side of a copy. No axis is reversed, since neither `deep_copy` nor PyTorch can do that.
Array random_side(Dice& dice, const std::string& type, const Indices& extents) {
  constexpr Index most_copy_spread = 4;
  while (true) {
    Array side = random_layout(dice, type, extents, {16, 5, 0});
    if (side.allocated() <= most_copy_spread * layout_of(side).count()) return side;
  }
}

}  // namespace

std::vector<Case> random_copies(const Sweep& sweep, const Device& device) {
  static const std::vector<std::string> types = {"u8", "u16", "f32", "f64", "f64x2"};
  // On a GPU the two sides together are well past the L2 cache.
  const Index bytes = (device.is_gpu ? 4 : 2) * least_written_bytes;
  Dice dice(sweep.seed);
  std::vector<Case> cases(sweep.layouts);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string& type = types[i % types.size()];
    const Index count = bytes / parse_array(type + "[1]").element_size();
    const Indices extents = random_extents(dice, dice.between(2, 6), count);
    Case& c = cases[i];
    c.name = "pair-" + std::to_string(i);
    c.operation = Operation::copy;
    c.in_quick_run = i < Sweep::quick_layouts;
    c.array = random_side(dice, type, extents);
    c.source = random_side(dice, type, extents);
  }
  return cases;
}

std::vector<Case> random_cases(const Sweep& sweep) {
  constexpr Operation operations[] = {Operation::fill, Operation::masked_fill, Operation::fill,
                                      Operation::masked_copy};
  Dice dice(sweep.seed);
  std::vector<Case> cases(sweep.layouts);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Case& c = cases[i];
    c.name = "layout-" + std::to_string(i);
    c.operation = operations[i % std::size(operations)];
    c.in_quick_run = i < Sweep::quick_layouts;
    const Index bytes =
        dice.between(least_written_bytes, least_written_bytes * 5 / 4) * (c.has_mask() ? 2 : 1);
    do {
      c.array = random_array(dice, bytes);
    } while (c.array.allocated() * c.array.element_size() > most_spread * bytes);
  }
  return cases;
}

}  // namespace perf
