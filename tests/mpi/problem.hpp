/// \file
/// A field that is divided among ranks, described whole, so that any rank can tell what any other
/// holds.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include <stridefill/stridefill.hpp>

namespace stridefill::test {

inline constexpr std::size_t most_axes = 4;

/// One number for each axis but the channel axis: an index, or a block's place among the blocks.
using Point = std::array<int, most_axes>;
/// The bytes of one element.
using Bits = std::array<unsigned char, 16>;

struct SideSpec {
  Side::Kind kind = Side::Kind::skip;
  unsigned negated = 0;  ///< A bit for each channel.
  std::uint64_t constant_seed = 0;
  bool per_channel = false;
};

struct AxisSpec {
  std::vector<int> interiors;  ///< Of each block along the axis.
  int dimension = -1;          ///< The communicator's, or -1.
  bool wraps = false;          ///< Whether that dimension is periodic.
  bool on_nodes = false;
  std::array<int, 2> widths{};
  bool bare_walls = false;  ///< Whether the sides with no neighbour have no ghosts.
  /// The block at `place` follows `sides[side][variant(place)]`.
  std::array<std::array<SideSpec, 2>, 2> sides;

  int blocks() const { return static_cast<int>(interiors.size()); }
  bool ends_at(int block, int side) const { return block == (side == 0 ? 0 : blocks() - 1); }
  int width(int block, int side) const;
  int interior(int block) const { return interiors[static_cast<std::size_t>(block)]; }
  int extent(int block) const { return width(block, 0) + interior(block) + width(block, 1); }
  /// Where the block's interior starts in the undivided one.
  int start(int block) const;
};

struct FieldSpec {
  Element element;
  int channels = 0;  ///< 0 for no channel axis.
  bool has_corners = true;
  bool rules_vary = false;  ///< Whether neighbours along a wall have different rules.
  std::vector<AxisSpec> axes;
  std::uint64_t seed = 0;

  const SideSpec& side(const Point& place, std::size_t axis, int side) const;
  Boundary boundary(const Point& place) const;
  Bits constant(const SideSpec& side, int channel) const;
  /// What a cell holds before the exchange. Its index counts from the interior's first cell.
  Bits initial(const Point& place, const Point& index, int channel) const;
  /// The same field in one block, where what wraps round has the periodic rule.
  FieldSpec undivided() const;
};

struct Problem {
  std::vector<int> ranks;
  std::vector<int> periodic;
  std::vector<FieldSpec> fields;
};

/// A problem for so many ranks. The seed alone decides it.
Problem random_problem(int ranks, std::uint64_t seed);

/// What a cell holds after the axes have been filled one after another, on all ranks.
Bits swept(const FieldSpec& field, const Point& place, const Point& index, int channel);

/// One block of a field, in a layout that the seed picks, with gaps between its rows.
class BlockArray {
 public:
  using CellFunction = std::function<Bits(const Point& index, int channel)>;

  /// It holds the field's initial values.
  BlockArray(const Queue& queue, const FieldSpec& field, const Point& place, std::uint64_t seed);

  View<void> view() const;
  std::vector<int> widths(int side) const;
  /// All its memory, gaps too.
  std::vector<unsigned char> bytes() const;
  /// What `bytes` would be if the cells had these values.
  std::vector<unsigned char> bytes_with(const CellFunction& value) const;
  Bits cell_in(const std::vector<unsigned char>& memory, const Point& index, int channel) const;

 private:
  std::size_t offset_of(const Point& index, int channel) const;

  FieldSpec field_;
  Point place_;
  int channel_axis_ = -1;              ///< Where the view has it.
  std::vector<std::int64_t> extents_;  ///< With the channel axis last, and of 1 if there is none.
  std::vector<std::int64_t> strides_;  ///< Likewise, in elements.
  std::int64_t origin_ = 0;
  Buffer<unsigned char> memory_;
};

}  // namespace stridefill::test
