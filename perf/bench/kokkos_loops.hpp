/// \file
/// The `parallel_for` that a Kokkos user writes for a layout, with the rank known at run time.
/// A body takes the offsets of one element in the destination, the mask and the source.
#pragma once

#include <algorithm>

#include "kokkos_spaces.hpp"

namespace perf {

/// `nest_loops`' result in a form that a device can hold. Axes past the rank have extent 1.
struct Loops {
  explicit Loops(const Layouts& nest) : rank(static_cast<int>(nest[0].rank())) {
    std::fill_n(extents, stridefill::max_rank, 1);
    std::copy(nest[0].extents.begin(), nest[0].extents.end(), extents);
    for (std::size_t i = 0; i < nest.size(); ++i) {
      offsets[i] = nest[i].offset;
      std::copy(nest[i].strides.begin(), nest[i].strides.end(), strides[i]);
    }
  }

  /// Adds to `at` the offsets of position `flat` among the axes from `first_axis` on.
  template <class Flat>
  KOKKOS_INLINE_FUNCTION void advance(Index (&at)[3], Flat flat, int first_axis) const {
    // A constant trip count lets a GPU compiler unroll, and so keep these arrays out of memory.
    for (int axis = first_axis; axis < stridefill::max_rank; ++axis) {
      if (axis >= rank) break;
      const auto extent = static_cast<Flat>(extents[axis]);
      const Flat rest = axis + 1 < rank ? flat / extent : 0;
      const auto index = static_cast<Index>(flat - rest * extent);
      for (int i = 0; i < 3; ++i) at[i] += index * strides[i][axis];
      flat = rest;
    }
  }

  int rank;
  Index extents[stridefill::max_rank] = {};
  Index offsets[3] = {};
  Index strides[3][stridefill::max_rank] = {};
};

/// Contiguous operands: `if (mask(i)) a(i) = value`.
template <class Body>
struct ContiguousLoop {
  KOKKOS_INLINE_FUNCTION void operator()(Index i) const { body(offset + i, i, i); }

  Body body;
  Index offset;
};

/// On a GPU: a thread per element, neighbours along the destination's fastest axis.
template <class Body>
struct FlatLoop {
  KOKKOS_INLINE_FUNCTION void operator()(Index flat) const {
    Index at[3] = {loops.offsets[0], loops.offsets[1], loops.offsets[2]};
    if (fits_32_bits) {
      loops.advance(at, static_cast<std::uint32_t>(flat), 0);
    } else {
      loops.advance(at, flat, 0);
    }
    body(at[0], at[1], at[2]);
  }

  Body body;
  Loops loops;
  bool fits_32_bits;
};

/// On a CPU: plain nested loops over a tile of the two fastest axes, as `MDRangePolicy` makes.
template <class Body>
struct TiledLoop {
  /// Enough to hide the cost of finding a tile, and few enough to keep all threads busy.
  static constexpr Index tile_size = 4096;

  TiledLoop(const Body& element_body, const Loops& nest)
      : body(element_body),
        loops(nest),
        width(std::min(nest.extents[0], tile_size)),
        height(tile_size / width),
        across((nest.extents[0] + width - 1) / width),
        down((nest.extents[1] + height - 1) / height) {}

  void operator()(Index tile) const {
    Index at[3] = {loops.offsets[0], loops.offsets[1], loops.offsets[2]};
    loops.advance(at, tile / (across * down), 2);
    const Index left = tile % across * width;
    const Index top = tile / across % down * height;
    const Index right = std::min(left + width, loops.extents[0]);
    const Index bottom = std::min(top + height, loops.extents[1]);
    // Local copies, which stores of bytes cannot alias.
    const Body local = body;
    const Index step[3] = {loops.strides[0][0], loops.strides[1][0], loops.strides[2][0]};
    const Index pitch[3] = {loops.strides[0][1], loops.strides[1][1], loops.strides[2][1]};
    for (Index y = top; y < bottom; ++y) {
      for (Index x = left; x < right; ++x) {
        local(at[0] + y * pitch[0] + x * step[0], at[1] + y * pitch[1] + x * step[1],
              at[2] + y * pitch[2] + x * step[2]);
      }
    }
  }

  Body body;
  Loops loops;
  Index width, height;  ///< Of a tile.
  Index across, down;   ///< How many tiles a plane has.
};

template <class Space, class Body>
Work loop_over(const Space& space, const Case& c, const Body& body) {
  const Layouts nest = nest_loops(operands_of(c));
  const Index count = nest[0].count();
  const auto is_run = [](const Layout& operand) { return operand.strides == Indices{1}; };
  if (std::all_of(nest.begin(), nest.end(), is_run)) {
    return launch(space, count, ContiguousLoop<Body>{body, nest[0].offset});
  }
  const Loops loops(nest);
  if constexpr (is_host_space<Space>) {
    const TiledLoop<Body> tiled(body, loops);
    const Index planes = count / (loops.extents[0] * loops.extents[1]);
    return launch(space, planes * tiled.across * tiled.down, tiled);
  } else {
    return launch(space, count, FlatLoop<Body>{body, loops, count <= UINT32_MAX});
  }
}

}  // namespace perf
