#pragma once

#include "core/plan/plan.hpp"

namespace stridefill::detail {

/// Brings a plan's axes into the form that kernels expect, without changing what it writes. It
/// drops those of extent 1, turns the others to run upwards in the destination, sorts them by that
/// stride, and merges neighbours across which every operand is dense. Folded axes are only sorted.
void simplify(Plan& plan) noexcept;

}  // namespace stridefill::detail
