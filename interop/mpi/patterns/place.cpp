#include "place.hpp"

#include <algorithm>

namespace stridefill::mpi {

Box Place::whole() const noexcept {
  Box box{};
  for (int axis = 0; axis < cells.rank; ++axis) box[axis] = {0, cells.extents[axis]};
  return box;
}

bool Place::is_empty() const noexcept {
  return std::find(cells.extents, cells.extents + cells.rank, 0) != cells.extents + cells.rank;
}

Place Place::part(const Box& box) const noexcept {
  Place place = *this;
  for (int axis = 0; axis < cells.rank; ++axis) {
    place.cells.memory.byte_offset += box[axis].first * cells.byte_strides[axis];
    place.cells.extents[axis] = box[axis].count;
  }
  return place;
}

Place Place::slice(int axis, Range range) const noexcept {
  Box box = whole();
  box[axis] = range;
  return part(box);
}

Place Place::marked(bool has_channels) const noexcept {
  Place place = *this;
  place.cells.channel_axis = has_channels ? cells.rank - 1 : -1;
  return place;
}

Place Place::negated(bool is_negated) const noexcept {
  Place place = *this;
  place.cells.negated = cells.negated != is_negated;
  return place;
}

Place Place::accumulating(Op op) const noexcept {
  Place place = *this;
  place.cells.accumulating = true;
  place.cells.op = op;
  return place;
}

Descriptor with_channels_last(const Descriptor& array) noexcept {
  Descriptor moved = array;
  moved.channel_axis = -1;
  moved.shifted_axes = 0;
  if (array.channel_axis < 0) return moved;
  for (std::int64_t* list : {moved.extents, moved.byte_strides}) {
    std::rotate(list + array.channel_axis, list + array.channel_axis + 1, list + array.rank);
  }
  return moved;
}

MemoryOrder memory_order_of(const Descriptor& array) noexcept {
  const auto length = [&](int axis) {
    const auto stride = static_cast<std::uint64_t>(array.byte_strides[axis]);
    return array.byte_strides[axis] < 0 ? 0 - stride : stride;
  };
  MemoryOrder order{};
  for (int axis = 0; axis < array.rank; ++axis) {
    int outer_axes = 0;
    for (int other = 0; other < array.rank; ++other) {
      const bool is_tie = length(other) == length(axis);
      if (is_tie ? other < axis : length(other) > length(axis)) ++outer_axes;
    }
    order[outer_axes] = axis;
  }
  return order;
}

}  // namespace stridefill::mpi
