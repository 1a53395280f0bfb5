/// \file
/// Finds the copies of a stage that walk the same rows of an array, such as those that pack its low
/// and its high face. A CPU that takes both ends of a row together fetches each cache line and
/// looks up each page once, and not twice.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// The places of such *twins* among the plans, the earlier first. No plan is in two pairs.
std::vector<std::pair<std::size_t, std::size_t>> find_twins(Plans stage);

/// Makes `joined`, which is a copy of either twin, do the work of both. It has one axis more.
void join_twins(const Plan& first, const Plan& second, Plan& joined) noexcept;

}  // namespace stridefill::detail
