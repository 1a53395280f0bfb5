#include "kernels/host/plain_copy.hpp"

#include "kernels/host/bytes.hpp"

namespace stridefill::detail::host {
namespace {

/// Where one run is written, and what it gets.
struct Move {
  Byte* to;
  const Byte* from;
  bool repeats;  ///< Whether `from` is one period, and not the whole run.
  bool negates;
};

void fold(const Plan& plan, const int64_t* position, int64_t channel, Move& move) noexcept {
  const Face& face = plan.face;
  if (position[face.axis_of[face.own]] >= face.gap_at) {
    move.to += face.gap * plan.axes[face.axis_of[face.own]].dst;
  }
  move = {move.to, move.to, false, false};
  for (int k = most_folded_axes - 1; k >= 0 && !move.repeats; --k) {
    if (face.axis_of[k] < 0) continue;
    const AxisRules& rules = face.rules->axes[k];
    const int64_t index = face.index_at(k, position[face.axis_of[k]]);
    const int high = index >= 0 ? 1 : 0;
    const SideRule side = rules.sides[high];
    if ((index >= 0 && index < rules.interior) || side.rule == rule_none) continue;
    const int64_t own_channel = side.per_channel != 0 ? channel : 0;
    if (side.rule == rule_constant) {
      move.from = face.rules->constants + side.constant_offset + own_channel * plan.period;
      move.repeats = true;
      continue;
    }
    const Folded folded = fold_index(index, rules.interior, side.rule, side.shares_end);
    move.from += (folded.index - index) * plan.axes[face.axis_of[k]].dst;
    if (folded.is_odd != 0 && own_channel < most_listed_channels &&
        (rules.negated_channels[high] >> own_channel & 1) != 0) {
      move.negates = !move.negates;
    }
  }
}

}  // namespace

void plain_copy(const Plan& plan, int64_t first, int64_t end) noexcept {
  for (int64_t number = first; number < end; ++number) {
    Plan at = plan;
    int64_t position[max_rank] = {};
    int64_t rest = number;
    for (int i = 0; i < plan.rank; rest /= plan.axes[i++].extent) {
      position[i] = rest % plan.axes[i].extent;
      at.advance(plan.axes[i], position[i]);
    }
    Move move{at.dst.pointer(), plan.reads_source() ? at.src.pointer() : nullptr, false,
              plan.signs != nullptr};
    if (plan.work.where == where_folded) {
      fold(plan, position, at.selector.offset, move);
    } else if (plan.reads_selector()) {
      const uint64_t selector = load_unsigned(at.selector.pointer(), plan.selector_size);
      if (plan.work.which == which_masked) {
        const bool selected = (selector != 0) != plan.inverted;
        if (!selected && !plan.zero_unselected) continue;
        if (!selected) move = {move.to, plan.value, true, false};
      } else {
        if (selector >= static_cast<uint64_t>(plan.index_limit)) continue;
        const int64_t offset = static_cast<int64_t>(selector) * plan.index_stride;
        if (plan.work.where == where_indexed_source) move.from += offset;
        if (plan.work.where == where_indexed_destination) move.to += offset;
      }
    }
    if (!move.repeats && !move.negates) {
      std::memmove(move.to, move.from, static_cast<std::size_t>(plan.run));
      continue;
    }
    for (int64_t i = 0; i < plan.run; ++i) {
      const int64_t phase = i % plan.period;
      move.to[i] = move.from[move.repeats ? phase : i] ^ (move.negates ? plan.signs[phase] : 0);
    }
  }
}

}  // namespace stridefill::detail::host
