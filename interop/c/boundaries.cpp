#include <cstdint>
#include <cstdio>
#include <string>

#include "arguments.hpp"
#include "constants.hpp"
#include "status.hpp"
#include "structs.hpp"

namespace stridefill::c {
namespace {

/// The channels that a side lists, as a container.
struct ChannelList {
  const std::int32_t* begin() const { return first; }
  const std::int32_t* end() const { return first + count; }

  const std::int32_t* first;
  std::size_t count;
};

Side plain_side(const char* name, const stridefill_side& side) {
  const Side::Kind kind = meaning_of(side_kinds, side.kind, name, "kind");
  if (kind == Side::Kind::constant && side.value == nullptr) {
    refuse(name, "is constant, but its value is null");
  }
  if (kind != Side::Kind::constant && side.value != nullptr) {
    refuse(name, "has a value that it would not write; set its kind to STRIDEFILL_SIDE_CONSTANT");
  }
  switch (kind) {
    case Side::Kind::skip:
      break;
    case Side::Kind::constant:
      return Side::constant(to_value("a side's value", side.value));
    case Side::Kind::nearest:
      return Side::nearest();
    case Side::Kind::mirror:
      return Side::mirror();
    case Side::Kind::reflect:
      return Side::reflect();
    case Side::Kind::periodic:
      return Side::periodic();
  }
  return Side::skip();
}

Side to_side(const char* name, const stridefill_side* side) {
  const stridefill_side& given = read_struct(name, side);
  const bool lists_channels = given.negated_count != 0;
  if (lists_channels && given.negated_channels == nullptr) {
    refuse(name, "has a negated_count, but its negated_channels is null");
  }
  if (!lists_channels && given.negated_channels != nullptr) {
    refuse(name, "has negated_channels, but its negated_count is 0; set the count, or pass null");
  }
  if (lists_channels && given.negating != 0) {
    refuse(name, "sets both negating, which means every channel, and negated_channels; set one");
  }
  Side rule = plain_side(name, given);
  try {
    if (given.negating != 0) return rule.negating();
    if (lists_channels) {
      return rule.negating(ChannelList{given.negated_channels, given.negated_count});
    }
    return rule;
  } catch (const Error& error) {
    refuse(name, std::string("is refused by ") + error.what());
  }
}

/// Calls the side "boundary.low[2]", for example, without allocating.
Side to_side(const char* end, int axis, const stridefill_side* side) {
  char name[32];
  static_cast<void>(std::snprintf(name, sizeof(name), "boundary.%s[%d]", end, axis));
  return to_side(name, side);
}

}  // namespace

Boundary to_boundary(const stridefill_boundary* boundary) {
  if (boundary == nullptr) return {};
  const stridefill_boundary& given = read_struct("boundary", boundary);
  Boundary result =
      given.all == nullptr ? Boundary() : Boundary(to_side("boundary.all", given.all));
  for (int axis = 0; axis < max_rank; ++axis) {
    if (given.low[axis] != nullptr) result.low(axis, to_side("low", axis, given.low[axis]));
    if (given.high[axis] != nullptr) result.high(axis, to_side("high", axis, given.high[axis]));
    if (given.on_nodes[axis] != 0) result.on_nodes(axis);
  }
  if (given.without_corners != 0) result.without_corners();
  return result;
}

}  // namespace stridefill::c
