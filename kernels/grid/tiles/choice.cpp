// These rules come from timing all three kernels on 1,200 random pairs of layouts, on an H200.
#include "kernels/grid/tiles/choice.hpp"

#include <cstdlib>

#include "kernels/grid/footprint.hpp"

namespace stridefill::detail::grid {
namespace {

/// A smaller copy is all launch, and a plain launch costs less than one of teams.
constexpr int64_t fewest_tiled_bytes = int64_t{64} << 10;
/// Tiles serve runs of one word. Longer ones use most of each sector in any order.
constexpr int64_t longest_tiled_run = 16;
/// If the source's compact axis comes within this many bytes in the destination's order, the
/// nearest cache serves plain loads as well as a tile would. A destination whose rows are shorter
/// than this, with gaps, is better off with the prefetches that plain words have.
constexpr int64_t shortest_tiled_row = 256;
/// A load in the destination's order uses a part of its sector. The rest is still cached when its
/// turn comes, if no more than the cache's size divided by this is written in between.
constexpr int64_t cache_share_between_uses = 24;
/// A narrower word that moves alone costs more instructions in a tile than the tile saves.
constexpr int64_t narrowest_lone_word = 4;
/// Words this wide use so much of a sector that loads in any order waste little.
constexpr int64_t wide_word = 8;
/// Threads that walk the source in steps of this many bytes use few words of each sector.
constexpr int64_t long_walked_step = 8;

/// What the destination has before the source's most compact axis takes its first step.
struct Lead {
  int64_t bytes;
  int64_t row_bytes;  ///< Those of them that lie side by side.
};

Lead lead_of(const Plan& plan, int source_axis) noexcept {
  Lead lead{plan.run, plan.run};
  for (int i = 0; i < source_axis; ++i) {
    if (plan.axes[i].dst == lead.row_bytes) lead.row_bytes *= plan.axes[i].extent;
    lead.bytes *= plan.axes[i].extent;
  }
  return lead;
}

}  // namespace

bool may_gain_from_tiles(const Plan& plan, const Device& device) noexcept {
  if (!device.is_gpu() || (plan.work != works::copy && plan.work != works::masked_copy))
    return false;
  return plan.rank >= 2 && plan.run <= longest_tiled_run && plan.bytes() >= fewest_tiled_bytes &&
         std::abs(plan.axes[0].selector) < device.sector_bytes;
}

bool tiles_are_best(const Plan& plan, const Device& device, const TileJob& job,
                    int source_axis) noexcept {
  const Lead lead = lead_of(plan, source_axis);
  if (job.source.lanes > 1 && job.destination.lanes > 1) return lead.bytes >= device.sector_bytes;
  if (lead.bytes < shortest_tiled_row) return false;

  const bool has_short_rows = lead.row_bytes < shortest_tiled_row;
  const bool source_stays_cached = lead.bytes * cache_share_between_uses < device.cache_bytes;
  if (source_stays_cached && neighbours_share_source_sectors(plan, device)) return false;
  if (source_stays_cached && has_short_rows && plan.run >= wide_word) return false;

  // Words cannot walk a short axis, and would read the source once for each of its indices.
  const int walked = crossing_axis(plan, device.sector_bytes);
  if (walked == 0) return true;
  // Under a mask, words read no source where nothing is selected.
  if (plan.axes[0].selector != 0) return plan.run >= wide_word && !has_short_rows;
  if (walked != source_axis && std::abs(plan.axes[walked].src) >= long_walked_step) return true;

  // Narrow words gain if a tile loads several at once, and a warp's plain loads would lie far
  // apart.
  const bool loads_gain =
      job.source.lanes > 1 && std::abs(plan.axes[0].src) >= 2 * int64_t{device.line_bytes};
  return !has_short_rows && (plan.run >= narrowest_lone_word || loads_gain);
}

}  // namespace stridefill::detail::grid
