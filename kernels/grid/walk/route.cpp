#include "kernels/grid/walk/route.hpp"

#include <algorithm>
#include <cstdlib>

#include "kernels/grid/shared/job.h"
#include "kernels/grid/tuning.hpp"

namespace stridefill::detail::grid {
namespace {

/// The policy counts full-width stores that need little work to place. A thread needs this many
/// times more to hide its start, or to keep enough loads in flight.
int64_t items_for_each_store(const Plan& plan, const Shape& shape, const Device& device) noexcept {
  int64_t factor = std::max(ragged_width / shape.width, 1);
  if (!device.is_gpu()) return factor;
  const bool wide = shape.width >= ragged_width;
  // Each axis costs a division. A wide fill is so quick that even one shows.
  const int costly_rank = wide && plan.work == works::fill ? 1 : 3;
  if (plan.rank >= costly_rank) factor *= 2;
  // A matrix has two values to fetch.
  if (plan.work.which == which_matrix) factor *= 2;
  // A selector is one more wait. Where it is small beside the item, more of them fill the wait.
  // A copy of whole words has enough loads without them.
  const bool copies_words = plan.reads_source() && shape.lanes == 1;
  const bool has_small_selector = wide && shape.lanes <= 2 && !copies_words;
  if (plan.reads_selector()) factor = std::max<int64_t>(factor, has_small_selector ? 4 : 2);
  return std::min(factor, tuning::words_in_flight);
}

/// Walks the innermost axis that is long enough for whole warps to stay on neighbouring items, or
/// failing that the longest.
///
/// Say a warp has 32 threads, and the items are 1,000 rows of 4. A row is too short to walk. Along
/// the rows, a warp covers 8 of them at once, so its threads move on by blocks of 8 rows.
Walk walk_in_order(const Axis* axes, int rank, int64_t factor, const Policy& policy,
                   const Device& device) noexcept {
  Walk longest{0, 0, 1};
  int64_t inner = 1;  // The items in one step of the axis.
  for (int i = 0; i < rank; ++i) {
    Walk walk{i, 0, factor * (i == 0 ? policy.stores_per_thread : policy.rows_per_item)};
    if (inner < tuning::long_row(device)) {
      // The fewest steps that make whole warps.
      walk.block_shift =
          std::max(device.warp_shift - __builtin_ctzll(static_cast<unsigned>(inner)), 0);
    }
    const int64_t enough = std::min(walk.per_thread, tuning::words_in_flight);
    if (axes[i].extent >= enough << walk.block_shift) return walk;
    while (walk.block_shift > 0 && axes[i].extent < enough << walk.block_shift) --walk.block_shift;
    if (axes[i].extent >= axes[longest.axis].extent) longest = walk;
    inner *= axes[i].extent;
  }
  return longest;
}

/// Walks along an operand that is in another order, far enough to use whole sectors of it.
Walk walk_across(const Axis& axis, int index, int64_t per_thread, const Device& device) noexcept {
  for (const int64_t stride : {axis.selector, axis.src}) {
    if (stride != 0) per_thread = std::max(per_thread, device.sector_bytes / std::abs(stride));
  }
  return {index, 0, per_thread};
}

}  // namespace

Walk choose_walk(const Plan& plan, const Shape& shape, const Axis* axes, int rank,
                 const Policy& policy, const Device& device) noexcept {
  const int64_t factor = items_for_each_store(plan, shape, device);
  // Vectors are walked along their row, a strip for each warp at a time.
  if (shape.lanes > 1) return {0, device.warp_shift, factor * policy.stores_per_thread};
  const int crossing = device.is_gpu() ? crossing_axis(plan, device.sector_bytes) : 0;
  if (crossing == 0) return walk_in_order(axes, rank, factor, policy, device);
  return walk_across(plan.axes[crossing], crossing + rank - plan.rank,
                     factor * policy.rows_per_item, device);
}

}  // namespace stridefill::detail::grid
