/// \file
/// The calls that fill a block's remaining ghosts, once the neighbours' cells have arrived.
///
/// A *region* is the ghosts that come from one direction, with the walls that they have on the
/// other axes. On each axis it follows the rule of the rank that the sweep would have applied
/// there.
#pragma once

#include "grid.hpp"
#include "interop/mpi/calls.hpp"

namespace stridefill::mpi {

const Place& wall_of(const Nearby& nearby, int axis, int side) noexcept;

/// The channels of a region that change sign on their way round one axis.
const Channels& wrapping_signs(const Neighbourhood& around, const Direction& region, int axis);

/// Whether the rules must be applied one axis at a time, and the signs of wrapping in their turn:
/// if those signs come after a wall with a value, or if a wall reads a neighbour's cell.
bool needs_sweep(const Neighbourhood& around);

/// Makes the calls. `sweeps` is what `needs_sweep` has said. This allocates nothing, short of a
/// rule with over 32 values or with a channel from 64 on.
void apply_rules(const Neighbourhood& around, const Place& array, bool sweeps, Calls& calls);

}  // namespace stridefill::mpi
