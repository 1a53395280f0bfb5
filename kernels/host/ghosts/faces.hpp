#pragma once

#include "kernels/host/piece.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

/// Writes a piece of a face of ghost cells.
void write_face(const Piece& piece, Stores stores) noexcept;

}  // namespace stridefill::detail::host
