#include "sides.hpp"

#include <array>
#include <bitset>
#include <cstring>
#include <new>
#include <string>

#include "options.hpp"
#include "values.hpp"

namespace stridefill::fortran {
namespace {

/// As in modules/sides.f90. A side that nobody has made is all zeros, so it skips.
enum class Rule : std::int32_t {
  skip,
  constant,
  nearest,
  mirror,
  reflect,
  periodic,
  dirichlet,
  neumann,
  failed
};

constexpr bool needs_value(Rule rule) noexcept {
  return rule == Rule::constant || rule == Rule::dirichlet || rule == Rule::neumann;
}

constexpr std::size_t most_channels = 2048;

/// What `negating` or `outward` says.
struct Channels {
  bool all;
  bool are_listed;
  std::bitset<most_channels> listed;
};

/// The module's `sf_side`. It owns nothing, so that Fortran may copy it and drop it.
struct PackedSide {
  Rule rule;
  bool has_value;
  bool has_view;
  double cell_size;
  Channels negated;
  Channels outward;
  Type type;                 ///< Of the value.
  std::int64_t list_length;  ///< Of a value for each channel; -1 for a scalar.
  /// The value, or the `Descriptor` of a view.
  unsigned char bytes[max_element_size];
};
static_assert(sizeof(PackedSide) == 105 * sizeof(std::uint64_t));
static_assert(sizeof(Descriptor) <= sizeof(PackedSide::bytes));

/// The module's `sf_boundary`. Its logicals are no `bool`s, since `.true.` may have any bits.
struct PackedBoundary {
  PackedSide low[max_rank];
  PackedSide high[max_rank];
  std::uint8_t on_nodes[max_rank];
  std::uint8_t corners;
};

void take_value(const Argument& argument, PackedSide& side) {
  const Operand value = to_operand("value", argument);
  side.has_value = true;
  side.has_view = argument.category == Category::view;
  side.type = value.type;
  if (side.has_view) {
    std::memcpy(side.bytes, &value.array, sizeof value.array);
    return;
  }
  if (value.array.rank > 1) {
    refuse("value",
           "has rank " + std::to_string(value.array.rank) +
               " and must be a scalar or a list; for a value at each cell, pass sf_view of it");
  }
  const std::int64_t length = length_on_host("value", value);
  const std::size_t size = value.type.element.size;
  if (static_cast<std::size_t>(length) * size > max_element_size) {
    refuse("value", "has more than " + std::to_string(max_element_size) + " bytes");
  }
  side.list_length = value.array.rank == 0 ? -1 : length;
  for (std::int64_t i = 0; i < length; ++i) {
    std::memcpy(side.bytes + static_cast<std::size_t>(i) * size, value.address(i), size);
  }
}

void take_channels(const char* name, const Argument& argument, Channels& channels) {
  if (!argument.is_present()) return;
  const Operand given = to_operand(name, argument);
  const std::int64_t length = length_on_host(name, given);
  if (given.type.is_logical() && given.array.rank == 0) {
    channels.all = integer_at(given) != 0;
    return;
  }
  if (!given.type.is_integer())
    refuse(name, "must be a logical scalar, or the numbers of channels");
  channels.are_listed = true;
  for (std::int64_t i = 0; i < length; ++i) {
    const std::int64_t channel = integer_at(given, i);
    if (channel < 1 || channel > std::int64_t{most_channels}) {
      refuse(name, "names channel " + std::to_string(channel) + "; it can name those from 1 to " +
                       std::to_string(most_channels));
    }
    channels.listed.set(static_cast<std::size_t>(channel - 1));
  }
}

double to_cell_size(const Argument& h) {
  double size = 1;
  if (!h.is_present()) return size;
  const Type doubles{{ElementType::f64, sizeof size}, Category::real, 8};
  to_value("h", to_operand("h", h), doubles, false).encode(doubles.element, &size, "side");
  return size;
}

SideValue value_of(const PackedSide& side, const Operand& a) {
  Operand value;
  value.type = side.type;
  if (side.has_view) {
    if (!(side.type == a.type)) {
      refuse("a side's view", "is " + name_of(side.type) + ", and a is " + name_of(a.type));
    }
    std::memcpy(&value.array, side.bytes, sizeof value.array);
    // As any list of values, one of rank 1 runs along the channels.
    value.array.has_along = value.array.rank == 1 && a.array.channel_axis >= 0;
    value.array.along[0] = static_cast<std::int8_t>(a.array.channel_axis);
    return value.view();
  }
  value.array.memory.handle = const_cast<unsigned char*>(side.bytes);
  value.array.rank = side.list_length < 0 ? 0 : 1;
  value.array.extents[0] = side.list_length;
  value.array.byte_strides[0] = static_cast<std::int64_t>(side.type.element.size);
  return to_value("a side's constant", value, a.type, a.array.channel_axis >= 0);
}

/// `mark(side, list...)` is `side.negating(list...)` or its like.
template <class Mark>
void mark_channels(const Channels& channels, Side& side, const Mark& mark) {
  if (channels.all) side = mark(side);
  if (!channels.are_listed) return;
  for (std::size_t channel = 0, left = channels.listed.count(); left > 0; ++channel) {
    if (!channels.listed[channel]) continue;
    side = mark(side, std::array{channel});
    --left;
  }
}

Side plain_side(const PackedSide& side, const Operand& a) {
  switch (side.rule) {
    case Rule::skip:
      return Side::skip();
    case Rule::constant:
      return Side::constant(value_of(side, a));
    case Rule::nearest:
      return Side::nearest();
    case Rule::mirror:
      return Side::mirror();
    case Rule::reflect:
      return Side::reflect();
    case Rule::periodic:
      return Side::periodic();
    case Rule::dirichlet:
      return Side::dirichlet(value_of(side, a));
    case Rule::neumann:
      return Side::neumann(value_of(side, a), side.cell_size);
    case Rule::failed:
      break;
  }
  refuse("a side", "comes from a call that failed");
}

Side to_side(const PackedSide& packed, const Operand& a) {
  Side side = plain_side(packed, a);
  mark_channels(packed.negated, side,
                [](const Side& s, auto... list) { return s.negating(list...); });
  if (packed.has_value && side.value() == nullptr) side = side.plus(value_of(packed, a));
  mark_channels(packed.outward, side,
                [](const Side& s, auto... list) { return s.outward(list...); });
  return side;
}

int dimensions_beside_channels(const Descriptor& a) noexcept {
  return a.channel_axis >= 0 ? a.rank - 1 : a.rank;
}

/// One width would cover the variables of `state(nx, ny, 5)` too, and so overwrite them. It is
/// therefore taken only where it is plain which dimensions have ghost cells, or if it is 0.
IndexList widths_of(const char* name, const Argument& widths, const Descriptor& a) {
  const IndexList list = to_integers(name, widths, dimensions_beside_channels(a));
  if (a.rank < 2 || a.channel_axis >= 0) return list;
  if (to_operand(name, widths).array.rank > 0 || list[0] == 0) return list;
  std::string example = std::to_string(list[0]);
  for (int axis = 1; axis < a.rank; ++axis) example += ", " + std::to_string(list[0]);
  refuse(name, "is one number, and a has rank " + std::to_string(a.rank) +
                   "; give a width for each dimension, as in [" + example +
                   "] with 0 for any that has no ghost cells, or name the variables' dimension "
                   "with channel_dim");
}

}  // namespace

Widths to_widths(const Argument& widths, const Argument& high, const Descriptor& a) {
  const IndexList first = widths_of("widths", widths, a);
  const IndexList last = high.is_present() ? widths_of("high", high, a) : first;
  check_same_length("high", last, "widths", first);
  return {first, last};
}

void take_rule(const Argument& rule, const Operand& a, Boundary& boundary) {
  const int dimensions = dimensions_beside_channels(a.array);
  if (rule.category == Category::side) {
    const Side side = to_side(*static_cast<const PackedSide*>(rule.address), a);
    for (int axis = 0; axis < dimensions; ++axis) boundary.both(axis, side);
    return;
  }
  const auto& given = *static_cast<const PackedBoundary*>(rule.address);
  for (int axis = 0; axis < max_rank; ++axis) {
    const bool has_low = given.low[axis].rule != Rule::skip;
    const bool has_high = given.high[axis].rule != Rule::skip;
    const bool on_nodes = given.on_nodes[axis] != 0;
    if (axis >= dimensions && (has_low || has_high || on_nodes)) {
      refuse("the boundary", "has a rule for dimension " + std::to_string(axis + 1) +
                                 ", but a has " + std::to_string(dimensions) + " dimensions" +
                                 (a.array.channel_axis >= 0 ? " beside its channels" : "") +
                                 "; set only those, as in low(:" + std::to_string(dimensions) +
                                 ")");
    }
    if (has_low) boundary.low(axis, to_side(given.low[axis], a));
    if (has_high) boundary.high(axis, to_side(given.high[axis], a));
    if (on_nodes) boundary.on_nodes(axis);
  }
  if (given.corners == 0) boundary.without_corners();
}

/// `value` is the rule's own, or that of `plus`.
extern "C" STRIDEFILL_API int stridefill_fortran_side(void* result, std::int32_t rule,
                                                      const Argument& value, const Argument& h,
                                                      const Argument& negating,
                                                      const Argument& outward) {
  PackedSide& side = *new (result) PackedSide{};
  side.rule = Rule::failed;
  return guarded("side", [&] {
    if (value.is_present() || needs_value(static_cast<Rule>(rule))) take_value(value, side);
    side.cell_size = to_cell_size(h);
    take_channels("negating", negating, side.negated);
    take_channels("outward", outward, side.outward);
    side.rule = static_cast<Rule>(rule);
  });
}

}  // namespace stridefill::fortran
