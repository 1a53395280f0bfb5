#include "cases/layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>

namespace perf {

Index Layout::count() const {
  return std::accumulate(extents.begin(), extents.end(), Index{1}, std::multiplies<>());
}

Index Layout::offset_at(const Indices& index) const {
  return std::inner_product(index.begin(), index.end(), strides.begin(), offset);
}

Index Layout::end() const {
  Index last = offset;
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    last += std::max<Index>(0, (extents[axis] - 1) * strides[axis]);
  }
  return last + 1;
}

Layout Layout::slice(std::size_t axis, Index first, Index length) const {
  Layout part = *this;
  part.offset += first * strides[axis];
  part.extents[axis] = length;
  return part;
}

Layout layout_of(const Array& array) {
  Indices extents;
  for (const Axis& axis : array.axes) extents.push_back(axis.extent);
  const Layout whole = packed(extents, {array.order.rbegin(), array.order.rend()});

  Layout layout;
  for (std::size_t i = 0; i < array.axes.size(); ++i) {
    const Axis& axis = array.axes[i];
    layout.offset += axis.first * whole.strides[i];
    if (axis.fixed) continue;
    layout.extents.push_back(axis.count);
    layout.strides.push_back(axis.step * whole.strides[i]);
  }
  return layout;
}

std::vector<std::size_t> fastest_first(const Layout& layout) {
  std::vector<std::size_t> axes(layout.rank());
  std::iota(axes.begin(), axes.end(), 0);
  std::sort(axes.begin(), axes.end(), [&](std::size_t a, std::size_t b) {
    return std::abs(layout.strides[a]) < std::abs(layout.strides[b]);
  });
  return axes;
}

Layout packed(const Indices& extents, const std::vector<std::size_t>& axes) {
  Layout layout{0, extents, Indices(extents.size(), 0)};
  Index stride = 1;
  for (const std::size_t axis : axes) {
    layout.strides[axis] = stride;
    stride *= extents[axis];
  }
  return layout;
}

Layouts nest_loops(const Layouts& operands) {
  const Layout& destination = operands[0];
  Layouts loops;
  for (std::size_t i = 0; i < loops.size(); ++i) loops[i].offset = operands[i].offset;

  for (const std::size_t axis : fastest_first(destination)) {
    const Index extent = destination.extents[axis];
    if (extent == 1) continue;
    const Index direction = destination.strides[axis] < 0 ? -1 : 1;
    bool merges = loops[0].rank() > 0;
    for (std::size_t i = 0; merges && i < loops.size(); ++i) {
      merges = direction * operands[i].strides[axis] ==
               loops[i].strides.back() * loops[i].extents.back();
    }
    for (std::size_t i = 0; i < loops.size(); ++i) {
      const Index stride = operands[i].strides[axis];
      if (direction < 0) loops[i].offset += (extent - 1) * stride;
      if (merges) {
        loops[i].extents.back() *= extent;
      } else {
        loops[i].extents.push_back(extent);
        loops[i].strides.push_back(direction * stride);
      }
    }
  }
  for (Layout& loop : loops) {
    if (loop.rank() == 0) loop = {loop.offset, {1}, {1}};
  }
  return loops;
}

std::vector<Layouts> cut_for_32_bits(const Layouts& loops) {
  // Leaves room for an index that steps past the end by a whole grid.
  constexpr Index most = INT32_MAX - (1 << 26);
  bool fits = true;
  Index widest_span = 0;
  std::size_t widest = 0;
  for (const Layout& loop : loops) {
    Index total = 0;
    for (std::size_t axis = 0; axis < loop.rank(); ++axis) {
      const Index span = (loop.extents[axis] - 1) * std::abs(loop.strides[axis]);
      total += span;
      if (span > widest_span) {
        widest_span = span;
        widest = axis;
      }
    }
    fits = fits && total <= most;
  }
  // No two elements of a destination share an offset, so its span also bounds the count.
  if (fits) return {loops};

  const Index extent = loops[0].extents[widest];
  Layouts low = loops;
  Layouts high = loops;
  for (std::size_t i = 0; i < loops.size(); ++i) {
    low[i] = loops[i].slice(widest, 0, extent / 2);
    high[i] = loops[i].slice(widest, extent / 2, extent - extent / 2);
  }
  std::vector<Layouts> parts = cut_for_32_bits(low);
  for (const Layouts& part : cut_for_32_bits(high)) parts.push_back(part);
  return parts;
}

bool is_one_run(const Layouts& loops) {
  return std::all_of(loops.begin(), loops.end(),
                     [](const Layout& loop) { return loop.strides == Indices{1}; });
}

}  // namespace perf
