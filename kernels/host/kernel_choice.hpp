#pragma once

#include <algorithm>
#include <cstdint>

#include "core/plan/plan.hpp"

namespace stridefill::detail::host {

/// Runs up to this length are moved by loops compiled for their size; longer ones by vectors.
inline constexpr std::int64_t longest_short_run = 32;
/// A fill of runs up to this length is still cheaper as two moves that overlap.
inline constexpr std::int64_t longest_stencil_run = 128;
/// The largest matrix that is written as a repeating pattern. The pattern lives on the stack and
/// should stay in the first-level cache.
inline constexpr std::int64_t longest_period = 4096;
/// Below this length a run's partial cache lines outweigh what streaming saves on the whole ones.
inline constexpr std::int64_t shortest_streamed_run = 512;

/// The most runs in a stencil's block: one for each bit of a word.
inline constexpr std::int64_t stencil_size = 64;

enum class Kernel {
  long_runs,       ///< One decision for each run, then vector stores.
  short_runs,      ///< Scalar loops without branches.
  stencil,         ///< Scattered runs, 64 at once, by a table of offsets.
  blocks,          ///< 64 runs of a row at once, under the bits of their mask.
  masked_tiles,    ///< The same over tiles, for operands in another order.
  identity_rows,   ///< A contiguous row of a matrix as one run.
  matrix_pattern,  ///< Many small matrices as one repeating pattern.
};

/// How many of the innermost axes fit whole in a stencil's block, which leaves at least one out.
inline int stencil_axes(const Plan& plan) noexcept {
  int axes = 0;
  for (std::int64_t size = 1; axes + 1 < plan.rank; ++axes) {
    if (plan.axes[axes].extent > stencil_size / size) break;
    size *= plan.axes[axes].extent;
  }
  return axes;
}

/// Whether one masked store covers enough runs of a row to beat a store for each.
inline bool suits_masked_stores(const Plan& plan) noexcept {
  const Axis& row = plan.axes[0];
  return (row.dst == plan.run || row.dst <= 16) && (!plan.reads_source() || row.src == row.dst);
}

/// Whether a plan is long enough to repay the making of a stencil.
inline bool repays_stencil(const Plan& plan) noexcept { return plan.runs() >= 4 * stencil_size; }

inline Kernel choose_identity_kernel(const Plan& plan) noexcept {
  const Axis& row = plan.axes[0];
  const std::int64_t row_bytes = row.dst == plan.run ? row.extent * plan.run : 0;
  constexpr std::int64_t fewest_matrices = 8;  // To repay the making of the pattern.
  if (plan.part == Part::full && plan.rank > 2 && plan.axes[1].selector != 0 &&
      plan.axes[1].dst == row_bytes && row_bytes * plan.axes[1].extent <= longest_period &&
      plan.axes[2].extent >= fewest_matrices) {
    return Kernel::matrix_pattern;
  }
  const bool blocks_alike = std::all_of(plan.axes + stencil_axes(plan), plan.axes + plan.rank,
                                        [](const Axis& axis) { return axis.selector == 0; });
  if (blocks_alike && repays_stencil(plan)) return Kernel::stencil;
  return row_bytes > 2 * longest_short_run ? Kernel::identity_rows : Kernel::short_runs;
}

/// `masked_stores` says whether the CPU can store any subset of a vector's bytes.
inline Kernel choose_kernel(const Plan& plan, bool masked_stores) noexcept {
  if (plan.run > longest_short_run) {
    const bool few_moves = plan.work == works::fill && plan.run <= longest_stencil_run;
    return few_moves && repays_stencil(plan) ? Kernel::stencil : Kernel::long_runs;
  }
  if (plan.rank == 0 || plan.work == works::indexed_fill || plan.work == works::count_skipped) {
    return Kernel::short_runs;
  }
  if (plan.work == works::identity) return choose_identity_kernel(plan);
  if (crossing_axis(plan, 32) != 0) return Kernel::masked_tiles;
  const Axis& row = plan.axes[0];
  // A block costs a few dozen instructions, and without masked stores a mispredicted branch.
  const bool vectors = masked_stores && suits_masked_stores(plan);
  const bool dense = row.dst == plan.run && (!plan.reads_source() || row.src == plan.run);
  if (vectors ? row.extent >= 16 : dense && row.extent > stencil_size) return Kernel::blocks;
  // A fill of long rows needs no table to know what lies ahead.
  const bool long_rows =
      plan.work == works::fill && row.extent * std::min<std::int64_t>(row.dst, 64) > 8192;
  return repays_stencil(plan) && !long_rows ? Kernel::stencil : Kernel::short_runs;
}

}  // namespace stridefill::detail::host
