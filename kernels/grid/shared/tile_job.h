/// \file
/// What teams of threads are told about a copy between two orders. For C++ and OpenCL C.
///
/// The axes along which the destination is compact are flattened into one index, x, and those along
/// which the source is compact into another, y. A team reads a tile of (x, y) into its scratch
/// memory with neighbouring threads along y, and writes it out with neighbouring threads along x.
/// Each run of the plan is one word.
#ifndef STRIDEFILL_GRID_TILE_JOB_H
#define STRIDEFILL_GRID_TILE_JOB_H

#ifndef __OPENCL_VERSION__
#include "kernels/grid/shared/job.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

enum {
  /// The threads of a team. One that has fewer does the work of so many in turn.
  tile_threads = 256,
  most_group_axes = 3,
  /// The axes outside both groups.
  most_outer_axes = 6,
  /// The scratch memory that a tile and its padding fit in.
  most_tile_bytes = 24576,
};

/// Axes that one index runs through, the first fastest, with one operand's strides.
typedef struct AxisGroup {
  int64_t strides[most_group_axes];
  Divisor extents[most_group_axes - 1];
  int64_t rank;
} AxisGroup;

/// How one operand's half of a tile is dealt to the threads. A row of it is compact in the operand.
/// `along` counts words, and `across` rows.
typedef struct TileHalf {
  AxisGroup along;
  AxisGroup across;
  Divisor row_words;
  /// The words that a thread moves at once: 1, or four bytes' worth of narrow ones.
  uint16_t lanes;
  /// If the team covers whole rows in one pass, how many; each thread then keeps its place along
  /// the row. Otherwise 0.
  uint16_t rows_per_pass;
} TileHalf;

typedef struct TileJob {
  Offsets origin;
  TileHalf source;
  TileHalf destination;
  AxisGroup mask_x;
  AxisGroup mask_y;
  GridAxis outer[most_outer_axes];
  Divisor tiles_x;
  Divisor tiles_y;
  uint32_t extent_x;  ///< Of the whole copy.
  uint32_t extent_y;
  uint32_t tile_x;  ///< Of one tile.
  uint32_t tile_y;
  uint32_t pitch;  ///< Bytes from one x to the next in scratch memory.
  uint32_t skew;   ///< Bytes more for every 32 of them, which spreads lanes over the banks.
  uint32_t tiles;
  uint32_t scratch_bytes;
  uint32_t signs[4];
  uint8_t width;  ///< Of a word.
  uint8_t outer_rank;
  uint8_t mask_size;  ///< 0 for no mask.
  uint8_t inverted;
  uint8_t zero_unselected;
} TileJob;

/// Where one tile lies. Those at the far edges are smaller than the others.
typedef struct Tile {
  Offsets at;
  uint32_t x;
  uint32_t y;
  uint32_t size_x;
  uint32_t size_y;
} Tile;

/// The part of a half that one tile covers.
typedef struct Window {
  uint32_t first_word;
  uint32_t first_row;
  uint32_t words;
  uint32_t rows;
} Window;

/// A thread's place in a half.
typedef struct Spot {
  uint32_t number;  ///< Of its word, row after row.
  uint32_t word;    ///< In its row.
  uint32_t row;
  int64_t word_offset;  ///< In the operand, of `word`.
} Spot;

STRIDEFILL_FUNCTION int64_t group_offset(const AxisGroup* group, uint32_t index) {
  if (group->rank == 1) return group->strides[0] * index;
  const uint32_t second = divide(index, group->extents[0]);
  const int64_t offset = group->strides[0] * (index - second * group->extents[0].value);
  if (group->rank == 2) return offset + group->strides[1] * second;
  const uint32_t third = divide(second, group->extents[1]);
  return offset + group->strides[1] * (second - third * group->extents[1].value) +
         group->strides[2] * third;
}

STRIDEFILL_FUNCTION Tile find_tile(const TileJob* job, uint32_t number) {
  Tile tile = {job->origin, modulo(number, job->tiles_x) * job->tile_x, 0, 0, 0};
  number = divide(number, job->tiles_x);
  tile.y = modulo(number, job->tiles_y) * job->tile_y;
  number = divide(number, job->tiles_y);
  tile.size_x = (uint32_t)smaller((int)job->tile_x, (int)(job->extent_x - tile.x));
  tile.size_y = (uint32_t)smaller((int)job->tile_y, (int)(job->extent_y - tile.y));
  STRIDEFILL_NO_UNROLL
  for (int i = 0; i < job->outer_rank; ++i) {
    tile.at = moved(tile.at, job->outer[i].stride, (int)modulo(number, job->outer[i].threads));
    number = divide(number, job->outer[i].threads);
  }
  return tile;
}

STRIDEFILL_FUNCTION Window source_window(const Tile* tile) {
  const Window window = {tile->y, tile->x, tile->size_y, tile->size_x};
  return window;
}

STRIDEFILL_FUNCTION Window destination_window(const Tile* tile) {
  const Window window = {tile->x, tile->y, tile->size_x, tile->size_y};
  return window;
}

STRIDEFILL_FUNCTION Spot spot_of(const TileHalf* side, const Window* window, uint32_t number) {
  const uint32_t row = divide(number, side->row_words);
  const uint32_t word = number - row * side->row_words.value;
  const Spot spot = {number, word, row, group_offset(&side->along, window->first_word + word)};
  return spot;
}

/// The thread's place in the next pass. `whole_rows` says that `rows_per_pass` is not 0.
STRIDEFILL_FUNCTION Spot next_spot(const TileHalf* side, const Window* window, Spot spot, int lanes,
                                   bool whole_rows) {
  spot.number += (uint32_t)(tile_threads * lanes);
  if (!whole_rows) return spot_of(side, window, spot.number);
  spot.row += side->rows_per_pass;
  return spot;
}

STRIDEFILL_FUNCTION bool lies_in(const Window* window, Spot spot) {
  return spot.word < window->words && spot.row < window->rows;
}

STRIDEFILL_FUNCTION int64_t operand_offset(const TileHalf* side, const Window* window, Spot spot) {
  return spot.word_offset + group_offset(&side->across, window->first_row + spot.row);
}

/// Scratch memory holds the tile in the source's order.
STRIDEFILL_FUNCTION uint32_t scratch_offset(const TileJob* job, int width, uint32_t x, uint32_t y) {
  return x * job->pitch + (width < 4 ? x / 32 * job->skew : 0) + y * (uint32_t)width;
}

/// Where it holds one lane of a spot in the destination's half. Where `wraps` says that a row is no
/// whole number of such spots, its last lanes go on into the next row.
STRIDEFILL_FUNCTION uint32_t lane_offset(const TileJob* job, int width, Spot spot, int lane,
                                         bool wraps) {
  if (!wraps) return scratch_offset(job, width, spot.word, spot.row) + (uint32_t)lane * job->pitch;
  uint32_t x = spot.word + (uint32_t)lane;
  uint32_t y = spot.row;
  // A row has two words or more, and a thread four lanes at most.
  STRIDEFILL_UNROLL
  for (int turn = 0; turn < (lane + 1) / 2; ++turn) {
    if (x >= job->tile_x) {
      x -= job->tile_x;
      ++y;
    }
  }
  return scratch_offset(job, width, x, y);
}

STRIDEFILL_FUNCTION int64_t mask_offset(const TileJob* job, const Tile* tile, Spot spot) {
  return tile->at.selector + group_offset(&job->mask_x, tile->x + spot.word) +
         group_offset(&job->mask_y, tile->y + spot.row);
}

STRIDEFILL_END_NAMESPACE
#endif
