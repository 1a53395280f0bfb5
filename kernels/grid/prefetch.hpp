#pragma once

#include "core/plan/plan.hpp"
#include "kernels/grid/device.hpp"

namespace stridefill::detail::grid {

/// Whether a GPU's threads should ask for the sectors in which runs start or end before they write
/// them.
bool ends_need_prefetch(const Plan& plan, const Device& device) noexcept;

}  // namespace stridefill::detail::grid
