/// \file
/// The plain work whose best time is a case's limit.
#pragma once

#include "cases/case.hpp"
#include "run/device.hpp"

namespace perf {

/// A contiguous fill, copy or transfer of as many bytes as `c` covers. If `c` has a limit of
/// traffic, it is a copy that reads and writes as many bytes in all as `c` must on `device`.
Case limit_case(const Case& c, const Device& device);

}  // namespace perf
