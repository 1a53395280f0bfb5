#pragma once

#include <algorithm>

#include "kernels/host/ghosts/ghost_effect.hpp"
#include "kernels/host/piece.hpp"

namespace stridefill::detail::host {

/// Where a position of a face lies, and what it gets. Each axis adds its own part.
struct Place {
  int64_t dst = 0;
  int64_t src = 0;  ///< Of the cell that it copies.
  int64_t channel = 0;
  ActingSides sides = 0;

  Place operator+(const Place& other) const noexcept {
    return {dst + other.dst, src + other.src, channel + other.channel, sides | other.sides};
  }
};

/// One axis of a face, folded or not.
class FaceAxis {
 public:
  /// Leaves the axis unset, since a small call cannot afford to clear an array of them.
  FaceAxis() = default;

  FaceAxis(const Plan& plan, int axis) noexcept
      : extent(plan.axes[axis].extent),
        stride(plan.axes[axis].dst),
        channel_step(plan.axes[axis].selector),
        rules_number(plan.rules_of(axis)),
        unfolded{0, extent},
        face_(&plan.face),
        gap_(0) {
    if (rules_number < 0) return;
    if (rules_number == face_->own) {
      unfolded = {face_->gap_at, face_->gap_at};
      gap_ = face_->gap * stride;
      return;
    }
    const AxisRules& rules = face_->rules->axes[rules_number];
    const auto position_of = [&](int64_t index) {
      return std::clamp<int64_t>(index - face_->first[rules_number], 0, extent);
    };
    if (rules.sides[0].rule != rule_none) unfolded.first = position_of(0);
    if (rules.sides[1].rule != rule_none) unfolded.end = position_of(rules.interior);
  }

  /// An axis of one position.
  static FaceAxis single() noexcept {
    FaceAxis axis{};
    axis.extent = 1;
    axis.rules_number = -1;
    axis.unfolded = {0, 1};
    return axis;
  }

  int64_t ghosts() const noexcept { return extent - (unfolded.end - unfolded.first); }
  bool folds(int64_t position) const noexcept {
    return position < unfolded.first || position >= unfolded.end;
  }

  Place place_of(int64_t position) const noexcept {
    const int64_t dst = position * stride + (position >= unfolded.end ? gap_ : 0);
    if (!folds(position)) return {dst, dst, position * channel_step, 0};
    const AxisRules& rules = face_->rules->axes[rules_number];
    const int64_t index = face_->index_at(rules_number, position);
    const int high = index >= 0 ? 1 : 0;
    const SideRule side = rules.sides[high];
    if (side.rule == rule_constant) return {dst, dst, 0, side_bit(rules_number, high)};
    const Folded folded = fold_index(index, rules.interior, side.rule, side.shares_end);
    const bool negates = folded.is_odd != 0 && rules.negated_channels[high] != 0;
    return {dst, dst + (folded.index - index) * stride, 0,
            negates ? side_bit(rules_number, high) : 0};
  }

  /// Neighbouring positions that one strided loop can write.
  struct Stretch {
    int64_t count;
    int64_t src_stride;
  };

  /// The longest stretch that starts at `position`, which is at `first`, and ends by `end`.
  Stretch stretch_from(int64_t position, const Place& first, int64_t end) const noexcept {
    if (!folds(position)) return {std::min(end, unfolded.end) - position, stride};
    if (position < unfolded.first) end = std::min(end, unfolded.first);
    Stretch stretch{1, stride};
    for (; position + stretch.count < end; ++stretch.count) {
      const Place next = place_of(position + stretch.count);
      if (next.sides != first.sides) break;
      if (stretch.count == 1) stretch.src_stride = next.src - first.src;
      if (next.src != first.src + stretch.count * stretch.src_stride) break;
    }
    return stretch;
  }

  int64_t extent;
  int64_t stride;
  int64_t channel_step;  ///< 1 along a channel axis whose channels differ, else 0.
  int rules_number;      ///< Its place in the sweep, or -1 if it is not folded.
  Range unfolded;        ///< The positions that its rules leave where they are.

 private:
  const Face* face_;
  int64_t gap_;
};

}  // namespace stridefill::detail::host
