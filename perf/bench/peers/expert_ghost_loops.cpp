// The expert's ghost cells on a CPU. Each plane gets the ends of its rows and then its ghost rows,
// while it is in the cache, and the ghost planes come last. So every ghost is written once.

#include <algorithm>

#include "peers/expert.hpp"
#include "peers/ghost_sides.hpp"
#include "peers/native.hpp"

namespace perf {
namespace {

/// With this many fields for each thread, a thread takes whole fields, and one region is enough.
constexpr Index fields_per_thread = 8;
/// Each field has its own plan, which `Footprint` does not count.
constexpr Index most_fields = 1 << 16;

/// The ends of the rows of a plane: one side, or two with the same `Reading`.
struct RowEnds {
  Index pitch, cell, width;  ///< A cell is 1 word, or all channels if they are adjacent.
  U64 constant;
  GhostLayers sides[2];
};

template <class Word, int Cell, int Width, Reading How, int Sides>
void fill_row_ends(Word* row, Index rows, const RowEnds& shared) {
  const RowEnds ends = shared;
  const Index cell = known_or<Cell>(ends.cell);
  const Index width = known_or<Width>(ends.width);
  for (; rows > 0; --rows, row += ends.pitch) {
    for (int end = 0; end < Sides; ++end) {
      const GhostLayers& side = ends.sides[end];
      for (Index k = 0; k < width; ++k) {
        Word* const to = row + (side.to + k) * cell;
        const Word* const from = row + (side.from + step_of(How) * k) * cell;
        for (Index i = 0; i < cell; ++i) {
          to[i] = How == Reading::constant ? static_cast<Word>(ends.constant)
                                           : from[i] ^ sign_flip<Word>(side.negated, i);
        }
      }
    }
  }
}

template <class Word, int Cell>
void negate_cells(Word* to, const Word* from, Index cells, Index run_time_cell, U32 negated) {
  const Index cell = known_or<Cell>(run_time_cell);
  PERF_INDEPENDENT
  for (Index x = 0; x < cells; ++x) {
    for (Index i = 0; i < cell; ++i) {
      to[x * cell + i] = from[x * cell + i] ^ sign_flip<Word>(negated, i);
    }
  }
}

template <class Word>
using FillRowEnds = void (*)(Word*, Index, const RowEnds&);

template <class Word, int Cell, int Width, int Sides>
FillRowEnds<Word> row_ends_by_reading(Reading reading) {
  switch (reading) {
    case Reading::forwards:
      return &fill_row_ends<Word, Cell, Width, Reading::forwards, Sides>;
    case Reading::backwards:
      return &fill_row_ends<Word, Cell, Width, Reading::backwards, Sides>;
    case Reading::repeated:
      return &fill_row_ends<Word, Cell, Width, Reading::repeated, Sides>;
    case Reading::constant:
      break;
  }
  return &fill_row_ends<Word, Cell, Width, Reading::constant, Sides>;
}

/// These move a few words at a time, so wider vectors have nothing to add.
template <class Word, int Sides>
FillRowEnds<Word> row_ends_for(const RowEnds& ends) {
  const Reading reading = ends.sides[0].reading;
  if (ends.cell == 1 && ends.width == 1) return row_ends_by_reading<Word, 1, 1, Sides>(reading);
  if (ends.cell == 1 && ends.width == 2) return row_ends_by_reading<Word, 1, 2, Sides>(reading);
  if (ends.cell == 1 && ends.width == 3) return row_ends_by_reading<Word, 1, 3, Sides>(reading);
  if (ends.cell == 1 && ends.width == 4) return row_ends_by_reading<Word, 1, 4, Sides>(reading);
  if (ends.cell == 5 && ends.width == 2) return row_ends_by_reading<Word, 5, 2, Sides>(reading);
  return row_ends_by_reading<Word, any, any, Sides>(reading);
}

/// How a dense array falls into fields, and those into cells.
struct Grid {
  Layout whole;
  std::vector<std::size_t> axes;  ///< Of a field, fastest first, without a cell's.
  Index cell = 1;
  Index field_channels = 1;  ///< Successive fields are this many channels, in turn.
  Index fields = 1;
};

/// Nothing if an axis with ghosts is slower than the channels, and others are faster.
std::optional<Grid> grid_of(const Case& c) {
  Grid grid{layout_of(c.array), {}};
  const Boundary boundary = boundary_of(c);
  bool is_past_channels = false;
  for (const std::size_t axis : fastest_first(grid.whole)) {
    const Index extent = grid.whole.extents[axis];
    if (boundary[axis].is_channels && grid.axes.empty()) {
      grid.cell = extent;
    } else if (boundary[axis].is_channels || is_past_channels) {
      if (boundary[axis].has_ghosts) return std::nullopt;
      if (!is_past_channels) grid.field_channels = extent;
      is_past_channels = true;
      grid.fields *= extent;
    } else {
      grid.axes.push_back(axis);
    }
  }
  if (grid.fields > most_fields) return std::nullopt;
  return grid;
}

/// One axis of a field. A slab is all that lies at one of its indices.
struct Level {
  Index extent = 1;
  Index slab_words = 0;
  Index begin = 0, end = 1;  ///< The slabs that are not ghosts.
  std::vector<GhostLayers> sides;
};

/// One channel of one block, or all channels if they are adjacent.
template <class Word>
class Field {
 public:
  Field(const Case& c, const Grid& grid, Index number, Word* array)
      : first_(array + grid.whole.offset + number * (grid.whole.count() / grid.fields)),
        cell_(grid.cell),
        width_(c.halo_width),
        constant_(from_bytes<Word>(fill_element(c))),
        negate_(cell_ == 1   ? native<&negate_cells<Word, 1>>()
                : cell_ == 5 ? native<&negate_cells<Word, 5>>()
                             : native<&negate_cells<Word, any>>()) {
    const bool has_blocks = c.operation == Operation::boundary_batch;
    const Boundary rules = rotated(boundary_of(c), has_blocks ? number / grid.field_channels : 0);
    for (const std::size_t axis : grid.axes) {
      add_level(rules[axis], grid.whole.extents[axis], grid.whole.strides[axis],
                number % grid.field_channels);
    }
    // A single row is a plane of one row.
    if (levels_.size() == 1) add_level(AxisRules(), 1, levels_[0].extent * cell_, 0);
    choose_row_ends();
  }

  const Level& top() const { return levels_.back(); }
  Index cells_per_slab() const { return top().slab_words / cell_; }

  void fill() const { fill_all(levels_.size() - 1, first_); }

  /// The first half of `fill`: the ghosts within these slabs of the slowest axis.
  void fill_within(Index begin, Index end) const {
    fill_within(levels_.size() - 1, first_, std::max(begin, top().begin), std::min(end, top().end));
  }

  /// The second half: these cells of that axis's own ghost slabs.
  void fill_slabs(Index begin, Index end) const {
    fill_slabs(top(), first_ + begin * cell_, (end - begin) * cell_);
  }

 private:
  void add_level(const AxisRules& rules, Index extent, Index stride, Index channel) {
    Level level{extent, stride, 0, extent, {}};
    for (const std::size_t end : {0U, 1U}) {
      std::optional<GhostLayers> side = layers_of(rules, end, extent, width_);
      if (!side) continue;
      if (cell_ == 1) side->negated = side->negated >> channel & 1U;
      if (end == 0) level.begin += width_;
      if (end == 1) level.end -= width_;
      level.sides.push_back(*side);
    }
    levels_.push_back(level);
  }

  void choose_row_ends() {
    const std::vector<GhostLayers>& sides = levels_[0].sides;
    const auto ends_of = [&](const GhostLayers& first, const GhostLayers& second) {
      return RowEnds{levels_[1].slab_words, cell_, width_, constant_, {first, second}};
    };
    if (sides.size() == 2 && sides[0].reading == sides[1].reading) {
      const RowEnds both = ends_of(sides[0], sides[1]);
      row_ends_.emplace_back(row_ends_for<Word, 2>(both), both);
      return;
    }
    for (const GhostLayers& side : sides) {
      const RowEnds one = ends_of(side, side);
      row_ends_.emplace_back(row_ends_for<Word, 1>(one), one);
    }
  }

  void fill_all(std::size_t level, Word* first) const {
    const Level& axis = levels_[level];
    fill_within(level, first, axis.begin, axis.end);
    fill_slabs(axis, first, axis.slab_words);
  }

  void fill_within(std::size_t level, Word* first, Index begin, Index end) const {
    const Index slab = levels_[level].slab_words;
    if (level == 1) {
      for (const auto& [fill_ends, ends] : row_ends_) {
        fill_ends(first + begin * slab, end - begin, ends);
      }
    } else {
      for (Index i = begin; i < end; ++i) fill_all(level - 1, first + i * slab);
    }
  }

  void fill_slabs(const Level& axis, Word* first, Index words) const {
    for (const GhostLayers& side : axis.sides) {
      for (Index k = 0; k < width_; ++k) {
        Word* const to = first + (side.to + k) * axis.slab_words;
        const Word* const from = first + (side.from + step_of(side.reading) * k) * axis.slab_words;
        if (side.reading == Reading::constant) {
          std::fill_n(to, words, constant_);
        } else if (side.negated == 0) {
          std::copy_n(from, words, to);
        } else {
          negate_(to, from, words / cell_, cell_, side.negated);
        }
      }
    }
  }

  Word* first_;
  Index cell_, width_;
  Word constant_;
  void (*negate_)(Word*, const Word*, Index, Index, U32);
  std::vector<Level> levels_;  ///< Fastest first.
  std::vector<std::pair<FillRowEnds<Word>, RowEnds>> row_ends_;
};

/// Shares out `items` of each field, and calls `part` with a field's range of them.
template <class Word>
Work over_items(const Device& device, int threads, const std::vector<Field<Word>>& fields,
                Index items, void (Field<Word>::*part)(Index, Index) const) {
  const Index count = static_cast<Index>(fields.size()) * items;
  return shared_work(device, threads, count, [fields, items, part](Index begin, Index end) {
    for (Index field = begin / items; field * items < end; ++field) {
      const Index first = field * items;
      (fields[static_cast<std::size_t>(field)].*part)(std::max<Index>(begin - first, 0),
                                                      std::min(end - first, items));
    }
  });
}

template <class Word>
Work ghost_work(const Device& device, int threads, const Case& c, const Grid& grid,
                const Handles& handles) {
  std::vector<Field<Word>> fields;
  for (Index number = 0; number < grid.fields; ++number) {
    fields.emplace_back(c, grid, number, static_cast<Word*>(handles.destination));
  }
  if (threads == 1 || grid.fields >= fields_per_thread * threads) {
    return shared_work(device, threads, grid.fields, [fields](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) fields[static_cast<std::size_t>(i)].fill();
    });
  }
  const Field<Word>& first = fields.front();
  Work within = over_items(device, threads, fields, first.top().extent, &Field<Word>::fill_within);
  const auto has_slabs = [](const Field<Word>& field) { return !field.top().sides.empty(); };
  if (std::none_of(fields.begin(), fields.end(), has_slabs)) return within;
  return in_turn({within, over_items(device, threads, fields, first.cells_per_slab(),
                                     &Field<Word>::fill_slabs)});
}

/// A corner between a constant and a negation depends on the order of the axes.
bool depends_on_order(const Boundary& boundary) {
  bool has_constant = false;
  bool negates = false;
  for (const AxisRules& axis : boundary) {
    for (const SideRule& side : axis.sides) {
      has_constant = has_constant || side.rule == Rule::constant;
      negates = negates || side.negates;
    }
  }
  return has_constant && negates;
}

}  // namespace

Prepare expert_ghost_loop(const Device& device, int threads, const Case& c) {
  if (!has_plain_ghosts(c) || depends_on_order(boundary_of(c))) return nullptr;
  const std::optional<Grid> grid = grid_of(c);
  if (!grid) return nullptr;
  return [&device, threads, &c, grid](const Handles& handles) {
    return has_element<U32>(c) ? ghost_work<U32>(device, threads, c, *grid, handles)
                               : ghost_work<U64>(device, threads, c, *grid, handles);
  };
}

}  // namespace perf
