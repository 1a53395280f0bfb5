#include "kernels/grid/footprint.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "kernels/grid/alignment.hpp"
#include "kernels/grid/tuning.hpp"

namespace stridefill::detail::grid {
namespace {

/// The footprint of an operand that has `bytes` at each position.
///
/// Rows of 12 bytes that lie 72 apart, from an address that is a multiple of 8, each take 16 bytes
/// in blocks of 8. In blocks of 32 they take 24 more on average, as some rows straddle two blocks.
int64_t footprint_of(const Plan& plan, const Operand& operand, int64_t Axis::*stride, int64_t bytes,
                     bool is_indexed, int64_t block_bytes) noexcept {
  int64_t pieces = 1;  // Of `bytes` each, too far apart to share a block.
  int64_t pitches = block_bytes | (is_indexed ? plan.index_stride : 0);
  for (int i = 0; i < plan.rank; ++i) {
    const Axis& axis = plan.axes[i];
    const int64_t step = std::abs(axis.*stride);
    if (step != 0 && step < bytes + block_bytes) {
      bytes += step * (axis.extent - 1);
    } else if (step != 0 || (is_indexed && axis.selector != 0)) {
      pieces *= axis.extent;
      pitches |= step;
    }
  }
  const int64_t alignment = lowest_bit(pitches);
  const int64_t lead = operand.address() & (alignment - 1);
  const int64_t aligned_bytes = (lead + bytes + alignment - 1) & -alignment;
  return pieces * (aligned_bytes + block_bytes - alignment);
}

}  // namespace

Stretch stretch_of(const Plan& plan) noexcept {
  // A triangle's rows end at the diagonal, so they never join.
  const int joinable = plan.part == Part::full ? plan.rank : std::min(plan.rank, 1);
  Stretch stretch{plan.run, 0};
  while (stretch.next_axis < joinable && plan.axes[stretch.next_axis].dst == stretch.bytes) {
    stretch.bytes *= plan.axes[stretch.next_axis].extent;
    ++stretch.next_axis;
  }
  return stretch;
}

int64_t written_footprint(const Plan& plan, int64_t block_bytes) noexcept {
  const bool is_indexed = plan.work.where == where_indexed_destination;
  return footprint_of(plan, plan.dst, &Axis::dst, plan.run, is_indexed, block_bytes);
}

int64_t read_footprint(const Plan& plan, const Device& device) noexcept {
  // An input in another order is counted by its own bytes, since its lines are used in full later.
  const int64_t source = plan.reads_source() ? plan.bytes() : 0;
  if (!plan.reads_selector()) return source;
  const int64_t selector_lines = footprint_of(plan, plan.selector, &Axis::selector,
                                              plan.selector_size, false, device.line_bytes);
  return source + std::min(selector_lines, plan.runs() * plan.selector_size);
}

bool neighbours_share_source_sectors(const Plan& plan, const Device& device) noexcept {
  // The first runs in the destination's order, with their axes in the source's order.
  Plan first = plan;
  int64_t runs = 1;
  for (first.rank = 0; first.rank < plan.rank && runs < tuning::neighbouring_runs; ++first.rank) {
    int64_t& extent = first.axes[first.rank].extent;
    extent = std::min(extent, divide_up(tuning::neighbouring_runs, runs));
    runs *= extent;
    for (int i = first.rank; i > 0; --i) {
      if (std::abs(first.axes[i - 1].src) <= std::abs(first.axes[i].src)) break;
      std::swap(first.axes[i - 1], first.axes[i]);
    }
  }
  const int64_t sector = device.sector_bytes;
  const int64_t sectors =
      footprint_of(first, plan.src, &Axis::src, plan.run, false, sector) / sector;
  return sectors * tuning::neighbouring_runs <= tuning::most_neighbouring_sectors * runs;
}

bool prefetch_reads_little_else(const Plan& plan, const Device& device) noexcept {
  const int64_t sector = device.sector_bytes;
  return 100 * written_footprint(plan, 2 * sector) <
         tuning::most_prefetched_percent * written_footprint(plan, sector);
}

}  // namespace stridefill::detail::grid
