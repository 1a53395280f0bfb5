#include "kernels/grid/tiles/choice.hpp"

#include <cstdlib>

#include "kernels/grid/footprint.hpp"
#include "kernels/grid/tuning.hpp"

namespace stridefill::detail::grid {
namespace {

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
  // Tiles serve runs of one word. Longer ones use most of each sector in any order.
  return plan.rank >= 2 && plan.run <= device.widest_store &&
         plan.bytes() >= tuning::fewest_tiled_bytes &&
         std::abs(plan.axes[0].selector) < device.sector_bytes;
}

bool tiles_are_best(const Plan& plan, const Device& device, const TileJob& job,
                    int source_axis) noexcept {
  const Lead lead = lead_of(plan, source_axis);
  if (job.source.lanes > 1 && job.destination.lanes > 1) return lead.bytes >= device.sector_bytes;
  // The first-level cache then serves plain loads as well as a tile would.
  if (lead.bytes < tuning::long_stretch(device)) return false;

  // Short rows with gaps between them are faster with the prefetches that plain words have.
  const bool has_short_rows = lead.row_bytes < tuning::long_stretch(device);
  const bool source_stays_cached = tuning::keeps_source_sectors(lead.bytes, device);
  if (source_stays_cached && neighbours_share_source_sectors(plan, device)) return false;
  if (source_stays_cached && has_short_rows && plan.run >= tuning::wide_word) return false;

  // Words cannot walk a short axis, and would read the source once for each of its indices.
  const int walked = crossing_axis(plan, device.sector_bytes);
  if (walked == 0) return true;
  // Under a mask, words read no source where nothing is selected.
  if (plan.axes[0].selector != 0) return plan.run >= tuning::wide_word && !has_short_rows;
  // A walk in long steps uses few words of each sector.
  if (walked != source_axis && std::abs(plan.axes[walked].src) >= tuning::wide_word) return true;

  // Narrow words gain if a tile loads several at once, and a warp's plain loads would lie far
  // apart.
  const bool loads_gain =
      job.source.lanes > 1 && std::abs(plan.axes[0].src) >= tuning::long_stretch(device);
  return !has_short_rows && (plan.run >= tuning::cheap_word || loads_gain);
}

}  // namespace stridefill::detail::grid
