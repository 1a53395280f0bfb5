#include "cases/traffic.hpp"

#include <algorithm>
#include <cmath>

namespace perf {
namespace {

/// A layout in bytes, as runs in which no gap can hold a line. `starts` has their first bytes.
struct Runs {
  Layout starts;
  Index length;
};

Runs runs_of(const Layout& layout, Index element_size, Index line) {
  const Layout loops = nest_loops({layout, layout, layout})[0];
  Runs runs{{loops.offset * element_size, {}, {}}, element_size};
  for (std::size_t axis = 0; axis < loops.rank(); ++axis) {
    const Index stride = loops.strides[axis] * element_size;
    if (runs.starts.rank() == 0 && stride - runs.length < line) {
      runs.length += (loops.extents[axis] - 1) * stride;
    } else {
      runs.starts.extents.push_back(loops.extents[axis]);
      runs.starts.strides.push_back(stride);
    }
  }
  return runs;
}

/// Counts the runs by where in a line they start, since that decides how many lines each has.
Index lines_of(const Layout& layout, Index element_size, Index line) {
  const Runs runs = runs_of(layout, element_size, line);
  const auto slot = [line](Index byte) { return static_cast<std::size_t>(byte % line); };
  Indices by_start(static_cast<std::size_t>(line));
  by_start[slot(runs.starts.offset)] = 1;
  for (std::size_t axis = 0; axis < runs.starts.rank(); ++axis) {
    const Index extent = runs.starts.extents[axis];
    Indices next(by_start.size());
    // The indices i, i + line, i + 2 * line and so on all move a start by the same amount.
    for (Index i = 0; i < std::min(extent, line); ++i) {
      const Index alike = (extent - i + line - 1) / line;
      const Index shift = i * (runs.starts.strides[axis] % line);
      for (Index start = 0; start < line; ++start) {
        next[slot(start + shift)] += alike * by_start[slot(start)];
      }
    }
    by_start = next;
  }
  Index lines = 0;
  for (Index start = 0; start < line; ++start) {
    lines += by_start[slot(start)] * ((start + runs.length + line - 1) / line);
  }
  return lines;
}

/// The lines of one array, for views that share some.
class LineSet {
 public:
  LineSet(const Array& array, Index line)
      : element_size_(array.element_size()),
        line_(line),
        is_marked_(static_cast<std::size_t>(array.allocated() * element_size_ / line + 1)) {}

  /// Returns how many of the view's lines are new.
  Index add(const Layout& view) {
    const Runs runs = runs_of(view, element_size_, line_);
    return add(runs, runs.starts.rank(), runs.starts.offset);
  }

 private:
  Index add(const Runs& runs, std::size_t axes, Index first) {
    Index added = 0;
    if (axes > 0) {
      for (Index i = 0; i < runs.starts.extents[axes - 1]; ++i) {
        added += add(runs, axes - 1, first + i * runs.starts.strides[axes - 1]);
      }
      return added;
    }
    for (Index line = first / line_; line * line_ < first + runs.length; ++line) {
      added += is_marked_[static_cast<std::size_t>(line)] ? 0 : 1;
      is_marked_[static_cast<std::size_t>(line)] = true;
    }
    return added;
  }

  Index element_size_;
  Index line_;
  std::vector<bool> is_marked_;
};

// The functions below count lines, and not bytes.

Traffic ghost_lines(const Case& c, Index line) {
  const Layout whole = layout_of(c.array);
  const Boundary boundary = boundary_of(c);
  LineSet lines(c.array, line);
  Traffic traffic;
  std::vector<Layout> read;
  for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
    const Index extent = whole.extents[axis];
    const Index width = std::min(c.halo_width, extent);
    for (const std::size_t end : {0U, 1U}) {
      const Rule rule = boundary[axis].sides[end].rule;
      if (rule == Rule::skip) continue;
      const Index first = end == 0 ? 0 : extent - width;
      traffic.written += lines.add(whole.slice(axis, first, width));
      if (rule == Rule::constant) continue;
      const Index one = copied_index(rule, first, extent, width);
      const Index other = copied_index(rule, first + width - 1, extent, width);
      read.push_back(whole.slice(axis, std::min(one, other), std::abs(one - other) + 1));
    }
  }
  for (const Layout& layers : read) traffic.read += lines.add(layers);
  return traffic;
}

Traffic message_lines(const Case& c, Index line) {
  LineSet lines(*c.source, line);
  Traffic traffic{0, lines_of(layout_of(c.array), c.array.element_size(), line)};
  for (const Layouts& message : copies_of(c)) traffic.read += lines.add(message[2]);
  return traffic;
}

/// The lines of `operand` that hold a selected element.
Index selected_lines(const Case& c, const Layout& operand, Index line) {
  const auto lines = static_cast<double>(lines_of(operand, c.array.element_size(), line));
  // How many elements of the mask decide each line, independently of each other.
  double draws = static_cast<double>(operand.count()) / lines;
  if (c.mask_arrangement == Arrangement::per_row && operand.rank() > 0) {
    draws /= static_cast<double>(operand.extents[fastest_first(layout_of(c.array))[0]]);
  }
  const bool is_broadcast = std::count(operand.strides.begin(), operand.strides.end(), 0) > 0;
  if (c.mask == MaskKind::runs || is_broadcast) draws = 1;
  return std::llround(lines * (1 - std::pow(1 - chance_of(c.mask), std::max(draws, 1.0))));
}

/// `rows` with the first row, or run of rows, of each group in place of the listed ones.
Layout evenly_listed(const Case& c, Layout rows) {
  rows.extents.push_back(c.index_run);
  rows.strides.push_back(rows.strides[0]);
  rows.extents[0] /= c.index_run;
  rows.strides[0] *= c.index_run * c.rows_per_index;
  return rows;
}

Traffic element_lines(const Case& c, Index line) {
  Layouts operands = operands_of(c);
  Traffic traffic;
  if (c.has_mask()) traffic.read = lines_of(operands[1], c.mask_bytes, line);
  if (c.has_indices()) {
    traffic.read = lines_of(operands[1], sizeof(std::int32_t), line);
    Layout& listed = operands[c.operation == Operation::gather ? 2 : 0];
    listed = evenly_listed(c, listed);
  }
  const auto lines = [&](const Layout& operand) {
    return c.has_mask() ? selected_lines(c, operand, line)
                        : lines_of(operand, c.array.element_size(), line);
  };
  if (c.has_source()) traffic.read += lines(operands[2]);
  traffic.written = c.part == stridefill::Part::upper ? bytes_of(c) / line : lines(operands[0]);
  return traffic;
}

}  // namespace

Traffic traffic_of(const Case& c, Index line_bytes) {
  const Traffic lines = c.has_ghosts()                        ? ghost_lines(c, line_bytes)
                        : c.operation == Operation::pack_halo ? message_lines(c, line_bytes)
                                                              : element_lines(c, line_bytes);
  return {lines.read * line_bytes, std::max<Index>(lines.written, 1) * line_bytes};
}

}  // namespace perf
