#include "layout.hpp"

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

}  // namespace perf
