/// \file
/// Cuts a copy into *tiles*, which are compact in both operands. A tile's rows run along the
/// destination's innermost axes, and its columns along the source's. Tables of offsets stand for
/// the loops over those axes, so that short axes and high ranks cost no more than a plain matrix.
#pragma once

#include <cstdint>

#include "core/plan/plan.hpp"

namespace stridefill::detail::host {

/// One direction of a tile: some whole axes, and a few steps of one more, which is the *cut* axis.
struct TileEdge {
  static constexpr std::int64_t capacity = 640;

  Axis cut{1, 0, 0, 0};
  std::int64_t whole = 1;  ///< The positions in the whole axes.
  std::int64_t steps = 1;  ///< Along the cut axis, in one tile.
  /// So many neighbours, from any multiple of that number on, are contiguous in each operand.
  std::int64_t dense_in_dst = 1;
  std::int64_t dense_in_src = 1;
  /// Each position's offset from the first. A row's table goes on for a cache line past the tile.
  std::int64_t dst[capacity];
  std::int64_t src[capacity];

  /// The positions in one tile, and in all the tiles in this direction.
  std::int64_t size() const noexcept { return whole * steps; }
  std::int64_t length() const noexcept { return whole * cut.extent; }
  std::int64_t tiles() const noexcept { return (cut.extent + steps - 1) / steps; }
};

struct Tile {
  std::int64_t dst;  ///< Each operand's address at the first run.
  std::int64_t src;
  std::int64_t width;  ///< In runs.
  std::int64_t height;
  std::int64_t x;  ///< How many runs of each row lie in the tiles before.
};

class Tiling {
 public:
  /// The plan has a rank of 1 or more, and must outlive this.
  explicit Tiling(const Plan& plan) noexcept;

  std::int64_t count() const noexcept { return count_; }
  /// Tiles are numbered along their rows first, so that each goes on where the one before stopped.
  Tile tile(std::int64_t number) const noexcept;

  TileEdge row;
  TileEdge column;

 private:
  std::int64_t dst_;
  std::int64_t src_;
  std::int64_t count_;
  int outer_rank_ = 0;
  Axis outer_[max_rank];
};

}  // namespace stridefill::detail::host
