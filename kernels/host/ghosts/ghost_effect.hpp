/// \file
/// What a boundary's rules do to a ghost cell, besides choosing the cell that it copies.
#pragma once

#include "core/plan/plan.hpp"
#include "kernels/host/memory/bytes.hpp"

namespace stridefill::detail::host {

/// The sides that give a cell a constant or change its sign. Bit `2 * k` stands for the low side of
/// the rules' `k`th axis, and the next bit for its high side. Most cells have none.
using ActingSides = unsigned;

constexpr ActingSides side_bit(int k, int high) noexcept { return 1U << (2 * k + high); }

/// What such sides do together to one channel of a cell.
struct GhostEffect {
  const Byte* constant = nullptr;  ///< Null if the cell is copied.
  bool negated = false;
};

/// What the last of `sides` does. An element has `period` bytes.
inline GhostEffect effect_of_side(const BoundaryRules& rules, ActingSides sides, int64_t channel,
                                  int period) noexcept {
  const auto last = static_cast<unsigned>(31 - __builtin_clz(sides));
  const AxisRules& axis = rules.axes[last / 2];
  const SideRule side = axis.sides[last % 2];
  const int64_t own_channel = side.per_channel != 0 ? channel : 0;
  if (side.rule == rule_constant) {
    return {rules.constants + side.constant_offset + own_channel * period, false};
  }
  return {nullptr, own_channel < most_listed_channels &&
                       (axis.negated_channels[last % 2] >> own_channel & 1) != 0};
}

/// The last axis of the sweep acts first: its constant settles the cell, and its sign also applies
/// to the constant of an earlier axis.
inline GhostEffect effect_of(const BoundaryRules& rules, ActingSides sides, int64_t channel,
                             int period) noexcept {
  GhostEffect effect;
  while (sides != 0 && effect.constant == nullptr) {
    const GhostEffect own = effect_of_side(rules, sides, channel, period);
    effect = {own.constant, effect.negated != own.negated};
    sides ^= 1U << (31 - __builtin_clz(sides));
  }
  return effect;
}

}  // namespace stridefill::detail::host
