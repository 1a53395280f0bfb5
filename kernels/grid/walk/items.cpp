#include "kernels/grid/walk/items.hpp"

#include <algorithm>

#include "kernels/grid/alignment.hpp"
#include "kernels/grid/shared/job.h"
#include "kernels/grid/tuning.hpp"

namespace stridefill::detail::grid {
namespace {

/// The largest element that is a lane of a vector, or that one store is sure to write whole.
constexpr int64_t largest_scalar = 8;
/// A matrix's two values, if they are longer than this, leave a packet no room for wider words.
constexpr int64_t longest_period_of_wide_words = 128;

/// Whether the plan has contiguous rows of scalars, under a contiguous mask or in a matrix.
bool has_rows_for_vectors(const Plan& plan) noexcept {
  if (plan.rank == 0 || plan.run > largest_scalar || aligned_word(plan) != plan.run) return false;
  const Axis& row = plan.axes[0];
  if (row.dst != plan.run || (plan.reads_source() && row.src != plan.run)) return false;
  return plan.work.which == which_matrix ||
         (plan.work.which == which_masked && row.selector == plan.selector_size &&
          plan.signs == nullptr);
}

/// `Shape::mask_bytes`.
int mask_bytes_of(const Plan& plan) noexcept { return std::max(plan.selector_size, 1); }

/// The lanes that the policy gives such a plan.
int64_t lanes_for(const Plan& plan, const Policy& policy, const Device& device) {
  const std::size_t count = !plan.reads_selector() ? 1 : plan.reads_source() ? 3 : 2;
  const int64_t fewest = tuning::fewest_vectors(device);
  int64_t lanes = std::min(plan.axes[0].extent / fewest, plan.dst.placement.alignment / plan.run);
  if (count > 1) lanes = std::min(lanes, plan.selector.placement.alignment / mask_bytes_of(plan));
  if (count > 2) lanes = std::min(lanes, plan.src.placement.alignment / plan.run);
  for (int i = 0; i < plan.rank; ++i) {
    const Axis pitch = i > 0 ? plan.axes[i] : Axis{};
    const LaneOperand operands[] = {{plan.run, plan.dst.address(), pitch.dst},
                                    {mask_bytes_of(plan), plan.selector.address(), pitch.selector},
                                    {plan.run, plan.src.address(), pitch.src}};
    lanes = std::min<int64_t>(lanes, choose_lanes(policy, operands, count));
  }
  return lanes;
}

/// The shape with the most lanes that the plan allows. It has 1 if the plan allows no vector.
Shape widest_vector(const Plan& plan, const Policy& policy, const Device& device, int64_t widest) {
  Shape vector{0, 1};
  if (!has_rows_for_vectors(plan)) return vector;
  const int64_t lanes = lanes_for(plan, policy, device);
  for (const Shape& shape : shapes) {
    if (shape.width == shape.lanes * plan.run && shape.width <= widest && shape.lanes <= lanes &&
        shape.lanes > vector.lanes && shape.mask_bytes == mask_bytes_of(plan)) {
      vector = shape;
    }
  }
  return vector;
}

/// The narrowest word that keeps an element in one thread's hands, whatever the policy says. An
/// element that may be its own mask needs that, and so does one that two indices scatter to.
int64_t narrowest_safe_word(const Plan& plan) noexcept {
  if (plan.work == works::scatter) return std::min(lowest_bit(plan.period), largest_scalar);
  return plan.selector_size == plan.run ? plan.run : 1;
}

Items words(const Plan& plan, int64_t width, int64_t boundary, const char* reason) noexcept {
  return {{static_cast<int>(width), 1}, plan.run, boundary, reason};
}

Items aligned_words(const Plan& plan, int64_t widest) noexcept {
  const int64_t aligned = aligned_word(plan);
  if (aligned >= widest) return words(plan, widest, 1, "the policy's widest");
  return words(plan, aligned, 1, "narrowed to what the runs' length and alignment allow");
}

bool starts_on_lines(const Plan& plan, const Device& device) noexcept {
  return plan.run >= tuning::shortest_run_on_lines(device) && device.is_gpu();
}

Items words_of_a_pattern(const Plan& plan, const Device& device, int64_t widest) noexcept {
  if (widest < ragged_width) return aligned_words(plan, widest);
  if (starts_on_lines(plan, device)) {
    return words(plan, widest, std::max<int64_t>(device.line_bytes, widest),
                 "the policy's widest, with the ends of each run peeled off");
  }
  const int64_t aligned = aligned_word(plan);
  while (widest > ragged_width && plan.run < tuning::fewest_ragged_words * widest &&
         aligned < widest) {
    widest /= 2;
  }
  const bool cheap = device.is_gpu() && aligned >= tuning::cheap_word &&
                     plan.run <= tuning::longest_run_of_cheap_words;
  if (aligned < widest && !cheap &&
      plan.run >= tuning::fewest_words_to_overhang(device) * aligned) {
    return words(plan, widest, widest, "the ends of each run are peeled off");
  }
  return aligned_words(plan, widest);
}

Items words_of_a_source(const Plan& plan, const Device& device, int64_t widest) noexcept {
  const bool may_shift =
      plan.work.which == which_all && narrowest_safe_word(plan) == 1 && widest >= ragged_width &&
      std::min(plan.dst.placement.alignment, plan.src.placement.alignment) >= ragged_width;
  if (may_shift && aligned_word(plan) < tuning::cheap_word &&
      plan.run >= tuning::shortest_shifted_run) {
    return words(plan, ragged_width,
                 starts_on_lines(plan, device) ? device.line_bytes : ragged_width,
                 "the source's words are shifted into step with the destination's");
  }
  return aligned_words(plan, widest);
}

}  // namespace

int64_t aligned_width(const Plan& plan, const Policy& policy, const Device& device) noexcept {
  const int64_t widest = std::min(policy.store_bytes, device.widest_store);
  return std::min(aligned_word(plan), std::max(widest, narrowest_safe_word(plan)));
}

Items choose_items(const Plan& plan, const Policy& policy, const Device& device) {
  int64_t widest = std::min(policy.store_bytes, device.widest_store);
  if (plan.work.which == which_matrix && plan.period > longest_period_of_wide_words) {
    widest = std::min<int64_t>(widest, ragged_width);
  }
  if (const Shape vector = widest_vector(plan, policy, device, widest); vector.lanes > 1) {
    // Strips start on a sector, but no more than one turn of a warp before the row.
    const int boundary =
        device.is_gpu() ? std::min(device.sector_bytes, 1 << device.warp_shift) : vector.width;
    return {vector, plan.axes[0].extent, boundary,
            "as many lanes as the policy, the row and the operands' alignments allow"};
  }
  widest = std::max(widest, narrowest_safe_word(plan));
  if (plan.work.what == what_pattern) return words_of_a_pattern(plan, device, widest);
  if (plan.work.what == what_source) return words_of_a_source(plan, device, widest);
  return words(plan, plan.run, 1, "one counter");
}

}  // namespace stridefill::detail::grid
