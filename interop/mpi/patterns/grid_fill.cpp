// Packs and unpacks the ghost cells of a Cartesian halo.

#include <algorithm>

#include "grid.hpp"
#include "rule_calls.hpp"

namespace stridefill::mpi {
namespace {

using std::int64_t;

/// Whether the pair of ranks on one side of a divided axis includes one at a wall.
bool is_near_wall(const Dimension& dimension, int step) noexcept {
  const int lower = dimension.coordinate + std::min(step, 0);
  return !dimension.is_periodic && (lower == 0 || lower + 2 == dimension.ranks);
}

int64_t deepest(const BlockAxis& axis) noexcept {
  return std::max<int64_t>(axis.interior().count - axis.shared(), 0);
}

/// The layers that go to the neighbour on one side.
Range layers_sent(const BlockAxis& axis, int side) noexcept {
  const Range interior = axis.interior();
  const int64_t depth = axis.sides[side].depth;
  return {side == low ? interior.first + axis.shared()
                      : interior.first + interior.count - axis.shared() - depth,
          depth};
}

/// The cells that a block sends `towards` a neighbour. The ghosts of a skipped wall are data, and
/// go along. After a step on an earlier axis, it is another rank that decides whether a wall is
/// skipped.
Box cells_sent(const Block& block, const Direction& towards) noexcept {
  Box box = block.interior();
  bool has_stepped = false;
  for (int number = 0; number < block.axis_count; ++number) {
    const BlockAxis& axis = block.axes[number];
    if (const int step = axis.step(towards)) {
      box[number] = layers_sent(axis, side_towards(step));
      has_stepped = true;
      continue;
    }
    for (const int side : {low, high}) {
      const BlockSide& wall = axis.sides[side];
      const bool may_be_data = has_stepped ? wall.is_wall() : wall.is_skipped_wall();
      if (may_be_data && block.has_corners && !axis.never_skips)
        widen(box[number], side, wall.width);
    }
  }
  return box;
}

/// Calls `visit(axis, side, box)` for the strip of each wall's array that goes `towards` a
/// neighbour. The sweep would have applied that wall before it sent these layers.
template <class Visit>
void for_each_strip(const Block& block, const Direction& towards, const Visit& visit) {
  if (!block.has_corners) return;
  Box layers = block.whole();
  for (int number = 0; number < block.axis_count; ++number) {
    const BlockAxis& axis = block.axes[number];
    if (const int step = axis.step(towards)) layers[number] = layers_sent(axis, side_towards(step));
  }
  for (int number = 0; block.axes[number].step(towards) == 0; ++number) {
    for (const int side : {low, high}) {
      const BlockSide& wall = block.axes[number].sides[side];
      if (wall.rule.source != Rule::Source::array) continue;
      Box strip = layers;
      strip[number] = {0, wall.width};
      visit(number, side, strip);
    }
  }
}

/// The layers of a parcel from `direction` that this block has ghosts for. It may hold more.
Place layers_needed(Place parcel, const Block& block, const Direction& direction) noexcept {
  for (int number = 0; number < block.axis_count; ++number) {
    const int step = block.axes[number].step(direction);
    if (step == 0) continue;
    const int64_t depth = parcel.cells.extents[number];
    const int64_t width = std::min(block.axes[number].sides[side_towards(step)].width, depth);
    parcel = parcel.slice(number, {step < 0 ? depth - width : 0, width});
  }
  return parcel;
}

}  // namespace

bool meets(const Block& block, const Topology& topology, const Direction& direction,
           bool reduces) noexcept {
  int ghost_axes = 0;
  for (const BlockAxis& axis : block.axes) {
    const int step = axis.step(direction);
    if (step == 0 || (reduces && axis.on_nodes)) continue;
    const bool has_ghosts = axis.sides[low].width > 0 || axis.sides[high].width > 0;
    if (!has_ghosts && !is_near_wall(topology.dimensions[axis.dimension], step)) return false;
    ++ghost_axes;
  }
  return block.has_corners || ghost_axes <= 1;
}

void guess_depths(Block& block) noexcept {
  for (BlockAxis& axis : block.axes) {
    for (const int side : {low, high}) {
      if (!axis.sides[side].has_neighbour) continue;
      const BlockSide& far = axis.sides[1 - side];
      const int64_t width = far.has_neighbour || far.width > 0 ? far.width : axis.sides[side].width;
      axis.sides[side].depth = std::min(width, deepest(axis));
    }
  }
}

void learn_depths(Block& block, const Neighbourhood& around) noexcept {
  for (const auto& [direction, nearby] : around) {
    for (int number = 0; number < block.axis_count; ++number) {
      const int step = block.axes[number].step(direction);
      if (step == 0) continue;
      const int side = side_towards(step);
      block.axes[number].sides[side].depth =
          std::min(nearby.block->axes[number].sides[1 - side].width, deepest(block.axes[number]));
    }
  }
}

bool sends_too_little(const Block& sender, const Block& receiver,
                      const Direction& towards) noexcept {
  bool is_short = false;
  for (int number = 0; number < sender.axis_count; ++number) {
    const int step = sender.axes[number].step(towards);
    if (step == 0) continue;
    const int side = side_towards(step);
    const int64_t width = receiver.axes[number].sides[1 - side].width;
    if (width == 0) return false;
    is_short = is_short || sender.axes[number].sides[side].depth < width;
  }
  return is_short;
}

Descriptor broadcast_over_slab(const Descriptor& wall, const Descriptor& array, int axis,
                               int64_t width) noexcept {
  Descriptor slab = array;
  slab.negated = wall.negated;
  std::fill_n(slab.byte_strides, max_rank, 0);
  const bool lacks_channels = array.channel_axis >= 0 && wall.rank == array.rank - 1;
  for (int i = 0; i < wall.rank; ++i) {
    const int unmarked = lacks_channels && i >= array.channel_axis ? i + 1 : i;
    const int own = wall.has_along ? static_cast<unsigned char>(wall.along[i]) : unmarked;
    if (wall.extents[i] != 1) slab.byte_strides[own] = wall.byte_strides[i];
  }
  slab = with_channels_last(slab);
  slab.extents[axis] = width;
  return slab;
}

void pack_ghosts(const Nearby& own, const Place& array, const Topology& topology, Script& script) {
  const Block& block = *own.block;
  for (const auto& neighbour : topology.neighbours) {
    const Direction& towards = neighbour.first;
    if (!meets(block, topology, towards, false)) continue;
    const auto send = [&](const Place& from, const Box& box) {
      script.copy(script.parcel(neighbour.second, array.cells, box, block.memory_order),
                  from.part(box));
    };
    send(array, cells_sent(block, towards));
    for_each_strip(block, towards, [&](int axis, int side, const Box& strip) {
      send(wall_of(own, axis, side), strip);
    });
  }
}

void unpack_ghosts(Neighbourhood& around, const Place& array, Script& script) {
  const Block& block = *around.at(here).block;
  const bool negates_later = needs_sweep(around);
  // The sender sees each direction from the other end, so its order is the reverse of ours.
  for (auto entry = around.rbegin(); entry != around.rend(); ++entry) {
    const Direction& direction = entry->first;
    if (direction == here) continue;
    Nearby& sender = entry->second;
    const auto receive = [&](const Box& box) {
      return layers_needed(script.parcel(sender.rank, array.cells, box, sender.block->memory_order),
                           block, direction);
    };
    Box ghosts = cells_sent(*sender.block, opposite(direction));
    const Place parcel = receive(ghosts);
    for_each_strip(*sender.block, opposite(direction), [&](int axis, int side, const Box& strip) {
      sender.walls.push_back({axis, side, receive(strip)});
    });
    Channels negated;
    for (int number = 0; number < block.axis_count; ++number) {
      const int step = block.axes[number].step(direction);
      if (step == 0) continue;
      ghosts[number] = block.axes[number].ghosts(side_towards(step));
    }
    if (array.part(ghosts).is_empty()) continue;
    for (int number = 0; number < block.axis_count && !negates_later; ++number) {
      negated = combined(negated, wrapping_signs(around, direction, number));
    }
    script.copy(array.part(ghosts), parcel, negated, block.channels, 0);
  }
}

}  // namespace stridefill::mpi
