#pragma once

#include "kernels/host/ghosts/halo_grid.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

/// Writes all the faces of a halo, or one thread's portion of them. Portions that meet cover it
/// once.
void write_whole_halo(const HaloGrid& grid, Portion portion, Stores stores) noexcept;

}  // namespace stridefill::detail::host
