/// \file
/// A side's rule as an expert's loop sees it: where its layers start, and which way they are read.
#pragma once

#include <optional>

#include "peers/compile_time.hpp"
#include "peers/elements.hpp"

namespace perf {

/// How the cells that are read move, as the ghosts go up the axis.
enum class Reading { forwards, backwards, repeated, constant };

PERF_FUNCTION constexpr int step_of(Reading reading) {
  return reading == Reading::forwards ? 1 : reading == Reading::backwards ? -1 : 0;
}

/// The channels that a `GhostLayers` has bits for.
inline constexpr Index most_channels = 32;

struct GhostLayers {
  Reading reading = Reading::constant;
  Index to = 0;     ///< The index of the lowest layer.
  Index from = 0;   ///< The index that it reads.
  U32 negated = 0;  ///< A bit for each channel.
};

/// What flips the sign of `channel`, if `negated` has its bit, and else 0.
template <class Word>
PERF_FUNCTION Word sign_flip(U32 negated, Index channel) {
  return static_cast<Word>(negated >> channel & 1U) << (8 * sizeof(Word) - 1);
}

/// The low side for an `end` of 0, and the high one for 1. Nothing if it is skipped.
inline std::optional<GhostLayers> layers_of(const AxisRules& axis, std::size_t end, Index extent,
                                            Index width) {
  const SideRule& side = axis.sides[end];
  if (side.rule == Rule::skip) return std::nullopt;
  GhostLayers layers;
  layers.reading = side.rule == Rule::constant   ? Reading::constant
                   : side.rule == Rule::periodic ? Reading::forwards
                   : side.rule == Rule::nearest  ? Reading::repeated
                                                 : Reading::backwards;
  layers.to = end == 0 ? 0 : extent - width;
  layers.from = copied_index(side.rule, layers.to, extent, width);
  for (Index channel = 0; channel < most_channels; ++channel) {
    if (side.negates_channel(channel)) layers.negated |= 1U << channel;
  }
  return layers;
}

/// Whether `c` sets ghost cells round a dense array of 4- or 8-byte numbers, with few channels.
inline bool has_plain_ghosts(const Case& c) {
  if (!c.has_ghosts() || c.array.channels > 1 || !(has_element<U32>(c) || has_element<U64>(c))) {
    return false;
  }
  const Layout whole = layout_of(c.array);
  const Boundary boundary = boundary_of(c);
  for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
    const Index extent = whole.extents[axis];
    if (boundary[axis].is_channels && extent > most_channels) return false;
    if (extent == 1 || (boundary[axis].has_ghosts && extent <= 2 * c.halo_width)) return false;
  }
  return whole.strides == packed(whole.extents, fastest_first(whole)).strides;
}

}  // namespace perf
