#include "block.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "errors.hpp"

namespace stridefill::mpi {
namespace {

using std::int64_t;
using std::size_t;

/// The width of the axis that rules call `axis`. The list may leave the channel axis out.
int64_t width_of(const IndexList& widths, const Descriptor& array, int axis) {
  const bool lists_channels =
      array.channel_axis >= 0 && widths.size() == static_cast<size_t>(array.rank);
  return widths[lists_channels && axis >= array.channel_axis ? axis + 1 : axis];
}

BlockAxis describe_axis(const Descriptor& array, const FieldArguments& given, int number,
                        int64_t channels) {
  BlockAxis axis;
  axis.extent = with_channels_last(array).extent(number);
  axis.on_nodes = given.rules.is_on_nodes(number);
  axis.sides[low].width = width_of(given.low, array, number);
  axis.sides[high].width = width_of(given.high, array, number);
  axis.sides[low].rule = to_rule(given.rules.low_side(number), array.element, channels);
  axis.sides[high].rule = to_rule(given.rules.high_side(number), array.element, channels);
  if (axis.sides[high].width > axis.extent - axis.sides[low].width) {
    refuse_field("the widths ", axis.sides[low].width, " and ", axis.sides[high].width, " of ",
                 axis_number(number), " are more than its extent of ", axis.extent,
                 "; pass the array with its ghost cells");
  }
  return axis;
}

/// Says of each axis which dimension divides it.
void assign_dimensions(Block& block, const IndexList& axes, size_t dimensions) {
  if (axes.size() != 0 && axes.size() != dimensions) {
    refuse_field(axes.size(), " ", Term::axes, " are listed for a communicator of ", dimensions,
                 " dimensions; list the ", Term::axis, " that each dimension divides");
  }
  for (int dimension = 0; dimension < static_cast<int>(dimensions); ++dimension) {
    const int64_t number = axes.size() == 0 ? dimension : axes[dimension];
    if (number < 0 || number >= static_cast<int64_t>(block.axes.size())) {
      refuse_field("the communicator's dimension ", ordinal(dimension), " is to divide ",
                   axis_number(number), ", but the array has ", block.axes.size(), " ", Term::axes,
                   block.has_channels ? " beside its channels" : "", ", counted from ", ordinal(0));
    }
    BlockAxis& axis = block.axes[static_cast<size_t>(number)];
    if (axis.dimension != BlockAxis::undivided) {
      refuse_field(axis_number(number), " is listed twice; each dimension divides ", Term::an_axis,
                   " of its own");
    }
    axis.dimension = dimension;
  }
}

void check_periodicity(const Rule& rule, const Dimension& dimension, size_t axis, int side) {
  const bool is_periodic = rule.kind == Side::Kind::periodic;
  if (dimension.is_periodic && !is_periodic && rule.kind != Side::Kind::skip) {
    refuse_field("the communicator is periodic along ", axis_number(axis), ", so its ",
                 name_of_side(side),
                 " side takes only the rules skip and periodic; for a wall, pass MPI_Cart_create ",
                 "a period of 0");
  }
  if (!dimension.is_periodic && is_periodic) {
    refuse_field("the ", name_of_side(side), " side of ", axis_number(axis),
                 " is periodic, but the ",
                 "communicator is not periodic along it; pass MPI_Cart_create a period of 1");
  }
}

/// Replaces the rule of a divided axis's side by what this rank does there.
void place_side(BlockSide& given, const Dimension& dimension, int side) {
  given.has_neighbour = dimension.has_neighbour(side);
  if (!dimension.ends_at(side)) {
    given.rule = {};
  } else if (dimension.is_periodic) {
    given.rule.kind = given.has_neighbour ? Side::Kind::skip : Side::Kind::periodic;
  }
}

std::vector<int> memory_order_of(const View<void>& array) {
  std::vector<int> order(static_cast<size_t>(array.rank()));
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) {
    return std::pair(std::abs(array.byte_stride(a)), b) >
           std::pair(std::abs(array.byte_stride(b)), a);
  });
  return order;
}

/// Hands each number in a list of blocks to `visit`, which reads or sets it. A list's length comes
/// before its items.
template <class Visit>
void for_each_number(std::vector<Block>& blocks, const Visit& visit) {
  const auto sized = [&](auto& list) -> auto& {
    size_t size = list.size();
    visit(size);
    list.resize(size);
    return list;
  };
  for (Block& block : sized(blocks)) {
    visit(block.type);
    visit(block.element_size);
    visit(block.has_channels);
    visit(block.channels);
    visit(block.has_corners);
    for (int& axis : sized(block.memory_order)) visit(axis);
    for (BlockAxis& axis : sized(block.axes)) {
      visit(axis.extent);
      visit(axis.dimension);
      visit(axis.on_nodes);
      for (BlockSide& side : axis.sides) {
        visit(side.width);
        visit(side.has_neighbour);
        visit(side.rule.kind);
        for (std::uint8_t& sign : sized(side.rule.negated)) visit(sign);
        for (unsigned char& byte : sized(side.rule.constant)) visit(byte);
      }
    }
  }
}

}  // namespace

View<void> with_channels_last(const Descriptor& array) {
  if (array.channel_axis < 0) return View<void>(array);
  std::vector<int> axes;
  for (int axis = 0; axis < array.rank; ++axis) {
    if (axis != array.channel_axis) axes.push_back(axis);
  }
  axes.push_back(array.channel_axis);
  return View<void>(array).permute(axes);
}

Block describe_block(const Descriptor& array, const FieldArguments& given,
                     const Topology& topology) {
  Block block;
  block.type = array.element.type;
  block.element_size = static_cast<int64_t>(array.element.size);
  block.has_channels = array.channel_axis >= 0;
  block.channels = block.has_channels ? array.extents[array.channel_axis] : 1;
  block.has_corners = given.rules.has_corners();
  block.memory_order = memory_order_of(with_channels_last(array));
  for (int number = 0; number < array.rank - (block.has_channels ? 1 : 0); ++number) {
    block.axes.push_back(describe_axis(array, given, number, block.channels));
  }
  assign_dimensions(block, given.axes, topology.dimensions.size());

  for (size_t number = 0; number < block.axes.size(); ++number) {
    BlockAxis& axis = block.axes[number];
    for (const int side : {low, high}) {
      if (axis.dimension != BlockAxis::undivided) {
        const Dimension& dimension = topology.dimensions[static_cast<size_t>(axis.dimension)];
        check_periodicity(axis.sides[side].rule, dimension, number, side);
        place_side(axis.sides[side], dimension, side);
      }
      if (axis.sides[side].width == 0) axis.sides[side].rule = {};
    }
  }
  return block;
}

std::vector<int64_t> to_words(std::vector<Block> blocks) {
  std::vector<int64_t> words;
  for_each_number(blocks, [&](auto number) { words.push_back(static_cast<int64_t>(number)); });
  return words;
}

std::vector<Block> from_words(const std::vector<int64_t>& words) {
  std::vector<Block> blocks;
  size_t next = 0;
  for_each_number(blocks, [&](auto& number) {
    number = static_cast<std::decay_t<decltype(number)>>(words.at(next));
    ++next;
  });
  return blocks;
}

}  // namespace stridefill::mpi
