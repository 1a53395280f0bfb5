/// \file
/// Whether a plan gets the flat kernel, and in which form.
#pragma once

#include <optional>

#include <stridefill/policy.hpp>

#include "kernels/grid/device.hpp"
#include "kernels/grid/kernel_list.hpp"
#include "kernels/grid/shared/flat_job.h"

namespace stridefill::detail::grid {

/// None of these changes the bytes that are written. The flags are those of `FlatJob`.
struct FlatChoice {
  int shape;  ///< Its number in `flat_shapes`.
  FlatPrefetch prefetch = prefetch_nothing;
  bool inputs_leave_first = false;
  bool deals_words = true;
};

/// For a plan that the flat kernel can do in words of this width. Returns nothing if the kernels
/// that walk an axis suit it better.
std::optional<FlatChoice> choose_flat(const Plan& plan, int64_t width, const Policy& policy,
                                      const Device& device);

}  // namespace stridefill::detail::grid
