/// \file
/// The host's side of `shared/report.h`.
#pragma once

#include "core/plan/plan.hpp"
#include "kernels/grid/shared/report.h"

namespace stridefill::detail::grid {

/// `Job::reporter`.
inline uint8_t reporter_of(const Plan& plan) noexcept {
  return plan.needs_indices_in_range() ? static_cast<uint8_t>(static_cast<int>(plan.operation) + 1)
                                       : uint8_t{0};
}

/// Turns the reports in one queue's mailbox into errors, so that no call is blamed twice.
///
/// A kernel may still be running, and reporting, when its first report is thrown. So each launch is
/// given the current *epoch*, an error starts the next one, and reports of any other are ignored.
class IndexReports {
 public:
  /// For a launch that is captured into a graph. Its reports count in every epoch, so whoever
  /// throws one must clear the mailbox.
  static constexpr uint32_t every_epoch = 0;

  uint32_t epoch() const noexcept { return epoch_; }

  /// Whether the mailbox's contents are a report that has not been thrown.
  bool is_new(uint64_t report) const noexcept {
    const auto epoch = static_cast<uint8_t>(report >> report_epoch_shift);
    return report != 0 && (epoch == epoch_ || epoch == every_epoch);
  }

  /// Throws the report as an error of `operation`, which is the call that found it.
  [[noreturn]] void raise(uint64_t report, const char* operation);

 private:
  uint32_t epoch_ = 1;
};

}  // namespace stridefill::detail::grid
