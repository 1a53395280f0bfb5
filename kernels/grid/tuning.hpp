/// \file
/// Every threshold by which a grid kernel and its form are chosen. None changes the bytes that are
/// written. Those that depend on the hardware are functions of the `Device`.
///
/// They come from timing every form of the kernels on thousands of random layouts of 5 to 160 MB,
/// under random masks, sparse ones and masks in runs, on an H100 and an H200.
#pragma once

#include <cstdint>

#include "kernels/grid/device.hpp"

namespace stridefill::detail::grid::tuning {

using std::int64_t;

// Words and threads.

/// Narrower words cost more in instructions than in memory traffic. From this width on, aligned
/// words are an alternative to wider ones that overhang, and are worth a thread or a tile each.
inline constexpr int64_t cheap_word = 4;
/// Words this wide are as fast as wider ones, and waste little of a sector in any order.
inline constexpr int64_t wide_word = 8;
/// The words that a thread needs in flight to hide the latency of memory. With more, the threads
/// that run together spread over more pages.
inline constexpr int64_t words_in_flight = 8;
/// The policy's counts at which the forms were timed. Other counts scale a thread's share.
inline constexpr int usual_stores = 2;

/// The threads that the device runs at once.
constexpr int64_t resident_threads(const Device& device) noexcept {
  return int64_t{2048} * device.multiprocessors;
}

/// Contiguous bytes from this length on have few partly written sectors, and few that a warp's
/// loads share with another warp's.
constexpr int64_t long_stretch(const Device& device) noexcept {
  return int64_t{2} * device.line_bytes;
}

// The cache. Each function compares a footprint with the last-level cache.

constexpr bool exceeds(int64_t bytes, int percent, const Device& device) noexcept {
  return 100 * bytes > percent * device.cache_bytes;
}
/// Whether lines of so many bytes are still cached when the next call comes back to them.
constexpr bool stays_cached(int64_t bytes, const Device& device) noexcept {
  return !exceeds(bytes, 92, device);
}
/// Whether enough of them are evicted that a prefetch is faster, where whole sectors lie beside
/// partial ones. It gains less in a stretch of under two sectors, of which few are whole.
constexpr bool spills(int64_t bytes, int64_t stretch_bytes, const Device& device) noexcept {
  return exceeds(bytes, stretch_bytes < int64_t{2} * device.sector_bytes ? 73 : 65, device);
}
/// Whether the inputs evict some of the destination's lines, if they take so many bytes together.
constexpr bool crowds_cache(int64_t bytes, const Device& device) noexcept {
  return exceeds(bytes, 60, device);
}
/// Whether a destination leaves room for a source of wide words, which streams so fast that it
/// needs the rest of the cache for itself.
constexpr bool leaves_room_for_wide_source(int64_t bytes, const Device& device) noexcept {
  return !exceeds(bytes, 70, device);
}
/// Whether the rest of a source's sector is still cached after so many bytes have been written.
constexpr bool keeps_source_sectors(int64_t bytes, const Device& device) noexcept {
  return 24 * bytes < device.cache_bytes;
}
/// A prefetch is faster while it reads no more than this many percent of the sectors needed.
inline constexpr int64_t most_prefetched_percent = 115;

// The flat kernel.

/// The bytes of cache lines that one thread's items cover, gaps included. More items share the cost
/// of starting a thread. But once the lines come from memory, the threads that run together should
/// stay on few of its pages.
inline constexpr int64_t flat_thread_bytes = 40;
/// The same where the lines stay in the cache, or a thread waits for a mask that may select little.
inline constexpr int64_t waiting_flat_thread_bytes = 64;
/// In the cache, cheap words fill shorter runs than this faster than wide ones that overhang.
inline constexpr int64_t longest_cached_run_of_cheap_words = 8192;

/// A warp covers rows this short several at a time, and so uses whole sectors of an operand whose
/// next axis is its most compact one.
constexpr int64_t longest_row_across(const Device& device) noexcept { return device.warp() / 2; }

// The kernels that walk.

/// Words that overhang cost a branch and partial stores at each end. They are faster once a run is
/// this many of the words that its alignment allows. A GPU needs more, since a whole warp waits for
/// the one thread that has an end.
constexpr int64_t fewest_words_to_overhang(const Device& device) noexcept {
  return device.is_gpu() ? 128 : 32;
}
/// On a GPU, cheap aligned words serve the runs of a fill up to this length.
inline constexpr int64_t longest_run_of_cheap_words = 1024;
/// A run of fewer words than this is mostly ends, so narrower words are tried first.
inline constexpr int64_t fewest_ragged_words = 4;
/// A copy's words that are shifted into place take single bytes at both ends of the run. They are
/// faster than narrow aligned words from this length on.
inline constexpr int64_t shortest_shifted_run = 256;

/// In runs this long a warp's stores start on a cache line, so that each covers whole sectors.
/// Shorter runs would leave too many threads idle.
constexpr int64_t shortest_run_on_lines(const Device& device) noexcept {
  return int64_t{16} * device.line_bytes;
}
/// A row of fewer vectors is mostly ends, and is faster element by element.
constexpr int64_t fewest_vectors(const Device& device) noexcept {
  return device.is_gpu() ? 2 * device.warp() : 8;
}
/// Inner axes of this many items keep a warp on neighbouring ones, whatever their exact length.
constexpr int64_t long_row(const Device& device) noexcept { return 8 * device.warp(); }

// Tiles.

/// A smaller copy is all launch, and a plain launch costs less than one of teams.
inline constexpr int64_t fewest_tiled_bytes = int64_t{64} << 10;
/// Larger tiles keep more loads in flight and spread the cost of finding one. Smaller ones let more
/// teams share a multiprocessor, so that some load while others store.
inline constexpr int64_t tile_bytes = 16384;
/// Where a tile's two groups of axes span less together, as a small matrix of a batch does, the
/// first-level cache serves a warp's loads, and a tile would leave most of its team idle.
inline constexpr int64_t fewest_plane_bytes = tile_bytes / 2;
/// A group takes further axes until it is this long, so that few tiles are cut short by its end.
inline constexpr int64_t long_group_bytes = 2048;
/// Plain loads are as fast as a tile's if neighbouring runs, about as many as a block of threads
/// loads together, touch no more than so many sectors.
inline constexpr int64_t neighbouring_runs = 128;
inline constexpr int64_t most_neighbouring_sectors = 80;

// Walls.

/// A smaller wall is all launch, and is done soonest with a thread for each ghost.
constexpr int64_t fewest_walked_wall_ghosts(const Device& device) noexcept {
  return resident_threads(device) / 8;
}

// Batches.

/// A thread has its job to find and to load, so it makes this many times the policy's stores.
inline constexpr int batch_factor = 2;
/// From here on, a copy gains more from tiles than a launch of its own costs.
inline constexpr int64_t fewest_bytes_launched_alone = int64_t{2} << 20;
/// A thread of a face shares its search too: it does the work of up to 2 to this power threads.
/// More would leave the last warps running alone.
inline constexpr int largest_rounds_shift = 2;

}  // namespace stridefill::detail::grid::tuning
