#include "block.hpp"

#include <algorithm>

#include "interop/mpi/errors.hpp"

namespace stridefill::mpi {
namespace {

using Kind = Side::Kind;
using std::int64_t;
using std::size_t;

/// For each axis, the dimension that lies along it, or `undivided`.
using Dimensions = PerAxis<int>;

int axis_count_of(const Descriptor& array) noexcept {
  return array.rank - (array.channel_axis >= 0 ? 1 : 0);
}

/// The width of the axis that rules call `axis`. The list may leave the channel axis out.
int64_t width_of(const IndexList& widths, const Descriptor& array, int axis) noexcept {
  const bool lists_channels =
      array.channel_axis >= 0 && widths.size() == static_cast<size_t>(array.rank);
  return widths[lists_channels && axis >= array.channel_axis ? axis + 1 : axis];
}

Dimensions dimensions_of(const Descriptor& array, const IndexList& axes, const Topology& topology) {
  if (!topology.is_cartesian) {
    refuse_halo("it has widths, but the communicator is not Cartesian; make the exchange on one ",
                "from MPI_Cart_create, or connect lists or parts");
  }
  const size_t count = topology.dimensions.size();
  if (axes.size() != 0 && axes.size() != count) {
    refuse_halo(axes.size(), " ", Term::axes, " are listed for a communicator of ", count,
                " dimensions; list the ", Term::axis, " that each dimension divides");
  }
  Dimensions dimensions;
  dimensions.fill(BlockAxis::undivided);
  for (int dimension = 0; dimension < static_cast<int>(count); ++dimension) {
    const int64_t number = axes.size() == 0 ? dimension : axes[dimension];
    if (number < 0 || number >= axis_count_of(array)) {
      if (topology.dimensions[dimension].ranks == 1) continue;
      refuse_halo("the communicator's dimension ", ordinal(dimension), " is to divide ",
                  axis_number(number), ", but the array has ", axis_count_of(array), " ",
                  Term::axes, array.channel_axis >= 0 ? " beside its channels" : "",
                  ", counted from ", ordinal(0), "; list the ", Term::axis,
                  " that each dimension divides");
    }
    if (dimensions[number] != BlockAxis::undivided) {
      refuse_halo(axis_number(number), " is listed twice; each dimension divides ", Term::an_axis,
                  " of its own");
    }
    dimensions[number] = dimension;
  }
  return dimensions;
}

const Dimension& dimension_of(int dimension, const Topology& topology) noexcept {
  static constexpr Dimension none{1, 0, false};
  return dimension == BlockAxis::undivided ? none : topology.dimensions[dimension];
}

const Side& given_side(const Boundary& rules, int axis, int side) {
  return side == low ? rules.low_side(axis) : rules.high_side(axis);
}

/// What this rank does on a side for which the user has given this rule.
Kind kind_in_force(const Side& given, const Dimension& dimension, int axis, int side) {
  const Kind kind = given.kind();
  if (dimension.ranks == 1)
    return dimension.is_periodic && kind == Kind::skip ? Kind::periodic : kind;
  if (dimension.is_periodic &&
      ((kind != Kind::periodic && kind != Kind::skip) || given.computes())) {
    refuse_halo("the communicator is periodic along ", axis_number(axis), ", so its ",
                name_of_side(side), " side takes only the rules skip and periodic, which may ",
                "negate; for a wall, pass MPI_Cart_create a period of 0");
  }
  if (!dimension.is_periodic && kind == Kind::periodic) {
    refuse_halo("the ", name_of_side(side), " side of ", axis_number(axis),
                " is periodic, but the ",
                "communicator is not periodic along it; pass MPI_Cart_create a period of 1");
  }
  if (!dimension.ends_at(side)) return Kind::skip;
  return dimension.is_periodic ? Kind::periodic : kind;
}

}  // namespace

int64_t BlockAxis::reach(int side) const noexcept {
  const Kind kind = sides[side].rule.kind;
  if (!sides[side].is_wall() || kind == Kind::skip || kind == Kind::constant) return 0;
  if (kind == Kind::nearest) return 1;
  return sides[side].width + (on_nodes || kind == Kind::reflect ? 1 : 0);
}

Box Block::whole() const noexcept {
  Box box{};
  for (int axis = 0; axis < axis_count; ++axis) box[axis] = {0, axes[axis].extent};
  if (has_channels) box[axis_count] = {0, channels};
  return box;
}

Box Block::interior() const noexcept {
  Box box = whole();
  for (int axis = 0; axis < axis_count; ++axis) box[axis] = axes[axis].interior();
  return box;
}

int Block::steps(const Direction& direction) const noexcept {
  int count = 0;
  for (const BlockAxis& axis : axes) count += axis.step(direction) != 0 ? 1 : 0;
  return count;
}

bool is_describable(const detail::HaloFacts& halo) noexcept {
  const Descriptor& array = halo.array;
  if (array.rank < 0 || array.rank > max_rank) return false;
  if (array.channel_axis < -1 || array.channel_axis >= array.rank) return false;
  if (array.element.size == 0 || array.element.size > max_element_size) return false;
  const auto suits = [&](const IndexList& widths) {
    return widths.size() == static_cast<size_t>(array.rank) ||
           widths.size() == static_cast<size_t>(axis_count_of(array));
  };
  return halo.kind != detail::HaloKind::grid || (suits(halo.low) && suits(halo.high));
}

void describe_block(const detail::HaloFacts& halo, const IndexList& axes, const Topology& topology,
                    bool reduces, Description& description, std::vector<WallArray>& wall_arrays) {
  Bytes& bytes = description.structure;
  const Descriptor array = with_channels_last(halo.array);
  const int axis_count = axis_count_of(halo.array);
  const bool is_grid = halo.kind == detail::HaloKind::grid;
  put(bytes, array.element.type);
  put(bytes, array.element.size);
  put(bytes, array.rank);
  put(bytes, (is_grid ? 4 : 0) + (halo.rules.has_corners() ? 2 : 0) + array.rank - axis_count);
  const MemoryOrder order = memory_order_of(array);
  for (int axis = 0; axis < array.rank; ++axis) {
    put(bytes, array.extents[axis]);
    put(bytes, order[axis]);
  }
  if (!is_grid) return;

  const Dimensions dimensions = dimensions_of(halo.array, axes, topology);
  for (int axis = 0; axis < axis_count; ++axis) {
    const Dimension& dimension = dimension_of(dimensions[axis], topology);
    put(bytes, dimension.ranks > 1 ? dimensions[axis] : BlockAxis::undivided);
    put(bytes, halo.rules.is_on_nodes(axis));
    put(bytes, dimension.ranks == 1 && dimension.is_periodic);
    for (const int side : {low, high}) {
      const int64_t width = width_of(side == low ? halo.low : halo.high, halo.array, axis);
      const Side& given = given_side(halo.rules, axis, side);
      const Kind kind = kind_in_force(given, dimension, axis, side);
      // A reduction joins the ends of a periodic axis, whatever its widths.
      const bool applies = width > 0 || reduces;
      put(bytes, width);
      put(bytes, dimension.has_neighbour(side));
      if (reduces && given.computes()) {
        refuse_halo("the ", name_of_side(side), " side of ", axis_number(axis),
                    " computes, so its ghosts are no copies; give the rule that only copies, or a ",
                    "constant to leave them out");
      }
      const SideValue* value =
          describe_rule(given, applies ? kind : Kind::skip, !reduces, array.element, description);
      if (value != nullptr) wall_arrays.push_back({axis, side, value});
    }
  }
}

Block read_block(Reader& reader, int64_t& values_at) {
  Block block;
  block.type = reader.next<ElementType>();
  block.element_size = reader.next();
  const int rank = reader.next<int>();
  const int flags = reader.next<int>();
  const bool is_grid = (flags & 4) != 0;
  block.has_corners = (flags & 2) != 0;
  block.has_channels = (flags & 1) != 0;
  block.axis_count = rank - (block.has_channels ? 1 : 0);
  block.axes.resize(static_cast<size_t>(block.axis_count));
  for (int axis = 0; axis < rank; ++axis) {
    (axis < block.axis_count ? block.axes[axis].extent : block.channels) = reader.next();
    block.memory_order[axis] = reader.next<int>();
  }
  if (!is_grid) return block;
  for (BlockAxis& axis : block.axes) {
    axis.dimension = reader.next<int>();
    axis.on_nodes = reader.next<bool>();
    axis.never_skips = reader.next<bool>();
    for (BlockSide& side : axis.sides) {
      side.width = reader.next();
      side.has_neighbour = reader.next<bool>();
      side.rule = read_rule(reader, block.element_size, block.channels, values_at);
    }
  }
  return block;
}

Boundary rules_in_force(const detail::HaloFacts& halo, const IndexList& axes,
                        const Topology& topology) {
  Boundary rules = halo.rules;
  const Dimensions dimensions = dimensions_of(halo.array, axes, topology);
  for (int axis = 0; axis < axis_count_of(halo.array); ++axis) {
    for (const int side : {low, high}) {
      const Side& given = given_side(halo.rules, axis, side);
      const Kind kind = kind_in_force(given, dimension_of(dimensions[axis], topology), axis, side);
      if (kind == given.kind()) continue;
      const Side rule = kind == Kind::periodic ? Side::periodic() : Side::skip();
      side == low ? rules.low(axis, rule) : rules.high(axis, rule);
    }
  }
  return rules;
}

}  // namespace stridefill::mpi
