#include <algorithm>
#include <cstring>

#include "numbers.hpp"
#include "oracle.hpp"

namespace stridefill::test {
namespace {

/// Where a ghost's value comes from.
struct Image {
  std::int64_t depth;  ///< How far inside the interior, from the ghost's own side. 0 is the edge.
  std::int64_t folds;  ///< A negating side changes the sign once for each.
};

/// The image of the ghost that lies `distance` cells outside an interior of `n`.
Image image_of(Rule rule, bool on_nodes, std::int64_t n, std::int64_t distance) {
  const bool shares_edge = rule == Rule::reflect || on_nodes;
  const std::int64_t length = shares_edge ? n - 1 : n;
  if (rule == Rule::nearest || length == 0) return {0, 1};
  const std::int64_t folds = (distance + length - 1) / length;
  // Within its fold, the ghost is the first, second, ... of `length`.
  const std::int64_t place = distance - (folds - 1) * length;
  if (rule == Rule::periodic) return {length - place, folds};
  const std::int64_t inwards = shares_edge ? place : place - 1;
  return {folds % 2 == 1 ? inwards : n - 1 - inwards, folds};
}

class Sweep {
 public:
  Sweep(const Step& step, std::vector<Bytes>& allocations)
      : step_(step), array_(step.destination), allocations_(allocations), axes_(pixel_axes(step)) {}

  /// Combines each ghost, in row-major order, into the cell that it would be a copy of.
  void reduce() const {
    Numbers index(array_.extents.size());
    do {
      if (step_.without_corners && is_corner(index)) continue;
      Numbers owner = index;
      Bytes ghost(element_at(index), element_at(index) + array_.element.size);
      bool counts = true;
      for (std::size_t place = 0; place < axes_.size(); ++place) {
        std::int64_t& i = owner[axes_[place]];
        const Wall* wall = wall_at(place, i);
        counts = counts && (wall == nullptr || wall->rule != Rule::constant);
        if (wall == nullptr || !copies(wall->rule)) continue;
        const std::int64_t first = step_.low_widths[place];
        const std::int64_t last = last_of(place);
        const Image image = image_of(wall->rule, step_.walls[place].on_nodes, last - first + 1,
                                     i < first ? first - i : i - last);
        i = i < first ? first + image.depth : last - image.depth;
        if (image.folds % 2 == 1 && negates(*wall, channel_at(index)))
          negate(array_.element, ghost.data());
      }
      if (counts && owner != index)
        deliver(array_.element, ghost.data(), array_.element, element_at(owner), step_.accumulates);
    } while (advance(index, array_.extents));
  }

  /// Makes the two end points of a periodic axis on nodes equal, wherever they count as data.
  void join_ends(std::size_t place) const {
    const Walls& walls = step_.walls[place];
    const std::size_t axis = axes_[place];
    if (!walls.on_nodes || walls.low.rule != Rule::periodic || walls.high.rule != Rule::periodic)
      return;
    Numbers low(array_.extents.size());
    do {
      bool is_data = low[axis] == step_.low_widths[place] && low[axis] < last_of(place) &&
                     !(step_.without_corners && is_corner(low));
      for (std::size_t other = 0; other < axes_.size(); ++other) {
        const Wall* wall = wall_at(other, low[axes_[other]]);
        is_data = is_data && (wall == nullptr || wall->rule == Rule::skip);
      }
      if (!is_data) continue;
      Numbers high = low;
      high[axis] = last_of(place);
      deliver(array_.element, element_at(high), array_.element, element_at(low), step_.accumulates);
      std::memcpy(element_at(high), element_at(low), array_.element.size);
    } while (advance(low, array_.extents));
  }

  /// Writes the ghosts of the axis that the rules number `place`.
  void fill_axis(std::size_t place) const {
    const std::size_t axis = axes_[place];
    const std::int64_t low = step_.low_widths[place];
    const std::int64_t high = step_.high_widths[place];
    const std::int64_t last = array_.extents[axis] - 1 - high;
    for (std::int64_t distance = 1; distance <= low; ++distance) {
      fill_layer(place, step_.walls[place].low, low, 1, distance);
    }
    for (std::int64_t distance = 1; distance <= high; ++distance) {
      fill_layer(place, step_.walls[place].high, last, -1, distance);
    }
  }

 private:
  /// `edge` is the interior's index next to the wall, and `inwards` the direction from there.
  void fill_layer(std::size_t place, const Wall& wall, std::int64_t edge, std::int64_t inwards,
                  std::int64_t distance) const {
    if (wall.rule == Rule::skip) return;
    const std::size_t axis = axes_[place];
    const std::size_t size = array_.element.size;
    const std::int64_t n =
        array_.extents[axis] - step_.low_widths[place] - step_.high_widths[place];
    Numbers layer = array_.extents;
    layer[axis] = 1;
    Numbers index(layer.size());
    do {
      index[axis] = edge - inwards * distance;
      const std::int64_t channel = channel_at(index);
      unsigned char* ghost = element_at(index);
      Numbers in_slab = index;
      if (inwards < 0) in_slab[axis] = distance - 1;
      const Bytes value = value_at(wall, in_slab);
      if (step_.without_corners && is_corner(index)) {
        // It is left alone.
      } else if (wall.rule == Rule::constant) {
        std::memcpy(ghost, value.data(), size);
      } else {
        const Image image = image_of(wall.rule, step_.walls[place].on_nodes, n, distance);
        index[axis] = edge + inwards * image.depth;
        std::memcpy(ghost, element_at(index), size);
        if (image.folds % 2 == 1 && negates(wall, channel)) negate(array_.element, ghost);
        const bool is_outward = wall.all_outward || lists(wall.outward_channels, channel);
        if (wall.formula != Formula::none || is_outward) {
          compute_ghost(wall, array_.element, value.data(), distance, step_.walls[place].on_nodes,
                        is_outward, inwards < 0, ghost);
        }
      }
      index[axis] = 0;
    } while (advance(index, layer));
  }

  static bool negates(const Wall& wall, std::int64_t channel) {
    return wall.negates_all || lists(wall.negated_channels, channel);
  }

  static bool lists(const std::vector<int>& channels, std::int64_t channel) {
    return std::find(channels.begin(), channels.end(), channel) != channels.end();
  }

  /// The wall's value at an index of its slab, if it has one.
  Bytes value_at(const Wall& wall, const Numbers& index) const {
    const std::size_t size = array_.element.size;
    if (!wall.array) {
      if (wall.constant.bytes.empty()) return {};
      const unsigned char* first =
          &wall.constant
               .bytes[static_cast<std::size_t>(wall.constant.per_channel ? channel_at(index) : 0) *
                      size];
      return {first, first + size};
    }
    const Array& array = *wall.array;
    const unsigned char* first = allocations_[array.allocation].data() + array.offset;
    for (std::size_t axis = 0; axis < array.extents.size(); ++axis) {
      if (array.extents[axis] != 1) first += index[array.axes[axis]] * array.byte_strides[axis];
    }
    Bytes value(first, first + size);
    if (array.negated) negate(array_.element, value.data());
    return value;
  }

  std::int64_t channel_at(const Numbers& index) const {
    return step_.channel_axis ? index[*step_.channel_axis] : 0;
  }
  std::int64_t last_of(std::size_t place) const {
    return array_.extents[axes_[place]] - 1 - step_.high_widths[place];
  }

  /// The side whose ghost this index is, or null in the interior.
  const Wall* wall_at(std::size_t place, std::int64_t i) const {
    if (i < step_.low_widths[place]) return &step_.walls[place].low;
    return i > last_of(place) ? &step_.walls[place].high : nullptr;
  }

  bool is_corner(const Numbers& index) const {
    int ghost_axes = 0;
    for (std::size_t place = 0; place < axes_.size(); ++place) {
      const std::int64_t i = index[axes_[place]];
      const std::int64_t end = array_.extents[axes_[place]] - step_.high_widths[place];
      if (i < step_.low_widths[place] || i >= end) ++ghost_axes;
    }
    return ghost_axes >= 2;
  }

  unsigned char* element_at(const Numbers& index) const {
    std::int64_t offset = 0;
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      offset += index[axis] * array_.byte_strides[axis];
    }
    return allocations_[array_.allocation].data() + array_.offset + offset;
  }

  const Step& step_;
  const Array& array_;
  std::vector<Bytes>& allocations_;
  Axes axes_;
};

}  // namespace

void sweep_boundary(const Step& step, std::vector<Bytes>& allocations) {
  const Sweep sweep(step, allocations);
  if (step.accumulates) sweep.reduce();
  for (std::size_t place = 0; place < step.walls.size(); ++place) {
    step.accumulates ? sweep.join_ends(place) : sweep.fill_axis(place);
  }
}

}  // namespace stridefill::test
