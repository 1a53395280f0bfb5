/// \file
/// The `parallel_for` that a careful Kokkos user writes for a layout, with the rank known at run
/// time. A body takes the offsets of one element in the destination, the mask and the source.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "peers/kokkos_peers.hpp"
#include "peers/kokkos_spaces.hpp"

namespace perf {

/// Divides a number below 2^31 by a multiplication and a shift, as a compiler does with a divisor
/// that it knows. For 3 it computes `n * 0xAAAAAAAB >> 33`.
struct Divider {
  explicit Divider(Index number = 1) : divisor(static_cast<int>(number)) {
    while ((Index{1} << (shift - 31)) < number) ++shift;
    multiplier = static_cast<std::uint32_t>(((Index{1} << shift) + number - 1) / number);
  }

  /// Divides `number`, and returns the remainder.
  KOKKOS_INLINE_FUNCTION int divide(int& number) const {
    const auto quotient =
        static_cast<int>(std::uint64_t{multiplier} * static_cast<std::uint32_t>(number) >> shift);
    const int remainder = number - quotient * divisor;
    number = quotient;
    return remainder;
  }

  int divisor;
  int shift = 31;
  std::uint32_t multiplier;
};

/// A result of `nest_loops` that fits 32 bits, in a form that a device can hold. Axes past the
/// rank have extent 1.
struct Loops {
  explicit Loops(const Layouts& nest) : rank(static_cast<int>(nest[0].rank())) {
    for (std::size_t i = 0; i < nest.size(); ++i) offsets[i] = nest[i].offset;
    for (std::size_t axis = 0; axis < nest[0].rank(); ++axis) {
      extents[axis] = Divider(nest[0].extents[axis]);
      for (std::size_t i = 0; i < nest.size(); ++i) {
        strides[axis][i] = static_cast<int>(nest[i].strides[axis]);
      }
    }
  }

  /// Adds to `at` the offsets of position `flat` among the axes from `first_axis` on.
  KOKKOS_INLINE_FUNCTION void advance(int (&at)[3], int flat, int first_axis) const {
    // A constant trip count lets a GPU compiler unroll, and so keep these arrays out of memory.
    for (int axis = first_axis; axis < stridefill::max_rank; ++axis) {
      const bool is_last = axis + 1 >= rank;
      const int index = is_last ? flat : extents[axis].divide(flat);
      for (int i = 0; i < 3; ++i) at[i] += index * strides[axis][i];
      if (is_last) break;
    }
  }

  int rank;
  Divider extents[stridefill::max_rank] = {Divider(), Divider(), Divider(), Divider(),
                                           Divider(), Divider(), Divider(), Divider()};
  int strides[stridefill::max_rank][3] = {};
  Index offsets[3] = {};
};

/// Contiguous operands: `if (mask(i)) a(i) = value`.
template <class Body>
struct ContiguousLoop {
  KOKKOS_INLINE_FUNCTION void operator()(int i) const {
    body(offsets[0] + i, offsets[1] + i, offsets[2] + i);
  }

  Body body;
  Index offsets[3];
};

/// An iteration for each element, with neighbours along the destination's fastest axis.
template <class Body>
struct FlatLoop {
  KOKKOS_INLINE_FUNCTION void operator()(int flat) const {
    int at[3] = {};
    loops.advance(at, flat, 0);
    body(loops.offsets[0] + at[0], loops.offsets[1] + at[1], loops.offsets[2] + at[2]);
  }

  Body body;
  Loops loops;
};

/// On a CPU: plain nested loops over a tile of the two fastest axes, as `MDRangePolicy` makes.
template <class Body>
struct TiledLoop {
  /// Enough to hide the cost of finding a tile, and few enough to keep all threads busy.
  static constexpr int tile_size = 4096;

  /// Square tiles keep a transposed source's lines in the cache until they are used up.
  static constexpr int square_side = 64;

  static bool transposes(const Loops& nest) {
    const int down_the_source = std::abs(nest.strides[1][2]);
    return down_the_source > 0 && down_the_source < std::abs(nest.strides[0][2]);
  }

  TiledLoop(const Body& element_body, const Loops& nest)
      : body(element_body),
        loops(nest),
        columns(nest.extents[0].divisor),
        rows(nest.extents[1].divisor),
        width(std::min(columns, transposes(nest) ? square_side : tile_size)),
        height(tile_size / width),
        across((columns + width - 1) / width),
        down((rows + height - 1) / height) {}

  void operator()(int tile) const {
    int plane[3] = {};
    loops.advance(plane, tile / (across * down), 2);
    const int left = tile % across * width;
    const int top = tile / across % down * height;
    const int right = std::min(left + width, columns);
    const int bottom = std::min(top + height, rows);
    const int* const step = loops.strides[0];
    for (Index y = top; y < bottom; ++y) {
      Index row[3];
      for (int i = 0; i < 3; ++i) row[i] = loops.offsets[i] + plane[i] + y * loops.strides[1][i];
      for (Index x = left; x < right; ++x) {
        body(row[0] + x * step[0], row[1] + x * step[1], row[2] + x * step[2]);
      }
    }
  }

  Body body;
  Loops loops;
  int columns, rows;  ///< Of a plane.
  int width, height;  ///< Of a tile.
  int across, down;   ///< How many tiles a plane has.
};

/// Each thread runs the loop that a `RangePolicy` gives it. Only the call that starts the threads
/// goes through Kokkos, so a functor is compiled once, and not for each execution space.
template <class Functor>
Work host_range(const Device& device, Index count, const Functor& functor) {
  const RangeWork range = [functor](Index begin, Index end) {
    const Functor local = functor;  // Stores of bytes cannot alias a local copy.
    for (auto i = static_cast<int>(begin); i < static_cast<int>(end); ++i) local(i);
  };
  return {[&device, count, range] { device.share_out(count, range); }};
}

#ifdef PERF_HAS_GPU
/// One `RangePolicy` with a 32-bit index.
template <class Functor>
Work gpu_range(Index count, const Functor& functor) {
  const Kokkos::RangePolicy<Kokkos::DefaultExecutionSpace, Kokkos::IndexType<int>> range(
      0, static_cast<int>(count));
  return {[range, functor] { Kokkos::parallel_for("peer", range, functor); }};
}
#endif

/// The range of a lambda that is written for a GPU. In a build without one, the CPU runs it.
template <class Functor>
Work gpu_lambda([[maybe_unused]] const Device& device, Index count, const Functor& functor) {
#ifdef PERF_HAS_GPU
  return gpu_range(count, functor);
#else
  return host_range(device, count, functor);
#endif
}

template <class Functor>
Work flat_range(const Device& device, Index count, const Functor& functor) {
#ifdef PERF_HAS_GPU
  if (device.is_gpu) return gpu_range(count, functor);
#endif
  return host_range(device, count, functor);
}

/// A flat range on a GPU. On a CPU nobody divides for each element, so there it is tiles.
template <class Body>
Work strided_range(const Device& device, const Layouts& nest, const Body& body) {
  const Index count = nest[0].count();
#ifdef PERF_HAS_GPU
  if (device.is_gpu) return gpu_range(count, FlatLoop<Body>{body, Loops(nest)});
#endif
  const TiledLoop<Body> loop(body, Loops(nest));
  const Index planes = count / (Index{loop.columns} * loop.rows);
  return host_range(device, planes * loop.across * loop.down, loop);
}

/// Runs `body` for each element of `operands`: in one launch, unless 32 bits are too few.
template <class Body>
Work loop_over(const Device& device, const Layouts& operands, const Body& body) {
  std::vector<Work> launches;
  for (const Layouts& nest : cut_for_32_bits(nest_loops(operands))) {
    if (is_one_run(nest)) {
      const ContiguousLoop<Body> loop{body, {nest[0].offset, nest[1].offset, nest[2].offset}};
      launches.push_back(flat_range(device, nest[0].count(), loop));
    } else {
      launches.push_back(strided_range(device, nest, body));
    }
  }
  return in_turn(launches);
}

}  // namespace perf
