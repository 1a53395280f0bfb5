/// \file
/// How much of a GPU's cache a plan takes. The figures are estimates, made in a step for each axis.
#pragma once

#include "core/plan/plan.hpp"
#include "kernels/grid/device.hpp"

namespace stridefill::detail::grid {

/// The bytes that a plan writes side by side, were every position selected.
struct Stretch {
  int64_t bytes;
  int next_axis;  ///< The first that is not within it.
};

Stretch stretch_of(const Plan& plan) noexcept;

/// The bytes of all the aligned blocks of this size, such as cache lines, that the plan writes in.
int64_t written_footprint(const Plan& plan, int64_t block_bytes) noexcept;

/// The bytes of cache that the mask, the indices and the source take.
int64_t read_footprint(const Plan& plan, const Device& device) noexcept;

/// Whether runs that are near each other in the destination's order are often in the same sector
/// of the source, so that loads in that order are cheap although the source has another.
bool neighbours_share_source_sectors(const Plan& plan, const Device& device) noexcept;

/// Whether prefetching the written sectors reads few others. A prefetch fetches a pair of sectors,
/// so it reads twice too much where only every other one is written.
bool prefetch_reads_little_else(const Plan& plan, const Device& device) noexcept;

}  // namespace stridefill::detail::grid
