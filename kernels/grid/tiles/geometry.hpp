/// \file
/// Cuts a copy between two orders into tiles. Pure, and allocates nothing.
#pragma once

#include <stridefill/policy.hpp>

#include "kernels/grid/device.hpp"
#include "kernels/grid/kernel_list.hpp"
#include "kernels/grid/shared/tile_job.h"

namespace stridefill::detail::grid {

static_assert(sizeof(TileJob) <= most_description_bytes);

/// Makes the tile job for a copy between two orders, and returns the number of its kernel. Returns
/// -1 for a plan that does not gain from tiles.
int lay_out_tiles(const Plan& plan, const Policy& policy, const Device& device,
                  TileJob& job) noexcept;

}  // namespace stridefill::detail::grid
