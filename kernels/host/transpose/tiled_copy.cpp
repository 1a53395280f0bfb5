// A tile is copied in one of two ways. *Staged*, a strip of its rows is made in a buffer, by
// transposing in registers where the elements allow it, and written from there with vectors.
// *Direct*, each run goes straight to its place. Meanwhile the next tile is prefetched.
#include "kernels/host/kernels.hpp"
#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/loops.hpp"
#include "kernels/host/memory/owned_lines.hpp"
#include "kernels/host/memory/shuffles.hpp"
#include "kernels/host/runs/offset_table.hpp"
#include "kernels/host/transpose/tile_prefetcher.hpp"
#include "kernels/host/transpose/tiling.hpp"

namespace stridefill::detail::host {
namespace {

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
template <class Copier>
void collect_row(Byte* to, const Byte* from, const int64_t* offsets, int64_t count, int64_t run) {
  const Copier copier{run};
#pragma GCC unroll 4
  for (int64_t x = 0; x < count; ++x) copier(to + x * run, from + offsets[x]);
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
    streams_ = stores.streaming && dense_rows_ && stretch * run_ >= shortest_aligned_run;
    // Staging costs a call for each contiguous stretch of the destination.
    staged_ = stretch >= fewest_iterations &&
              (transpose_ != nullptr || (streams_ && row_.size() >= fewest_iterations));
    streams_ = streams_ && staged_;
    const VectorLoops& vectors = vector_loops(stores.bytes);
    write_ = streams_ ? vectors.stream : vectors.copy;
    if (2 * plan.bytes() <= last_level_budget()) return;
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
    const bool narrow = tile.width < fewest_iterations;
    const int64_t rows_at_once = narrow ? block_runs : (block_runs - 1) / tile.width + 1;
    for (int64_t y = 0; y < tile.height; y += rows_at_once) {
      const Positions down{column_.dst + y, column_.src + y,
                           std::min(rows_at_once, tile.height - y)};
      prefetch_for(down.count * tile.width * run_);
      copy_all(tile.dst, tile.src, narrow ? across : down, narrow ? down : across, run_, signs_);
    }
  }

  void copy_staged(const Tile& tile) noexcept {
    alignas(cache_line) Byte buffer[most_strip_bytes + transposition_slack];
    const int64_t rest = row_.length() - tile.x;
    const int64_t width = std::min(tile.width + (streams_ ? units_to_end_line(run_) : 0), rest);
    const int64_t pitch = width * run_;
    const int64_t side = transpose_ != nullptr ? transposed_bytes / run_ : 1;
    const int64_t most_rows = std::max(cache_line / run_, strip_bytes / pitch);
    const int64_t strip = std::min(most_rows, most_strip_bytes / pitch) / side * side;
    // A transposition reads down a column, so its strips end where the source has a gap.
    const int64_t unbroken = transpose_ != nullptr ? column_.dense_in_src : tile.height;
    for (int64_t top = 0; top < tile.height; top += unbroken) {
      const int64_t bottom = std::min(top + unbroken, tile.height);
      for (int64_t y = top; y < bottom; y += strip) {
        const int64_t end = std::min(y + strip, bottom);
        // A last strip that is too low to transpose makes some rows of the one before again.
        const int64_t first_made = std::max(std::min(y, end - side), top);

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

  /// Where the source goes on, a run of 3 bytes is one move of 4, and so on. The excess lands in
  /// the
  /// next run's place.
  void collect(Byte* rows, const Tile& tile, int64_t width, int64_t y, int64_t end) const noexcept {
    const auto loop_for = [](int64_t size) {
      return with_copier(size, [](auto copier) { return &collect_row<decltype(copier)>; });
    };
    const auto exact = loop_for(run_);
    const auto with_excess = fits_lane(run_) || run_ > 16 ? exact
                                                          : loop_for(run_ > 8   ? 16
                                                                     : run_ > 4 ? 8
                                                                                : 4);
    for (; y < end; ++y, rows += width * run_) {
      const bool goes_on = y + 1 < tile.height && column_.src[y + 1] == column_.src[y] + run_;
      (goes_on ? with_excess : exact)(rows, at(tile.src + column_.src[y]), row_.src, width, run_);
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
      const int64_t n = std::min(turn_bytes - ((dst + i) & (cache_line - 1)), bytes - i);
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
