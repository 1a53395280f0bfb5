#include "kernels/host/ghosts/halo_grid.hpp"

#include "kernels/host/tuning.hpp"

namespace stridefill::detail::host {
namespace {

/// Gives the axis the ghosts of the rules' `k`th axis. Returns false if one of them folds twice,
/// or there is no interior.
bool add_ghosts(const Face& face, int k, GridAxis& axis) noexcept {
  const AxisRules& rules = face.rules->axes[k];
  const int64_t extent = axis.extent + (k == face.own ? face.gap : 0);
  const int64_t stride = axis.stride;
  const int64_t origin = -face.first[k];
  const int64_t interior = rules.interior;
  Range inner{0, extent};
#pragma GCC unroll 2
  for (int high = 0; high < 2; ++high) {
    const SideRule side = rules.sides[high];
    if (side.rule == rule_none) continue;
    const int64_t first = high != 0 ? origin + interior : 0;
    const int64_t count = high != 0 ? extent - first : origin;
    (high != 0 ? inner.end : inner.first) = high != 0 ? first : count;
    int64_t from = first;
    int64_t step = stride;
    if (side.rule != rule_constant) {
      if (side.rule != rule_nearest && count > interior - side.shares_end) return false;
      from = origin + fold_index(first - origin, interior, side.rule, side.shares_end).index;
      if (side.rule != rule_periodic) step = side.rule == rule_mirror ? -stride : 0;
    }
    const bool acts = side.rule == rule_constant || rules.negated_channels[high] != 0;
    axis.sides[high] = {count, first * stride, from * stride, step, acts ? side_bit(k, high) : 0};
  }
  axis.extent = extent;
  axis.inner = inner;
  return interior > 0;
}

/// Whether a corner may depend on the order in which the axes are filled. That takes a constant,
/// and either another one or a change of sign.
bool depends_on_order(const Plan& face) noexcept {
  const BoundaryRules& rules = *face.face.rules;
  if (rules.constant_bytes == 0) return false;
  return face.signs != nullptr || rules.constant_bytes > face.period;
}

}  // namespace

bool HaloGrid::lay_out(const Plan& face) noexcept {
  if (face.work != works::ghost_cells) return false;
  plan = &face;
  int next = 0;
  channels = {1, face.run, 0, 0};
  if (face.axes[0].selector != 0 && face.axes[0].dst == face.run) channels = face.axes[next++];
  const int64_t cell = channels.extent * face.run;
  if (cell > cache_line || face.rules_of(next) < 0 || face.axes[next].dst != cell) return false;

  int folded = 0;
  int descents = 0;  // How often an axis comes earlier in the sweep than the one within it.
  int inner_rules = -1;
  for (GridAxis& axis : axes) {
    axis.extent = 1;
    axis.inner = {0, 1};
    axis.stride = axis.sides[0].count = axis.sides[1].count = 0;
    if (next == face.rank || face.axes[next].selector != 0) continue;
    axis.extent = face.axes[next].extent;
    axis.inner.end = axis.extent;
    axis.stride = face.axes[next].dst;
    const int k = face.rules_of(next++);
    if (k < 0) continue;
    if (!add_ghosts(face.face, k, axis)) return false;
    ++folded;
    if (k < inner_rules) ++descents;
    inner_rules = k;
  }
  if (folded < face.face.rules->axis_count) return false;
  outermost_first = descents > 0 && depends_on_order(face);
  if (outermost_first && descents < folded - 1) return false;

  first_outer_axis = next;
  grids = 1;
  for (; next < face.rank; ++next) grids *= face.axes[next].extent;
  return grids == 1 || axes[1].extent * axes[2].extent >= fewest_iterations;
}

int64_t HaloGrid::cost() const noexcept {
  int64_t cells = 1;
  int64_t unwritten_cells = 1;
  for (const GridAxis& axis : axes) {
    cells *= axis.extent;
    unwritten_cells *= axis.inner.end - axis.inner.first;
  }
  const int64_t rows = axes[1].extent * axes[2].extent;
  return grids * ((cells - unwritten_cells) * axes[0].stride + rows * cache_line);
}

}  // namespace stridefill::detail::host
