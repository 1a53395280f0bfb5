/// \file
/// Copies that change the order of 1-, 2-, 4- and 8-byte elements within vector registers.
#pragma once

#include "kernels/host/memory/bytes.hpp"

namespace stridefill::detail::host {

/// Whether runs of this length can be the lanes of a vector.
inline bool fits_lane(int64_t run) noexcept { return run <= 8 && (run & (run - 1)) == 0; }

/// A transposition loads this many bytes of a column at once, so no column may be shorter.
inline constexpr int64_t transposed_bytes = 16;
/// It may write this many bytes past the last row.
inline constexpr int64_t transposition_slack = 32;

/// Element `y` of the contiguous column at `from + columns[x]` becomes element `x` of row `y`. The
/// `height` rows, of `width` elements each, are written to `rows` with no gap between them.
using Transpose = void (*)(Byte* rows, const Byte* from, const int64_t* columns, int64_t width,
                           int64_t height);

/// Null if this CPU has none for elements of `size` bytes.
Transpose transpose_for(int64_t size) noexcept;

/// How a row's source is arranged, where the row itself is contiguous. A *plane* is a row of one
/// coordinate, such as all the x of some points.
enum class Shuffle {
  none,         ///< At any other stride.
  reversed,     ///< Contiguous, last element first.
  broadcast,    ///< One element.
  from_planes,  ///< `x x x`, `y y y` become `x y x y x y`.
  to_planes,    ///< The other way.
  fields,       ///< The same for records that can be neither shuffled nor transposed.
  pairs,        ///< Two runs of each row, which need not be contiguous on either side. No shuffle.
};

/// The most planes that one shuffle joins or splits. More are transposed, and so are records with
/// gaps. For that, a record's fields must have `transposed_bytes`.
inline constexpr int64_t most_planes = 4;

/// The two sides of a split or a join.
struct Planes {
  int64_t count;
  int64_t pitch;   ///< In bytes, from one plane to the next.
  int64_t record;  ///< The same for the records. Only those that are transposed may have gaps.
};

/// Copies `count` elements of each plane.
using ShuffleRow = void (*)(Byte* to, const Byte* from, const Planes& planes, int64_t count);

/// Null if this CPU has none for elements of `size` bytes.
ShuffleRow shuffle_for(Shuffle order, int64_t size, const Planes& planes) noexcept;

}  // namespace stridefill::detail::host
