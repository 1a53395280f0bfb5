/// \file
/// Checks of one array, or of one against another.
#pragma once

#include "core/launch/backend.hpp"

namespace stridefill::detail {

/// The most bytes that an array may span or be offset by. Sums of a few such cannot overflow.
inline constexpr std::int64_t max_span = std::int64_t{1} << 60;

/// Refuses an impossible rank, extent, element or channel axis. Returns whether it has elements.
bool check_shape(const Descriptor& array, Argument argument);

/// The marks that only some operands can have, as bits.
using Marks = unsigned;
enum : Marks {
  mark_inverted = 1,
  mark_negated = 2,
  mark_along_axes = 4,
  mark_skipping = 8,
  mark_origin = 16,
  mark_exclusive = 32,
  mark_converted = 64,
  mark_accumulating = 128
};

inline Marks marks_of(const Descriptor& array) noexcept {
  return array.inverted * mark_inverted | array.negated * mark_negated |
         array.has_along * mark_along_axes | array.skipping * mark_skipping |
         array.has_first_index * mark_origin | array.exclusive * mark_exclusive |
         array.converted * mark_converted | array.accumulating * mark_accumulating;
}

[[noreturn]] void refuse_marks(Marks marks, Argument argument);

/// Refuses any mark but those that are `allowed` on this operand.
inline void check_marks(const Descriptor& array, Marks allowed, Argument argument) {
  const Marks others = marks_of(array) & ~allowed;
  if (others != 0) refuse_marks(others, argument);
}

/// The sign bits of an element that is to be negated. Refuses one that has none.
const unsigned char* check_has_signs(const char* operation, const Element& element);

/// The number of elements, or -1 if that overflows.
std::int64_t element_count(const Descriptor& array) noexcept;

/// Refuses an array, not empty, whose size overflows or whose memory the backend cannot reach.
Operand check_memory(const Backend& backend, const Descriptor& array, Argument argument);

/// Refuses integers that do not lie at multiples of their size.
void check_aligned(const Descriptor& array, const Operand& operand, Argument argument);

/// Refuses a destination whose elements overlap each other.
void check_distinct_elements(const char* operation, const Descriptor& dst);

/// An array, and where it was found.
struct Located {
  const Descriptor& array;
  const Operand& operand;
  const char* name;
};

/// Refuses two arrays, not empty, that may share a byte. `indexed` names the one of them, if any,
/// in which an index list picks.
void check_disjoint(const char* operation, const Located& a, const Located& b,
                    const char* indexed = nullptr);

/// The destination's axis that axis `i` of a mask or source stands for. It may lie out of range.
int destination_axis(const Descriptor& array, const Descriptor& dst, int i) noexcept;

/// Matches the axes of a mask or source to the destination's, and sets the `stride` of each in
/// `axes`. Those that broadcast are left at 0. A message puts `wanted` before the shape of `dst`.
void match_axes(const Descriptor& array, const Descriptor& dst, Argument argument, Axis* axes,
                std::int64_t Axis::*stride, const char* wanted = "destination of shape ");

}  // namespace stridefill::detail
