#include "blocks.hpp"

#include <map>

namespace perf::exchange {

using std::size_t;

Blocks::Blocks(const Ranks& grid, int blocks_on_side, int cells_on_side)
    : Cube{cells_on_side}, ranks(grid), side(blocks_on_side) {
  const auto rank_of = [&](Triple place) {
    for (size_t axis = 0; axis < 3; ++axis) place[axis] = place[axis] * ranks.counts[axis] / side;
    return ranks.at(place);
  };
  const auto key_of = [&](const Triple& receiver, int direction) {
    return ((receiver[0] * side + receiver[1]) * side + receiver[2]) * directions + direction;
  };
  std::map<Triple, int> blocks;
  for (int number = 0; number < side * side * side; ++number) {
    const Triple place{number / (side * side), number / side % side, number % side};
    if (rank_of(place) != ranks.own) continue;
    blocks[place] = static_cast<int>(own.size());
    own.push_back(place);
  }
  for (const auto& [place, block] : blocks) {
    for (int direction = 0; direction < directions; ++direction) {
      if (direction == centre) continue;
      const Triple steps = steps_of(direction);
      Triple other{};
      for (size_t axis = 0; axis < 3; ++axis)
        other[axis] = (place[axis] + steps[axis] + side) % side;
      const auto found = blocks.find(other);
      links.push_back({block, steps, rank_of(other), found != blocks.end() ? found->second : -1,
                       key_of(other, directions - 1 - direction), key_of(place, direction)});
    }
  }
}

std::vector<double> Blocks::numbers(bool is_filled) const {
  std::vector<double> array;
  array.reserve(own.size() * static_cast<size_t>(cells()) * fields);
  for (const Triple& place : own)
    append_numbers(place, {side, side, side}, false, is_filled, array);
  return array;
}

std::string Blocks::name() const {
  return std::to_string(side * side * side) + "-blocks-of-" + std::to_string(interior) + "-cubed";
}

std::string Blocks::label() const {
  return "five f64 fields in " + std::to_string(side * side * side) + " blocks of " +
         std::to_string(interior) + "^3, width 2, periodic, 26 parts each, " + ranks.label();
}

}  // namespace perf::exchange
