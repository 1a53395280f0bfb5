/// \file
/// Whether the blocks of a Cartesian halo fit together.
#pragma once

#include "block.hpp"

namespace stridefill::mpi {

/// Throws unless the two arrays have one element type, and as many channels and axes.
void check_same_kind(const Block& ours, const Block& theirs, int rank);

/// Throws unless this rank's own walls can be served: what `fill_halo` alone cannot tell.
void check_walls(const Block& block, bool reduces);

/// Throws unless `theirs`, the block of the rank in `direction`, is a part of the same halo as
/// `ours`, and each has the cells that the other's ghost layer stands for.
void check_agreement(const Block& ours, const Block& theirs, const Direction& direction, int rank,
                     bool reduces);

}  // namespace stridefill::mpi
