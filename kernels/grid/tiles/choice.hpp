/// \file
/// Whether a copy between two orders should pass through tiles, or be left to the other kernels.
#pragma once

#include "core/plan/plan.hpp"
#include "kernels/grid/device.hpp"
#include "kernels/grid/shared/tile_job.h"

namespace stridefill::detail::grid {

/// Whether the plan is a large copy of short runs, with no mask or one that suits the stores.
bool may_gain_from_tiles(const Plan& plan, const Device& device) noexcept;

/// Whether these tiles are likely to be faster than the flat kernel, which loads in the
/// destination's order, and than the words kernel, which can walk along the source too.
/// `source_axis` is the source's most compact one. Only the job's lanes need to be set.
bool tiles_are_best(const Plan& plan, const Device& device, const TileJob& job,
                    int source_axis) noexcept;

}  // namespace stridefill::detail::grid
