// The ghosts of an axis that has a rule with a value.
#include "kernels/host/kernels.hpp"
#include "kernels/host/typed/blocks.hpp"
#include "kernels/host/typed/numbers.hpp"

namespace stridefill::detail::host {
namespace {

/// What one layer of ghosts has in common, in one channel. A sheet's `src` is its `v`.
struct Layer {
  int64_t to_cell;  ///< The bytes from a ghost to its `x`.
  uint64_t cell_sign;
  uint64_t value_sign;
  uint64_t distance;
  bool is_outward;
  bool is_high;
};

template <int N, int F>
[[gnu::flatten]] void write_layer(const Sheet& given, const Layer& layer_given) noexcept {
  using Bits = BitsOf<N>;
  const Sheet sheet = given;
  const Layer layer = layer_given;
  const auto value_at = [&](int64_t address) {
    return F == formula_copy ? 0 : load<Bits>(at(address)) ^ static_cast<Bits>(layer.value_sign);
  };
  const auto run = [&](int64_t step, bool is_plain) {
    for (int64_t line = 0; line < sheet.lines.extent; ++line) {
      Byte* const ghosts = at(sheet.origin.dst + line * sheet.lines.dst);
      const int64_t values = sheet.origin.src + line * sheet.lines.src;
      const Bits first = value_at(values);
      for (int64_t i = 0; i < sheet.line.extent; ++i) {
        Byte* const ghost = ghosts + i * step;
        const Bits x = F == formula_value
                           ? 0
                           : load<Bits>(ghost + layer.to_cell) ^ static_cast<Bits>(layer.cell_sign);
        uint64_t bits = ghost_of(x, is_plain ? first : value_at(values + i * sheet.line.src),
                                 layer.distance, F, N);
        if (!is_plain && layer.is_outward) bits = kept_outward(bits, layer.is_high, N);
        store(ghost, static_cast<Bits>(bits));
      }
    }
  };
  // One value for a whole line is the usual case, and with a constant step the compiler uses
  // vectors.
  if (sheet.line.src != 0 || layer.is_outward) return run(sheet.line.dst, false);
  if (sheet.line.dst == sizeof(Bits)) return run(sizeof(Bits), true);
  run(sheet.line.dst, true);
}

auto loop_for(int number, int formula) noexcept {
  return with_constant<number_f32, number_f64>(number, [&](auto n) {
    return with_constant<formula_copy, formula_neumann>(
        formula, [](auto f) { return &write_layer<decltype(n)::value, decltype(f)::value>; });
  });
}

}  // namespace

void write_walls(const Piece& piece, Stores /*stores*/) noexcept {
  const Plan& plan = piece.plan;
  const BoundaryRules& rules = *plan.face.rules;
  const AxisRules& axis = rules.axes[0];
  const int number = plan.numbers.dst;
  const int own = plan.face.axis_of[0];
  const auto write = [&](Sheet sheet) {
    const int64_t channel = sheet.origin.selector;
    const int64_t index = plan.face.index_at(0, sheet.origin.extent);
    const int side = index >= 0 ? 1 : 0;
    const SideRule rule = axis.sides[side];
    const WallRule& wall = rules.walls[side];
    if (sheet.origin.extent >= plan.face.gap_at)
      sheet.origin.dst += plan.face.gap * plan.axes[own].dst;
    Layer layer{0,
                0,
                sign_in(wall.negates_array, 0, number),
                0,
                (wall.outward_channels >> channel & 1) != 0,
                side == 1};
    if (wall.formula != formula_value) {
      const Folded cell = fold_index(index, axis.interior, rule.rule, rule.shares_end);
      layer.to_cell = (cell.index - index) * plan.axes[own].dst;
      if (cell.is_odd != 0) layer.cell_sign = sign_in(axis.negated_channels[side], channel, number);
      if (wall.formula == formula_neumann)
        layer.distance = distance_between(index, cell.index, wall.cell_size, number);
    }
    if (wall.has_array == 0) {
      sheet.origin.src = address_of(rules.constants) + rule.constant_offset +
                         (rule.per_channel != 0 ? channel * plan.period : 0);
      sheet.line.src = sheet.lines.src = 0;
    }
    loop_for(number, wall.formula)(sheet, layer);
  };
  for_each_block(piece, INT64_MAX,
                 [&](const Block& block) { for_each_sheet(block, own + 1, write); });
}

}  // namespace stridefill::detail::host
