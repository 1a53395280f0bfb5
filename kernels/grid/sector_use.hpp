#pragma once

#include "core/plan/plan.hpp"
#include "kernels/grid/device.hpp"

namespace stridefill::detail::grid {

/// What a GPU's threads should do about the sectors that they write only in part.
enum class SectorUse {
  /// Nothing: there are few, or they stay in the cache.
  plain,
  /// Prefetch the sectors in which runs start or end, before writing them.
  prefetched,
  /// The runs are short and far apart, so each store waits for memory whatever is done. Threads
  /// take a word or two each, which keeps those that run together on the fewest pages of memory.
  scattered,
};

SectorUse sector_use_of(const Plan& plan, const Device& device) noexcept;

}  // namespace stridefill::detail::grid
