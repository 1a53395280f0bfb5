// These rules come from timing every form of the kernel on thousands of random layouts, of 5 to
// 160 MB, under random masks, sparse ones and masks in runs, on an H100 and an H200.
#include "kernels/grid/flat/choice.hpp"

#include <algorithm>

#include "kernels/grid/footprint.hpp"
#include "kernels/grid/sector_use.hpp"
#include "kernels/grid/walk/items.hpp"

namespace stridefill::detail::grid {
namespace {

/// A policy that asks for more stores or rows than this gets threads that walk an axis.
constexpr int most_flat_stores = 2;
/// A multiprocessor starts this many words at once. A call that has no more takes the same time
/// with any kernel, so it gets the one that is quickest to choose.
constexpr int64_t words_in_one_wave = 2048;
/// A warp covers rows this short several at a time, and so uses whole sectors of an operand whose
/// next axis is its most compact one.
constexpr int64_t longest_row_across = 16;
/// Narrower words than this cost more in instructions than in memory traffic.
constexpr int64_t narrowest_cheap_word = 4;
/// In the cache, cheap words fill shorter runs than this more quickly than wide ones that overhang.
constexpr int64_t shortest_run_to_overhang = 8192;
/// Words this wide are as quick as wider ones, and as vectors of two of them.
constexpr int64_t wide_word = 8;

/// The bytes of cache lines that one thread's items cover, gaps included. More items share the cost
/// of starting a thread. But once the lines come from memory, the threads that run together should
/// stay on few of its pages.
constexpr int64_t bytes_for_a_thread = 40;
/// The same where the lines stay in the cache, or a thread waits for a mask that may select little.
constexpr int64_t bytes_for_a_waiting_thread = 64;

/// The destination's lines stay in the cache while they alone fill no more than this share of it,
/// in percent. The inputs do not count, since they can be marked to leave first.
constexpr int64_t share_that_stays = 92;
/// From this share on, the inputs push some of the destination's lines out.
constexpr int64_t share_that_crowds = 60;
/// A source of wide words streams so fast that it needs the rest of the cache for itself.
constexpr int64_t share_beside_a_fast_source = 70;

/// What the rules below ask about a plan.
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
    if (crossing == 1 && plan.axes[0].extent <= longest_row_across) return false;
    const bool may_load_in_order =
        plan.work == works::copy && (crossing == 1 || width >= narrowest_cheap_word);
    return !may_load_in_order || !neighbours_share_source_sectors(plan, device);
  }
  const bool ends_cost_more = plan.work == works::fill && width == narrowest_cheap_word &&
                              plan.run < shortest_run_to_overhang &&
                              2 * plan.bytes() < device.cache_bytes;
  if (ends_cost_more) return false;
  return width < wide_word && choose_items(plan, policy, device).shape.width > width;
}

/// Under a mask, one thread takes all three words of a pixel, and so reads its mask element once.
int words_in_item(const Plan& plan, int64_t width) noexcept {
  return plan.reads_selector() && plan.run == 3 * width && width <= wide_word ? 3 : 1;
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
  const bool waits = width < wide_word ? load.stays || words > 1 : waits_for_mask;
  const int64_t bytes = waits ? bytes_for_a_waiting_thread : bytes_for_a_thread;
  return bytes * plan.bytes() / (load.lines * width * words);
}

/// A warp's stores of narrow words touch a sector or two each, which the cache is slow to fill.
/// Among elements of 12 bytes or more, a random mask leaves whole sectors beside partial ones.
FlatPrefetch prefetch_under_mask(const Plan& plan, int64_t width, const Load& load,
                                 const Device& device) noexcept {
  if (load.stays || plan.run == 1) return prefetch_nothing;
  const Stretch stretch = stretch_of(plan);
  const bool is_solid = stretch.next_axis == plan.rank || stretch.bytes >= shortest_solid_stretch;
  if (width < narrowest_cheap_word) {
    if (is_solid) return prefetch_unless_in_run;
    return width == 1 || prefetch_reads_little_else(plan, device) ? prefetch_selected
                                                                  : prefetch_nothing;
  }
  const bool splits_sectors =
      plan.run > wide_word && plan.run < device.line_bytes && plan.run % device.sector_bytes != 0;
  // With a source to wait for, the cache has the time to fill them unasked.
  return is_solid && splits_sectors && !plan.reads_source() ? prefetch_unless_in_run
                                                            : prefetch_nothing;
}

FlatPrefetch prefetch_without_mask(const Plan& plan, int64_t width, const Load& load,
                                   const Device& device) noexcept {
  const bool is_narrow = width < narrowest_cheap_word;
  // Asking for every word costs fewer instructions than finding the ends.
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
  if (plan.reads_source() && width >= wide_word &&
      100 * load.lines > share_beside_a_fast_source * device.cache_bytes) {
    return false;
  }
  return 100 * (load.lines + read_footprint(plan, device)) > share_that_crowds * device.cache_bytes;
}

}  // namespace

std::optional<FlatChoice> choose_flat(const Plan& plan, int64_t width, const Policy& policy,
                                      const Device& device) {
  if (std::max(policy.stores_per_thread, policy.rows_per_item) > most_flat_stores) return {};
  const int words = words_in_item(plan, width);
  const bool wants_fewest = policy.stores_per_thread < most_flat_stores;
  if (plan.bytes() <= words_in_one_wave * device.multiprocessors * width) {
    return FlatChoice{shape_number(width, words, wants_fewest ? 1 : 4)};
  }
  if (walking_is_better(plan, width, policy, device)) return {};

  const int64_t lines = written_footprint(plan, device.line_bytes);
  const Load load{lines, 100 * lines <= share_that_stays * device.cache_bytes};
  FlatChoice choice{
      shape_number(width, words, wants_fewest ? 1 : items_for_a_thread(plan, width, words, load))};
  choice.prefetch = plan.reads_selector() ? prefetch_under_mask(plan, width, load, device)
                                          : prefetch_without_mask(plan, width, load, device);
  choice.inputs_leave_first = inputs_crowd_out_destination(plan, width, load, device);
  // A warp's pixels of bytes lie in three sectors, unless there are gaps between them.
  choice.deals_words = width > 1 || !is_dense(plan, load);
  return choice;
}

}  // namespace stridefill::detail::grid
