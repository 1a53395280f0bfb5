#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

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

SideValue value_of(const char* name, const stridefill_side& side) {
  if (side.value == nullptr && side.array == nullptr)
    refuse(name, "has a rule with a value, but its value is null, and so is its array");
  if (side.value != nullptr && side.array != nullptr)
    refuse(name, "has both a value and an array; set one");
  if (side.array != nullptr) return to_view("a side's array", side.array);
  return to_value("a side's value", side.value);
}

Side plain_side(const char* name, const stridefill_side& side) {
  switch (meaning_of(side_kinds, side.kind, name, "kind")) {
    case Side::Kind::skip:
      break;
    case Side::Kind::constant:
      return Side::constant(value_of(name, side));
    case Side::Kind::nearest:
      return Side::nearest();
    case Side::Kind::mirror:
      return Side::mirror();
    case Side::Kind::reflect:
      return Side::reflect();
    case Side::Kind::periodic:
      return Side::periodic();
    case Side::Kind::dirichlet:
      return Side::dirichlet(value_of(name, side));
    case Side::Kind::neumann:
      return Side::neumann(value_of(name, side), side.cell_size == 0 ? 1 : side.cell_size);
  }
  return Side::skip();
}

/// Whether the side lists channels in the fields `<list>_channels` and `<list>_count`. Its field
/// `all` would mean every channel.
bool lists_channels(const char* name, const ChannelList& channels, const std::string_view list,
                    bool has_all, const char* all) {
  const auto field = [&](const char* suffix) { return std::string(list) + suffix; };
  if (channels.count != 0 && channels.first == nullptr) {
    refuse(name, "has a " + field("_count") + ", but its " + field("_channels") + " is null");
  }
  if (channels.count == 0 && channels.first != nullptr) {
    refuse(name, "has " + field("_channels") + ", but its " + field("_count") +
                     " is 0; set the count, or pass null");
  }
  if (channels.count != 0 && has_all) {
    refuse(name, std::string("sets both ") + all + ", which means every channel, and " +
                     field("_channels") + "; set one");
  }
  return channels.count != 0;
}

Side to_side(const char* name, const stridefill_side* side) {
  const stridefill_side& given = read_struct(name, side);
  const ChannelList negated{given.negated_channels, given.negated_count};
  const ChannelList outward{given.outward_channels, given.outward_count};
  Side rule = plain_side(name, given);
  try {
    if (given.plus != 0) rule = rule.plus(value_of(name, given));
    if (lists_channels(name, negated, "negated", given.negating != 0, "negating"))
      rule = rule.negating(negated);
    if (lists_channels(name, outward, "outward", given.outward != 0, "outward"))
      rule = rule.outward(outward);
    if (given.negating != 0) rule = rule.negating();
    if (given.outward != 0) rule = rule.outward();
  } catch (const Error& error) {
    refuse(name, std::string("is refused by ") + error.what());
  }
  if (rule.value() == nullptr && (given.value != nullptr || given.array != nullptr)) {
    refuse(name,
           "has a value that it would not write; set its kind to one that has a value, such as "
           "STRIDEFILL_SIDE_CONSTANT, or its plus to 1");
  }
  if (rule.kind() != Side::Kind::neumann && given.cell_size != 0) {
    refuse(name, "has a cell_size, which only STRIDEFILL_SIDE_NEUMANN takes");
  }
  return rule;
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
