#pragma once

#include <vector>

#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// Cuts a batch's plans, in their order, into stages that can each be one launch. A stage ends
/// only before a plan that may touch bytes that the stage writes, or write bytes that it reads.
/// `entry_ends[e]` is where the plans of entry `e` end; one entry's plans never conflict.
std::vector<Plans> schedule(const std::vector<Plan>& plans,
                            const std::vector<std::size_t>& entry_ends);

}  // namespace stridefill::detail
