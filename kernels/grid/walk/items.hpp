#pragma once

#include <stridefill/policy.hpp>

#include "kernels/grid/device.hpp"
#include "kernels/grid/kernel_list.hpp"

namespace stridefill::detail::grid {

/// The items of a job, before they are dealt to threads.
struct Items {
  Shape shape;
  int64_t length;    ///< `Job::length`.
  int64_t boundary;  ///< Items start from a multiple of this below the run or row; 1 for none.
  const char* reason;
};

/// Chooses what one thread stores at once.
Items choose_items(const Plan& plan, const Policy& policy, const Device& device);

/// The widest word that tiles every run exactly, and that the policy allows.
int64_t aligned_width(const Plan& plan, const Policy& policy, const Device& device) noexcept;

}  // namespace stridefill::detail::grid
