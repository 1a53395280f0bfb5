// The checks of a halo's widths and rules.
#include <algorithm>

#include "core/interface/message.hpp"
#include "core/validate/checked_call.hpp"
#include "core/validate/operand_checks.hpp"

namespace stridefill::detail {
namespace {

Rule rule_of(Side::Kind kind) noexcept {
  switch (kind) {
    case Side::Kind::skip:
      return rule_none;
    case Side::Kind::constant:
      return rule_constant;
    case Side::Kind::nearest:
      return rule_nearest;
    case Side::Kind::mirror:
    case Side::Kind::reflect:
    case Side::Kind::dirichlet:
    case Side::Kind::neumann:
      return rule_mirror;
    case Side::Kind::periodic:
      return rule_periodic;
  }
  return rule_none;
}

}  // namespace

void CheckedCall::take_widths(const IndexList& given, int high) {
  const Descriptor& dst = *dst_;
  const auto rank = static_cast<std::size_t>(dst.rank);
  const bool per_pixel = channel_axis >= 0 && given.size() == rank - 1;
  if (given.size() != rank && !per_pixel) {
    refuse(operation(), given.size(), " widths given for a destination of shape ", shape_of(dst),
           "; give one for each ", Term::axis, ", and 0 to skip it");
  }
  for (int axis = 0, next = 0; axis < dst.rank; ++axis) {
    const std::int64_t width = per_pixel && axis == channel_axis ? 0 : given[next++];
    if (width < 0) refuse(operation(), axis_number(axis), " has negative width ", width);
    if (width > 0 && axis == channel_axis) {
      refuse(operation(), "the channel ", axis_number(axis),
             " cannot have ghost cells; give it width 0, or leave it out of the widths");
    }
    widths[axis][high] = width;
  }
}

void CheckedCall::take_halo() {
  take_widths(*call_.low_widths, 0);
  take_widths(*call_.high_widths, 1);
  if (has_rules()) return take_rules();
  // Under one value, widths that meet cover the axis.
  for (int axis = 0; axis < whole.rank; ++axis) {
    if (widths[axis][1] >= whole.axes[axis].extent - widths[axis][0]) {
      widths[axis][0] = whole.axes[axis].extent;
      widths[axis][1] = 0;
    }
  }
}

/// The number by which rules call one of the destination's axes.
int CheckedCall::rules_axis(int axis) const noexcept {
  return channel_axis >= 0 && axis > channel_axis ? axis - 1 : axis;
}

const Side& CheckedCall::given_side(int axis, int high) const {
  if (call_.side != nullptr) return *call_.side;
  return high != 0 ? call_.boundary->high_side(rules_axis(axis))
                   : call_.boundary->low_side(rules_axis(axis));
}

void CheckedCall::take_rules() {
  const Descriptor& dst = *dst_;
  is_real = dst.element.type == ElementType::f32 || dst.element.type == ElementType::f64;
  const int grid_axes = channel_axis >= 0 ? dst.rank - 1 : dst.rank;
  if (call_.boundary != nullptr && call_.boundary->named_axes() > grid_axes) {
    refuse(operation(), "the boundary names ", axis_number(call_.boundary->named_axes() - 1),
           ", but the destination of shape ", shape_of(dst), " has ", grid_axes, " ", Term::axes,
           channel_axis >= 0 ? " beside its channels, which rules leave out" : "");
  }
  for (int axis = 0; axis < dst.rank; ++axis) {
    if (axis == channel_axis) continue;
    const auto [low, high] = widths[axis];
    if (!empty && high > dst.extents[axis] - low) {
      refuse(operation(), "the widths ", low, " and ", high, " of ", axis_number(rules_axis(axis)),
             " leave no interior in the destination of shape ", shape_of(dst),
             "; pass the array with its ghost cells");
    }
    take_side(axis, 0);
    take_side(axis, 1);
  }
  if (sides_with_arrays_ != 0) check_wall_arrays_are_not_written();
  if (has_walls() && is_real) {
    whole.numbers.dst = dst.element.type == ElementType::f32 ? number_f32 : number_f64;
    whole.numbers.src = whole.numbers.dst;
  }
}

void CheckedCall::take_side(int axis, int high) {
  const Descriptor& dst = *dst_;
  const Side& side = given_side(axis, high);
  if (side.kind() == Side::Kind::skip) return;
  if (const SideValue* given = side.value()) {
    Constant& constant = constants_[axis][high];
    constant.per_channel = given->array() == nullptr &&
                           suits_channels(given->encode(dst.element, constant.bytes, operation()));
    if (given->array() != nullptr) take_wall_array(axis, high);
    if (side.kind() == Side::Kind::constant) return;
  }
  if (!empty && widths[axis][high] > 0 && widths[axis][0] + widths[axis][1] == dst.extents[axis]) {
    refuse(operation(), name_of_side(axis, high), " has nothing to copy: the widths ",
           widths[axis][0], " and ", widths[axis][1],
           " leave an empty interior in the destination of shape ", shape_of(dst),
           "; pass the array with its ghost cells");
  }
  if (!empty && widths[axis][high] > 0 && !reads_destination_) {
    check_memory(reader_, dst, {operation(), dst_name_});
    reads_destination_ = true;
  }
  if (side.computes() && call_.operation == Operation::fill_halo) take_formula(axis, high);
  if (!side.negates()) return;
  element_signs = check_has_signs(operation(), dst.element);
  take_channel_set(side.negated_channels(), axis, high, " negates", Term::negate_all);
}

void CheckedCall::take_channel_set(const ChannelSet& set, int axis, int high, const char* verb,
                                   Term advice) {
  const Descriptor& dst = *dst_;
  if (set.highest < 0) return;
  if (channel_axis < 0) {
    refuse(operation(), name_of_side(axis, high), verb, " channel ", ordinal(set.highest),
           ", but the destination of shape ", shape_of(dst), " has no channel ", Term::axis, "; ",
           Term::pass_channels, ", or ", advice);
  }
  if (!empty && set.highest >= dst.extents[channel_axis]) {
    refuse(operation(), name_of_side(axis, high), verb, " channel ", ordinal(set.highest),
           ", but the destination of shape ", shape_of(dst), " has ", dst.extents[channel_axis],
           " channels, counted from ", ordinal(0));
  }
  highest_listed_channel = std::max(highest_listed_channel, set.highest);
}

CheckedSide CheckedCall::side(int axis, int high) const noexcept {
  if (!has_rules()) return {rule_constant, false, value_axis >= 0, value, nullptr, value_axis >= 0};
  const Side& given = given_side(axis, high);
  const bool on_nodes = call_.boundary != nullptr && call_.boundary->is_on_nodes(rules_axis(axis));
  CheckedSide side{rule_of(given.kind()), on_nodes || given.kind() == Side::Kind::reflect, false,
                   nullptr, nullptr};
  if (given.negates()) {
    side.negation = &given.negated_channels();
    side.per_channel = !side.negation->all;
  }
  if ((sides_with_arrays_ >> (2 * axis + high) & 1) != 0) {
    side.array = &arrays_[axis][high];
  } else if (given.value() != nullptr) {
    side.constant = constants_[axis][high].bytes;
    side.constant_per_channel = constants_[axis][high].per_channel;
    side.per_channel = side.per_channel || side.constant_per_channel;
  }
  if (given.computes()) side.computing = &given;
  return side;
}

bool CheckedCall::joins_ends(int axis) const noexcept {
  return axis != channel_axis && call_.boundary != nullptr &&
         call_.boundary->is_on_nodes(rules_axis(axis)) &&
         given_side(axis, 0).kind() == Side::Kind::periodic &&
         given_side(axis, 1).kind() == Side::Kind::periodic;
}

}  // namespace stridefill::detail
