#pragma once

#include <cstdint>
#include <string>

#include "core/plan/plan.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

/// Runs the piece of a plan from byte `begin` to byte `end`, counted in the destination's order.
/// A cut may be moved, but always to the same place, so pieces that meet cover the plan once.
void run_piece(const Plan& plan, std::int64_t begin, std::int64_t end, Stores stores);

/// Which kernel `run_piece` takes, in words.
std::string explain(const Plan& plan, Stores stores);

/// The instruction set that the kernels use on this CPU.
const char* simd_target();

}  // namespace stridefill::detail::host
