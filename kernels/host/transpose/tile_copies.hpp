#pragma once

#include "kernels/host/piece.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

/// Copies runs of up to `longest_tiled_run` bytes between any two layouts, tile by tile.
void copy_tiles(const Piece& piece, Stores stores) noexcept;

}  // namespace stridefill::detail::host
