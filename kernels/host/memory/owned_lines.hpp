#pragma once

#include <algorithm>

#include "kernels/host/cpu.hpp"
#include "kernels/host/piece.hpp"

namespace stridefill::detail::host {

/// A streamed row is made in stretches, whose ends need not lie between cache lines. So that every
/// line is still written at once, each stretch writes the lines that *start* within it. It makes up
/// to 63 bytes more than its own for that, and leaves its first bytes to the stretch before.
///
/// Returns what the stretch of `bytes` at address `dst` writes, counted from there. The row has
/// `rest` bytes from there on. For 200 bytes at address 100, that is 28 to 220.
inline Range owned_lines(int64_t dst, int64_t bytes, int64_t rest, bool starts_row) noexcept {
  const int64_t end = std::min(bytes + (-(dst + bytes) & (cache_line - 1)), rest);
  return {starts_row ? 0 : std::min(-dst & (cache_line - 1), end), end};
}

/// How many units of so many bytes a stretch makes beyond its own.
inline int64_t units_to_end_line(int64_t unit) noexcept { return (cache_line - 2) / unit + 1; }

}  // namespace stridefill::detail::host
