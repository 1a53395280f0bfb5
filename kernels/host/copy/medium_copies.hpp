/// \file
/// A plain copy of runs that are longer than a cache line, but too short to repay a call each.
#pragma once

#include "kernels/host/piece.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

void copy_medium_runs(const Piece& piece, Stores stores) noexcept;

}  // namespace stridefill::detail::host
