/// \file
/// Verifies and times a schedule under Google Benchmark.
#pragma once

#include "schedule.hpp"

namespace perf {

struct RunSettings {
  double seconds = 0.02;  ///< Spent on the samples of one measurement, beyond the first three.
  bool verify_everything = false;
};

/// Returns false if one of stridefill's own calls failed or wrote a wrong byte.
bool run_schedule(const Schedule& schedule, const RunSettings& settings);

}  // namespace perf
