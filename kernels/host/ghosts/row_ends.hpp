/// \file
/// The loops that write a few ghost cells in each of many rows.
#pragma once

#include "kernels/host/memory/bytes.hpp"

namespace stridefill::detail::host {

/// The rows of some planes.
struct RowsOfPlanes {
  int64_t first;  ///< The address of the first row.
  int64_t rows;   ///< In each plane.
  int64_t row_pitch;
  int64_t planes;
  int64_t plane_pitch;
  bool prefetches;
};

/// The `bits` of a cell that is copied as it is.
inline constexpr Byte no_bits[cache_line] = {};

/// Neighbouring cells of a row, and what they get. Offsets count bytes from the row's start.
struct RowEnd {
  int64_t cell;  ///< Its bytes, up to a cache line.
  int64_t count;
  int64_t to;
  int64_t from;  ///< Cell `i` copies the one at `from + i * step`.
  int64_t step;
  const Byte* bits;  ///< As many bytes as a cell has: the bits to flip, or else the constant.
  bool is_constant;
};

/// Writes one end of each row, or two. The high end of a row and the low end of the next mostly lie
/// in the same cache line, so two ends cost little more than one.
using WriteRowEnds = void (*)(const RowsOfPlanes& rows, const RowEnd* ends);

/// The loop for so many ends from `first` on: 1, or 2 that have the same `cell` and `count`.
WriteRowEnds row_ends_for(const RowEnd* first, int ends) noexcept;

}  // namespace stridefill::detail::host
