#include "kernels/grid/tiles/geometry.hpp"

#include <algorithm>
#include <cstdlib>

#include "kernels/grid/alignment.hpp"
#include "kernels/grid/tiles/choice.hpp"
#include "kernels/grid/tuning.hpp"

namespace stridefill::detail::grid {
namespace {

/// Threads move narrow words in lanes of this many bytes, which is what a bank of scratch memory
/// holds.
constexpr int64_t bank_bytes = 4;

/// Some of a plan's axes, the most compact first.
struct Group {
  int axes[most_group_axes] = {};
  int rank = 0;
  int64_t extent = 1;

  bool has(int axis) const noexcept { return std::find(axes, axes + rank, axis) != axes + rank; }
  void add(const Plan& plan, int axis) noexcept {
    axes[rank++] = axis;
    extent *= plan.axes[axis].extent;
  }
};

/// The axis in neither group with the smallest stride of an operand, other than 0; or -1.
int most_compact_axis(const Plan& plan, int64_t Axis::*stride, const Group& x,
                      const Group& y) noexcept {
  int best = -1;
  for (int i = 0; i < plan.rank; ++i) {
    const int64_t step = std::abs(plan.axes[i].*stride);
    if (step == 0 || x.has(i) || y.has(i)) continue;
    if (best < 0 || step < std::abs(plan.axes[best].*stride)) best = i;
  }
  return best;
}

/// Gives x the destination's most compact axes and y the source's. Whichever is shorter chooses
/// next. Returns false if both operands are most compact along the same axis.
bool choose_groups(const Plan& plan, Group& x, Group& y) noexcept {
  const int source_axis = most_compact_axis(plan, &Axis::src, x, y);
  if (source_axis <= 0 || plan.axes[0].src == 0) return false;
  x.add(plan, 0);
  y.add(plan, source_axis);
  const auto wants_more = [&](const Group& group) {
    return group.rank < most_group_axes && group.extent * plan.run < tuning::long_group_bytes;
  };
  while (wants_more(x) || wants_more(y)) {
    const bool x_chooses = wants_more(x) && (!wants_more(y) || x.extent <= y.extent);
    const int axis = most_compact_axis(plan, x_chooses ? &Axis::dst : &Axis::src, x, y);
    if (axis < 0) break;
    (x_chooses ? x : y).add(plan, axis);
  }
  return true;
}

/// A group with one operand's strides, merged where that operand is dense.
AxisGroup flatten(const Plan& plan, const Group& group, int64_t Axis::*stride) {
  int64_t extents[most_group_axes] = {};
  AxisGroup flat{};
  const auto add = [&](int64_t extent, int64_t step) {
    if (flat.rank > 0 && step == flat.strides[flat.rank - 1] * extents[flat.rank - 1]) {
      extents[flat.rank - 1] *= extent;
    } else {
      extents[flat.rank] = extent;
      flat.strides[flat.rank++] = step;
    }
  };
  for (int i = 0; i < group.rank; ++i) {
    add(plan.axes[group.axes[i]].extent, plan.axes[group.axes[i]].*stride);
  }
  for (int i = 0; i + 1 < flat.rank; ++i) flat.extents[i] = divisor_of(extents[i]);
  return flat;
}

/// One operand's view of the tiles, in runs.
struct Cut {
  int64_t extent;
  int64_t tile;
};

/// How many neighbouring words of one or two bytes a thread can move as one aligned word of four.
/// Either every row starts at such a word, or the rows are short and follow each other without a
/// gap, as the pixels of an RGB image do.
int lanes_of(const TileHalf& half, Cut along, Cut across, int64_t width, int64_t address_bits) {
  const int64_t lanes = bank_bytes / width;
  if (lanes <= 1 || half.along.strides[0] != width || address_bits % bank_bytes != 0) return 1;
  int64_t pitches = half.along.strides[1] | half.along.strides[2];
  for (const int64_t stride : half.across.strides) pitches |= stride;
  const int64_t stretch = half.along.rank == 1 ? along.extent : half.along.extents[0].value;
  const bool aligned_rows = pitches % bank_bytes == 0 && (stretch | along.tile) % lanes == 0;
  const bool joined_rows = half.along.rank == 1 && half.across.rank == 1 &&
                           along.tile == along.extent &&
                           half.across.strides[0] == along.extent * width &&
                           (along.extent * across.extent | across.tile) % lanes == 0;
  return aligned_rows || joined_rows ? static_cast<int>(lanes) : 1;
}

void deal_half(TileHalf& half, int64_t row_words, int lanes) noexcept {
  const int64_t pass_words = int64_t{tile_threads} * lanes;
  half.row_words = divisor_of(row_words);
  half.lanes = static_cast<uint16_t>(lanes);
  half.rows_per_pass = static_cast<uint16_t>(
      pass_words % row_words == 0 && row_words % lanes == 0 ? pass_words / row_words : 0);
}

constexpr int64_t power_of_two_below(int64_t n) noexcept {
  int64_t power = 1;
  while (2 * power <= n) power *= 2;
  return power;
}

/// A tile is about square, in powers of two. A group that is shorter than that is taken whole, and
/// the other side grows to make up for it.
void choose_tile(int64_t run, Cut& x, Cut& y) noexcept {
  const int64_t runs = power_of_two_below(tuning::tile_bytes / run);
  int64_t side = 1;
  while (4 * side * side <= runs) side *= 2;
  Cut& shorter = x.extent < y.extent ? x : y;
  Cut& longer = x.extent < y.extent ? y : x;
  shorter.tile = shorter.extent < 2 * side ? shorter.extent : side;
  longer.tile = std::min(longer.extent, power_of_two_below(runs / shorter.tile));
}

/// The bytes from one x to the next. An odd number of words keeps a column out of one bank. Rows
/// whose lanes run on into the next row can have no padding.
int64_t scratch_pitch(int64_t row_bytes, int64_t width, int lanes) noexcept {
  const int64_t unit = std::max(width, bank_bytes);
  if (row_bytes % (width * lanes) != 0 || row_bytes < 4 * unit) return row_bytes;
  return (divide_up(row_bytes, unit) | 1) * unit;
}

}  // namespace

int lay_out_tiles(const Plan& plan, const Policy& policy, const Device& device,
                  TileJob& job) noexcept {
  if (!may_gain_from_tiles(plan, device)) return -1;
  const int64_t width = plan.run;
  if (aligned_word(plan) != width || width > policy.store_bytes) return -1;
  Group x_axes;
  Group y_axes;
  if (!choose_groups(plan, x_axes, y_axes) ||
      x_axes.extent * y_axes.extent * plan.run < tuning::fewest_plane_bytes) {
    return -1;
  }
  Cut x{x_axes.extent, 0};
  Cut y{y_axes.extent, 0};
  choose_tile(plan.run, x, y);

  job = TileJob{};
  job.origin = {origin_of(plan.dst, device), origin_of(plan.selector, device),
                origin_of(plan.src, device)};
  job.tiles_x = divisor_of(divide_up(x.extent, x.tile));
  job.tiles_y = divisor_of(divide_up(y.extent, y.tile));
  job.tiles = job.tiles_x.value * job.tiles_y.value;
  int64_t dst_bits = plan.dst.address() | plan.dst.placement.alignment;
  int64_t src_bits = plan.src.address() | plan.src.placement.alignment;
  for (int i = 0; i < plan.rank; ++i) {
    if (x_axes.has(i) || y_axes.has(i)) continue;
    const Axis& axis = plan.axes[i];
    job.outer[job.outer_rank++] = {{axis.dst, axis.selector, axis.src}, divisor_of(axis.extent)};
    job.tiles *= static_cast<uint32_t>(axis.extent);
    dst_bits |= axis.dst;
    src_bits |= axis.src;
  }

  job.source.along = flatten(plan, y_axes, &Axis::src);
  job.source.across = flatten(plan, x_axes, &Axis::src);
  job.destination.along = flatten(plan, x_axes, &Axis::dst);
  job.destination.across = flatten(plan, y_axes, &Axis::dst);
  job.mask_x = flatten(plan, x_axes, &Axis::selector);
  job.mask_y = flatten(plan, y_axes, &Axis::selector);
  const bool may_join = policy.store_bytes >= bank_bytes;
  deal_half(job.source, y.tile, may_join ? lanes_of(job.source, y, x, width, src_bits) : 1);
  deal_half(
      job.destination, x.tile,
      may_join && !plan.reads_selector() ? lanes_of(job.destination, x, y, width, dst_bits) : 1);

  if (!tiles_are_best(plan, device, job, y_axes.axes[0])) return -1;

  job.extent_x = static_cast<uint32_t>(x.extent);
  job.extent_y = static_cast<uint32_t>(y.extent);
  job.tile_x = static_cast<uint32_t>(x.tile);
  job.tile_y = static_cast<uint32_t>(y.tile);
  job.pitch = static_cast<uint32_t>(scratch_pitch(y.tile * plan.run, width, job.source.lanes));
  job.skew = width < bank_bytes ? bank_bytes : 0;
  job.scratch_bytes = job.tile_x * job.pitch + job.tile_x / 32 * job.skew;
  if (plan.signs != nullptr) unroll(plan.signs, plan.period, job.signs, 4);
  job.width = static_cast<uint8_t>(width);
  job.mask_size = static_cast<uint8_t>(plan.selector_size);
  job.inverted = plan.inverted;
  job.zero_unselected = plan.zero_unselected;
  if (job.scratch_bytes > most_tile_bytes) return -1;
  return first_tile_kernel + bit_width(static_cast<uint32_t>(width)) - 1;
}

}  // namespace stridefill::detail::grid
