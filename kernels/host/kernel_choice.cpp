#include "kernels/host/kernel_choice.hpp"

#include <cstdlib>

#include "kernels/host/transpose/shuffle_choice.hpp"

namespace stridefill::detail::host {
namespace {

using std::int64_t;

/// Making a table of offsets costs about as much as writing this many runs without one.
constexpr int64_t fewest_table_runs = 4 * block_runs;
/// A block costs a few dozen instructions, which masked stores repay from this many runs on.
constexpr int64_t shortest_row_of_masked_stores = 16;
/// A row that touches more lines than this can prefetch within itself for most of its length, and
/// needs no table to know what lies ahead.
constexpr int64_t most_lines_in_table_row = 4 * prefetch_distance / cache_line;
/// A pattern is made by writing one matrix and unrolling it, which this many matrices repay.
constexpr int64_t fewest_pattern_matrices = 8;
/// Laying out tiles costs about as much as copying this many runs without them.
constexpr int64_t fewest_tiled_runs = 512;
/// A row of fewer runs than this costs more to start than to write.
constexpr int64_t shortest_scalar_row = 16;
/// The same for runs of more than a cache line.
constexpr int64_t shortest_medium_row = 8;

bool repays_table(const Plan& plan) noexcept { return plan.runs() >= fewest_table_runs; }

bool has_dense_rows(const Plan& plan) noexcept {
  return plan.axes[0].dst == plan.run && (!plan.reads_source() || plan.axes[0].src == plan.run);
}

/// Whether rows are long enough to be cut into blocks. Without masked stores a block also costs a
/// mispredicted branch, and gains only by joining full blocks into one run.
bool suits_blocks(const Plan& plan, StoreKinds stores) noexcept {
  const int64_t extent = plan.axes[0].extent;
  if (stores.masked && suits_masked_stores(plan)) return extent >= shortest_row_of_masked_stores;
  return has_dense_rows(plan) && extent > block_runs;
}

/// Whether a short row can prefetch the one some steps along axis 1. That goes astray near the end
/// of the axis, so the axis must be several times longer.
bool can_prefetch_later_rows(const Plan& plan) noexcept {
  constexpr int64_t least_ratio = 8;
  const int64_t rows = rows_in_flight(plan);
  return plan.rank > 1 && rows > 1 && plan.axes[1].extent >= least_ratio * rows;
}

HostKernel for_fill(const Plan& plan, StoreKinds stores) noexcept {
  if (plan.run > longest_table_run) return HostKernel::long_runs;
  if (is_medium_fill(plan) && plan.axes[0].extent >= shortest_medium_row)
    return HostKernel::long_runs;
  if (plan.run > longest_short_run) {
    return stores.prefetched && repays_table(plan) ? HostKernel::offset_table
                                                   : HostKernel::long_runs;
  }
  if (plan.rank == 0) return HostKernel::short_runs;
  if (suits_blocks(plan, stores)) return HostKernel::blocks;
  const Axis& row = plan.axes[0];
  if (row.extent >= shortest_scalar_row && (!stores.prefetched || can_prefetch_later_rows(plan))) {
    return HostKernel::short_runs;
  }
  const bool long_rows =
      row.extent * std::min(row.dst, cache_line) > most_lines_in_table_row * cache_line;
  return repays_table(plan) && !long_rows ? HostKernel::offset_table : HostKernel::short_runs;
}

HostKernel for_mask(const Plan& plan, StoreKinds stores) noexcept {
  const bool holds_short_rows =
      plan.run > longest_short_run && plan.run <= longest_masked_table_run;
  if (holds_short_rows && plan.signs == nullptr && repays_table(plan))
    return HostKernel::offset_table;
  if (plan.reads_source() && plan.run > cache_line) return HostKernel::long_copies;
  if (plan.signs != nullptr) return HostKernel::masked_negation;
  if (plan.run > longest_short_run) return HostKernel::long_runs;
  if (plan.rank == 0) return HostKernel::short_runs;
  if (crossing_axis(plan, least_crossing_stride) != 0) return HostKernel::masked_tiles;
  if (suits_blocks(plan, stores)) return HostKernel::blocks;
  return repays_table(plan) ? HostKernel::offset_table : HostKernel::short_runs;
}

/// Whether the plan is many whole matrices, each contiguous and small.
bool suits_matrix_pattern(const Plan& plan, int64_t row_bytes) noexcept {
  if (plan.part != Part::full || plan.rank <= 2) return false;
  const Axis& column = plan.axes[1];
  return column.selector != 0 && column.dst == row_bytes &&
         row_bytes * column.extent <= longest_period &&
         plan.axes[2].extent >= fewest_pattern_matrices;
}

/// Whether the plan is one whole, contiguous matrix that stays in the first-level cache.
bool is_one_small_matrix(const Plan& plan, int64_t row_bytes) noexcept {
  constexpr int64_t most_bytes = 16384;
  return plan.part == Part::full && plan.rank == 2 && plan.axes[1].dst == row_bytes &&
         plan.axes[0].selector != 0 && plan.axes[1].selector != 0 && plan.bytes() <= most_bytes;
}

/// Whether each matrix lies within a block, so that all blocks have their diagonals alike.
bool matrices_fit_blocks(const Plan& plan) noexcept {
  return std::all_of(plan.axes + axes_within_block(plan), plan.axes + plan.rank,
                     [](const Axis& axis) { return axis.selector == 0; });
}

HostKernel for_identity(const Plan& plan, StoreKinds /*stores*/) noexcept {
  if (plan.run > longest_short_run) return HostKernel::long_runs;
  if (plan.rank == 0) return HostKernel::short_runs;
  const int64_t row_bytes = has_dense_rows(plan) ? plan.axes[0].extent * plan.run : 0;
  if (suits_matrix_pattern(plan, row_bytes)) return HostKernel::matrix_pattern;
  if (is_one_small_matrix(plan, row_bytes)) return HostKernel::small_matrix;
  if (repays_table(plan) && matrices_fit_blocks(plan)) return HostKernel::offset_table;
  return row_bytes > longest_short_run ? HostKernel::identity_rows : HostKernel::short_runs;
}

HostKernel for_indexed_fill(const Plan& plan, StoreKinds /*stores*/) noexcept {
  return plan.run > longest_short_run ? HostKernel::long_runs : HostKernel::short_runs;
}

/// Whether the source is more compact along another axis than along the destination's rows.
bool source_crosses_rows(const Plan& plan) noexcept {
  const int64_t along_row = std::abs(plan.axes[0].src);
  return std::any_of(plan.axes + 1, plan.axes + plan.rank, [&](const Axis& axis) {
    return axis.src != 0 && std::abs(axis.src) < along_row;
  });
}

/// Whether a strided loop would wait for memory. It prefetches only within its row, while a tile
/// has the next tile prefetched.
bool waits_for_memory_in_rows(const Plan& plan) noexcept {
  // A tile's tables cost as much again as the copy where runs lie close, as every other cell of a
  // grid does. Only a copy that leaves the last-level cache repays them.
  constexpr int64_t largest_close_copy = int64_t{16} << 20;
  const Axis& row = plan.axes[0];
  const int64_t step = std::max(row.dst, std::abs(row.src));
  if (step <= cache_line / 4 && row.extent >= block_runs && plan.bytes() <= largest_close_copy) {
    return false;
  }
  return row.extent * step < 4 * prefetch_distance && outgrows_nearest_caches(plan);
}

HostKernel for_copy(const Plan& plan, StoreKinds stores) noexcept {
  if (plan.rank == 0) return HostKernel::long_copies;
  const Axis& row = plan.axes[0];
  if (plan.run > cache_line) {
    const bool streams_in_tiles = stores.streaming && plan.run <= longest_tiled_run &&
                                  row.dst == plan.run &&
                                  row.extent * plan.run >= shortest_streamed_run;
    if (streams_in_tiles) return HostKernel::tile_copies;
    const bool streams = stores.streaming && plan.run >= shortest_streamed_run;
    const bool is_medium = plan.run <= longest_medium_run && !streams && plan.signs == nullptr;
    return is_medium ? HostKernel::medium_copies : HostKernel::long_copies;
  }
  if (plan.rank == 1 || plan.runs() < fewest_tiled_runs) return HostKernel::row_copies;
  if (choose_shuffle(plan).order != Shuffle::strided) return HostKernel::row_copies;
  if (row.extent < shortest_scalar_row || source_crosses_rows(plan)) return HostKernel::tile_copies;
  return waits_for_memory_in_rows(plan) ? HostKernel::tile_copies : HostKernel::row_copies;
}

HostKernel for_indexed_copy(const Plan& plan, StoreKinds /*stores*/) noexcept {
  return plan.run > cache_line ? HostKernel::long_copies : HostKernel::indexed_copies;
}

template <HostKernel Only>
HostKernel always(const Plan& /*plan*/, StoreKinds /*stores*/) noexcept {
  return Only;
}

using Chooser = HostKernel (*)(const Plan& plan, StoreKinds stores) noexcept;

Chooser chooser_for(const Plan& plan) {
  const Work work = plan.work;
  if (work == works::fill) return for_fill;
  if (work == works::masked_fill || work == works::masked_copy) return for_mask;
  if (work == works::identity) return for_identity;
  if (work == works::indexed_fill) return for_indexed_fill;
  if (work == works::count_skipped) return always<HostKernel::short_runs>;
  if (work == works::copy) return for_copy;
  if (work == works::gather || work == works::scatter) return for_indexed_copy;
  if (work == works::ghost_cells) return always<HostKernel::face>;
  refuse_work(plan, "host");
}

}  // namespace

HostKernel choose_kernel(const Plan& plan, StoreKinds stores) {
  return chooser_for(plan)(plan, stores);
}

void check_has_kernel(const Plan& plan) { chooser_for(plan); }

}  // namespace stridefill::detail::host
