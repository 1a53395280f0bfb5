#include "core/plan/faces.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/plan/simplify.hpp"

namespace stridefill::detail {
namespace {

using std::int64_t;

int64_t channel_count(const CheckedCall& call) noexcept {
  return call.channel_axis < 0 ? 1 : call.whole.axes[call.channel_axis].extent;
}

/// Keeps `count` indices of an axis, from `first` on.
void narrow(Plan& plan, int axis, int64_t first, int64_t count) noexcept {
  plan.advance(plan.axes[axis], first);
  plan.axes[axis].extent = count;
}

}  // namespace

bool folds_at_once(const CheckedCall& call) noexcept {
  int haloed = 0;
  for (int axis = 0; axis < call.whole.rank; ++axis) {
    if (call.widths[axis][0] > 0 || call.widths[axis][1] > 0) ++haloed;
  }
  return haloed <= most_folded_axes;
}

Sweep::Sweep(const CheckedCall& call) noexcept
    : call_(call),
      channels_(call.highest_negated_channel < most_listed_channels
                    ? channel_count(call)
                    : int64_t{most_listed_channels}) {}

bool Sweep::next_step() noexcept {
  const int sides = 2 * call_.whole.rank;
  if (next_side_ == sides) {
    first_channel_ += channels_;
    channels_ = std::min(channels_, channel_count(call_) - first_channel_);
    next_side_ = 0;
  }
  rules_.axis_count = 0;
  rules_.constant_bytes = 0;
  per_channel_ = false;
  negates_ = false;
  if (channels_ == 0) return false;
  while (next_side_ < sides && add_side(next_side_ / 2, next_side_ % 2)) ++next_side_;
  return rules_.axis_count > 0;
}

bool Sweep::add_side(int axis, int side) noexcept {
  if (call_.widths[axis][side] == 0) return true;
  const CheckedSide given = call_.side(axis, side);
  if (given.rule == rule_none) return true;
  const bool new_axis = rules_.axis_count == 0 || axis_of_[rules_.axis_count - 1] != axis;
  if (new_axis && rules_.axis_count == most_folded_axes) return false;

  SideRule rule{static_cast<uint8_t>(given.rule), given.shares_end, 0, given.per_channel};
  if (given.rule == rule_constant && !add_constant(given, rule)) return false;
  if (new_axis) {
    const int64_t extent = call_.whole.axes[axis].extent;
    rules_.axes[rules_.axis_count] = {
        extent - call_.widths[axis][0] - call_.widths[axis][1], {}, {}};
    axis_of_[rules_.axis_count++] = axis;
  }
  AxisRules& rules = rules_.axes[rules_.axis_count - 1];
  rules.sides[side] = rule;
  if (given.negation != nullptr) {
    rules.negated_channels[side] = given.negation->channels_from(first_channel_);
    negates_ = true;
  }
  per_channel_ = per_channel_ || given.per_channel;
  return true;
}

bool Sweep::add_constant(const CheckedSide& given, SideRule& rule) noexcept {
  const int64_t element = call_.whole.period;
  const unsigned char* bytes = given.constant + (given.per_channel ? first_channel_ * element : 0);
  const auto size = static_cast<int>(given.per_channel ? channels_ * element : element);
  // Sides with the same constant share it.
  int offset = 0;
  while (offset + size <= rules_.constant_bytes &&
         std::memcmp(rules_.constants + offset, bytes, static_cast<std::size_t>(size)) != 0) {
    offset += static_cast<int>(element);
  }
  if (offset + size > rules_.constant_bytes) {
    offset = rules_.constant_bytes;
    if (offset + size > most_constant_bytes) return false;
    std::memcpy(rules_.constants + offset, bytes, static_cast<std::size_t>(size));
    rules_.constant_bytes += size;
  }
  rule.constant_offset = static_cast<uint8_t>(offset);
  return true;
}

int64_t Sweep::written(int k, int side) const noexcept {
  return rules_.axes[k].sides[side].rule == rule_none ? 0 : call_.widths[axis_of_[k]][side];
}

/// Whether the step's `other` axis has the larger stride. An edge or corner goes to the face of its
/// outermost axis, which is the most contiguous.
bool Sweep::lies_outside(int k, int other) const noexcept {
  const auto order = [&](int i) {
    const Axis& axis = call_.whole.axes[axis_of_[i]];
    return std::pair(axis.extent > 1 ? std::abs(axis.dst) : 0, i);
  };
  return order(other) > order(k);
}

bool Sweep::narrow_to_face(int k, Plan& plan) const noexcept {
  plan.work = works::ghost_cells;
  plan.signs = negates_ ? call_.element_signs : nullptr;
  plan.face.rules = &rules_;
  plan.face.own = k;
  if (call_.channel_axis >= 0) {
    narrow(plan, call_.channel_axis, first_channel_, channels_);
    plan.axes[call_.channel_axis].selector = per_channel_ ? 1 : 0;
  }

  const auto cut_ends = [&](int axis, int64_t low, int64_t high) {
    narrow(plan, axis, low, plan.axes[axis].extent - low - high);
  };
  if (!call_.has_corners()) {
    for (int axis = 0; axis < plan.rank; ++axis) {
      if (axis != axis_of_[k]) cut_ends(axis, call_.widths[axis][0], call_.widths[axis][1]);
    }
  } else {
    for (int other = 0; other < rules_.axis_count; ++other) {
      if (other == k) continue;
      if (lies_outside(k, other)) {
        cut_ends(axis_of_[other], written(other, 0), written(other, 1));
      } else if (call_.has_rules()) {  // Under one constant, an inner axis's rules change nothing.
        plan.face.axis_of[other] = axis_of_[other];
        plan.face.first[other] = -call_.widths[axis_of_[other]][0];
      }
    }
  }

  Axis& own = plan.axes[axis_of_[k]];
  plan.face.axis_of[k] = axis_of_[k];
  plan.face.first[k] = -call_.widths[axis_of_[k]][0];
  plan.face.gap_at = written(k, 0);
  plan.face.gap = own.extent - written(k, 0) - written(k, 1);
  own.extent -= plan.face.gap;
  if (plan.runs() == 0) return false;
  simplify(plan);
  return true;
}

}  // namespace stridefill::detail
