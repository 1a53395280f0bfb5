#include "kernels/grid/prefetch.hpp"

#include <algorithm>

#include "kernels/grid/alignment.hpp"

namespace stridefill::detail::grid {
namespace {

/// Elements that lie together for this many bytes have few sectors at their ends.
constexpr int64_t shortest_solid_stretch = 256;

}  // namespace

bool ends_need_prefetch(const Plan& plan, const Device& device) noexcept {
  const int64_t sector = device.sector_bytes;
  int64_t stretch = plan.run;  // Bytes that are written side by side.
  int axis = 0;
  const int solid_axes = plan.part == Part::full ? plan.rank : std::min(plan.rank, 1);
  for (; axis < solid_axes && plan.axes[axis].dst == stretch; ++axis)
    stretch *= plan.axes[axis].extent;
  const bool masked = plan.work.which == which_masked;
  if (masked && crossing_axis(plan, sector) == 0) {
    if (plan.run % 4 != 0 || (axis > 0 && plan.run % 8 != 0)) return true;
  }
  if (stretch <= sector / 2) {
    return plan.work == works::fill && axis < plan.rank &&
           plan.runs() * std::min<int64_t>(plan.axes[axis].dst, sector) >
               device.cache_bytes / 8 * 7;
  }
  if (masked && plan.run > sector / 2 && plan.run % sector != 0) return true;
  if (axis == plan.rank || (axis > 0 && stretch >= shortest_solid_stretch)) return false;
  const int64_t bits =
      stretch | plan.dst.address() | pitch_alignment(plan, plan.dst, &Axis::dst, axis);
  return plan.part != Part::full || lowest_bit(bits) < sector;
}

}  // namespace stridefill::detail::grid
