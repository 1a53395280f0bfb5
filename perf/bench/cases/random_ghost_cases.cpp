// The suite "random_ghosts".

#include <cmath>

#include "cases/dice.hpp"
#include "cases/suites.hpp"

namespace perf {
namespace {

/// An array has about 2 to the power of this many bytes, or up to `doublings` times doubled.
constexpr Index least_cpu_bits = 18;
constexpr Index least_gpu_bits = 21;
constexpr Index doublings = 6;

/// One entry of a boundary. A wall turns `channel`, if that is not negative.
std::string random_rules(Dice& dice, Index channel) {
  const std::string wall = channel < 0 ? "mirror" : "mirror/negate=" + std::to_string(channel);
  const std::vector<std::string> sides = {wall, "nearest", "reflect",
                                          channel < 0 ? "constant" : wall};
  if (dice.one_in(3)) return "periodic";
  std::string rules = dice.one_of(sides);
  if (dice.one_in(4)) rules += ":" + dice.one_of(sides);
  return rules;
}

/// Two or three axes with ghosts. Channels, if there are any, are the slowest axis or the fastest.
void set_random_grid(Dice& dice, Index bytes, Case& c) {
  const bool has_doubles = !dice.one_in(3);
  const Index rank = dice.one_in(3) ? 2 : 3;
  const Index channels = dice.one_in(3) ? 1 : dice.between(2, 8);
  const bool has_walls = channels > 1 && dice.one_in(2);
  c.halo_width = dice.between(1, 4);

  const Index cells = bytes / channels / (has_doubles ? 8 : 4);
  const auto side = static_cast<Index>(std::pow(cells, 1.0 / static_cast<double>(rank)) + 0.25);
  Indices extents;
  c.boundary_text.clear();
  for (Index axis = 0; axis < rank; ++axis) {
    extents.push_back(std::max(dice.between(side * 2 / 3, side * 4 / 3), 4 * c.halo_width));
    c.boundary_text += axis > 0 ? "," : "";
    c.boundary_text += random_rules(dice, has_walls ? axis % channels : -1);
  }
  const bool is_column_major = dice.one_in(2);
  if (channels > 1) {
    const bool is_first = dice.one_in(4) == is_column_major;
    extents.insert(is_first ? extents.begin() : extents.end(), channels);
    c.boundary_text = is_first ? "channels," + c.boundary_text : c.boundary_text + ",channels";
  }
  c.array = parse_array(shaped(has_doubles ? "f64" : "f32", extents, is_column_major ? "F" : ""));
}

}  // namespace

std::vector<Case> random_ghosts(const Sweep& sweep, const Device& device) {
  Dice dice(sweep.seed);
  std::vector<Case> cases(sweep.layouts);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Case& c = cases[i];
    c.name = "grid-" + std::to_string(i);
    c.operation = Operation::boundary;
    c.in_quick_run = i < Sweep::quick_layouts;
    const Index least = device.is_gpu ? least_gpu_bits : least_cpu_bits;
    set_random_grid(dice, Index{1} << dice.between(least, least + doublings), c);
  }
  return cases;
}

}  // namespace perf
