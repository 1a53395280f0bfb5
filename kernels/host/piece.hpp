#pragma once

#include <cstdint>

#include "core/plan/plan.hpp"

namespace stridefill::detail::host {

/// The numbers from `first` up to, but without, `end`.
struct Range {
  std::int64_t first;
  std::int64_t end;
};

/// What lies from `begin` to `end` of some `total`.
struct Portion {
  std::int64_t begin;
  std::int64_t end;
  std::int64_t total;

  static constexpr Portion whole() noexcept { return {0, 1, 1}; }
  bool is_whole() const noexcept { return begin == 0 && end == total; }

  /// The same portion of `count` units. Portions that meet get ranges that meet.
  Range of(std::int64_t count) const noexcept {
    if (is_whole()) return {0, count};
    __extension__ using Wide = __int128;
    return {static_cast<std::int64_t>(Wide{begin} * count / total),
            static_cast<std::int64_t>(Wide{end} * count / total)};
  }
};

/// The piece of a plan from byte `begin` to byte `end`, counted in the destination's order.
struct Piece {
  const Plan& plan;
  std::int64_t begin;
  std::int64_t end;

  /// The piece's part of `count` units of work, such as tiles, into which a kernel divides the
  /// whole plan. Pieces that meet get ranges that meet.
  Range portion_of(std::int64_t count) const noexcept {
    return Portion{begin, end, plan.bytes()}.of(count);
  }

  /// The runs that end within the piece.
  Range runs() const noexcept { return {begin == 0 ? 0 : begin / plan.run, end / plan.run}; }
};

}  // namespace stridefill::detail::host
