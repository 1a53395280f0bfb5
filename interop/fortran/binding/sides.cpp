#include "sides.hpp"

#include <cstring>
#include <string>

#include "options.hpp"
#include "values.hpp"

namespace stridefill::fortran {
namespace {

/// As in modules/sides.f90. A side that nobody has made is all zeros, so it skips.
enum class Rule : std::int32_t { skip, constant, nearest, mirror, reflect, periodic, failed };

enum class Negates : std::int32_t { nothing, everything, listed_channels };

/// The module's `sf_side`. It holds no pointer, so that Fortran may copy it and drop it.
struct PackedSide {
  Rule rule;
  Negates negates;
  Type type;                 ///< Of a constant.
  std::int64_t list_length;  ///< Of a constant for each channel; -1 for a scalar.
  /// A constant, or a bit for each channel that is negated.
  unsigned char bytes[max_element_size];
};
static_assert(sizeof(PackedSide) == 38 * sizeof(std::uint64_t));

constexpr std::int64_t most_channels = 8 * max_element_size;

/// The module's `sf_boundary`. Its logicals are no `bool`s, since `.true.` may have any bits.
struct PackedBoundary {
  PackedSide low[max_rank];
  PackedSide high[max_rank];
  std::uint8_t on_nodes[max_rank];
  std::uint8_t corners;
};

void take_constant(const Operand& value, PackedSide& side) {
  const std::int64_t length = length_on_host("value", value);
  const std::size_t size = value.type.element.size;
  if (static_cast<std::size_t>(length) * size > sizeof(side.bytes)) {
    refuse("value", "has more than " + std::to_string(sizeof(side.bytes)) + " bytes");
  }
  side.type = value.type;
  side.list_length = value.array.rank == 0 ? -1 : length;
  for (std::int64_t i = 0; i < length; ++i) {
    std::memcpy(side.bytes + static_cast<std::size_t>(i) * size, value.address(i), size);
  }
}

void take_negating(const Operand& negating, PackedSide& side) {
  const std::int64_t length = length_on_host("negating", negating);
  if (negating.type.is_logical() && negating.array.rank == 0) {
    side.negates = integer_at(negating) != 0 ? Negates::everything : Negates::nothing;
    return;
  }
  if (!negating.type.is_integer()) {
    refuse("negating", "must be a logical scalar, or the numbers of channels");
  }
  side.negates = Negates::listed_channels;
  for (std::int64_t i = 0; i < length; ++i) {
    const std::int64_t channel = integer_at(negating, i);
    if (channel < 1 || channel > most_channels) {
      refuse("negating", "names channel " + std::to_string(channel) +
                             "; it can name those from 1 to " + std::to_string(most_channels));
    }
    side.bytes[(channel - 1) / 8] |= static_cast<unsigned char>(1U << ((channel - 1) % 8));
  }
}

Value constant_of(const PackedSide& side, const Operand& a) {
  Operand value;
  value.type = side.type;
  value.array.memory.handle = const_cast<unsigned char*>(side.bytes);
  value.array.rank = side.list_length < 0 ? 0 : 1;
  value.array.extents[0] = side.list_length;
  value.array.byte_strides[0] = static_cast<std::int64_t>(side.type.element.size);
  return to_value("a side's constant", value, a.type, a.array.channel_axis >= 0);
}

Side with_signs(const Side& copying, const PackedSide& side) {
  if (side.negates == Negates::nothing) return copying;
  if (side.negates == Negates::everything) return copying.negating();
  Side negating = copying;
  for (std::size_t byte = 0; byte < sizeof(side.bytes); ++byte) {
    for (unsigned bit = 0; (side.bytes[byte] >> bit) != 0; ++bit) {
      if (((side.bytes[byte] >> bit) & 1) != 0) negating = negating.negating({8 * byte + bit});
    }
  }
  return negating;
}

Side to_side(const PackedSide& side, const Operand& a) {
  switch (side.rule) {
    case Rule::skip:
      return Side::skip();
    case Rule::constant:
      return Side::constant(constant_of(side, a));
    case Rule::nearest:
      return with_signs(Side::nearest(), side);
    case Rule::mirror:
      return with_signs(Side::mirror(), side);
    case Rule::reflect:
      return with_signs(Side::reflect(), side);
    case Rule::periodic:
      return with_signs(Side::periodic(), side);
    case Rule::failed:
      break;
  }
  refuse("a side", "comes from a call that failed");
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

/// `argument` is a constant's value, or another rule's `negating`.
extern "C" STRIDEFILL_API int stridefill_fortran_side(void* result, std::int32_t rule,
                                                      const Argument& argument) {
  PackedSide side{};
  side.rule = Rule::failed;
  const stridefill_status status = guarded("side", [&] {
    if (static_cast<Rule>(rule) == Rule::constant) {
      take_constant(to_operand("value", argument), side);
    } else if (argument.is_present()) {
      take_negating(to_operand("negating", argument), side);
    }
    side.rule = static_cast<Rule>(rule);
  });
  std::memcpy(result, &side, sizeof(side));
  return status;
}

}  // namespace stridefill::fortran
