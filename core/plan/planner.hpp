/// \file
/// Turns a checked call into plans. Pure, and allocates nothing.
#pragma once

#include <string>

#include "core/plan/plan.hpp"
#include "core/validate/checked_call.hpp"

namespace stridefill::detail {

/// How many disjoint pieces a call may have. That is 1, but for a halo's faces and for a
/// per-channel value whose channels do not fold into one element.
int piece_count(const CheckedCall& call) noexcept;

/// Plans one piece. Returns false if it is empty.
bool plan_piece(const CheckedCall& call, int piece, Plan& plan) noexcept;

/// Sets the count of skipped indices to 0.
Plan plan_clearing_count(const CheckedCall& call) noexcept;

/// Counts the skipped indices. Returns false if the list is empty.
bool plan_counting(const CheckedCall& call, Plan& plan) noexcept;

/// The plan's action and merged shape, in words.
std::string to_text(const Plan& plan);

}  // namespace stridefill::detail
