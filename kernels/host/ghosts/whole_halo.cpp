// A few planes get the ends of their rows, and then their ghost rows while they are still cached.
// The ghost planes come last. A ghost row or plane is copied whole, from one that already has its
// own ghosts, so edges and corners need no work of their own.
#include "kernels/host/ghosts/whole_halo.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/host/ghosts/row_ends.hpp"
#include "kernels/host/memory/loops.hpp"

namespace stridefill::detail::host {
namespace {

/// What one side does to a cell.
struct CellEffect {
  const Byte* bits;  ///< Those to flip, or the constant.
  bool is_constant;
  bool is_uniform;  ///< Whether all channels of the cell fare alike.
};

class HaloWriter {
 public:
  HaloWriter(const HaloGrid& grid, Stores stores) noexcept
      : grid_(grid),
        plan_(*grid.plan),
        vectors_(vector_loops(stores.bytes)),
        cell_(grid.axes[0].stride),
        row_bytes_(grid.axes[0].extent * cell_) {}

  /// Takes the first channel of the next grids.
  void set_channel(int64_t channel) noexcept {
    for (int axis = 0; axis < most_folded_axes; ++axis) {
      for (int high = 0; high < 2; ++high) {
        const GhostLayers& layers = grid_.axes[axis].sides[high];
        if (layers.count == 0) continue;
        effects_[axis][high] = layers.side == 0
                                   ? CellEffect{no_bits, false, true}
                                   : effect_on_cell(layers.side, channel, room_[axis][high]);
      }
    }
    choose_row_ends();
  }

  void write(int64_t start) const noexcept {
    const GridAxis& y = grid_.axes[1];
    const GridAxis& z = grid_.axes[2];
    const bool inwards = grid_.outermost_first;
    const Range rows = inwards ? Range{0, y.extent} : y.unwritten();
    const Range planes = inwards ? Range{0, z.extent} : z.unwritten();
    const int64_t group = planes_in_group();
    if (inwards) write_ghost_planes(start);
    for (int64_t plane = planes.first; plane < planes.end; plane += group) {
      const int64_t first = start + plane * z.stride;
      const int64_t count = std::min(group, planes.end - plane);
      if (inwards) write_layers(1, first, count, z.stride, row_bytes_);
      const RowsOfPlanes all{first + rows.first * y.stride, rows.end - rows.first, y.stride, count,
                             z.stride};
      for (int i = 0; i < passes_; ++i) write_ends_[i](all, ends_ + i);
      if (!inwards) write_layers(1, first, count, z.stride, row_bytes_);
    }
    if (!inwards) write_ghost_planes(start);
  }

 private:
  /// Puts the effect's bits in `room`, unless one element has them all.
  CellEffect effect_on_cell(ActingSides side, int64_t channel, Byte* room) const noexcept {
    CellEffect effect{room, false, true};
    const Byte* first = nullptr;
    for (int64_t i = 0; i < grid_.channels.extent; ++i, channel += grid_.channels.selector) {
      const GhostEffect own = effect_of(*plan_.face.rules, side, channel, plan_.period);
      effect.is_constant = own.constant != nullptr;
      const Byte* bits = effect.is_constant ? own.constant : own.negated ? plan_.signs : no_bits;
      if (cell_ == plan_.period) return {bits, effect.is_constant, true};
      if (i == 0) first = bits;
      effect.is_uniform = effect.is_uniform && bits == first;
      for (int64_t done = 0; done < plan_.run; done += plan_.period) {
        move_few(room + i * plan_.run + done, bits, plan_.period);
      }
    }
    if (effect.is_uniform && first == no_bits) effect.bits = no_bits;
    return effect;
  }

  void choose_row_ends() noexcept {
    const GhostLayers* const sides = grid_.axes[0].sides;
    // The cells of a periodic or a constant end are one long cell, if that fits a cache line.
    const bool joins = std::all_of(sides, sides + 2, [&](const GhostLayers& layers) {
      return layers.count <= 1 || (layers.step == cell_ && layers.count * cell_ <= cache_line);
    });
    passes_ = 0;
    for (int high = 0; high < 2; ++high) {
      const GhostLayers& layers = sides[high];
      if (layers.count == 0) continue;
      const CellEffect& effect = effects_[0][high];
      RowEnd& end = ends_[passes_++];
      end = {cell_,       layers.count, layers.to,         layers.from,
             layers.step, effect.bits,  effect.is_constant};
      if (joins) join_cells(end, room_[0][high]);
    }
    if (sides[0].count == sides[1].count) {
      passes_ = 1;
      write_ends_[0] = row_ends_for(ends_, 2);
    } else {
      for (int i = 0; i < passes_; ++i) write_ends_[i] = row_ends_for(ends_ + i, 1);
    }
  }

  static void join_cells(RowEnd& end, Byte* room) noexcept {
    if (end.bits != no_bits && end.count > 1) {
      for (int64_t i = 0; i < end.count; ++i) move_few(room + i * end.cell, end.bits, end.cell);
      end.bits = room;
    }
    end.cell *= end.count;
    end.count = 1;
  }

  /// As many as stay cached from the ends of their rows to their ghost rows.
  int64_t planes_in_group() const noexcept {
    if (grid_.axes[2].extent == 1) return 1;
    const GridAxis& y = grid_.axes[1];
    const int64_t touched = y.extent * std::min(row_bytes_, 2 * cache_line) +
                            2 * (y.sides[0].count + y.sides[1].count) * row_bytes_;
    return first_level_budget() / touched + 1;
  }

  void write_ghost_planes(int64_t start) const noexcept {
    const GridAxis& y = grid_.axes[1];
    if (y.stride == row_bytes_) return write_layers(2, start, 1, 0, y.extent * row_bytes_);
    write_layers(2, start, y.extent, y.stride, row_bytes_);
  }

  /// Writes the ghosts of an outer axis for `count` runs, which lie `pitch` apart from `start` on.
  void write_layers(int axis, int64_t start, int64_t count, int64_t pitch,
                    int64_t run) const noexcept {
    const int64_t stride = grid_.axes[axis].stride;
    for (int high = 0; high < 2; ++high) {
      const GhostLayers& layers = grid_.axes[axis].sides[high];
      if (layers.count == 0) continue;
      const CellEffect& effect = effects_[axis][high];
      const int64_t to = start + layers.to;
      const int64_t from = start + layers.from;
      if (stride == run && layers.step == run) {
        write_runs({to, from, pitch, pitch, count}, layers.count * run, effect);
      } else if (count == 1) {
        write_runs({to, from, stride, layers.step, layers.count}, run, effect);
      } else {
        for (int64_t k = 0; k < layers.count; ++k) {
          write_runs({to + k * stride, from + k * layers.step, pitch, pitch, count}, run, effect);
        }
      }
    }
  }

  [[gnu::always_inline]] void write_runs(const StridedRuns& runs, int64_t run,
                                         const CellEffect& effect) const noexcept {
    if (effect.bits != no_bits) return write_changed_runs(runs, run, effect);
    if (run < shortest_library_ghosts) return copy_runs_for(run, vectors_)(runs, run, {}, {});
    for (int64_t i = 0; i < runs.count; ++i) {
      const StridedRuns one = runs.part(i, 1);
      std::memcpy(at(one.dst), at(one.src), static_cast<std::size_t>(run));
    }
  }

  [[gnu::noinline]] void write_changed_runs(const StridedRuns& runs, int64_t run,
                                            const CellEffect& effect) const noexcept {
    if (effect.is_constant) {
      const UnrolledPattern value(effect.bits,
                                  effect.is_uniform ? plan_.period : static_cast<int>(cell_));
      return fill_runs_for(run, vectors_)(runs, run, {}, value);
    }
    if (effect.is_uniform) {
      return copy_runs_for(run, vectors_)(runs, run, {}, Signs::of(plan_.signs, plan_.period));
    }
    // Only some channels change their signs, so each cell is taken as a row of its own.
    for (int64_t i = 0; i < runs.count; ++i) {
      const StridedRuns one = runs.part(i, 1);
      const RowEnd cell{cell_, 1, 0, one.src - one.dst, 0, effect.bits, false};
      row_ends_for(&cell, 1)({one.dst, run / cell_, cell_, 1, 0}, &cell);
    }
  }

  const HaloGrid& grid_;
  const Plan& plan_;
  const VectorLoops& vectors_;  ///< The next step reads ghost cells, so they are never streamed.
  int64_t cell_;
  int64_t row_bytes_;

  // What `set_channel` has made of the rules.
  CellEffect effects_[most_folded_axes][2];
  Byte room_[most_folded_axes][2][cache_line];
  int passes_ = 0;  ///< Over the rows. One pass writes both ends if they are of one width.
  RowEnd ends_[2];
  WriteRowEnds write_ends_[2];
};

}  // namespace

void write_whole_halo(const HaloGrid& grid, Stores stores) noexcept {
  const Plan& plan = *grid.plan;
  HaloWriter writer(grid, stores);
  int64_t last_channel = -1;
  for (int64_t number = 0; number < grid.grids; ++number) {
    int64_t start = address_of(plan.dst.pointer());
    int64_t channel = plan.selector.offset;
    int64_t rest = number;
    for (const Axis* axis = plan.axes + grid.first_outer_axis; rest != 0; ++axis) {
      start += rest % axis->extent * axis->dst;
      channel += rest % axis->extent * axis->selector;
      rest /= axis->extent;
    }
    if (channel != last_channel) writer.set_channel(channel);
    last_channel = channel;
    writer.write(start);
  }
}

}  // namespace stridefill::detail::host
