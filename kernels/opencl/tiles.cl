// The kernel for a copy between two orders: each work-group passes one tile through local memory.

#ifdef TILE_WIDTH

// The most narrow words that a work-item moves at once.
#define TILE_LANES (TILE_WIDTH < 4 ? 4 / TILE_WIDTH : 1)
// The loads that it has in flight together, against the registers that they take.
#define TILE_DEPTH (TILE_WIDTH < 16 ? 8 : 4)

INLINE Word load_local(const int width, local const uchar* from) {
  uint4 four = 0;
  if (width == 1) four.x = *from;
  if (width == 2) four.x = *(local const ushort*)from;
  if (width == 4) four.x = *(local const uint*)from;
  if (width == 8) four.xy = *(local const uint2*)from;
  if (width == 16) four = *(local const uint4*)from;
  const Word word = {{four.x, four.y, four.z, four.w}};
  return word;
}

INLINE void store_local(const int width, local uchar* to, const Word word) {
  if (width == 1) *to = (uchar)word.parts[0];
  if (width == 2) *(local ushort*)to = (ushort)word.parts[0];
  if (width == 4) *(local uint*)to = word.parts[0];
  if (width == 8) *(local uint2*)to = (uint2)(word.parts[0], word.parts[1]);
  if (width == 16) *(local uint4*)to = FOUR(word, 0);
}

INLINE void load_passes(const int lanes, const bool whole_rows, const TileJob* job,
                        const Tile* tile, global const uchar* src, local uchar* scratch,
                        uint thread) {
  const uint absent = ~0U;
  const TileHalf* side = &job->source;
  const Window window = source_window(tile);
#pragma unroll 1
  for (Spot spot = spot_of(side, &window, thread * lanes); spot.row < window.rows;) {
    Word words[TILE_DEPTH];
    uint places[TILE_DEPTH];
#pragma unroll
    for (int k = 0; k < TILE_DEPTH; ++k) {
      places[k] = absent;
      words[k] = zero_word();
      if (lies_in(&window, spot)) {
        places[k] = scratch_offset(job, TILE_WIDTH, spot.row, spot.word);
        words[k] =
            load(TILE_WIDTH * lanes, src + tile->at.src + operand_offset(side, &window, spot));
      }
      spot = next_spot(side, &window, spot, lanes, whole_rows);
    }
#pragma unroll
    for (int k = 0; k < TILE_DEPTH; ++k) {
      if (places[k] != absent) store_local(TILE_WIDTH * lanes, scratch + places[k], words[k]);
    }
  }
}

// The words of a spot in the destination's half, side by side, with their signs flipped.
INLINE Word collect(const int lanes, const TileJob* job, local const uchar* scratch, Spot spot,
                    bool wraps) {
  Word word = {{job->signs[0], job->signs[1], job->signs[2], job->signs[3]}};
  UP_TO(lane, lanes, TILE_LANES) {
    const uint offset = lane_offset(job, TILE_WIDTH, spot, lane, wraps);
    Word one = load_local(TILE_WIDTH, scratch + offset);
    one.parts[0] <<= 8 * TILE_WIDTH * lane % 32;
    word = flipped(word, one);
  }
  return word;
}

INLINE void store_passes(const int lanes, const bool whole_rows, const TileJob* job,
                         const Tile* tile, global uchar* dst, local const uchar* scratch,
                         uint thread) {
  const TileHalf* side = &job->destination;
  const Window window = destination_window(tile);
#pragma unroll 1
  for (Spot spot = spot_of(side, &window, thread * lanes); spot.row < window.rows;) {
#pragma unroll
    for (int k = 0; k < TILE_DEPTH / 2; ++k) {
      if (lies_in(&window, spot)) {
        const Word word =
            collect(lanes, job, scratch, spot, !whole_rows && job->tile_x % lanes != 0);
        store(TILE_WIDTH * lanes, dst + tile->at.dst + operand_offset(side, &window, spot), &word);
      }
      spot = next_spot(side, &window, spot, lanes, whole_rows);
    }
  }
}

INLINE void store_under_mask(const TileJob* job, const Tile* tile, Buffers buffers,
                             local const uchar* scratch, uint thread) {
  const TileHalf* side = &job->destination;
  const Window window = destination_window(tile);
#pragma unroll 1
  for (Spot spot = spot_of(side, &window, thread); spot.row < window.rows;) {
    Spot spots[TILE_DEPTH / 2];
    ulong masks[TILE_DEPTH / 2];
#pragma unroll
    for (int k = 0; k < TILE_DEPTH / 2; ++k) {
      spots[k] = spot;
      masks[k] = 0;
      if (lies_in(&window, spot)) {
        masks[k] = load_unsigned(job->mask_size, buffers.selector + mask_offset(job, tile, spot));
      }
      spot = next_spot(side, &window, spot, 1, side->rows_per_pass > 0);
    }
#pragma unroll
    for (int k = 0; k < TILE_DEPTH / 2; ++k) {
      const bool selected = (masks[k] != 0) != (job->inverted != 0);
      if (!lies_in(&window, spots[k]) || !(selected || job->zero_unselected)) continue;
      const Word word =
          choose_word(selected, collect(1, job, scratch, spots[k], false), zero_word());
      store(TILE_WIDTH, buffers.dst + tile->at.dst + operand_offset(side, &window, spots[k]),
            &word);
    }
  }
}

// Calls `passes` with the half's lanes and its kind of rows as constants.
#define WITH_CONSTANTS(passes, side, array)                          \
  if (TILE_LANES > 1 && (side).lanes > 1) {                          \
    if ((side).rows_per_pass > 0) {                                  \
      passes(TILE_LANES, true, job, &tile, array, scratch, thread);  \
    } else {                                                         \
      passes(TILE_LANES, false, job, &tile, array, scratch, thread); \
    }                                                                \
  } else if ((side).rows_per_pass > 0) {                             \
    passes(1, true, job, &tile, array, scratch, thread);             \
  } else {                                                           \
    passes(1, false, job, &tile, array, scratch, thread);            \
  }

INLINE void run_tile(const TileJob* job, Buffers buffers, local uchar* scratch) {
  const Tile tile = find_tile(job, (uint)get_group_id(0));
  const uint first = (uint)get_local_id(0);
  const uint size = (uint)get_local_size(0);
#pragma unroll 1
  for (uint thread = first; thread < tile_threads; thread += size) {
    WITH_CONSTANTS(load_passes, job->source, buffers.src)
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
  for (uint thread = first; thread < tile_threads; thread += size) {
    if (job->mask_size > 0) {
      store_under_mask(job, &tile, buffers, scratch, thread);
    } else {
      WITH_CONSTANTS(store_passes, job->destination, buffers.dst)
    }
  }
}

#endif
