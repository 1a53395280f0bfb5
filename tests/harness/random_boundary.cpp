#include "random_boundary.hpp"

#include <algorithm>

namespace stridefill::test {
namespace {

std::size_t channels_of(const Step& step) {
  if (!step.channel_axis) return 0;
  return static_cast<std::size_t>(step.destination.extents[*step.channel_axis]);
}

/// Most often a few cells on each side. Sometimes wider than the interior, which may be one cell.
void choose_widths(Random& random, std::int64_t extent, std::int64_t& low, std::int64_t& high) {
  const std::int64_t interior = random.one_in(30) ? 0 : 1;
  const std::int64_t room = std::max<std::int64_t>(extent - interior, 0);
  const std::int64_t most = random.one_in(5) ? room : 4;
  low = random.between(0, std::min(most, room));
  high = random.one_in(2) ? low : random.between(0, most);
  high = std::min(high, room - low);
  if (random.one_in(2)) std::swap(low, high);
}

}  // namespace

Wall random_wall(Scene& scene, const Step& step, Rule rule) {
  Random& random = scene.random;
  const Element& element = step.destination.element;
  const std::size_t channels = channels_of(step);
  Wall wall;
  wall.rule = rule;
  if (rule == Rule::constant) {
    const bool per_channel = channels * element.size <= max_element_size && random.one_in(2);
    wall.constant = scene.paint(element, per_channel ? channels : 0);
  }
  if (!copies(rule) || !can_negate(element) || random.one_in(3)) return wall;
  wall.negates_all = channels == 0 || random.one_in(3);
  for (std::size_t channel = 0; channel < channels && !wall.negates_all; ++channel) {
    if (random.one_in(2)) wall.negated_channels.push_back(static_cast<int>(channel));
  }
  random.shuffle(wall.negated_channels);
  return wall;
}

void choose_boundary(Scene& scene, Step& step, Limits limits) {
  Random& random = scene.random;
  const Axes axes = pixel_axes(step);
  step.low_widths.assign(axes.size(), 0);
  step.high_widths.assign(axes.size(), 0);
  step.walls.assign(axes.size(), {});
  step.without_corners = random.one_in(5);

  Axes haloed = all_axes(axes.size());
  random.shuffle(haloed);
  if (limits == Limits::one_launch && haloed.size() > 3) haloed.resize(3);
  const std::size_t pixel_bytes =
      std::max<std::size_t>(channels_of(step), 1) * step.destination.element.size;
  std::size_t constants_left = limits == Limits::one_launch ? 256 / pixel_bytes : SIZE_MAX;

  for (const std::size_t place : haloed) {
    const std::int64_t extent = step.destination.extents[axes[place]];
    choose_widths(random, extent, step.low_widths[place], step.high_widths[place]);
    const bool has_interior = step.low_widths[place] + step.high_widths[place] < extent;
    Walls& walls = step.walls[place];
    walls.on_nodes = random.one_in(3);
    Rule rule = random.pick(all_rules);
    for (Wall* wall : {&walls.low, &walls.high}) {
      if (random.one_in(2)) rule = random.pick(all_rules);
      if (copies(rule) && !has_interior) rule = Rule::constant;
      if (rule == Rule::constant && constants_left == 0) rule = Rule::skip;
      if (rule == Rule::constant) --constants_left;
      *wall = random_wall(scene, step, rule);
    }
  }
}

}  // namespace stridefill::test
