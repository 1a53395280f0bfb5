#pragma once

#include <cstdint>

#include "core/plan.hpp"

namespace stridefill::detail::host {

/// Runs up to this length are moved by loops compiled for their size; longer ones by vectors.
inline constexpr std::int64_t longest_short_run = 32;
/// The largest matrix that is written as a repeating pattern. The pattern lives on the stack and
/// should stay in the first-level cache.
inline constexpr std::int64_t longest_period = 4096;
/// Below this length a run's partial cache lines outweigh what streaming saves on the whole ones.
inline constexpr std::int64_t shortest_streamed_run = 512;

enum class Kernel {
  long_runs,       ///< One decision for each run, then vector stores.
  short_runs,      ///< Scalar loops without branches.
  masked_blocks,   ///< 64 mask elements at once, as bits.
  masked_tiles,    ///< The same over tiles, for operands in another order.
  identity_rows,   ///< A contiguous row of a matrix as one run.
  matrix_pattern,  ///< Many small matrices as one repeating pattern.
};

/// `masked_stores` says whether the CPU can store any subset of a vector's bytes.
inline Kernel choose_kernel(const Plan& plan, bool masked_stores) noexcept {
  if (plan.run > longest_short_run) return Kernel::long_runs;
  if (plan.rank == 0) return Kernel::short_runs;
  const Axis& row = plan.axes[0];
  const bool dense = row.dst == plan.run;
  if (plan.action == Action::identity && dense) {
    const std::int64_t row_bytes = row.extent * plan.run;
    constexpr std::int64_t fewest_matrices = 8;  // To repay the making of the pattern.
    if (plan.part == Part::full && plan.rank > 2 && plan.axes[1].selector != 0 &&
        plan.axes[1].dst == row_bytes && row_bytes * plan.axes[1].extent <= longest_period &&
        plan.axes[2].extent >= fewest_matrices) {
      return Kernel::matrix_pattern;
    }
    if (row_bytes > 2 * longest_short_run) return Kernel::identity_rows;
  }
  if (plan.action != Action::masked_fill && plan.action != Action::masked_copy) {
    return Kernel::short_runs;
  }
  if (crossing_axis(plan) != 0) return Kernel::masked_tiles;
  // Without masked stores a block costs a mispredicted branch, which a short row cannot repay.
  const bool vectors = masked_stores && dense && row.selector == plan.selector_size;
  return row.extent >= (vectors ? 6 : 24) ? Kernel::masked_blocks : Kernel::short_runs;
}

}  // namespace stridefill::detail::host
