#include <algorithm>
#include <cstring>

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
  Sweep(const Step& step, unsigned char* first)
      : step_(step), array_(step.destination), first_(first), axes_(pixel_axes(step)) {}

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
      const std::int64_t channel = step_.channel_axis ? index[*step_.channel_axis] : 0;
      unsigned char* ghost = element_at(index);
      if (step_.without_corners && is_corner(index)) {
        // It is left alone.
      } else if (wall.rule == Rule::constant) {
        const auto scalar = static_cast<std::size_t>(wall.constant.per_channel ? channel : 0);
        std::memcpy(ghost, &wall.constant.bytes[scalar * size], size);
      } else {
        const Image image = image_of(wall.rule, step_.walls[place].on_nodes, n, distance);
        index[axis] = edge + inwards * image.depth;
        std::memcpy(ghost, element_at(index), size);
        if (image.folds % 2 == 1 && negates(wall, channel)) negate(array_.element, ghost);
      }
      index[axis] = 0;
    } while (advance(index, layer));
  }

  static bool negates(const Wall& wall, std::int64_t channel) {
    const std::vector<int>& listed = wall.negated_channels;
    return wall.negates_all || std::find(listed.begin(), listed.end(), channel) != listed.end();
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
    return first_ + offset;
  }

  const Step& step_;
  const Array& array_;
  unsigned char* first_;
  Axes axes_;
};

}  // namespace

void sweep_boundary(const Step& step, unsigned char* first) {
  const Sweep sweep(step, first);
  for (std::size_t place = 0; place < step.walls.size(); ++place) sweep.fill_axis(place);
}

}  // namespace stridefill::test
