/// \file
/// Verifies and times a schedule under Google Benchmark.
#pragma once

#include <map>

#include "run/contest.hpp"

namespace perf {

/// What a saved run says about the library, the compiler and the devices.
std::map<std::string, std::string> context_of(const Schedule& schedule);

/// Returns false if one of stridefill's own calls failed or wrote a wrong byte.
bool run_schedule(const Schedule& schedule, const RunSettings& settings);

}  // namespace perf
