/// \file
/// Lays a plan out over a grid of threads. Pure, and allocates nothing.
#pragma once

#include <algorithm>
#include <string>

#include <stridefill/policy.hpp>

#include "core/plan/plan.hpp"
#include "kernels/grid/job.hpp"

namespace stridefill::detail::grid {

/// What a policy cannot change about a device.
struct Device {
  int widest_store;
  /// 2 to this power threads store together: a warp or wavefront, or one thread on a CPU.
  int warp_shift;
  /// Whether a job's origins are addresses, rather than offsets into buffers.
  bool takes_addresses;
};

/// The most that one job writes. It keeps every index below 2^31.
inline constexpr std::int64_t most_job_bytes = std::int64_t{1} << 30;

/// Calls `use` with pieces of `plan` that are each small enough for one job.
template <class Use>
void for_each_piece(const Plan& plan, const Use& use) {  // NOLINT(misc-no-recursion): by rank
  const std::int64_t bytes = plan.bytes();
  if (bytes <= most_job_bytes) return use(plan);
  // The run is cut as one more axis, whose steps keep both the pattern's phase and the alignment.
  const std::int64_t unit = std::int64_t{plan.period} * 256;
  const Axis axis = plan.rank > 0 ? plan.axes[plan.rank - 1] : Axis{plan.run, 1, 0, 1};
  const std::int64_t step = plan.rank > 0
                                ? std::max<std::int64_t>(most_job_bytes / (bytes / axis.extent), 1)
                                : most_job_bytes / unit * unit;
  for (std::int64_t first = 0; first < axis.extent; first += step) {
    const std::int64_t count = std::min(step, axis.extent - first);
    Plan piece = plan;
    piece.advance(axis, first);
    (plan.rank > 0 ? piece.axes[plan.rank - 1].extent : piece.run) = count;
    if (plan.rank > 0 && count == 1) --piece.rank;
    for_each_piece(piece, use);
  }
}

/// The job for a plan of at most `most_job_bytes`. Parts that it does not use are left alone.
void lay_out(const Plan& plan, const Policy& policy, const Device& device, Packet& packet);

/// The words of `Packet::pattern` in use.
inline int pattern_words_of(const Job& job) noexcept {
  return job.pattern_words * (job.action == Action::identity ? 2 : 1);
}

/// The kernel and width that a plan gets, and why.
std::string explain(const Plan& plan, const Policy& policy, const Device& device);

}  // namespace stridefill::detail::grid
