#include "kernels/host/transpose/tiling.hpp"

#include <algorithm>
#include <cstdlib>

#include "kernels/host/memory/owned_lines.hpp"
#include "kernels/host/runs/row_lookahead.hpp"

namespace stridefill::detail::host {
namespace {

// An edge may get twice the positions that it aims at.
static_assert(2 * longest_tile_edge + cache_line <= TileEdge::capacity);

/// The axes of one edge, innermost first.
struct AxisList {
  Axis axes[max_rank];
  int count = 0;
  int64_t positions = 1;

  void add(const Axis& axis) noexcept {
    axes[count] = axis;
    ++count;
    positions *= axis.extent;
  }
};

/// The axis along which the source is most compact, of those not taken; or -1. One along which it
/// is broadcast comes last.
int most_compact_in_source(const Plan& plan, const bool* taken) noexcept {
  const auto key = [&](int i) {
    return plan.axes[i].src == 0 ? INT64_MAX : std::abs(plan.axes[i].src);
  };
  int best = -1;
  for (int i = 0; i < plan.rank; ++i) {
    if (!taken[i] && (best < 0 || key(i) < key(best))) best = i;
  }
  return best;
}

int64_t dense_positions(const AxisList& list, int64_t Axis::*stride, int64_t run) noexcept {
  int64_t dense = 1;
  for (int i = 0; i < list.count && list.axes[i].*stride == dense * run; ++i) {
    dense *= list.axes[i].extent;
  }
  return dense;
}

/// Makes an edge of about `wanted` positions, with `extra` more in its tables.
void lay_out(const AxisList& list, int64_t wanted, int64_t extra, int64_t run,
             TileEdge& edge) noexcept {
  edge.dst[0] = 0;
  edge.src[0] = 0;
  if (list.count == 0) return;
  edge.cut = list.axes[list.count - 1];
  edge.whole = list.positions / edge.cut.extent;
  edge.steps = list.positions < 2 * wanted ? edge.cut.extent : (wanted - 1) / edge.whole + 1;
  edge.dense_in_dst = dense_positions(list, &Axis::dst, run);
  edge.dense_in_src = dense_positions(list, &Axis::src, run);
  int64_t filled = 1;
  for (int i = 0; i < list.count; ++i) {
    const Axis axis = list.axes[i];
    const int64_t end = std::min(filled * axis.extent, edge.size() + extra);
    for (int64_t k = filled; k < end; ++k) {
      edge.dst[k] = edge.dst[k - filled] + axis.dst;
      edge.src[k] = edge.src[k - filled] + axis.src;
    }
    filled = end;
  }
}

}  // namespace

Tiling::Tiling(const Plan& plan) noexcept
    : dst_(address_of(plan.dst.pointer())), src_(address_of(plan.src.pointer())) {
  const int64_t run = plan.run;
  bool taken[max_rank] = {};
  const int innermost_in_source = most_compact_in_source(plan, taken);
  const bool crosses = innermost_in_source != 0;
  const int64_t widest = std::min(longest_tile_edge, 2 * tile_column_bytes / run);
  const auto within = [](int64_t n, int64_t most) {
    return std::min(std::max(n, shortest_row), most);
  };
  int64_t width =
      crosses ? within(tile_row_bytes / footprint(plan.axes[0].dst, run), widest) : widest;
  const int64_t tallest = tile_column_bytes / footprint(plan.axes[innermost_in_source].src, run);
  const int64_t height = within(
      crosses ? std::min(tallest, plan.runs() / (width * fewest_tiles)) : 0, longest_tile_edge);

  // The row takes axes in the destination's order, and the column in the source's. The shorter of
  // the two chooses first. If the operands start in the same order, the row gets what both want.
  AxisList across;
  AxisList down;
  across.add(plan.axes[0]);
  taken[0] = true;
  for (;;) {
    const int for_row = across.count;
    const int for_column = most_compact_in_source(plan, taken);
    const bool column_grows = down.positions < height && for_column >= 0;
    if (!column_grows)
      width = std::clamp(fewest_runs_in_tile / std::min(down.positions, height), width, widest);
    const bool row_grows = across.positions < width && for_row < plan.rank && !taken[for_row];
    const bool column_first =
        down.positions < across.positions && (crosses || for_column != for_row);
    if (column_grows && (column_first || !row_grows)) {
      Axis axis = plan.axes[for_column];
      if (axis.src < 0) {  // A column is read forwards.
        dst_ += (axis.extent - 1) * axis.dst;
        src_ += (axis.extent - 1) * axis.src;
        axis = {axis.extent, -axis.dst, 0, -axis.src};
      }
      down.add(axis);
      taken[for_column] = true;
    } else if (row_grows) {
      across.add(plan.axes[for_row]);
      taken[for_row] = true;
    } else {
      break;
    }
  }
  lay_out(across, width, units_to_end_line(run), run, row);
  lay_out(down, height, 0, run, column);

  count_ = row.tiles() * column.tiles();
  for (int i = 0; i < plan.rank; ++i) {
    if (taken[i]) continue;
    outer_[outer_rank_] = plan.axes[i];
    ++outer_rank_;
    count_ *= plan.axes[i].extent;
  }
}

Tile Tiling::tile(int64_t number) const noexcept {
  Tile tile{dst_, src_, 0, 0, 0};
  // Takes the next digit of the number, and moves the tile that far along an axis.
  const auto move = [&](const Axis& axis, int64_t digits, int64_t steps) {
    const int64_t index = number % digits * steps;
    number /= digits;
    tile.dst += index * axis.dst;
    tile.src += index * axis.src;
    return index;
  };
  tile.x = row.whole * move(row.cut, row.tiles(), row.steps);
  const int64_t y = column.whole * move(column.cut, column.tiles(), column.steps);
  for (int i = 0; i < outer_rank_; ++i) move(outer_[i], outer_[i].extent, 1);
  tile.width = std::min(row.size(), row.length() - tile.x);
  tile.height = std::min(column.size(), column.length() - y);
  return tile;
}

}  // namespace stridefill::detail::host
