// A sector that is written in part must be read from memory first. Left alone, the cache does that
// when it evicts the sector. These rules come from timing fills of 4 to 1,000 bytes, at pitches up
// to 4 KiB, on an H100:
//
//   what is written                                           with a prefetch, the speed is
//   anything whose lines stay in the cache                    0.8 to 0.9 times
//   otherwise: whole sectors beside partial ones              1.2 to 1.8
//   only partial sectors, but all those of each line          1.0 to 1.15
//   only partial sectors, a few in each line                  0.7 to 0.9
//
// So three floats out of every 16 get no prefetch, and the rows of a large grid's interior do.
#include "kernels/grid/sector_use.hpp"

#include <algorithm>
#include <cstdlib>

#include "kernels/grid/alignment.hpp"

namespace stridefill::detail::grid {
namespace {

/// Lines stay in the cache while they fill no more than this share of it, in percent.
constexpr int64_t share_that_stays = 85;
/// Whole sectors beside partial ones gain so much from a prefetch that it pays from this share on.
constexpr int64_t share_that_mostly_stays = 60;
/// Narrower words share a sector among so many threads that one for each would only cost time.
constexpr int64_t narrowest_scattered_word = 4;
/// Masked elements that lie together for this many bytes have few sectors at their ends.
constexpr int64_t shortest_solid_stretch = 256;

/// The bytes that a plan writes side by side, were every position selected.
struct Stretch {
  int64_t bytes;
  int next_axis;  ///< The first that is not within it.
};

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

/// About how many bytes of cache lines an operand takes: its own, and the gaps within a line.
int64_t line_footprint(const Plan& plan, int64_t Axis::*stride, int64_t bytes, bool is_indexed,
                       const Device& device) noexcept {
  int64_t pieces = 1;  // Of `bytes` each, too far apart to share a line.
  for (int i = 0; i < plan.rank; ++i) {
    const Axis& axis = plan.axes[i];
    const int64_t step = std::abs(axis.*stride);
    if (step != 0 && step < bytes + device.line_bytes) {
      bytes += step * (axis.extent - 1);
    } else if (step != 0 || (is_indexed && axis.selector != 0)) {
      pieces *= axis.extent;
    }
  }
  return pieces * divide_up(bytes, device.line_bytes) * device.line_bytes;
}

int64_t footprint_of_operands(const Plan& plan, const Device& device) noexcept {
  const Where where = plan.work.where;
  int64_t bytes =
      line_footprint(plan, &Axis::dst, plan.run, where == where_indexed_destination, device);
  // An input in another order is counted by its own bytes, since its lines are used in full later.
  if (plan.reads_source()) bytes += plan.bytes();
  if (plan.reads_selector()) {
    bytes += std::min(line_footprint(plan, &Axis::selector, plan.selector_size, false, device),
                      plan.runs() * plan.selector_size);
  }
  return bytes;
}

/// Whether a mask leaves sectors that gain from a prefetch, wherever the stretches end. Elements of
/// 8 or 16 bytes never do, and those with gaps between them only if they are narrow.
bool mask_splits_sectors(const Plan& plan, const Stretch& stretch, const Device& device) noexcept {
  const int64_t sector = device.sector_bytes;
  if (plan.run > sector / 2) return stretch.next_axis > 0 && plan.run % sector != 0;
  if (crossing_axis(plan, sector) != 0) return false;
  return plan.run % (stretch.next_axis > 0 ? 8 : 4) != 0;
}

}  // namespace

SectorUse sector_use_of(const Plan& plan, const Device& device) noexcept {
  const int64_t sector = device.sector_bytes;
  // Most calls are too small for any line to leave the cache.
  if (!device.is_gpu() || plan.runs() * (plan.run + device.line_bytes) < device.cache_bytes / 4) {
    return SectorUse::plain;
  }
  const int64_t footprint = footprint_of_operands(plan, device);
  const bool stays = footprint <= device.cache_bytes * share_that_stays / 100;
  const bool masked = plan.work.which == which_masked;
  const Stretch stretch = stretch_of(plan);
  if (masked && !stays && mask_splits_sectors(plan, stretch, device)) return SectorUse::prefetched;

  if (stretch.next_axis == plan.rank) return SectorUse::plain;
  if (stretch.next_axis > 0 && stretch.bytes >= shortest_solid_stretch) return SectorUse::plain;
  const int64_t alignment =
      std::min(sector, pitch_alignment(plan, plan.dst, &Axis::dst, stretch.next_axis));
  const bool ends_on_sectors = lowest_bit(stretch.bytes | plan.dst.address() | alignment) == sector;
  if (ends_on_sectors && plan.part == Part::full) return SectorUse::plain;

  const int64_t to_first_sector = -plan.dst.address() & (alignment - 1);
  if (to_first_sector + sector <= stretch.bytes) {  // Some sectors are written whole.
    const bool mostly_stays = footprint <= device.cache_bytes * share_that_mostly_stays / 100;
    return (masked ? stays : mostly_stays) ? SectorUse::plain : SectorUse::prefetched;
  }
  if (stays || masked) return SectorUse::plain;
  const int64_t pitch = plan.axes[stretch.next_axis].dst;
  const bool touches_every_sector = pitch != 0 && pitch - stretch.bytes < sector;
  if (touches_every_sector) return SectorUse::prefetched;
  return aligned_word(plan) >= narrowest_scattered_word ? SectorUse::scattered : SectorUse::plain;
}

}  // namespace stridefill::detail::grid
