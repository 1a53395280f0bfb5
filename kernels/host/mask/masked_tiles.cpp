// Masked fill and copy where the mask or the source is in another order than the destination.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/host/mask/masked_tiles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/host/mask/block_writer-inl.hpp"
#include "kernels/host/memory/shuffles.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

/// Transposes a square of 64 by 64 bits. It swaps the two quarters off the diagonal, then does the
/// same within each quarter, and so on. `keep` has the low half of each group of `2 * half` bits.
HWY_INLINE void transpose_bits(uint64_t* rows) {
  uint64_t keep = low_bits(block_runs / 2);
  for (int half = block_runs / 2; half > 0; half /= 2) {
    for (int base = 0; base < block_runs; base += 2 * half) {
      for (int i = base; i < base + half; ++i) {
        const uint64_t swap = ((rows[i] >> half) ^ rows[i + half]) & keep;
        rows[i] ^= swap << half;
        rows[i + half] ^= swap;
      }
    }
    keep ^= keep << half / 2;
  }
}

/// A tile of `width` runs along axis 0 by `height`, up to 64, along `down`.
struct MaskedTile {
  const Axis& across;
  const Axis& down;
  const Rows& corner;
  int64_t width;
  int64_t height;
};

/// Sets `bits[x + y]` to the mask of the block that starts at run `x` of row `y`. A mask that is
/// compact along `down` is read that way, and its bits are transposed.
HWY_INLINE void read_tile_mask(const Plan& plan, const MaskedTile& tile, uint64_t* bits) {
  const int64_t across = tile.across.selector;
  const int64_t down = tile.down.selector;
  const bool transposes = down != 0 && std::abs(down) < std::abs(across);
  for (int64_t x = 0; transposes && x < tile.width; x += block_runs) {
    for (int64_t i = x; i < x + block_runs; ++i) {
      const Byte* mask = at(tile.corner.selector + i * across);
      bits[i] = i < tile.width ? selected_bits(plan, mask, down, tile.height) : 0;
    }
    transpose_bits(bits + x);
  }
  for (int64_t y = 0; !transposes && y < tile.height; ++y) {
    for (int64_t x = 0; x < tile.width; x += block_runs) {
      const Byte* mask = at(tile.corner.selector + y * down + x * across);
      bits[x + y] = selected_bits(plan, mask, across, std::min(block_runs, tile.width - x));
    }
  }
}

HWY_INLINE void write_tile(const BlockWriter& writer, const MaskedTile& tile,
                           const uint64_t* bits) {
  for (int64_t y = 0; y < tile.height; ++y) {
    for (int64_t x = 0; x < tile.width; x += block_runs) {
      writer.write(bits[x + y], tile.corner.dst + y * tile.down.dst + x * tile.across.dst,
                   tile.corner.src + y * tile.down.src + x * tile.across.src,
                   std::min(block_runs, tile.width - x));
    }
  }
}

/// Writes a tile of one block's width, whose source is contiguous along `down`. A strip of it is
/// transposed into a buffer, which `writer` takes as a contiguous source.
HWY_INLINE void write_transposed_tile(const BlockWriter& writer, Transpose transpose,
                                      const MaskedTile& tile, const uint64_t* bits) {
  const int64_t run = tile.down.src;
  const int64_t pitch = tile.width * run;
  const int64_t strip = cache_line / run;
  alignas(cache_line) Byte rows[block_runs * cache_line + transposition_slack];
  int64_t columns[block_runs];
  for (int64_t x = 0; x < tile.width; ++x) columns[x] = x * tile.across.src;
  for (int64_t y = 0; y < tile.height; y += strip) {
    const int64_t end = std::min(y + strip, tile.height);
    // A last strip that is too low to transpose makes some rows of the one before again.
    const int64_t first_made = std::min(y, end - transposed_bytes / run);
    const int64_t src = tile.corner.src + first_made * run;
    if (std::any_of(bits + y, bits + end, [](uint64_t row) { return row != 0; })) {
      for (int64_t x = 0; x < tile.width; ++x) {
        prefetch<for_later>(src + columns[x] + block_runs * tile.across.src + cache_line - 1);
      }
      transpose(rows, at(src), columns, tile.width, end - first_made);
    }
    for (int64_t i = y; i < end; ++i) {
      const int64_t dst = tile.corner.dst + i * tile.down.dst;
      for (int64_t next = pitch; bits[i] != 0 && next < 2 * pitch; next += cache_line) {
        prefetch<for_later>(dst + next);
      }
      writer.write(bits[i], dst, address_of(rows) + (i - first_made) * pitch, tile.width);
    }
  }
}

void masked_tiles(const Piece& piece, Stores stores) {
  const Plan& plan = piece.plan;
  const int crossing = crossing_axis(plan, longest_block_run);
  const Axis& across = plan.axes[0];
  const Axis& down = plan.axes[crossing];
  // A source in the other order holds a cache line for each column, so its tiles are narrow.
  const int64_t width = std::abs(down.src) < std::abs(across.src)
                            ? block_runs
                            : blocks_across_masked_tile * block_runs;
  const auto in_steps = [](const Axis& axis, int64_t n) {
    return Axis{(axis.extent + n - 1) / n, axis.dst * n, axis.selector * n, axis.src * n};
  };
  Plan tiles = plan;
  std::rotate(tiles.axes + 1, tiles.axes + crossing, tiles.axes + crossing + 1);
  tiles.axes[0] = in_steps(across, std::min(width, across.extent));
  tiles.axes[1] = in_steps(down, std::min(block_runs, down.extent));
  const Range numbers = piece.portion_of(tiles.runs());
  const BlockWriter writer(plan, stores);
  const Transpose transpose =
      width == block_runs && down.src == plan.run ? transpose_for(plan.run) : nullptr;
  Plan from_buffer = plan;
  from_buffer.axes[0].src = plan.run;
  const BlockWriter buffer_writer(from_buffer, stores);
  for (int64_t number = numbers.first; number < numbers.end; ++number) {
    const int64_t x = number % tiles.axes[0].extent * width;
    const int64_t y = number / tiles.axes[0].extent % tiles.axes[1].extent * block_runs;
    const Rows corner(tiles, number, number + 1);
    const MaskedTile tile{across, down, corner, std::min(width, across.extent - x),
                          std::min(block_runs, down.extent - y)};
    uint64_t bits[blocks_across_masked_tile * block_runs];
    read_tile_mask(plan, tile, bits);
    if (transpose != nullptr && tile.height * plan.run >= transposed_bytes) {
      write_transposed_tile(buffer_writer, transpose, tile, bits);
    } else {
      write_tile(writer, tile, bits);
    }
  }
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridefill::detail::host {

HWY_EXPORT(masked_tiles);

void write_masked_tiles(const Piece& piece, Stores stores) noexcept {
  HWY_DYNAMIC_DISPATCH(masked_tiles)(piece, stores);
}

}  // namespace stridefill::detail::host
#endif
