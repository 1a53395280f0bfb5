/// \file
/// How threads divide a whole halo.
#pragma once

#include <algorithm>

#include "kernels/host/cpu.hpp"
#include "kernels/host/ghosts/halo_grid.hpp"

namespace stridefill::detail::host {

/// A *slab* is a plane of a grid, or a row if the grid has no ghost planes. A *stack* is the slabs
/// along one axis: a grid, or one of its planes. A thread takes some neighbouring slabs of the
/// interior, and the ghost slabs that copy them. So it reads only ghosts that it has written
/// itself, and shares almost no cache line. A constant's slabs go with the nearest of the interior.
class HaloSlabs {
 public:
  explicit HaloSlabs(const HaloGrid& grid) noexcept
      : are_planes_(grid.axes[2].ghost_count() > 0),
        stacks_(grid.grids * (are_planes_ ? 1 : grid.axes[2].extent)),
        axis_(grid.axes[are_planes_ ? 2 : 1]) {
    const GridAxis& x = grid.axes[0];
    const GridAxis& y = grid.axes[1];
    const int64_t row_bytes = x.extent * x.stride;
    const int64_t row_ends = x.ghost_count() * x.stride + cache_line;
    inner_cost_ = are_planes_ ? y.extent * row_ends + y.ghost_count() * row_bytes : row_ends;
    ghost_cost_ = are_planes_ ? y.extent * row_bytes : row_bytes;
    for (int high = 0; high < 2; ++high) {
      const GhostLayers& layers = axis_.sides[high];
      if (layers.count == 0) continue;
      const bool is_constant = layers.from == layers.to;
      const int64_t nearest = high != 0 ? axis_.inner.end - 1 : axis_.inner.first;
      sources_[high] = {is_constant ? nearest : layers.from / axis_.stride,
                        is_constant ? 0 : layers.step / axis_.stride};
    }
  }

  bool are_planes() const noexcept { return are_planes_; }
  int64_t stacks() const noexcept { return stacks_; }
  /// In bytes, as `HaloGrid::cost` counts them.
  int64_t cost_of_stack() const noexcept { return cost_before(axis_.inner.end); }

  /// How many threads the halo keeps busy: its cost over that of its dearest slab, with the ghosts
  /// that copy it.
  int64_t parallelism() const noexcept {
    const auto copies = [&](int high) {
      return sources_[high].step == 0 ? axis_.sides[high].count : 1;
    };
    return stacks_ * cost_of_stack() / (inner_cost_ + std::max(copies(0), copies(1)) * ghost_cost_);
  }

  /// The axis with only those slabs whose middle lies within `costs`, and their ghosts.
  GridAxis cut_to(Range costs) const noexcept {
    GridAxis cut = axis_;
    cut.inner = {slab_at(costs.first), slab_at(costs.end)};
    for (int high = 0; high < 2; ++high) {
      GhostLayers& layers = cut.sides[high];
      if (layers.count == 0) continue;
      const int64_t before = ghosts_before(high, cut.inner.first);
      const int64_t through = ghosts_before(high, cut.inner.end);
      const int64_t skipped = sources_[high].step < 0 ? layers.count - through : before;
      layers.count = through - before;
      layers.to += skipped * axis_.stride;
      layers.from += skipped * layers.step;
    }
    return cut;
  }

 private:
  /// Layer `k` of a side copies the slab `first + k * step`.
  struct Sources {
    int64_t first;
    int64_t step;
  };

  /// How many of a side's layers copy a slab before this one.
  int64_t ghosts_before(int high, int64_t slab) const noexcept {
    const int64_t count = axis_.sides[high].count;
    const auto [first, step] = sources_[high];
    if (step == 0) return first < slab ? count : 0;
    return std::clamp<int64_t>(slab - (step > 0 ? first : first - count + 1), 0, count);
  }

  int64_t cost_before(int64_t slab) const noexcept {
    return (slab - axis_.inner.first) * inner_cost_ +
           (ghosts_before(0, slab) + ghosts_before(1, slab)) * ghost_cost_;
  }

  /// The first slab whose middle is not before `cost`.
  int64_t slab_at(int64_t cost) const noexcept {
    Range range = axis_.inner;
    while (range.first < range.end) {
      const int64_t slab = range.first + (range.end - range.first) / 2;
      if (cost_before(slab) + cost_before(slab + 1) < 2 * cost) {
        range.first = slab + 1;
      } else {
        range.end = slab;
      }
    }
    return range.first;
  }

  bool are_planes_;
  int64_t stacks_;
  const GridAxis& axis_;
  Sources sources_[2] = {};
  int64_t inner_cost_;
  int64_t ghost_cost_;
};

}  // namespace stridefill::detail::host
