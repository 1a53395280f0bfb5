/// \file
/// What a face's rules give the cells at some positions.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/host/bytes.hpp"
#include "kernels/host/piece.hpp"

namespace stridefill::detail::host {

/// What a cell gets under the rules of some axes. By default, itself.
struct GhostSource {
  std::int64_t offset = 0;         ///< From the cell to the one that it copies.
  const Byte* constant = nullptr;  ///< Or a constant.
  bool constant_per_channel = false;
  bool negates_all = false;
  std::uint64_t negated_channels = 0;  ///< These change sign once more.

  /// These rules, followed by those of axes that come earlier in the sweep.
  GhostSource then(const GhostSource& earlier) const noexcept {
    if (constant != nullptr) return *this;
    return {offset + earlier.offset, earlier.constant, earlier.constant_per_channel,
            negates_all != earlier.negates_all, negated_channels ^ earlier.negated_channels};
  }

  bool negates(std::int64_t channel) const noexcept {
    const bool listed = channel < most_listed_channels && (negated_channels >> channel & 1) != 0;
    return listed != negates_all;
  }

  bool differs_only_in_offset(const GhostSource& other) const noexcept {
    return constant == other.constant && constant_per_channel == other.constant_per_channel &&
           negates_all == other.negates_all && negated_channels == other.negated_channels;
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
    const auto position_of = [&](std::int64_t index) {
      return std::clamp<std::int64_t>(index - face_->first[rules_number], 0, extent);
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

  std::int64_t ghosts() const noexcept { return extent - (unfolded.end - unfolded.first); }
  bool folds(std::int64_t position) const noexcept {
    return position < unfolded.first || position >= unfolded.end;
  }
  /// The bytes from position 0.
  std::int64_t offset_of(std::int64_t position) const noexcept {
    return position * stride + (position >= unfolded.end ? gap_ : 0);
  }

  GhostSource source_of(std::int64_t position) const noexcept {
    GhostSource source;
    if (!folds(position)) return source;
    const AxisRules& rules = face_->rules->axes[rules_number];
    const std::int64_t index = face_->index_at(rules_number, position);
    const int high = index >= 0 ? 1 : 0;
    const SideRule side = rules.sides[high];
    if (side.rule == rule_constant) {
      source.constant = face_->rules->constants + side.constant_offset;
      source.constant_per_channel = side.per_channel != 0;
      return source;
    }
    const Folded folded = fold_index(index, rules.interior, side.rule, side.shares_end);
    source.offset = (folded.index - index) * stride;
    const std::uint64_t negated = folded.is_odd != 0 ? rules.negated_channels[high] : 0;
    if (side.per_channel != 0) {
      source.negated_channels = negated;
    } else {
      source.negates_all = (negated & 1) != 0;
    }
    return source;
  }

  /// Neighbouring positions that one strided loop can write.
  struct Stretch {
    std::int64_t count;
    std::int64_t src_stride;
  };

  /// The longest stretch from `position` on, which has this `source`, that ends by `end`.
  Stretch stretch_from(std::int64_t position, const GhostSource& source,
                       std::int64_t end) const noexcept {
    if (!folds(position)) return {std::min(end, unfolded.end) - position, stride};
    if (position < unfolded.first) end = std::min(end, unfolded.first);
    std::int64_t drift = 0;  // How the offset of the source changes with each position.
    std::int64_t count = 1;
    for (; position + count < end; ++count) {
      const GhostSource next = source_of(position + count);
      if (!next.differs_only_in_offset(source)) break;
      if (count == 1) drift = next.offset - source.offset;
      if (next.offset != source.offset + count * drift) break;
    }
    return {count, stride + drift};
  }

  std::int64_t extent;
  std::int64_t stride;
  std::int64_t channel_step;  ///< 1 along a channel axis whose channels differ, else 0.
  int rules_number;           ///< Its place in the sweep, or -1 if it is not folded.
  Range unfolded;             ///< The positions that its rules leave where they are.

 private:
  const Face* face_;
  std::int64_t gap_;
};

}  // namespace stridefill::detail::host
