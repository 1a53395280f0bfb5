/// \file
/// The plain work whose best time is a case's limit.
#pragma once

#include <optional>

#include "cases/case.hpp"
#include "run/device.hpp"

namespace perf {

/// A contiguous copy, or a fill that may also read, of as many lines as `c` must read and write on
/// `device`. Nothing for transfers and sparse rows. Expects a case that fits in memory.
std::optional<Case> limit_case(const Case& c, const Device& device);

}  // namespace perf
