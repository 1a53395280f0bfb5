#include "kernels/grid/flat/choice.hpp"

#include <algorithm>

#include "kernels/grid/footprint.hpp"
#include "kernels/grid/sector_use.hpp"
#include "kernels/grid/tuning.hpp"
#include "kernels/grid/walk/items.hpp"

namespace stridefill::detail::grid {
namespace {

/// A plan's load on the cache.
struct Load {
  int64_t lines;  ///< The destination's footprint.
  bool stays;     ///< Whether the cache can hold that.
};

/// Whether the other kernels have something better: a walk across an operand that is in another
/// order, vectors under a mask, or wide words that overhang the ends of a run.
bool walking_is_better(const Plan& plan, int64_t width, const Policy& policy,
                       const Device& device) {
  const int crossing = crossing_axis(plan, device.sector_bytes);
  if (crossing != 0) {
    if (crossing == 1 && plan.axes[0].extent <= tuning::longest_row_across(device)) return false;
    const bool may_load_in_order =
        plan.work == works::copy && (crossing == 1 || width >= tuning::cheap_word);
    return !may_load_in_order || !neighbours_share_source_sectors(plan, device);
  }
  const bool ends_cost_more = plan.work == works::fill && width == tuning::cheap_word &&
                              plan.run < tuning::longest_cached_run_of_cheap_words &&
                              2 * plan.bytes() < device.cache_bytes;
  if (ends_cost_more) return false;
  return width < tuning::wide_word && choose_items(plan, policy, device).shape.width > width;
}

/// Under a mask, one thread takes all three words of a pixel, and so reads its mask element once.
int words_in_item(const Plan& plan, int64_t width) noexcept {
  return plan.reads_selector() && plan.run == 3 * width && width <= tuning::wide_word ? 3 : 1;
}

/// The number of the shape that has as many items as are wanted, or fewer; or else its fewest.
int shape_number(int64_t width, int words, int64_t wanted_items) noexcept {
  int number = 0;
  for (int i = 0; i < flat_shape_count; ++i) {
    if (flat_shapes[i].width != width || flat_shapes[i].words != words) continue;
    number = i;
    if (flat_shapes[i].items <= wanted_items) break;
  }
  return number;
}

/// Whether there are few gaps between the elements in the destination's lines.
bool is_dense(const Plan& plan, const Load& load) noexcept {
  return 2 * load.lines <= 3 * plan.bytes();
}

int64_t items_for_a_thread(const Plan& plan, int64_t width, int words, const Load& load) noexcept {
  // Elements of one widest word are the exception: more of them gain nothing.
  const bool waits_for_mask =
      plan.reads_selector() && plan.run != ragged_width && is_dense(plan, load);
  const bool waits = width < tuning::wide_word ? load.stays || words > 1 : waits_for_mask;
  const int64_t bytes = waits ? tuning::waiting_flat_thread_bytes : tuning::flat_thread_bytes;
  return bytes * plan.bytes() / (load.lines * width * words);
}

/// A warp's stores of narrow words touch a sector or two each, which the cache is slow to fill.
/// Among elements of 12 bytes or more, a random mask leaves whole sectors beside partial ones.
FlatPrefetch prefetch_under_mask(const Plan& plan, int64_t width, const Load& load,
                                 const Device& device) noexcept {
  if (load.stays || plan.run == 1) return prefetch_nothing;
  const Stretch stretch = stretch_of(plan);
  const bool is_solid =
      stretch.next_axis == plan.rank || stretch.bytes >= tuning::long_stretch(device);
  if (width < tuning::cheap_word) {
    if (is_solid) return prefetch_unless_in_run;
    return width == 1 || prefetch_reads_little_else(plan, device) ? prefetch_selected
                                                                  : prefetch_nothing;
  }
  const bool splits_sectors = plan.run > tuning::wide_word && plan.run < device.line_bytes &&
                              plan.run % device.sector_bytes != 0;
  // With a source to wait for, the cache has the time to fill them without a prefetch.
  return is_solid && splits_sectors && !plan.reads_source() ? prefetch_unless_in_run
                                                            : prefetch_nothing;
}

FlatPrefetch prefetch_without_mask(const Plan& plan, int64_t width, const Load& load,
                                   const Device& device) noexcept {
  const bool is_narrow = width < tuning::cheap_word;
  // Prefetching every word costs fewer instructions than finding the ends.
  const bool is_mostly_ends = plan.run < (width == 1 ? 2 : 1) * int64_t{device.sector_bytes};
  if (is_narrow && load.stays) return prefetch_nothing;
  if (sector_use_of(plan, device) != SectorUse::prefetched) return prefetch_nothing;
  if (is_mostly_ends) return prefetch_selected;
  return width == 1 ? prefetch_nothing : prefetch_ends;
}

/// Whether the destination would stay in the cache but for inputs that are read only once.
bool inputs_crowd_out_destination(const Plan& plan, int64_t width, const Load& load,
                                  const Device& device) noexcept {
  const auto is_read_again = [&](const Axis& axis) {
    return (plan.reads_selector() && axis.selector == 0) || (plan.reads_source() && axis.src == 0);
  };
  if (plan.work == works::fill || !load.stays ||
      std::any_of(plan.axes, plan.axes + plan.rank, is_read_again)) {
    return false;
  }
  if (plan.reads_source() && width >= tuning::wide_word &&
      !tuning::leaves_room_for_wide_source(load.lines, device)) {
    return false;
  }
  return tuning::crowds_cache(load.lines + read_footprint(plan, device), device);
}

}  // namespace

std::optional<FlatChoice> choose_flat(const Plan& plan, int64_t width, const Policy& policy,
                                      const Device& device) {
  const int words = words_in_item(plan, width);
  const auto shape_for = [&](int64_t usual_items) {
    if (policy.stores_per_thread == 1) return shape_number(width, words, 1);
    const int64_t items = std::max<int64_t>(usual_items, 1);
    return shape_number(width, words, items * policy.stores_per_thread / tuning::usual_stores);
  };
  // A call with a word or less for each resident thread takes the same time with any kernel, so it
  // gets the one that is quickest to choose.
  if (plan.bytes() <= tuning::resident_threads(device) * width) {
    return FlatChoice{shape_for(tuning::words_in_flight / 2)};
  }
  if (walking_is_better(plan, width, policy, device)) return {};

  const int64_t lines = written_footprint(plan, device.line_bytes);
  const Load load{lines, tuning::stays_cached(lines, device)};
  FlatChoice choice{shape_for(items_for_a_thread(plan, width, words, load))};
  choice.prefetch = plan.reads_selector() ? prefetch_under_mask(plan, width, load, device)
                                          : prefetch_without_mask(plan, width, load, device);
  choice.inputs_leave_first = inputs_crowd_out_destination(plan, width, load, device);
  // A warp's pixels of bytes lie in three sectors, unless there are gaps between them.
  choice.deals_words = width > 1 || !is_dense(plan, load);
  return choice;
}

}  // namespace stridefill::detail::grid
