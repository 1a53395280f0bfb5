/// \file
/// Every tuned number of the host kernels. None of them changes a byte of a result.
#pragma once

#include <algorithm>

#include "kernels/host/cpu.hpp"

namespace stridefill::detail::host {

// Is it cached? Prefetches slow a loop over cached arrays by up to a half, and speed up one over
// memory as much. Each budget leaves room for a source, and for the program's other data.

inline int64_t first_level_budget(const Cpu& cpu = this_cpu()) noexcept {
  return cpu.first_level_bytes * 2 / 3;
}
inline int64_t second_level_budget(const Cpu& cpu = this_cpu()) noexcept {
  return cpu.second_level_bytes / 2;
}
/// One thread's part. It has a limit, since a virtual machine reports a cache that others share.
inline int64_t last_level_budget(const Cpu& cpu = this_cpu()) noexcept {
  return std::clamp(cpu.last_level_bytes / 4, cpu.second_level_bytes / 2,
                    std::max(int64_t{8} << 20, cpu.second_level_bytes));
}

/// From so many bytes on, a launch streams. That spares the read of each line, but gives up a cache
/// that could have held the array. A thread is counted on to get its second-level cache and a part
/// of the last, which other processes and the program's other arrays share.
inline int64_t streaming_bytes(int threads, const Cpu& cpu = this_cpu()) noexcept {
  // A core that streams slowly gains only when enough of them write to fill the memory's bandwidth.
  constexpr int fewest_slow_streamers = 5;
  if (cpu.streams_slowly && threads < fewest_slow_streamers) return INT64_MAX;
  const int64_t usual_part = (threads + 3) * (int64_t{4} << 20);
  if (cpu.last_level_bytes == 0) return usual_part;
  // Many threads leave little of the machine to others, so they get most of a large cache.
  const int64_t large_part = std::min(threads * (int64_t{16} << 20), cpu.last_level_bytes / 4 * 3);
  return threads * cpu.second_level_bytes +
         std::max(std::min(usual_part, cpu.last_level_bytes), large_part);
}

// Prefetching. Further ahead hides longer waits, and crowds the first-level cache.

/// One core's bandwidth times the memory's latency.
inline constexpr int64_t prefetch_distance = 2048;
/// A CPU that `needs_eager_prefetches` prefetches strided fills so many times further ahead.
inline constexpr int64_t eager_distance_factor = 4;
/// Under a mask it also prefetches all lines of a block if one in so many is needed.
inline constexpr int64_t eager_lines_per_run = 8;
/// Indexed runs and the ends of rows also wait for their pages to be looked up, so twice as many
/// lines are under way.
inline constexpr int64_t indices_ahead = 2 * prefetch_distance / cache_line;
/// How many blocks of an offset table lie between the one prefetched and the one written.
inline constexpr unsigned blocks_ahead = 2;
/// Masked rows of these lengths prefetch a later row. Shorter ones cost too
/// much to walk twice. In longer ones, most prefetches at a fixed distance land within the row.
inline constexpr int64_t shortest_row_ahead = 4 * cache_line;
inline constexpr int64_t longest_row_ahead = 4 * prefetch_distance;
/// A buffered copy takes turns with its prefetches every so many bytes. Longer turns cost fewer
/// calls; shorter ones keep reads and writes under way together.
inline constexpr int64_t turn_bytes = 1024;

// Lengths of a run, in bytes.

/// Up to here, runs can be the elements of a masked block. Longer ones share no vector.
inline constexpr int64_t longest_block_run = cache_line / 2;
/// Up to here, blending whole vectors is faster than a store for each selected run.
inline constexpr int64_t longest_blended_run = 8;
/// From here on, aligning a run's stores or streaming them saves more than its two ends cost.
/// A branch on its mask no longer matters either.
inline constexpr int64_t shortest_aligned_run = 512;
/// Up to here, a call for each run is a noticeable part of writing it.
/// A longer run is not prefetched whole, as the hardware follows it.
inline constexpr int64_t longest_medium_run = prefetch_distance;
/// From here on the C library can be faster: it writes whole lines without reading them first.
inline constexpr int64_t shortest_library_run = 8192;
/// The largest matrix that becomes a pattern, which lives on the stack and in the first-level
/// cache.
inline constexpr int64_t longest_period = 4096;

// Counts from which setting something up is faster than doing without.

/// Of a loop that has a call or a few dozen instructions before it.
inline constexpr int64_t fewest_iterations = 8;
/// Of the runs in a row that gets a loop of its own. Shorter rows go into tables or tiles.
inline constexpr int64_t shortest_row = 16;
/// Of the runs in a shuffled row, which also has a scalar tail.
inline constexpr int64_t shortest_shuffled_row = 32;
/// Of the runs in a plan for which a table of offsets or a tiling is laid out.
inline constexpr int64_t fewest_tabled_runs = 512;
/// Of the runs that one masked store covers, against a plain store for each.
inline constexpr int64_t fewest_runs_in_masked_store = 4;
/// Of the selected runs in a block, from which the blocks ahead are likely to need their lines.
inline constexpr unsigned fewest_runs_in_filled_block = 8;

// Changes of layout.

/// Records are split field by field up to these sizes. Each field is a pass; tiles make only one.
inline constexpr int64_t most_fields = 7;
inline constexpr int64_t longest_record = 2 * cache_line;
/// Up to so many planes are split or joined in registers. Each is a stream that the caches follow.
inline constexpr int64_t most_transposed_planes = 16;
/// They take turns, with so many bytes of each. Longer turns cost fewer loops, but their records
/// must stay in the first-level cache.
inline constexpr int64_t plane_turn_bytes = 256;
/// The destination's bytes in a tile's row. Longer rows are written faster, but each run of a row
/// is a stream of the source, and the caches follow only so many.
inline constexpr int64_t tile_row_bytes = 256;
/// The source's bytes in a tile's column. Each column costs a look-up of its page, so long ones are
/// read faster. Two tiles should still fit in the second-level cache.
inline constexpr int64_t tile_column_bytes = 2048;
/// The most positions that a tile's edge aims at. More would lengthen its tables on the stack.
inline constexpr int64_t longest_tile_edge = 256;
/// Where one edge falls short, the other grows to give so many runs, against a tile's fixed cost.
inline constexpr int64_t fewest_runs_in_tile = 2048;
/// Columns are shortened until there are so many tiles, so that threads get equal shares.
inline constexpr int64_t fewest_tiles = 128;
/// What a strip of a tile aims at, and the most that it may take. Higher strips use whole lines of
/// the source, but must stay in the first-level cache beside them.
inline constexpr int64_t strip_bytes = 4096;
inline constexpr int64_t most_strip_bytes = 20480;
/// The blocks across a masked tile. More give the hardware longer rows to prefetch, and take stack.
inline constexpr int64_t blocks_across_masked_tile = 8;

// Ghost cells.

/// From so many bytes on, the C library copies a whole halo's rows and planes. They are mostly
/// cached, and it does not prefetch; but it costs a call for each.
inline constexpr int64_t shortest_library_ghosts = 512;
/// The pencils that several passes write in turn. More cost fewer calls, but the next pass should
/// find their lines and pages cached.
inline constexpr int64_t longest_repeated_stretch = 128;
/// Fewer pencils than this do not divide evenly among threads. If they have at least the bytes
/// below, so that a part is still a long run, each thread takes a part of every pencil instead.
inline constexpr int64_t fewest_divided_pencils = 256;
inline constexpr int64_t shortest_divided_pencil = 16384;

// Arithmetic.

/// In numbers. A shorter line costs more to start than to run, so a longer axis takes its place.
inline constexpr int64_t shortest_typed_line = 12;
/// The numbers of a sheet that takes turns with others. More cost fewer starts, but the next sheet
/// should find their cache lines in the first level.
inline constexpr int64_t longest_typed_stretch = 256;
/// A tile has so many numbers each way. Its lines of both operands fit the second-level cache.
inline constexpr int64_t typed_tile_side = 64;
/// A line that takes two passes goes in stretches of so many bytes, which stay in the first level.
inline constexpr int64_t converted_bytes = 2048;
/// The ghosts of so many owners are gathered before the next, while their lines are still cached.
inline constexpr int64_t owners_at_once = 8192;

}  // namespace stridefill::detail::host
