#include "agreement.hpp"

#include <string>

#include "errors.hpp"

namespace stridefill::mpi {
namespace {

/// Refuses with "<what> is <ours> here, but <theirs> on rank <rank>; <advice>" if the two differ.
template <class What, class T>
void check_same(const What& what, const T& ours, const T& theirs, int rank,
                const char* advice = "every rank must add the same fields, in the same order") {
  if (ours == theirs) return;
  refuse_field(what, " is ", ours, " here, but ", theirs, " on rank ", rank, "; ", advice);
}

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

void check_widths(const BlockAxis& ours, const BlockAxis& theirs, std::size_t number, int step,
                  int rank) {
  const auto is_bare_wall = [](const BlockSide& side) {
    return !side.has_neighbour && side.width == 0;
  };
  for (const int side : {low, high}) {
    if (step != 0 && (is_bare_wall(ours.sides[side]) || is_bare_wall(theirs.sides[side]))) continue;
    check_same(message_of("the ", name_of_side(side), " width of ", axis_number(number)),
               ours.sides[side].width, theirs.sides[side].width, rank,
               "give every rank the same widths");
  }
}

void check_depth(const BlockAxis& ours, const BlockAxis& theirs, std::size_t number, int step,
                 int rank) {
  const int side = step < 0 ? low : high;
  const std::int64_t width = ours.sides[side].width;
  if (width == 0 || width <= theirs.interior() - (theirs.on_nodes ? 1 : 0)) return;
  refuse_field("the ", name_of_side(side), " ghost layer of ", axis_number(number), " has width ",
               width, ", which is wider than the interior of ", theirs.interior(), " on rank ",
               rank, theirs.on_nodes ? ", less the node that the two share" : "", "; divide that ",
               Term::axis, " among fewer ranks");
}

}  // namespace

void check_agreement(const Block& ours, const Block& theirs, const Direction& direction, int rank) {
  check_same("the element type", type_of(ours), type_of(theirs), rank);
  check_same("the count of channels", channel_count(ours), channel_count(theirs), rank);
  check_same(message_of("the count of ", Term::axes), ours.axes.size(), theirs.axes.size(), rank);
  check_same("without_corners", is_set(!ours.has_corners), is_set(!theirs.has_corners), rank);
  for (std::size_t number = 0; number < ours.axes.size(); ++number) {
    check_same(message_of("the communicator's dimension that divides ", axis_number(number)),
               dimension_name(ours.axes[number]), dimension_name(theirs.axes[number]), rank);
  }
  for (std::size_t number = 0; number < ours.axes.size(); ++number) {
    const BlockAxis& our_axis = ours.axes[number];
    const BlockAxis& their_axis = theirs.axes[number];
    check_same(message_of("on_nodes of ", axis_number(number)), is_set(our_axis.on_nodes),
               is_set(their_axis.on_nodes), rank);
    const int step = our_axis.step(direction);
    check_widths(our_axis, their_axis, number, step, rank);
    if (step != 0) {
      check_depth(our_axis, their_axis, number, step, rank);
    } else {
      check_same(message_of("the extent of ", axis_number(number)), our_axis.extent,
                 their_axis.extent, rank,
                 "blocks that lie side by side must be equally long on that side");
    }
  }
}

}  // namespace stridefill::mpi
