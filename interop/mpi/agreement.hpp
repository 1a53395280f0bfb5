#pragma once

#include "block.hpp"

namespace stridefill::mpi {

/// Throws unless `theirs`, the block of the rank in `direction`, is a part of the same field as
/// `ours`, and has the cells that our ghost layer copies.
void check_agreement(const Block& ours, const Block& theirs, const Direction& direction, int rank);

}  // namespace stridefill::mpi
