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

bool only_copies(const Side& side) noexcept {
  return side.value() == nullptr && !side.computes() && !side.negates();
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
    const bool varies = value_axis >= 0;
    sides_[axis][0] =
        sides_[axis][1] = {nullptr, rule_constant, false, varies, varies, false, value};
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

void CheckedCall::take_rules() {
  const Descriptor& dst = *dst_;
  is_real = dst.element.type == ElementType::f32 || dst.element.type == ElementType::f64;
  const int grid_axes = channel_axis >= 0 ? dst.rank - 1 : dst.rank;
  // Only an OpenCL buffer can be writable and yet not readable.
  is_readable_ = dst.memory.kind != MemoryKind::opencl;
  const Boundary* const boundary = call_.boundary;
  if (boundary != nullptr && boundary->named_axes() > grid_axes) {
    refuse(operation(), "the boundary names ", axis_number(boundary->named_axes() - 1),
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
    const int number = rules_axis(axis);
    const bool on_nodes = boundary != nullptr && boundary->is_on_nodes(number);
    if (on_nodes) axes_on_nodes_ |= 1U << axis;
    const bool has_interior = high < dst.extents[axis] - low;
    const auto take = [&](int end, const Side& given) {
      sides_[axis][end] = {&given, rule_of(given.kind()),
                           on_nodes || given.kind() == Side::Kind::reflect};
      // Once the array is known to be readable, a side that only copies needs only an interior.
      if (!is_readable_ || !has_interior || !only_copies(given)) take_side(axis, end);
    };
    take(0, boundary != nullptr ? boundary->low_side(number) : *call_.side);
    take(1, boundary != nullptr ? boundary->high_side(number) : *call_.side);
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
  CheckedSide& checked = sides_[axis][high];
  checked.computes = side.computes();
  if (const SideValue* given = side.value()) {
    if (given->array() != nullptr) {
      take_wall_array(axis, high);
    } else {
      checked.constant = constants_[axis][high];
      checked.per_channel = checked.constant_per_channel =
          suits_channels(given->encode(dst.element, constants_[axis][high], operation()));
    }
    if (side.kind() == Side::Kind::constant) return;
  }
  if (!empty && widths[axis][high] > 0 && widths[axis][0] + widths[axis][1] == dst.extents[axis]) {
    refuse(operation(), name_of_side(axis, high), " has nothing to copy: the widths ",
           widths[axis][0], " and ", widths[axis][1],
           " leave an empty interior in the destination of shape ", shape_of(dst),
           "; pass the array with its ghost cells");
  }
  if (!empty && widths[axis][high] > 0 && !is_readable_) {
    check_memory(reader_, dst, {operation(), dst_name_});
    is_readable_ = true;
  }
  if (checked.computes && call_.operation == Operation::fill_halo) take_formula(axis, high);
  if (!side.negates()) return;
  if (element_signs == nullptr) element_signs = check_has_signs(operation(), dst.element);
  checked.negation = &side.negated_channels();
  if (checked.negation->all) return;
  checked.per_channel = true;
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

bool CheckedCall::joins_ends(int axis) const noexcept {
  return (axes_on_nodes_ >> axis & 1) != 0 && given_side(axis, 0).kind() == Side::Kind::periodic &&
         given_side(axis, 1).kind() == Side::Kind::periodic;
}

}  // namespace stridefill::detail
