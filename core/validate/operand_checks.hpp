/// \file
/// Checks of one array, or of one against another.
#pragma once

#include "core/launch/backend.hpp"

namespace stridefill::detail {

/// The most bytes that an array may span or be offset by. Sums of a few such cannot overflow.
inline constexpr std::int64_t max_span = std::int64_t{1} << 60;

/// Refuses an impossible rank, extent, element or channel axis. Returns whether it has elements.
bool check_shape(const Descriptor& array, Argument argument);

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

/// Refuses two arrays, not empty, that may share a byte.
void check_disjoint(const char* operation, const Located& a, const Located& b);

/// Matches the axes of a mask or source to the destination's, and sets the `stride` of each in
/// `axes`. Those that broadcast are left at 0.
void match_axes(const Descriptor& array, const Descriptor& dst, Argument argument, Axis* axes,
                std::int64_t Axis::*stride);

}  // namespace stridefill::detail
