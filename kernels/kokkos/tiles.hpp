/// \file
/// The kernel for a copy between two orders: each team passes one tile through its scratch memory.
#pragma once

#include "kernels/grid/shared/tile_job.h"
#include "kernels/kokkos/word.hpp"

namespace stridefill::detail::grid {

template <int Width>
struct Tiles {
  TileJob job;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto* scratch = static_cast<unsigned char*>(
        team.team_scratch(0).get_shmem_aligned(job.scratch_bytes, ragged_width));
    const Tile tile = find_tile(&job, static_cast<uint32_t>(team.league_rank()));
    const auto first = static_cast<uint32_t>(team.team_rank());
    const auto size = static_cast<uint32_t>(team.team_size());
    STRIDEFILL_NO_UNROLL
    for (uint32_t thread = first; thread < tile_threads; thread += size) {
      if (job.source.lanes > 1) {
        load_half<lanes>(tile, scratch, thread);
      } else {
        load_half<1>(tile, scratch, thread);
      }
    }
    team.team_barrier();
    STRIDEFILL_NO_UNROLL
    for (uint32_t thread = first; thread < tile_threads; thread += size) {
      if (job.mask_size > 0) {
        store_under_mask(tile, scratch, thread);
      } else if (job.destination.lanes > 1) {
        store_half<lanes>(tile, scratch, thread);
      } else {
        store_half<1>(tile, scratch, thread);
      }
    }
  }

 private:
  /// The most narrow words that a thread moves at once.
  static constexpr int lanes = Width < 4 ? 4 / Width : 1;
  /// The loads that a thread has in flight together, against the registers that they take.
  static constexpr int depth = Width < 16 ? 8 : 4;

  template <int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void load_half(const Tile& tile, unsigned char* scratch,
                                             uint32_t thread) const {
    if (job.source.rows_per_pass > 0) return load_passes<Lanes, true>(tile, scratch, thread);
    load_passes<Lanes, false>(tile, scratch, thread);
  }

  template <int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void store_half(const Tile& tile, unsigned char* scratch,
                                              uint32_t thread) const {
    if (job.destination.rows_per_pass > 0) return store_passes<Lanes, true>(tile, scratch, thread);
    store_passes<Lanes, false>(tile, scratch, thread);
  }

  template <int Lanes, bool WholeRows>
  KOKKOS_FORCEINLINE_FUNCTION void load_passes(const Tile& tile, unsigned char* scratch,
                                               uint32_t thread) const {
    constexpr int bytes = Width * Lanes;
    constexpr uint32_t absent = ~0U;
    const TileHalf* half = &job.source;
    const Window window = source_window(&tile);
    STRIDEFILL_NO_UNROLL
    for (Spot spot = spot_of(half, &window, thread * Lanes); spot.row < window.rows;) {
      Word<bytes> words[depth];
      uint32_t places[depth];
      STRIDEFILL_UNROLL
      for (int k = 0; k < depth; ++k) {
        const bool present = lies_in(&window, spot);
        places[k] = present ? scratch_offset(&job, Width, spot.row, spot.word) : absent;
        words[k] = present ? load<bytes>(tile.at.src + operand_offset(half, &window, spot))
                           : Word<bytes>{};
        spot = next_spot(half, &window, spot, Lanes, WholeRows);
      }
      STRIDEFILL_UNROLL
      for (int k = 0; k < depth; ++k) {
        if (places[k] != absent) *in_scratch<bytes>(scratch, places[k]) = stored(words[k]);
      }
    }
  }

  /// The words of a spot in the destination's half, side by side, with their signs flipped.
  template <int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION Word<Width * Lanes> collect(unsigned char* scratch, const Spot& spot,
                                                          bool wraps = false) const {
    Word<Width * Lanes> word;
    STRIDEFILL_UNROLL
    for (int i = 0; i < Word<Width * Lanes>::count; ++i) word.parts[i] = job.signs[i];
    STRIDEFILL_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) {
      const uint32_t offset = lane_offset(&job, Width, spot, lane, wraps);
      const auto one = word_of<Width>(*in_scratch<Width>(scratch, offset));
      STRIDEFILL_UNROLL
      for (int i = 0; i < Word<Width>::count; ++i)
        word.parts[i] ^= one.parts[i] << 8 * Width * lane;
    }
    return word;
  }

  template <int Lanes, bool WholeRows>
  KOKKOS_FORCEINLINE_FUNCTION void store_passes(const Tile& tile, unsigned char* scratch,
                                                uint32_t thread) const {
    const TileHalf* half = &job.destination;
    const Window window = destination_window(&tile);
    const bool wraps = Lanes > 1 && !WholeRows && job.tile_x % Lanes != 0;
    STRIDEFILL_NO_UNROLL
    for (Spot spot = spot_of(half, &window, thread * Lanes); spot.row < window.rows;) {
      STRIDEFILL_UNROLL
      for (int k = 0; k < depth / 2; ++k) {
        if (lies_in(&window, spot)) {
          store(tile.at.dst + operand_offset(half, &window, spot),
                collect<Lanes>(scratch, spot, wraps));
        }
        spot = next_spot(half, &window, spot, Lanes, WholeRows);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_under_mask(const Tile& tile, unsigned char* scratch,
                                                    uint32_t thread) const {
    const TileHalf* half = &job.destination;
    const Window window = destination_window(&tile);
    const bool whole_rows = half->rows_per_pass > 0;
    STRIDEFILL_NO_UNROLL
    for (Spot spot = spot_of(half, &window, thread); spot.row < window.rows;) {
      Spot spots[depth / 2];
      uint64_t masks[depth / 2];
      STRIDEFILL_UNROLL
      for (int k = 0; k < depth / 2; ++k) {
        spots[k] = spot;
        masks[k] = lies_in(&window, spot)
                       ? load_unsigned(job.mask_size, mask_offset(&job, &tile, spot))
                       : 0;
        spot = next_spot(half, &window, spot, 1, whole_rows);
      }
      STRIDEFILL_UNROLL
      for (int k = 0; k < depth / 2; ++k) {
        const bool selected = (masks[k] != 0) != (job.inverted != 0);
        if (!lies_in(&window, spots[k]) || !(selected || job.zero_unselected)) continue;
        store(tile.at.dst + operand_offset(half, &window, spots[k]),
              selected ? collect<1>(scratch, spots[k]) : Word<Width>{});
      }
    }
  }
};

}  // namespace stridefill::detail::grid
