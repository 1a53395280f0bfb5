#include "kernels/host/kernel_choice.hpp"

#include <cstdlib>

#include "kernels/host/copy/shuffle_choice.hpp"
#include "kernels/host/runs/offset_table.hpp"

namespace stridefill::detail::host {
namespace {

bool has_many_runs(const Plan& plan) noexcept { return plan.runs() >= fewest_tabled_runs; }

bool has_long_runs(const Plan& plan, Stores stores) noexcept {
  return plan.run > longest_medium_run || (stores.streaming && plan.run >= shortest_aligned_run);
}

/// Whether rows are long enough to be cut into blocks. Without masked stores a block also costs a
/// mispredicted branch, and gains only by blending, or by joining full blocks into one run.
bool suits_blocks(const Plan& plan, Stores stores) noexcept {
  if (plan.rank == 0 || plan.run > longest_block_run) return false;
  const int64_t extent = plan.axes[0].extent;
  if (uses_masked_stores(plan, stores)) return extent >= shortest_row;
  if (can_blend(plan) && extent >= shortest_row && extent * plan.run >= cache_line / 2) return true;
  return has_dense_rows(plan) && extent > block_runs;
}

Kernel* for_fill(const Plan& plan, Stores stores) noexcept {
  if (plan.rank == 0 || has_long_runs(plan, stores)) return write_long_runs;
  if (suits_blocks(plan, stores)) return write_masked_blocks;
  const bool short_rows = plan.run <= cache_line && plan.axes[0].extent < shortest_row;
  return short_rows && has_many_runs(plan) ? fill_by_table : write_strided_runs;
}

Kernel* for_mask(const Plan& plan, Stores stores) noexcept {
  if (plan.signs == nullptr) {
    if (crossing_axis(plan, longest_block_run) != 0) return write_masked_tiles;
    if (suits_blocks(plan, stores)) return write_masked_blocks;
    if (plan.run < shortest_aligned_run && has_many_runs(plan)) return write_masked_table;
  }
  return plan.run > cache_line ? write_long_runs : write_masked_scalars;
}

/// Whether the plan is many whole matrices, each contiguous and small.
bool suits_matrix_pattern(const Plan& plan) noexcept {
  if (plan.part != Part::full || plan.rank <= 2 || !has_dense_rows(plan)) return false;
  const Axis& column = plan.axes[1];
  return column.selector != 0 && column.dst == plan.axes[0].extent * plan.run &&
         column.extent * column.dst <= longest_period && plan.axes[2].extent >= fewest_iterations;
}

/// Whether each matrix lies within a block, so that all blocks have their diagonals alike.
bool matrices_fit_blocks(const Plan& plan) noexcept {
  return std::all_of(plan.axes + axes_within_block(plan), plan.axes + plan.rank,
                     [](const Axis& axis) { return axis.selector == 0; });
}

Kernel* for_identity(const Plan& plan, Stores /*stores*/) noexcept {
  if (plan.run > cache_line) return write_long_runs;
  if (suits_matrix_pattern(plan)) return write_matrix_pattern;
  return has_many_runs(plan) && matrices_fit_blocks(plan) ? fill_by_table : write_identity_rows;
}

/// Whether the source is more compact along another axis than along the destination's rows.
bool source_crosses_rows(const Plan& plan) noexcept {
  const int64_t along_row = std::abs(plan.axes[0].src);
  return std::any_of(plan.axes + 1, plan.axes + plan.rank, [&](const Axis& axis) {
    return axis.src != 0 && std::abs(axis.src) < along_row;
  });
}

Kernel* for_copy(const Plan& plan, Stores stores) noexcept {
  if (has_long_runs(plan, stores)) return write_long_runs;
  if (choose_shuffle(plan, stores).order != Shuffle::none) return copy_shuffled;
  if (plan.run > cache_line || plan.rank < 2 || !has_many_runs(plan)) return write_strided_runs;
  const bool needs_tiles = plan.axes[0].extent < shortest_row || source_crosses_rows(plan);
  return needs_tiles ? copy_tiles : write_strided_runs;
}

Kernel* for_index_list(const Plan& plan, Stores /*stores*/) noexcept {
  const int64_t longest = plan.signs == nullptr ? shortest_aligned_run - 1 : cache_line;
  return plan.run > longest ? write_long_runs : write_indexed;
}

Kernel* for_ghost_cells(const Plan& /*plan*/, Stores /*stores*/) noexcept { return write_face; }

Kernel* for_arithmetic(const Plan& plan, Stores /*stores*/) noexcept {
  if (plan.work == works::walls) return write_walls;
  if (plan.work == works::ghosts_into_owners) return gather_ghosts;
  if (plan.work == works::combining_scatter) return scatter_combining;
  return typed_crossing_axis(plan, cache_line) != 0 ? combine_tiles : combine_lines;
}

auto* chooser_for(const Plan& plan) {
  const Work work = plan.work;
  if (work == works::fill) return for_fill;
  if (work == works::masked_fill || work == works::masked_copy) return for_mask;
  if (work == works::identity) return for_identity;
  if (work == works::copy) return for_copy;
  if (work == works::ghost_cells) return for_ghost_cells;
  if (work.is_typed()) return for_arithmetic;
  if (work == works::indexed_fill || work == works::gather || work == works::scatter ||
      work == works::count_skipped) {
    return for_index_list;
  }
  refuse_work(plan, "host");
}

}  // namespace

Kernel* choose_kernel(const Plan& plan, Stores stores) { return chooser_for(plan)(plan, stores); }

void check_has_kernel(const Plan& plan) { chooser_for(plan); }

}  // namespace stridefill::detail::host
