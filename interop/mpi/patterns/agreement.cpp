#include "agreement.hpp"

#include <string>

#include "interop/mpi/errors.hpp"

namespace stridefill::mpi {
namespace {

detail::Message type_of(const Block& block) {
  return detail::type_of({block.type, static_cast<std::size_t>(block.element_size)});
}

std::string channel_count(const Block& block) {
  return block.has_channels ? std::to_string(block.channels) : "none";
}

std::string is_set(bool flag) { return flag ? "set" : "not set"; }

detail::Message dimension_name(const BlockAxis& axis) {
  return axis.dimension == BlockAxis::undivided ? message_of("none")
                                                : message_of(ordinal(axis.dimension));
}

void check_sides(const BlockAxis& ours, const BlockAxis& theirs, int number, int step, int rank,
                 bool reduces) {
  for (const int side : {low, high}) {
    const BlockSide& a = ours.sides[side];
    const BlockSide& b = theirs.sides[side];
    if (step != 0 && !(a.has_neighbour && b.has_neighbour)) continue;
    if (a.width != b.width) {
      check_same(message_of("the ", name_of_side(side), " width of ", axis_number(number)), a.width,
                 b.width, rank, "give every rank the same widths");
    }
    if (reduces && a.is_skipped_wall() != b.is_skipped_wall()) {
      refuse_halo("the ", name_of_side(side), " side of ", axis_number(number),
                  " is skipped on only one of this rank and rank ", rank,
                  "; in a reduction, the ranks along a wall all skip it, or none does");
    }
  }
}

/// Checks the ghosts on one `side` of `holder` against the `owner` of the cells that they stand
/// for.
void check_depth(const BlockAxis& holder, const BlockAxis& owner, int number, int side,
                 const detail::Message& where, bool reduces) {
  const std::int64_t width = holder.sides[side].width;
  const std::int64_t interior = owner.interior().count;
  const bool shares_far_point = reduces && owner.on_nodes && owner.sides[side].has_neighbour;
  if (width == 0 && !(reduces && owner.on_nodes)) return;
  if (width <= interior - owner.shared() - (shares_far_point ? 1 : 0)) return;
  refuse_halo("the ", name_of_side(side), " ghost layer of ", axis_number(number), " has width ",
              width, ", which is wider than the interior of ", interior, where,
              shares_far_point ? ", less the two nodes that it shares with its neighbours"
              : owner.on_nodes ? ", less the node that the two share"
                               : "",
              "; divide that ", Term::axis, " among fewer ranks");
}

void check_reach(const BlockAxis& axis, int number, int side) {
  if (!axis.reads_neighbour(side)) return;
  const std::int64_t interior = axis.interior().count;
  const bool reflects = axis.sides[side].rule.kind == Side::Kind::reflect;
  const bool borrows_one_ghost = reflects && !axis.on_nodes && axis.reach(side) == interior + 1;
  if (borrows_one_ghost && axis.sides[1 - side].width > 0) return;
  refuse_halo("the ", name_of_side(side), " side of ", axis_number(number),
              reflects ? " reflects " : " mirrors ", axis.reach(side),
              " cells, but the interior has ", interior, "; divide that ", Term::axis,
              " among fewer ranks");
}

}  // namespace

void check_same_kind(const Block& ours, const Block& theirs, int rank) {
  check_same("the element type", type_of(ours), type_of(theirs), rank);
  check_same("the count of channels", channel_count(ours), channel_count(theirs), rank);
  check_same(message_of("the count of ", Term::axes), ours.axis_count, theirs.axis_count, rank);
}

void check_walls(const Block& block, bool reduces) {
  int divided_on_nodes = 0;
  for (int number = 0; number < block.axis_count; ++number) {
    const BlockAxis& axis = block.axes[number];
    if (axis.interior().count < 0) {
      refuse_halo("the widths ", axis.sides[low].width, " and ", axis.sides[high].width, " of ",
                  axis_number(number), " are more than its extent of ", axis.extent,
                  "; pass the array with its ghost cells");
    }
    if (axis.dimension == BlockAxis::undivided) continue;
    for (const int side : {low, high}) check_reach(axis, number, side);
    if (axis.on_nodes) ++divided_on_nodes;
    if (reduces && axis.on_nodes && axis.interior().count == 0) {
      refuse_halo(axis_number(number), " is on nodes, but its interior is empty; a block holds ",
                  "the nodes that it shares with its neighbours");
    }
  }
  if (reduces && !block.has_corners && divided_on_nodes > 1) {
    refuse_halo("two divided ", Term::axes, " are on nodes, so diagonal neighbours share points; ",
                "reduce it with its corners");
  }
}

void check_agreement(const Block& ours, const Block& theirs, const Direction& direction, int rank,
                     bool reduces) {
  check_same_kind(ours, theirs, rank);
  check_same("without_corners", is_set(!ours.has_corners), is_set(!theirs.has_corners), rank);
  for (int number = 0; number < ours.axis_count; ++number) {
    check_same(message_of("the communicator's dimension that divides ", axis_number(number)),
               dimension_name(ours.axes[number]), dimension_name(theirs.axes[number]), rank);
  }
  for (int number = 0; number < ours.axis_count; ++number) {
    const BlockAxis& our_axis = ours.axes[number];
    const BlockAxis& their_axis = theirs.axes[number];
    check_same(message_of("on_nodes of ", axis_number(number)), is_set(our_axis.on_nodes),
               is_set(their_axis.on_nodes), rank);
    const int step = our_axis.step(direction);
    check_sides(our_axis, their_axis, number, step, rank, reduces);
    if (step != 0) {
      const int side = side_towards(step);
      check_depth(our_axis, their_axis, number, side, message_of(" on rank ", rank), reduces);
      check_depth(their_axis, our_axis, number, 1 - side, message_of(" here"), reduces);
    } else {
      check_same(message_of("the extent of ", axis_number(number)), our_axis.extent,
                 their_axis.extent, rank,
                 "blocks that lie side by side must be equally long on that side");
    }
  }
}

}  // namespace stridefill::mpi
