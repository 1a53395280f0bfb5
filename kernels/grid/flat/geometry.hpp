/// \file
/// Lays a plan out as a flat job. Pure, and allocates nothing.
#pragma once

#include <stridefill/policy.hpp>

#include "kernels/grid/device.hpp"
#include "kernels/grid/kernel_list.hpp"
#include "kernels/grid/shared/flat_job.h"

namespace stridefill::detail::grid {

static_assert(sizeof(FlatJob) <= most_description_bytes);

/// Makes the flat job for a plan, and returns the number of its kernel. Returns -1 for a plan that
/// the flat kernel cannot do, or does more slowly than threads that walk.
int lay_out_flat(const Plan& plan, const Policy& policy, const Device& device, FlatJob& job);

}  // namespace stridefill::detail::grid
