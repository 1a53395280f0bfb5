/// \file
/// The Cartesian pattern: which cells of a block travel in each direction.
///
/// A fill is defined by a sweep: axis after axis, each side copies from its neighbour or follows
/// its rule. But each axis moves an index on its own, so the steps can be taken in another order:
/// first every neighbour's cells, diagonal ones too, and then the rules on what has arrived.
///
/// A rank packs before it has heard from anyone. So what it sends follows from its own block alone,
/// and the receiver works out where that lies from the block's description.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "block.hpp"
#include "script.hpp"

namespace stridefill::mpi {

/// A wall's array, with an axis for each of the halo's.
struct WallPlace {
  int axis;
  int side;
  Place place;
};

/// A block near this rank, or this rank's own.
struct Nearby {
  int rank;
  const Block* block;
  /// As much of its walls' arrays as this rank's ghosts need.
  std::vector<WallPlace> walls = {};
};

/// The blocks that this rank has met, and its own, by their direction from here.
using Neighbourhood = std::map<Direction, Nearby>;

/// Whether this rank swaps a message with the one in `direction`. Both come to the same answer.
bool meets(const Block& block, const Topology& topology, const Direction& direction,
           bool reduces) noexcept;

/// Sets the depth of each side to the width of the neighbour's ghost layer. A rank at a wall cannot
/// know that, since the wall's width may be its own. It takes the likely one.
void guess_depths(Block& block) noexcept;
/// Sets them from the neighbours' blocks.
void learn_depths(Block& block, const Neighbourhood& around) noexcept;
/// Whether `sender` has guessed too small a depth for `receiver`, which lies `towards` from it.
bool sends_too_little(const Block& sender, const Block& receiver,
                      const Direction& towards) noexcept;

/// A wall's array, which `fill_halo` has accepted for `array`, as `with_channels_last` of the slab.
Descriptor broadcast_over_slab(const Descriptor& wall, const Descriptor& array, int axis,
                               std::int64_t width) noexcept;

void pack_ghosts(const Nearby& own, const Place& array, const Topology& topology, Script& script);
/// Also notes in `around` where the neighbours' wall arrays have arrived.
void unpack_ghosts(Neighbourhood& around, const Place& array, Script& script);

void pack_deposits(const Block& block, const Place& array, const Topology& topology, Op op,
                   Script& script);
void unpack_deposits(const Neighbourhood& around, const Place& array, Op op, Script& script);

}  // namespace stridefill::mpi
