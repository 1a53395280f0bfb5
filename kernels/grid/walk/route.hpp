#pragma once

#include "kernels/grid/walk/items.hpp"

namespace stridefill::detail::grid {

/// How each thread goes through its items.
struct Walk {
  int axis;
  /// So many neighbouring threads, as a power of two, take neighbouring items along that axis, and
  /// then all move on together.
  int block_shift;
  int64_t per_thread;
};

/// Chooses among the axes of the items, of which there are `rank`. Their last ones are the plan's.
Walk choose_walk(const Plan& plan, const Shape& shape, const Axis* axes, int rank,
                 const Policy& policy, const Device& device) noexcept;

}  // namespace stridefill::detail::grid
