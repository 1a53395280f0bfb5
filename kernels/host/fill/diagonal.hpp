#pragma once

#include <algorithm>
#include <cstdint>

#include "core/plan/plan.hpp"

namespace stridefill::detail::host {

/// What an identity writes of `count` neighbouring elements.
struct DiagonalCut {
  std::int64_t begin;
  std::int64_t end;
  std::int64_t diagonal;  ///< Its position, which may lie outside.

  bool has_diagonal() const noexcept { return diagonal >= begin && diagonal < end; }
};

/// Whether an element so far above the diagonal is written.
inline bool is_written(Part part, std::int64_t distance) noexcept {
  return part == Part::full || (part == Part::upper ? distance >= 0 : distance <= 0);
}

/// The first element is `distance` above the diagonal, and each next one `step` more: 1 or -1.
inline DiagonalCut cut_at_diagonal(Part part, std::int64_t distance, std::int64_t step,
                                   std::int64_t count) noexcept {
  const std::int64_t diagonal = -distance * step;
  if (part == Part::full) return {0, count, diagonal};
  if (is_written(part, step))
    return {std::clamp<std::int64_t>(diagonal, 0, count), count, diagonal};
  return {0, std::clamp<std::int64_t>(diagonal + 1, 0, count), diagonal};
}

}  // namespace stridefill::detail::host
