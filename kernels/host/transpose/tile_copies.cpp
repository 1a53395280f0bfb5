// A tile is copied in one of two ways. *Staged*, a strip of its rows is made in a buffer, by
// transposing in registers where the elements allow it, and written from there with vectors.
// *Direct*, each run goes straight to its place. Meanwhile the next tile is prefetched.
#include "kernels/host/transpose/tile_copies.hpp"

#include <algorithm>

#include "kernels/host/kernel_choice.hpp"
#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/owned_lines.hpp"
#include "kernels/host/memory/vector_copy.hpp"
#include "kernels/host/transpose/shuffles.hpp"
#include "kernels/host/transpose/tile_prefetcher.hpp"
#include "kernels/host/transpose/tiling.hpp"

namespace stridefill::detail::host {
namespace {

using std::int64_t;

/// The buffer of a strip, which should stay in the first-level cache beside the source's lines.
constexpr int64_t buffer_bytes = 20480;
/// A strip aims at this size, but is at least a cache line of the source high if the buffer allows.
constexpr int64_t strip_bytes = 4096;
/// Rows that are joined into one long run are written in parts of this size, between prefetches.
constexpr int64_t part_bytes = 1024;
/// Staging costs a call for each contiguous stretch of the destination, which so many runs repay.
constexpr int64_t fewest_runs_in_stretch = 8;
/// A loop over fewer runs than this costs more to start than to run.
constexpr int64_t shortest_inner_loop = 8;

/// Offsets of some positions of an edge.
struct Positions {
  const int64_t* dst;
  const int64_t* src;
  int64_t count;
};

/// Copies the run at each pair of an outer and an inner position.
using CopyPairs = void (*)(int64_t dst, int64_t src, const Positions& outer, const Positions& inner,
                           int64_t run, Signs signs);

template <class Copier>
void copy_pairs(int64_t dst, int64_t src, const Positions& outer, const Positions& inner,
                int64_t run, Signs signs) {
  const Copier copier{run};
  const Positions across = inner;
  for (int64_t y = 0; y < outer.count; ++y) {
    Byte* const to = at(dst + outer.dst[y]);
    const Byte* const from = at(src + outer.src[y]);
#pragma GCC unroll 4
    for (int64_t x = 0; x < across.count; ++x) {
      copier(to + across.dst[x], from + across.src[x], signs);
    }
  }
}

/// Lays the runs at `from + offsets[x]` next to each other.
using CollectRow = void (*)(Byte* to, const Byte* from, const int64_t* offsets, int64_t count,
                            int64_t run);

template <class Copier>
void collect_row(Byte* to, const Byte* from, const int64_t* offsets, int64_t count, int64_t run) {
  const Copier copier{run};
#pragma GCC unroll 4
  for (int64_t x = 0; x < count; ++x) copier(to + x * run, from + offsets[x], Signs{});
}

void collect_long_runs(Byte* to, const Byte* from, const int64_t* offsets, int64_t count,
                       int64_t run) {
  const FourMoves line{cache_line};
  for (int64_t x = 0; x < count; ++x, to += run) {
    const Byte* const start = from + offsets[x];
    for (int64_t i = 0; i < run - cache_line; i += cache_line) line(to + i, start + i, Signs{});
    line(to + run - cache_line, start + run - cache_line, Signs{});
  }
}

CollectRow collect_row_for(int64_t run) noexcept {
  if (run > cache_line) return collect_long_runs;
  return with_copier(run, [](auto copier) -> CollectRow { return collect_row<decltype(copier)>; });
}

/// The same with one move for each run, of the next power of two. It reads into the run that
/// follows in the source, and writes into the next one's place.
CollectRow collect_row_with_excess_for(int64_t run) noexcept {
  if (run > 16 || (run & (run - 1)) == 0) return collect_row_for(run);
  if (run > 8) return collect_row<OneMove<SixteenBytes>>;
  return run > 4 ? collect_row<OneMove<std::uint64_t>> : collect_row<OneMove<std::uint32_t>>;
}

class TileCopier {
 public:
  TileCopier(const Plan& plan, const Tiling& tiling, Stores stores) noexcept
      : row_(tiling.row),
        column_(tiling.column),
        run_(plan.run),
        signs_(Signs::of(plan.signs, plan.period)),
        transpose_(column_.dense_in_src * run_ >= transposed_bytes ? transpose_for(run_) : nullptr),
        dense_rows_(row_.dense_in_dst == row_.length()),
        joins_rows_(dense_rows_ && row_.tiles() == 1 && column_.size() > 1 &&
                    column_.dst[1] == row_.length() * run_) {
    const int64_t stretch = row_.dense_in_dst * (joins_rows_ ? rows_joined(0, column_.size()) : 1);
    streams_ = stores.streaming && dense_rows_ && stretch * run_ >= shortest_streamed_run;
    const bool collects_fast =
        transpose_ != nullptr || (streams_ && row_.size() >= shortest_inner_loop);
    staged_ = run_ > cache_line || (collects_fast && stretch >= fewest_runs_in_stretch);
    streams_ = streams_ && staged_;
    write_ = copy_bytes_for({stores.bytes, streams_});
    if (!outgrows_nearest_caches(plan)) return;
    src_ahead_.lay_out({row_.src, row_.size()}, {column_.src, column_.size()}, run_);
    if (!streams_) dst_ahead_.lay_out({row_.dst, row_.size()}, {column_.dst, column_.size()}, run_);
  }

  /// Has `next` prefetched while `tile` is copied.
  void look_ahead(const Tile& tile, const Tile& next) noexcept {
    const int64_t bytes = tile.width * tile.height * run_;
    src_ahead_.start(next.src, next.width, next.height, bytes);
    dst_ahead_.start(next.dst, next.width, next.height, bytes);
  }

  void copy(const Tile& tile) noexcept { return staged_ ? copy_staged(tile) : copy_direct(tile); }

 private:
  [[gnu::always_inline]] void prefetch_for(int64_t bytes) noexcept {
    src_ahead_.advance(bytes);
    dst_ahead_.advance(bytes);
  }

  void copy_direct(const Tile& tile) noexcept {
    const CopyPairs copy_all =
        with_copier(run_, [](auto copier) -> CopyPairs { return copy_pairs<decltype(copier)>; });
    const Positions across{row_.dst, row_.src, tile.width};
    const bool narrow = tile.width < shortest_inner_loop;
    const int64_t rows_at_once = narrow ? block_runs : (block_runs - 1) / tile.width + 1;
    for (int64_t y = 0; y < tile.height; y += rows_at_once) {
      const Positions down{column_.dst + y, column_.src + y,
                           std::min(rows_at_once, tile.height - y)};
      prefetch_for(down.count * tile.width * run_);
      copy_all(tile.dst, tile.src, narrow ? across : down, narrow ? down : across, run_, signs_);
    }
  }

  void copy_staged(const Tile& tile) noexcept {
    alignas(cache_line) Byte buffer[buffer_bytes + transposition_slack];
    const int64_t rest = row_.length() - tile.x;
    const int64_t width = std::min(tile.width + (streams_ ? units_to_end_line(run_) : 0), rest);
    const int64_t pitch = width * run_;
    const int64_t side = transpose_ != nullptr ? transposed_bytes / run_ : 1;
    const int64_t most_rows = std::max({cache_line / run_, strip_bytes / pitch, int64_t{1}});
    const int64_t strip = std::min(most_rows, buffer_bytes / pitch) / side * side;
    // A transposition reads down a column, so its strips end where the source has a gap.
    const int64_t unbroken = transpose_ != nullptr ? column_.dense_in_src : tile.height;
    for (int64_t top = 0; top < tile.height; top += unbroken) {
      const int64_t bottom = std::min(top + unbroken, tile.height);
      for (int64_t y = top; y < bottom; y += strip) {
        const int64_t end = std::min(y + strip, bottom);
        // A last strip that is too low to transpose makes some rows of the one before again.
        const int64_t first_made = std::max(std::min(y, end - side), top);
        if (streams_) prefetch_row_ends(tile, y, end);
        if (transpose_ != nullptr && end - first_made >= side) {
          transpose_(buffer, at(tile.src + column_.src[first_made]), row_.src, width,
                     end - first_made);
        } else {
          collect(buffer, tile, width, first_made, end);
        }
        write_strip(buffer + (y - first_made) * pitch, pitch, tile, y, end);
      }
    }
  }

  void collect(Byte* rows, const Tile& tile, int64_t width, int64_t first,
               int64_t end) const noexcept {
    for (int64_t y = first; y < end; ++y, rows += width * run_) {
      const bool source_goes_on =
          y + 1 < tile.height && column_.src[y + 1] == column_.src[y] + run_;
      (source_goes_on ? collect_with_excess_ : collect_)(rows, at(tile.src + column_.src[y]),
                                                         row_.src, width, run_);
    }
  }

  /// The partial lines at the ends of a streamed row are read, and a store would wait for them.
  void prefetch_row_ends(const Tile& tile, int64_t first, int64_t end) const noexcept {
    const bool starts = tile.x == 0;
    const int64_t rest = (row_.length() - tile.x) * run_;
    const bool ends = rest < tile.width * run_ + cache_line;
    if (!starts && !ends) return;
    for (int64_t y = first; y < end;) {
      const int64_t rows = joins_rows_ ? rows_joined(y, end) : 1;
      const int64_t dst = tile.dst + column_.dst[y];
      prefetch_partial_lines(starts ? dst : 0, ends ? dst + rows * rest : 0);
      y += rows;
    }
  }

  /// How many rows from `y` on follow each other in the destination with no gap.
  int64_t rows_joined(int64_t y, int64_t end) const noexcept {
    const int64_t bytes = row_.length() * run_;
    int64_t next = y + 1;
    while (next < end && column_.dst[next] == column_.dst[next - 1] + bytes) ++next;
    return next - y;
  }

  void write_strip(const Byte* rows, int64_t pitch, const Tile& tile, int64_t y,
                   int64_t end) noexcept {
    const int64_t own = tile.width * run_;
    const int64_t rest = (row_.length() - tile.x) * run_;
    while (y < end) {
      const int64_t dst = tile.dst + column_.dst[y];
      const int64_t count = joins_rows_ ? rows_joined(y, end) : 1;
      if (joins_rows_) {
        write_in_parts(dst, rows, count * pitch);
      } else if (streams_) {
        prefetch_for(own);
        const Range bytes = owned_lines(dst, own, rest, tile.x == 0);
        write_(at(dst + bytes.first), rows + bytes.first, bytes.end - bytes.first,
               signs_.from(bytes.first));
      } else {
        prefetch_for(own);
        const int64_t stretch = std::min(row_.dense_in_dst, tile.width);
        for (int64_t x = 0; x < tile.width; x += stretch) {
          write_(at(dst + row_.dst[x]), rows + x * run_, stretch * run_, signs_);
        }
      }
      y += count;
      rows += count * pitch;
    }
  }

  void write_in_parts(int64_t dst, const Byte* from, int64_t bytes) noexcept {
    for (int64_t i = 0; i < bytes;) {
      const int64_t n = std::min(part_bytes - ((dst + i) & (cache_line - 1)), bytes - i);
      prefetch_for(n);
      write_(at(dst + i), from + i, n, signs_.from(i));
      i += n;
    }
  }

  const TileEdge& row_;
  const TileEdge& column_;
  int64_t run_;
  Signs signs_;
  Transpose transpose_;
  CollectRow collect_ = collect_row_for(run_);
  CollectRow collect_with_excess_ = collect_row_with_excess_for(run_);
  bool dense_rows_;  ///< Whether a row is contiguous in the destination, through all its tiles.
  bool joins_rows_;  ///< Whether the next row goes on where it ends.
  bool streams_;
  bool staged_;
  CopyBytes write_;
  TilePrefetcher src_ahead_;
  TilePrefetcher dst_ahead_;
};

}  // namespace

void copy_tiles(const Piece& piece, Stores stores) noexcept {
  const Tiling tiling(piece.plan);
  const Range tiles = piece.portion_of(tiling.count());
  if (tiles.first == tiles.end) return;
  TileCopier copier(piece.plan, tiling, stores);
  Tile tile = tiling.tile(tiles.first);
  for (int64_t number = tiles.first + 1; number < tiles.end; ++number) {
    const Tile next = tiling.tile(number);
    copier.look_ahead(tile, next);
    copier.copy(tile);
    tile = next;
  }
  copier.copy(tile);
}

}  // namespace stridefill::detail::host
