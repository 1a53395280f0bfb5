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

#include "kernels/grid/alignment.hpp"
#include "kernels/grid/footprint.hpp"
#include "kernels/grid/tuning.hpp"

namespace stridefill::detail::grid {
namespace {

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
  const int64_t footprint =
      written_footprint(plan, device.line_bytes) + read_footprint(plan, device);
  const bool stays = tuning::stays_cached(footprint, device);
  const bool masked = plan.work.which == which_masked;
  const Stretch stretch = stretch_of(plan);
  if (masked && !stays && mask_splits_sectors(plan, stretch, device)) return SectorUse::prefetched;

  if (stretch.next_axis == plan.rank) return SectorUse::plain;
  if (stretch.next_axis > 0 && stretch.bytes >= tuning::long_stretch(device))
    return SectorUse::plain;
  // A copy of the widest words gains nothing once its stretches fill a line, and can lose a tenth.
  if (plan.work == works::copy && stretch.bytes >= device.line_bytes &&
      aligned_word(plan) >= device.widest_store) {
    return SectorUse::plain;
  }
  const int64_t alignment =
      std::min(sector, pitch_alignment(plan, plan.dst, &Axis::dst, stretch.next_axis));
  const bool ends_on_sectors = lowest_bit(stretch.bytes | plan.dst.address() | alignment) == sector;
  if (ends_on_sectors && plan.part == Part::full) return SectorUse::plain;

  const int64_t to_first_sector = -plan.dst.address() & (alignment - 1);
  if (to_first_sector + sector <= stretch.bytes) {  // Some sectors are written whole.
    const bool gains = masked ? !stays : tuning::spills(footprint, stretch.bytes, device);
    return gains ? SectorUse::prefetched : SectorUse::plain;
  }
  if (stays || masked) return SectorUse::plain;
  const bool is_indexed = plan.work.where == where_indexed_destination;
  if (!is_indexed && prefetch_reads_little_else(plan, device)) return SectorUse::prefetched;
  return aligned_word(plan) >= tuning::cheap_word ? SectorUse::scattered : SectorUse::plain;
}

}  // namespace stridefill::detail::grid
