#pragma once

#include "kernels/host/ghosts/halo_grid.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

/// Writes all the faces of a halo. It reads ghosts that it has written, so it is for one thread.
void write_whole_halo(const HaloGrid& grid, Stores stores) noexcept;

}  // namespace stridefill::detail::host
