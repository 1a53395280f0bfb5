/// \file
/// A periodic grid of many small blocks, several of them on each rank.
#pragma once

#include "grid.hpp"

namespace perf::exchange {

/// The array is (block, field, z, y, x), with this rank's blocks.
struct Blocks : Cube {
  /// The cells that a block gives to the neighbour in one direction, and those that it gets from
  /// it.
  struct Link {
    int block;  ///< In this rank's array.
    Triple steps;
    int rank;         ///< The neighbour's.
    int other_block;  ///< The neighbour in this rank's array, or -1.
    /// Both ranks give the same key to the cells that pass between them.
    int sent_key;
    int received_key;
  };

  Blocks(const Ranks& grid, int blocks_on_side, int cells_on_side);

  /// This rank's array before an exchange, and after one.
  std::vector<double> before() const { return numbers(false); }
  std::vector<double> after() const { return numbers(true); }

  std::string name() const;
  std::string label() const;
  long long ghost_bytes() const { return Cube::ghost_bytes() * static_cast<long long>(own.size()); }

  Ranks ranks;
  int side;
  std::vector<Triple> own;  ///< The places of this rank's blocks.
  std::vector<Link> links;  ///< In the order of their received keys.

 private:
  std::vector<double> numbers(bool is_filled) const;
};

}  // namespace perf::exchange
