/// \file
/// The Kokkos kernels that an expert writes for conversions, sums and walls.
#pragma once

#include "peers/kokkos_spaces.hpp"

namespace perf::arithmetic {

/// The ghost layers on each side of a cube.
inline constexpr int width = 2;

/// Calls `body(row, i)`: on a GPU with a thread for each, and on a CPU with a loop for each row.
template <class Space, class Body>
void for_rows(const Space& space, int rows, int length, const Body& body) {
  using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;
  const auto divisor = static_cast<unsigned>(length);
  const bool has_loops = is_host_space<Space>;
  Kokkos::parallel_for(
      "peer", Range(space, 0, has_loops ? rows : rows * length), KOKKOS_LAMBDA(int item) {
        if (is_host_space<Space>) {
          for (int i = 0; i < length; ++i) body(item, i);
        } else {
          const auto number = static_cast<unsigned>(item);
          body(static_cast<int>(number / divisor), static_cast<int>(number % divisor));
        }
      });
}

/// Converts into floats, or adds to doubles.
KOKKOS_INLINE_FUNCTION void take(float& to, double from) { to = static_cast<float>(from); }
KOKKOS_INLINE_FUNCTION void take(double& to, double from) { to += from; }

/// Takes the interior of a cube of this side, which has `margin` cells round it.
template <class Space, class T>
void take_cube(const Space& space, T* to, const double* from, int n, int margin) {
  const int side = n + 2 * margin;
  for_rows(
      space, n * n, n, KOKKOS_LAMBDA(int row, int k) {
        const int at = ((row / n + margin) * side + row % n + margin) * side + margin;
        take((to + at)[k], (from + at)[k]);
      });
}

template <class Space, class T>
void take_transposed(const Space& space, T* to, const double* from, int n) {
  using Tiles = Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>, Kokkos::IndexType<int>>;
  const int side = is_host_space<Space> ? 32 : 16;
  Kokkos::parallel_for(
      "peer", Tiles(space, {0, 0}, {n, n}, {side, side}),
      KOKKOS_LAMBDA(int i, int j) { take(to[i * n + j], from[j * n + i]); });
}

template <class Space>
void add_atomically(const Space& space, double* to, const int* indices, const double* from,
                    int count) {
  Kokkos::parallel_for(
      "peer", Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(space, 0, count),
      KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(to + indices[i], from[i]); });
}

/// The first and the last interior cell of a line along `Axis` of a cube, and the line's step.
template <int Axis>
struct Line {
  KOKKOS_FUNCTION Line(double* cube, std::ptrdiff_t side, int a, int b)
      : step(Axis == 2   ? 1
             : Axis == 1 ? side
                         : side * side),
        first(cube + a * (Axis == 0 ? side : side * side) + b * (Axis == 2 ? side : 1) +
              width * step),
        last(first + (side - width - width - 1) * step) {}

  std::ptrdiff_t step;
  double* first;
  double* last;
};

/// The low wall has the value 1, and the high one the slope 2 on cells of size 0.5.
template <int Axis, class Space>
void write_walls(const Space& space, double* cube, int side) {
  for_rows(
      space, side, side, KOKKOS_LAMBDA(int a, int b) {
        const Line<Axis> line(cube, side, a, b);
        for (int k = 0; k < width; ++k) {
          line.first[-(k + 1) * line.step] = 2 - line.first[k * line.step];
          line.last[(k + 1) * line.step] = line.last[-k * line.step] + (2 * k + 1);
        }
      });
}

template <int Axis, class Space>
void add_periodic_ghosts(const Space& space, double* cube, int side) {
  for_rows(
      space, side, side, KOKKOS_LAMBDA(int a, int b) {
        const Line<Axis> line(cube, side, a, b);
        for (int k = 0; k < width; ++k) {
          line.first[k * line.step] += line.last[(k + 1) * line.step];
          line.last[-k * line.step] += line.first[-(k + 1) * line.step];
        }
      });
}

/// Sets each element to a whole number below `range`, in no order. If `range` is a power of two, no
/// number repeats within so many elements.
template <class Space, class T>
void scramble(const Space& space, T* array, std::size_t count, unsigned range) {
  Kokkos::parallel_for(
      "set-up", Kokkos::RangePolicy<Space>(space, 0, count), KOKKOS_LAMBDA(std::size_t i) {
        unsigned bits = static_cast<unsigned>(i) * 2654435761U % range;
        bits = (bits ^ bits >> 9) * 2246822519U % range;
        array[i] = static_cast<T>(bits ^ bits >> 11);
      });
}

/// A hash of whole numbers and their places.
template <class Space, class T>
std::uint64_t hash_of(const Space& space, const T* array, std::size_t count) {
  std::uint64_t hash = 0;
  Kokkos::parallel_reduce(
      "check", Kokkos::RangePolicy<Space>(space, 0, count),
      KOKKOS_LAMBDA(std::size_t i, std::uint64_t & sum) {
        const auto number = static_cast<std::uint64_t>(static_cast<std::int64_t>(array[i]));
        const std::uint64_t mixed = (number * 0x9E3779B97F4A7C15U + i) * 0xBF58476D1CE4E5B9U;
        sum += mixed ^ mixed >> 29;
      },
      hash);
  return hash;
}

}  // namespace perf::arithmetic
