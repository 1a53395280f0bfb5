/// \file
/// Masked fill and copy where the mask or the source is in another order than the destination.

// Highway includes this file once for each instruction set.
#if defined(STRIDEFILL_MASKED_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEFILL_MASKED_TILES_INL
#undef STRIDEFILL_MASKED_TILES_INL
#else
#define STRIDEFILL_MASKED_TILES_INL
#endif

#include "kernels/host/block_writer-inl.hpp"
#include "kernels/host/rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

/// The most blocks across a tile. Wide tiles give the prefetcher long rows to follow.
constexpr int64_t widest_tile = 8;

/// Writes a tile of `width` runs along axis 0 by up to 64 along `down`. A mask that is compact
/// along `down` is read that way, and its bits are transposed.
HWY_INLINE void masked_tile(const Plan& plan, const BlockWriter& writer, const Axis& down,
                            const Rows& corner, int64_t width, int64_t height) {
  const Axis& across = plan.axes[0];
  const bool transposes = down.selector != 0 && std::abs(down.selector) < std::abs(across.selector);
  uint64_t bits[widest_tile * block_runs];
  for (int64_t x = 0; transposes && x < width; x += block_runs) {
    for (int64_t i = x; i < x + block_runs; ++i) {
      const Byte* mask = at(corner.selector + i * across.selector);
      bits[i] = i < width ? selected_bits(plan, mask, down.selector, height) : 0;
    }
    transpose_bits(bits + x);
  }
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t x = 0; x < width; x += block_runs) {
      const int64_t n = std::min(block_runs, width - x);
      const Byte* mask = at(corner.selector + y * down.selector + x * across.selector);
      writer.write(transposes ? bits[x + y] : selected_bits(plan, mask, across.selector, n),
                   corner.dst + y * down.dst + x * across.dst,
                   corner.src + y * down.src + x * across.src, n);
    }
  }
}

/// Pieces are cut at the tiles that take the same part of the whole as `first` and `end` do.
HWY_NOINLINE inline void masked_tiles(const Plan& plan, int64_t first, int64_t end, Stores stores) {
  const int crossing = crossing_axis(plan, least_crossing_stride);
  const Axis& across = plan.axes[0];
  const Axis& down = plan.axes[crossing];
  // A source in the other order holds a cache line for each column, so its tiles are narrow.
  const int64_t width =
      std::abs(down.src) < std::abs(across.src) ? block_runs : widest_tile * block_runs;
  const auto in_steps = [](const Axis& axis, int64_t n) {
    return Axis{(axis.extent + n - 1) / n, axis.dst * n, axis.selector * n, axis.src * n};
  };
  Plan tiles = plan;
  std::rotate(tiles.axes + 1, tiles.axes + crossing, tiles.axes + crossing + 1);
  tiles.axes[0] = in_steps(across, std::min(width, across.extent));
  tiles.axes[1] = in_steps(down, std::min(block_runs, down.extent));
  const auto tile_at = [&](int64_t run) {
    __extension__ using Wide = __int128;
    return static_cast<int64_t>(Wide{run} * tiles.runs() / plan.runs());
  };
  const BlockWriter writer(plan, stores);
  for (int64_t tile = tile_at(first), last = tile_at(end); tile < last; ++tile) {
    const int64_t x = tile % tiles.axes[0].extent * width;
    const int64_t y = tile / tiles.axes[0].extent % tiles.axes[1].extent * block_runs;
    masked_tile(plan, writer, down, Rows(tiles, tile, tile + 1), std::min(width, across.extent - x),
                std::min(block_runs, down.extent - y));
  }
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
