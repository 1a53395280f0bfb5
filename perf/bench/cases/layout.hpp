/// \file
/// Where an operand's elements lie. Offsets and strides count elements.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "cases/array_syntax.hpp"

namespace perf {

struct Layout {
  Index offset = 0;
  Indices extents;
  Indices strides;

  std::size_t rank() const { return extents.size(); }
  Index count() const;
  Index offset_at(const Indices& index) const;
  /// One more than the largest offset.
  Index end() const;
  /// The `length` indices of one axis that start at `first`.
  Layout slice(std::size_t axis, Index first, Index length) const;
};

Layout layout_of(const Array& array);

/// The axes of `layout` in memory, fastest first.
std::vector<std::size_t> fastest_first(const Layout& layout);

/// A dense array over `axes`, fastest first. It is broadcast along the axes left out.
Layout packed(const Indices& extents, const std::vector<std::size_t>& axes);

/// The destination, the mask and the source. They have the same extents.
using Layouts = std::array<Layout, 3>;

/// The loops that a careful programmer writes over three operands: at least one, innermost first,
/// running up the destination's memory, and merged where all three are dense.
Layouts nest_loops(const Layouts& operands);

/// Whether a result of `nest_loops` is one loop that is contiguous in all three operands.
bool is_one_run(const Layouts& loops);

/// `loops` in as few parts as halving gives, such that each part's count and offsets fit an `int`.
std::vector<Layouts> cut_for_32_bits(const Layouts& loops);

}  // namespace perf
