#pragma once

#include "kernels/host/piece.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

/// A copy, masked copy, gather or scatter whose runs are long enough for vectors.
void copy_long_runs(const Piece& piece, Stores stores) noexcept;

}  // namespace stridefill::detail::host
