/// \file
/// A field that is divided among ranks, described whole, so that any rank can tell what any other
/// holds.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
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
  bool has_array = false;  ///< Whether its value differs from cell to cell, and from rank to rank.
  bool adds = false;       ///< `plus`
  unsigned outward = 0;    ///< A bit for each channel.

  bool has_value() const {
    return adds || kind == Side::Kind::constant || kind == Side::Kind::dirichlet ||
           kind == Side::Kind::neumann;
  }
};

/// The `h` of every `neumann`.
inline constexpr double cell_size = 0.3;

/// A number as an element that is a `float`, a `double` or an `int32_t`, and back.
Bits to_bits(double number, const Element& element);
double to_number(const Bits& bits, const Element& element);

/// The index that a ghost copies under a rule, in an interior of `n`.
int copied_index(Side::Kind kind, int index, int n, bool on_nodes);

struct AxisSpec {
  std::vector<int> interiors;  ///< Of each block along the axis.
  int dimension = -1;          ///< The communicator's, or -1.
  bool wraps = false;          ///< Whether that dimension is periodic.
  bool on_nodes = false;
  std::array<int, 2> widths{};
  std::optional<std::array<int, 2>>
      wall_widths;  ///< If the sides with no neighbour have their own.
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

inline bool is_periodic(const AxisSpec& axis) {
  return axis.wraps || (axis.sides[0][0].kind == Side::Kind::periodic &&
                        axis.sides[1][0].kind == Side::Kind::periodic);
}

struct FieldSpec {
  /// What the cells hold: any bits, numbers whose sums are exact, or numbers whose sums are
  /// rounded.
  enum class Holds { bits, whole_numbers, fractions };

  Holds holds = Holds::bits;
  bool is_deposit = false;  ///< Whether ranks differ on the nodes that they share.
  Element element;
  int channels = 0;  ///< 0 for no channel axis.
  bool has_corners = true;
  bool rules_vary = false;  ///< Whether neighbours along a wall have different rules.
  std::vector<AxisSpec> axes;
  std::uint64_t seed = 0;

  const SideSpec& side(const Point& place, std::size_t axis, int side) const;
  Bits element_from(std::uint64_t key) const;
  /// The value of a side's rule at one of its ghosts.
  Bits value(const SideSpec& side, const Point& place, const Point& index, int channel) const;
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
/// The same for a reduction by `op`.
Problem random_deposits(int ranks, std::uint64_t seed, Op op);

/// Calls `visit(index, channel)` for each cell of the block at `place`.
void for_each_cell(const FieldSpec& field, const Point& place,
                   const std::function<void(const Point&, int)>& visit);

/// The point of the undivided array that a cell is, unless a reduction leaves it alone.
std::optional<Point> point_of(const FieldSpec& field, const Point& place, const Point& index);

/// A field on all ranks, after its ghosts and shared points have been combined into their owners.
class Reduced {
 public:
  Reduced(const FieldSpec& field, Op op);

  Bits at(const Point& place, const Point& index, int channel) const;

 private:
  const FieldSpec& field_;
  std::map<std::pair<Point, int>, double> totals_;
};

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
  Boundary boundary() const;
  /// All its memory, gaps too.
  std::vector<unsigned char> bytes() const;
  /// What `bytes` would be if the cells had these values.
  std::vector<unsigned char> bytes_with(const CellFunction& value) const;
  Bits cell_in(const std::vector<unsigned char>& memory, const Point& index, int channel) const;

 private:
  std::size_t offset_of(const Point& index, int channel) const;
  SideValue value_of(std::size_t axis, int side) const;
  Side side_of(std::size_t axis, int side) const;

  Queue queue_;
  FieldSpec field_;
  Point place_;
  int channel_axis_ = -1;              ///< Where the view has it.
  std::vector<std::int64_t> extents_;  ///< With the channel axis last, and of 1 if there is none.
  std::vector<std::int64_t> strides_;  ///< Likewise, in elements.
  std::int64_t origin_ = 0;
  Buffer<unsigned char> memory_;
};

}  // namespace stridefill::test
