/// \file
/// Lays a plan out for threads that walk an axis, in words or in vectors. Pure, and allocates
/// nothing.
#pragma once

#include <string>

#include <stridefill/policy.hpp>

#include "kernels/grid/device.hpp"
#include "kernels/grid/kernel_list.hpp"
#include "kernels/grid/shared/job.h"

namespace stridefill::detail::grid {

static_assert(most_job_axes == max_rank + 1);
static_assert(most_pattern_parts * sizeof(uint32_t) >= 2 * (max_element_size + ragged_width + 4));
static_assert(sizeof(Packet) <= most_description_bytes);

/// Makes the job for a plan that is not folded. Parts of the packet that it does not use are left
/// alone. Returns the number of its kernel, and throws if there is none.
int lay_out_walk(const Plan& plan, const Policy& policy, const Device& device, Packet& packet);

/// The parts of `Packet::pattern` that a job of this kernel uses.
inline int pattern_parts_of(const Job& job, int kernel) noexcept {
  return job.pattern_parts * (work_of_kernel(kernel).which == which_matrix ? 2 : 1);
}

/// The kernel and width that `lay_out_walk` gives the plan, and why.
std::string explain_walk(const Plan& plan, const Policy& policy, const Device& device);

}  // namespace stridefill::detail::grid
