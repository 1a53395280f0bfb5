#include "core/plan/faces.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/plan/simplify.hpp"

namespace stridefill::detail {

using std::int64_t;

int64_t channel_count(const CheckedCall& call) noexcept {
  return call.channel_axis < 0 ? 1 : call.whole.axes[call.channel_axis].extent;
}

int64_t channels_in_block(const CheckedCall& call) noexcept {
  // The kernels that move bits take any channel beyond the mask to be unlisted. Typed ones cannot.
  const bool is_typed = call.has_walls() || call.whole.work.is_typed();
  const bool takes_all = call.highest_listed_channel < (is_typed ? 0 : most_listed_channels);
  return takes_all ? channel_count(call)
                   : std::min<int64_t>(channel_count(call), most_listed_channels);
}

bool folds_at_once(const CheckedCall& call) noexcept {
  int haloed = 0;
  for (int axis = 0; axis < call.whole.rank; ++axis) {
    if (call.widths[axis][0] > 0 || call.widths[axis][1] > 0) ++haloed;
  }
  return haloed <= most_folded_axes;
}

Sweep::Sweep(const CheckedCall& call) noexcept : call_(call), channels_(channels_in_block(call)) {}

inline bool Sweep::can_join(int axis, int side) const noexcept {
  if (rules_.axis_count == 0) return true;
  const bool same_axis = axis_of_[rules_.axis_count - 1] == axis;
  if (call_.is_real && same_axis) return true;
  const bool needs_own_step =
      call_.is_wall(axis, side) || (call_.is_real && call_.is_wall(axis, 1 - side));
  return !has_wall_ && !needs_own_step && (same_axis || rules_.axis_count < most_folded_axes);
}

void Sweep::add_wall(const CheckedSide& given, int side) noexcept {
  has_wall_ = true;
  arrays_[side] = given.array;
  WallRule& wall = rules_.walls[side];
  const uint8_t formula = given.rule == rule_constant ? formula_value : formula_copy;
  wall = {0, 0, formula, given.array != nullptr,
          given.array != nullptr && given.array->given->array()->negated};
  if (!given.computes) return;
  const Side& rule = *given.given;
  if (rule.value() != nullptr) wall.formula = formula_plus;
  if (rule.kind() == Side::Kind::dirichlet) wall.formula = formula_dirichlet;
  if (rule.kind() == Side::Kind::neumann) wall.formula = formula_neumann;
  const double wide = rule.cell_size();
  const auto single = static_cast<float>(wide);
  if (call_.whole.period == sizeof wide) {
    std::memcpy(&wall.cell_size, &wide, sizeof wide);
  } else {
    std::memcpy(&wall.cell_size, &single, sizeof single);
  }
  wall.outward_channels = rule.outward_channels().channels_from(first_channel_);
  per_channel_ = per_channel_ || rule.outward_channels().highest >= 0;
}

[[gnu::always_inline]] inline bool Sweep::add_side(int axis, int side) noexcept {
  if (call_.widths[axis][side] == 0) return true;
  const CheckedSide& given = call_.side(axis, side);
  if (given.rule == rule_none) return true;
  const int count = rules_.axis_count;
  const bool new_axis = count == 0 || axis_of_[count - 1] != axis;
  const bool has_walls = call_.has_walls();
  if (has_walls ? !can_join(axis, side) : new_axis && count == most_folded_axes) return false;

  const int offset = given.constant != nullptr ? add_constant(given) : 0;
  if (offset < 0) return false;
  AxisRules& rules = rules_.axes[new_axis ? count : count - 1];
  if (new_axis) {
    rules = {call_.whole.axes[axis].extent - call_.widths[axis][0] - call_.widths[axis][1], {}, {}};
    axis_of_[count] = axis;
    rules_.axis_count = count + 1;
  }
  rules.sides[side] = {static_cast<uint8_t>(given.rule), given.shares_end,
                       static_cast<uint8_t>(offset),
                       given.constant != nullptr ? given.constant_per_channel : given.per_channel};
  if (given.negation != nullptr) {
    rules.negated_channels[side] = given.negation->channels_from(first_channel_);
    negates_ = true;
  }
  per_channel_ |= given.per_channel;
  if (has_walls &&
      (call_.is_wall(axis, side) || (call_.is_real && call_.is_wall(axis, 1 - side)))) {
    add_wall(given, side);
  }
  return true;
}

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
  has_wall_ = false;
  arrays_[0] = arrays_[1] = nullptr;
  if (channels_ == 0) return false;
  int next = next_side_;
  while (next < sides && add_side(next >> 1, next & 1)) ++next;
  next_side_ = next;
  return rules_.axis_count > 0;
}

int Sweep::add_constant(const CheckedSide& given) noexcept {
  const int64_t element = call_.whole.period;
  const unsigned char* bytes =
      given.constant + (given.constant_per_channel ? first_channel_ * element : 0);
  const auto size = static_cast<int>(given.constant_per_channel ? channels_ * element : element);
  // Sides with the same constant share it.
  int offset = 0;
  while (offset + size <= rules_.constant_bytes &&
         std::memcmp(rules_.constants + offset, bytes, static_cast<std::size_t>(size)) != 0) {
    offset += static_cast<int>(element);
  }
  if (offset + size > rules_.constant_bytes) {
    offset = rules_.constant_bytes;
    if (offset + size > most_constant_bytes) return -1;
    std::memcpy(rules_.constants + offset, bytes, static_cast<std::size_t>(size));
    rules_.constant_bytes += size;
  }
  return offset;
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

int Sweep::outermost_face() const noexcept {
  int outermost = 0;
  for (int k = 1; k < rules_.axis_count; ++k) {
    if (lies_outside(outermost, k)) outermost = k;
  }
  return outermost;
}

bool Sweep::narrow_to_plan(int k, Plan& plan) const noexcept {
  if (has_wall_) {
    narrow_to_wall(k, plan);
  } else {
    narrow_to_face(k, plan);
  }
  if (call_.channel_axis >= 0) {
    narrow(plan, call_.channel_axis, first_channel_, channels_);
    plan.axes[call_.channel_axis].selector = per_channel_ ? 1 : 0;
  }
  const int own = axis_of_[has_wall_ ? 0 : k];
  for (int axis = 0; axis < plan.rank && !call_.has_corners(); ++axis) {
    if (axis != own) cut_ends(plan, axis, call_.widths[axis][0], call_.widths[axis][1]);
  }
  if (plan.runs() == 0) return false;
  simplify(plan);
  return true;
}

void Sweep::keep_ghosts(int k, bool low, bool high, Plan& plan) const noexcept {
  Axis& own = plan.axes[axis_of_[k]];
  plan.face.rules = &rules_;
  plan.face.own = k;
  plan.face.axis_of[k] = axis_of_[k];
  plan.face.first[k] = -call_.widths[axis_of_[k]][0];
  plan.face.gap_at = low ? written(k, 0) : 0;
  plan.face.gap = own.extent - plan.face.gap_at - (high ? written(k, 1) : 0);
  own.extent -= plan.face.gap;
}

void Sweep::narrow_to_face(int k, Plan& plan) const noexcept {
  plan.work = works::ghost_cells;
  plan.signs = negates_ ? call_.element_signs : nullptr;
  for (int other = 0; other < rules_.axis_count && call_.has_corners(); ++other) {
    if (other == k) continue;
    if (lies_outside(k, other)) {
      cut_ends(plan, axis_of_[other], written(other, 0), written(other, 1));
    } else if (call_.has_rules()) {  // Under one constant, an inner axis's rules change nothing.
      plan.face.axis_of[other] = axis_of_[other];
      plan.face.first[other] = -call_.widths[axis_of_[other]][0];
    }
  }
  keep_ghosts(k, true, true, plan);
}

void Sweep::narrow_to_wall(int k, Plan& plan) const noexcept {
  const int own = axis_of_[0];
  const bool one_side = plan_count() == 2 || !call_.is_real;
  const int side_of_array = arrays_[0] != nullptr ? k : 1;
  const WallArray* array = arrays_[side_of_array];
  if (array != nullptr) {
    plan.src = array->operand;
    for (int i = 0; i < plan.rank; ++i) plan.axes[i].src = array->strides[i];
  }
  if (call_.is_real) {
    plan.work = works::walls;
    keep_ghosts(0, !one_side || k == 0, !one_side || k == 1, plan);
    // The array of a high side starts where the low side's positions end.
    if (array != nullptr && side_of_array == 1)
      plan.src.offset -= plan.face.gap_at * plan.axes[own].src;
  } else {
    static constexpr unsigned char zeros[max_element_size] = {};
    plan.work = works::copy;
    plan.value = plan.diagonal = zeros;
    plan.signs = rules_.walls[side_of_array].negates_array != 0 ? call_.element_signs : nullptr;
    Axis& axis = plan.axes[own];
    if (side_of_array == 1) plan.dst.offset += (axis.extent - written(0, 1)) * axis.dst;
    axis.extent = written(0, side_of_array);
  }
  // A later axis writes its own ghosts across all of this one's, and so far they may hold anything.
  for (int axis = own + 1; axis < plan.rank && call_.has_corners(); ++axis) {
    const auto later = [&](int side) {
      const int64_t width = call_.widths[axis][side];
      return width > 0 && call_.side(axis, side).rule != rule_none ? width : 0;
    };
    cut_ends(plan, axis, later(0), later(1));
  }
}

}  // namespace stridefill::detail
