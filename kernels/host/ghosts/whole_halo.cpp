// A few planes get the ends of their rows, and then their ghost rows while they are still cached.
// The ghost planes come last. A ghost row or plane is copied whole, from one that already has its
// own ghosts, so edges and corners need no work of their own.
#include "kernels/host/ghosts/whole_halo.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/host/ghosts/halo_slabs.hpp"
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
        row_bytes_(grid.axes[0].extent * cell_),
        prefetches_(grid.grids * grid.axes[1].extent * grid.axes[2].extent * cache_line >
                    second_level_budget() / 2) {}

  /// Goes to the grid of this number, and returns its address.
  int64_t go_to(int64_t number) noexcept {
    int64_t start = address_of(plan_.dst.pointer());
    int64_t channel = plan_.selector.offset;
    for (const Axis* axis = plan_.axes + grid_.first_outer_axis; number != 0; ++axis) {
      start += number % axis->extent * axis->dst;
      channel += number % axis->extent * axis->selector;
      number /= axis->extent;
    }
    if (channel != channel_) set_channel(channel);
    channel_ = channel;
    return start;
  }

  /// Writes a grid, or the part of it to which `y` or `z` has been cut.
  void write(int64_t start, const GridAxis& y, const GridAxis& z) const noexcept {
    if (!grid_.outermost_first) {
      write_planes(start, y, z.inner);
      return write_ghost_planes(start, z);
    }
    write_ghost_planes(start, z);
    for (const Range planes : {z.ghosts(0), z.inner, z.ghosts(1)}) write_planes(start, y, planes);
  }

 private:
  /// Most sides do the same to every channel, so after the first only the others are looked at.
  void set_channel(int64_t channel) noexcept {
    const bool is_first = channel_ < 0;
    bool ends_change = is_first;
#pragma GCC unroll 6
    for (int side = 0; side < 2 * most_folded_axes; ++side) {
      const int axis = side / 2;
      const int high = side % 2;
      const GhostLayers& layers = grid_.axes[axis].sides[high];
      if (layers.count == 0) continue;
      if (layers.side == 0) {
        effects_[axis][high] = {no_bits, false, true};
      } else if (is_first || differs(layers.side, channel)) {
        effects_[axis][high] = effect_on_cell(layers.side, channel, room_[axis][high]);
        ends_change = ends_change || axis == 0;
      }
    }
    if (ends_change) choose_row_ends();
  }

  /// Whether a side may treat this channel otherwise than the last one.
  bool differs(ActingSides side, int64_t channel) const noexcept {
    const auto effect = [&](int64_t of) { return effect_of_side(*plan_.face.rules, side, of, 1); };
    return effect(channel).constant != effect(channel_).constant ||
           effect(channel).negated != effect(channel_).negated;
  }

  /// Puts the effect's bits in `room`, unless one element has them all.
  CellEffect effect_on_cell(ActingSides side, int64_t channel, Byte* room) const noexcept {
    const auto of_channel = [&](int64_t number) {
      const GhostEffect own = effect_of_side(*plan_.face.rules, side, number, plan_.period);
      const Byte* bits = own.constant != nullptr ? own.constant
                         : own.negated           ? plan_.signs
                                                 : no_bits;
      return CellEffect{bits, own.constant != nullptr, true};
    };
    if (cell_ == plan_.period) return of_channel(channel);
    CellEffect effect{room, false, true};
    const Byte* first = nullptr;
    for (int64_t i = 0; i < grid_.channels.extent; ++i, channel += grid_.channels.selector) {
      const CellEffect own = of_channel(channel);
      const Byte* const bits = own.bits;
      effect.is_constant = own.is_constant;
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
    const int64_t touched =
        y.extent * std::min(row_bytes_, 2 * cache_line) + 2 * y.ghost_count() * row_bytes_;
    return first_level_budget() / touched + 1;
  }

  void write_planes(int64_t start, const GridAxis& y, Range planes) const noexcept {
    const int64_t pitch = grid_.axes[2].stride;
    const int64_t group = planes_in_group();
    for (int64_t plane = planes.first; plane < planes.end; plane += group) {
      const int64_t first = start + plane * pitch;
      const int64_t count = std::min(group, planes.end - plane);
      const auto write_ends = [&](Range rows) {
        const RowsOfPlanes all{first + rows.first * y.stride,
                               rows.end - rows.first,
                               y.stride,
                               count,
                               pitch,
                               prefetches_};
        for (int i = 0; i < passes_; ++i) write_ends_[i](all, ends_ + i);
      };
      if (!grid_.outermost_first) write_ends(y.inner);
      write_layers(y, effects_[1], first, count, pitch, row_bytes_);
      if (!grid_.outermost_first) continue;
      for (const Range rows : {y.ghosts(0), y.inner, y.ghosts(1)}) write_ends(rows);
    }
  }

  void write_ghost_planes(int64_t start, const GridAxis& z) const noexcept {
    if (z.ghost_count() == 0) return;
    const GridAxis& y = grid_.axes[1];
    const bool is_dense = y.stride == row_bytes_;
    write_layers(z, effects_[2], start, is_dense ? 1 : y.extent, y.stride,
                 is_dense ? y.extent * row_bytes_ : row_bytes_);
  }

  /// Writes the ghosts of an outer axis for `count` runs, which lie `pitch` apart from `start` on.
  void write_layers(const GridAxis& axis, const CellEffect* effects, int64_t start, int64_t count,
                    int64_t pitch, int64_t run) const noexcept {
    const int64_t stride = axis.stride;
    for (int high = 0; high < 2; ++high) {
      const GhostLayers& layers = axis.sides[high];
      if (layers.count == 0) continue;
      const CellEffect& effect = effects[high];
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
      row_ends_for(&cell, 1)({one.dst, run / cell_, cell_, 1, 0, false}, &cell);
    }
  }

  const HaloGrid& grid_;
  const Plan& plan_;
  const VectorLoops& vectors_;  ///< The next step reads ghost cells, so they are never streamed.
  int64_t cell_;
  int64_t row_bytes_;
  bool prefetches_;  ///< The ends of rows, if they take their half of the cache's budget.

  // What `set_channel` has made of the rules.
  int64_t channel_ = -1;
  CellEffect effects_[most_folded_axes][2];
  Byte room_[most_folded_axes][2][cache_line];
  int passes_ = 0;  ///< Over the rows. One pass writes both ends if they are of one width.
  RowEnd ends_[2];
  WriteRowEnds write_ends_[2];
};

}  // namespace

void write_whole_halo(const HaloGrid& grid, Portion portion, Stores stores) noexcept {
  HaloWriter writer(grid, stores);
  if (portion.is_whole()) {
    for (int64_t number = 0; number < grid.grids; ++number) {
      writer.write(writer.go_to(number), grid.axes[1], grid.axes[2]);
    }
    return;
  }
  const HaloSlabs slabs(grid);
  const int64_t stack_cost = slabs.cost_of_stack();
  const Range costs = portion.of(slabs.stacks() * stack_cost);
  for (int64_t stack = costs.first / stack_cost; stack * stack_cost < costs.end; ++stack) {
    const int64_t before = stack * stack_cost;
    const GridAxis cut = slabs.cut_to({costs.first - before, costs.end - before});
    if (cut.inner.first == cut.inner.end) continue;
    if (slabs.are_planes()) {
      writer.write(writer.go_to(stack), grid.axes[1], cut);
    } else {
      GridAxis plane = grid.axes[2];
      plane.inner = {stack % plane.extent, stack % plane.extent + 1};
      writer.write(writer.go_to(stack / plane.extent), cut, plane);
    }
  }
}

}  // namespace stridefill::detail::host
