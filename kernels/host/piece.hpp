#pragma once

#include <cstdint>

#include "core/plan/plan.hpp"

namespace stridefill::detail::host {

/// The numbers from `first` up to, but without, `end`.
struct Range {
  std::int64_t first;
  std::int64_t end;
};

/// The piece of a plan from byte `begin` to byte `end`, counted in the destination's order.
struct Piece {
  const Plan& plan;
  std::int64_t begin;
  std::int64_t end;

  /// The piece's part of `count` units of work, such as tiles, into which a kernel divides the
  /// whole plan. Pieces that meet get ranges that meet.
  Range portion_of(std::int64_t count) const noexcept {
    const std::int64_t bytes = plan.bytes();
    if (begin == 0 && end == bytes) return {0, count};
    __extension__ using Wide = __int128;
    return {static_cast<std::int64_t>(Wide{begin} * count / bytes),
            static_cast<std::int64_t>(Wide{end} * count / bytes)};
  }

  /// The runs that end within the piece.
  Range runs() const noexcept { return {begin == 0 ? 0 : begin / plan.run, end / plan.run}; }
};

}  // namespace stridefill::detail::host
