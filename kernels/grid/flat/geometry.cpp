#include "kernels/grid/flat/geometry.hpp"

#include <algorithm>
#include <cstdlib>

#include "kernels/grid/alignment.hpp"
#include "kernels/grid/flat/choice.hpp"
#include "kernels/grid/walk/items.hpp"

namespace stridefill::detail::grid {
namespace {

/// Its number in `job_works`, or -1 if the flat kernel does not do the plan's work.
int flat_work_number(const Plan& plan) noexcept {
  if (plan.signs != nullptr || plan.zero_unselected) return -1;
  for (int i = 0; i < flat_work_count; ++i) {
    if (plan.work == job_works[i]) return i;
  }
  return -1;
}

/// Whether every item's place fits a `FlatPlace`.
bool places_fit(const Plan& plan, int64_t width) noexcept {
  Axis reach{0, plan.run, 0, plan.run};
  for (int i = 0; i < plan.rank; ++i) {
    const Axis& axis = plan.axes[i];
    reach.dst += std::abs(axis.dst) * (axis.extent - 1);
    reach.selector += std::abs(axis.selector) * (axis.extent - 1);
    reach.src += std::abs(axis.src) * (axis.extent - 1);
  }
  return std::max(reach.dst, reach.src) < INT32_MAX * width && reach.selector < INT32_MAX;
}

/// The words after which a value repeats: 3 for RGB pixels in words of 16 bytes. Returns 0 if a
/// flat job cannot hold that many, or they do not repeat within `flat_phases` turns of a warp.
int64_t words_in_pattern(const Plan& plan, int64_t width, const Device& device) noexcept {
  if (plan.reads_source()) return 1;
  const int64_t words = plan.period >> log2_of(lowest_bit(plan.period | width));
  const int64_t power_of_two = lowest_bit(words);
  const bool repeats = (words == power_of_two || words == flat_phases * power_of_two) &&
                       power_of_two <= device.warp();
  return repeats && words * width <= int64_t{4} * flat_pattern_parts ? words : 0;
}

/// `inner` is the axis before, and a step of `axis` has so many items.
FlatAxis flat_axis(const Axis& axis, const Axis& inner, int64_t items, int width) noexcept {
  const auto jump = [&](int64_t Axis::*stride, int unit) {
    return static_cast<uint32_t>((axis.*stride - inner.extent * inner.*stride) >> log2_of(unit));
  };
  const int shift = bit_width(static_cast<uint32_t>(items - 1));
  // Axis 0 needs no slow division.
  const int64_t multiplier = items > 1 ? divide_up(int64_t{1} << (31 + shift), items) : 1U << 31;
  return {static_cast<uint32_t>(multiplier),
          static_cast<uint32_t>(shift),
          {jump(&Axis::dst, width), jump(&Axis::selector, 1), jump(&Axis::src, width)}};
}

void set_axes_and_threads(const Plan& plan, const FlatShape& shape, const Device& device,
                          FlatJob& job) noexcept {
  const int64_t items_in_run = shape.words > 1 ? 1 : plan.run >> log2_of(shape.width);
  int64_t items = 1;
  Axis inner{0, 0, 0, 0};
  job.rank = 0;
  const auto add = [&](const Axis& axis) {
    job.axes[job.rank++] = flat_axis(axis, inner, items, shape.width);
    items *= axis.extent;
    inner = axis;
  };
  if (items_in_run > 1 || plan.rank == 0) add({items_in_run, shape.width, 0, shape.width});
  std::for_each(plan.axes, plan.axes + plan.rank, add);
  job.items_in_run = divisor_of(job.prefetch == prefetch_ends ? items_in_run : 1);

  const int64_t full_warps = items >> (device.warp_shift + log2_of(shape.items));
  const int64_t full_threads = full_warps << device.warp_shift;
  job.full_threads = static_cast<uint32_t>(full_threads);
  job.threads = static_cast<uint32_t>(items - full_threads * (shape.items - 1));
}

}  // namespace

int lay_out_flat(const Plan& plan, const Policy& policy, const Device& device, FlatJob& job) {
  const int work = device.is_gpu() ? flat_work_number(plan) : -1;
  if (work < 0) return -1;
  const int64_t width = aligned_width(plan, policy, device);
  const int64_t pattern_words = words_in_pattern(plan, width, device);
  if (pattern_words == 0 || !places_fit(plan, width)) return -1;
  const std::optional<FlatChoice> choice = choose_flat(plan, width, policy, device);
  if (!choice) return -1;

  const FlatShape& shape = flat_shapes[choice->shape];
  job.origin = {origin_of(plan.dst, device), origin_of(plan.selector, device),
                origin_of(plan.src, device)};
  job.selector_size = static_cast<uint8_t>(plan.selector_size);
  job.inverted = plan.inverted;
  job.prefetch = static_cast<uint8_t>(choice->prefetch);
  job.sector_mask = static_cast<uint8_t>(device.sector_bytes - 1);
  job.inputs_leave_first = choice->inputs_leave_first;
  job.deals_words = choice->deals_words;
  set_axes_and_threads(plan, shape, device, job);
  job.words_in_pattern = divisor_of(pattern_words);
  if (!plan.reads_source()) {
    const int64_t bytes = std::max<int64_t>(pattern_words, shape.words) * width;
    unroll(plan.value, plan.period, job.pattern, static_cast<int>(divide_up(bytes, 4)));
  }
  return first_flat_kernel + work * flat_shape_count + choice->shape;
}

}  // namespace stridefill::detail::grid
