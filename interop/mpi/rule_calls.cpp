#include "rule_calls.hpp"

#include <algorithm>

#include "errors.hpp"

namespace stridefill::mpi {
namespace {

using std::int64_t;
using std::size_t;

/// Turns the rules of this rank's block into calls of `fill_halo`.
class RulePlanner {
 public:
  RulePlanner(const Neighbourhood& blocks, const Element& element)
      : blocks_(blocks), block_(*blocks.at(here)), element_(element) {}

  std::vector<RuleCall> calls() const {
    std::vector<RuleCall> list = rules_are_uniform() ? calls_on_whole_block() : calls_by_region();
    list.erase(std::remove_if(list.begin(), list.end(),
                              [](const RuleCall& call) { return !writes(call); }),
               list.end());
    return list;
  }

 private:
  static bool writes(const RuleCall& call) {
    for (int axis = 0; axis < call.rules.named_axes(); ++axis) {
      if (call.rules.low_side(axis).kind() != Side::Kind::skip) return true;
      if (call.rules.high_side(axis).kind() != Side::Kind::skip) return true;
    }
    return false;
  }

  /// Whether the rims of all the regions follow this rank's own rules, as they usually do.
  bool rules_are_uniform() const {
    if (!block_.has_corners) return true;
    const Region centre(blocks_, here, here);
    for (const auto& [direction, unused] : blocks_) {
      const Region region(blocks_, here, direction);
      for (size_t axis = 0; axis < block_.axes.size(); ++axis) {
        if (region.step(axis) != 0) continue;
        for (const int side : {low, high}) {
          if (region.rim_rule(axis, side, element_) != centre.rim_rule(axis, side, element_)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  /// Whether a wall reads past the interior, into the neighbour's first cell. Under `reflect` a
  /// width of 2 reads `c b`, but the block may hold only `a b`. No other rule reaches that far in
  /// a block that is as deep as its neighbour's ghost layer.
  bool reads_neighbour(size_t number, int side) const noexcept {
    const BlockAxis& axis = block_.axes[number];
    return axis.sides[side].rule.kind == Side::Kind::reflect &&
           axis.sides[1 - side].has_neighbour && axis.sides[side].width == axis.interior();
  }

  [[noreturn]] void refuse_thin_block(size_t axis, int side) const {
    const int64_t interior = block_.axes[axis].interior();
    refuse_field("the ", name_of_side(side), " side of ", axis_number(axis), " reflects ",
                 interior + 1, " cells, but the interior has ", interior, "; divide that ",
                 Term::axis, " among fewer ranks");
  }

  void set_rule(RuleCall& call, size_t axis, int side, const Rule& rule) const {
    const int number = static_cast<int>(axis);
    if (block_.axes[axis].on_nodes) call.rules.on_nodes(number);
    if (side == low) {
      call.rules.low(number, to_side(rule, element_));
    } else {
      call.rules.high(number, to_side(rule, element_));
    }
  }

  /// One call, in which the sides with a neighbour are skipped.
  std::vector<RuleCall> calls_on_whole_block() const {
    RuleCall whole;
    if (!block_.has_corners) whole.rules.without_corners();
    for (const BlockAxis& axis : block_.axes) {
      whole.box.push_back({0, axis.extent});
      for (const int side : {low, high}) whole.widths[side].push_back(axis.sides[side].width);
    }
    std::vector<RuleCall> list;
    for (size_t axis = 0; axis < block_.axes.size(); ++axis) {
      for (const int side : {low, high}) {
        const BlockSide& given = block_.axes[axis].sides[side];
        if (given.has_neighbour) continue;
        if (reads_neighbour(axis, side)) {
          if (whole.widths[1 - side][axis] == 0) refuse_thin_block(axis, side);
          if (!block_.has_corners) {
            list.push_back(call_on_thin_wall(axis, side));
            continue;
          }
          --whole.widths[1 - side][axis];  // The first ghost there now counts as interior.
        }
        set_rule(whole, axis, side, given.rule);
      }
    }
    list.insert(list.begin(), whole);
    return list;
  }

  /// A wall that `reads_neighbour`, alone. In the call for the whole block, the other axes' rules
  /// would take the borrowed ghost for interior too, and write its corners.
  RuleCall call_on_thin_wall(size_t number, int side) const {
    RuleCall call;
    for (const BlockAxis& axis : block_.axes) call.box.push_back(interior_of(axis));
    for (auto& widths : call.widths) widths.resize(block_.axes.size());
    const BlockAxis& axis = block_.axes[number];
    call.box[number] = {0, axis.extent};
    call.widths[side][number] = axis.sides[side].width;
    set_rule(call, number, side, axis.sides[side].rule);
    return call;
  }

  /// A call for each region, and one for the centre. They share no cell.
  std::vector<RuleCall> calls_by_region() const {
    std::vector<RuleCall> list;
    for (const auto& [direction, unused] : blocks_) {
      const Region region(blocks_, here, direction);
      RuleCall& call = list.emplace_back();
      call.box = region.whole();
      for (size_t axis = 0; axis < block_.axes.size(); ++axis) {
        for (const int side : {low, high}) {
          const Rule rule = region.rim_rule(axis, side, element_);
          const BlockSide& given = block_.axes[axis].sides[side];
          const bool has_rim = region.step(axis) == 0 && !given.has_neighbour;
          if (reads_neighbour(axis, side)) refuse_thin_block(axis, side);
          call.widths[side].push_back(has_rim ? given.width : 0);
          set_rule(call, axis, side, rule);
        }
      }
    }
    return list;
  }

  const Neighbourhood& blocks_;
  const Block& block_;
  const Element& element_;
};

}  // namespace

std::vector<RuleCall> rule_calls_of(const Neighbourhood& blocks, const Element& element) {
  return RulePlanner(blocks, element).calls();
}

}  // namespace stridefill::mpi
