/// \file
/// The contest of one case: every implementation is checked, and then all are timed together.
#pragma once

#include <optional>

#include "run/schedule.hpp"
#include "run/timing.hpp"

namespace perf {

struct RunSettings {
  /// Spent on the samples of one measurement. Without it, a sweep takes less than other suites.
  std::optional<double> seconds;
  bool verify_everything = false;
  bool trusts_losses = false;  ///< An apparent loss is not timed again.

  double seconds_for(const Case& c) const;
};

/// Whether one of `peers` beats `own` by more than `noise`, which is a share of the time.
bool appears_to_lose(const Contender& own, const std::vector<Contender*>& peers, double noise);

/// A contender for each of the case's measurements. Those that are not `wanted` stay empty.
std::vector<Contender> run_contest(const Device& device, Workspace& workspace,
                                   const ScheduledCase& scheduled, const std::vector<bool>& wanted,
                                   const RunSettings& settings);

}  // namespace perf
