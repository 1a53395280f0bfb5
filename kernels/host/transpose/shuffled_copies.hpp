#pragma once

#include "kernels/host/piece.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

/// Copies runs of up to a cache line, one row after another, with the shuffle of the plan's
/// `ShuffleChoice` if it has one.
void copy_rows(const Piece& piece, Stores stores) noexcept;

}  // namespace stridefill::detail::host
