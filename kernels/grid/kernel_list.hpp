/// \file
/// The kernels that a grid of threads has, on Kokkos and on OpenCL alike, and their numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include "core/plan/plan.hpp"
#include "kernels/grid/shared/typed_job.h"

namespace stridefill::detail::grid {

/// The most that one job writes. It keeps every index below 2^31. Larger plans go in pieces.
inline constexpr std::int64_t most_job_bytes = std::int64_t{1} << 30;

/// The bytes of arguments that OpenCL guarantees a kernel.
inline constexpr std::size_t most_argument_bytes = 1024;
/// What is left of them for a job's description, beside its operands and its other arguments.
inline constexpr std::size_t most_description_bytes = most_argument_bytes - 5 * sizeof(void*);

/// The kind of item. With `lanes` 1 it is a word of `width` bytes within a run; otherwise a vector
/// of so many neighbouring elements, each with a selector of its own.
struct Shape {
  int width;
  int lanes;
  int mask_bytes = 1;  ///< Of each lane's mask element.
};

inline constexpr Shape shapes[] = {
    // Words.
    {1, 1},
    {2, 1},
    {4, 1},
    {8, 1},
    {16, 1},
    {32, 1},
    {64, 1},
    // Vectors of a matrix, or under a mask of bytes.
    {4, 4},
    {8, 4},
    {16, 16},
    {16, 8},
    {16, 4},
    {16, 2},
    {32, 16},
    {32, 8},
    {32, 4},
    {64, 16},
    {64, 8},
    // Vectors under a wider mask: an int over any scalar, and any size over floats and doubles.
    {4, 4, 4},
    {8, 4, 4},
    {16, 4, 2},
    {16, 4, 4},
    {16, 4, 8},
    {16, 2, 2},
    {16, 2, 4},
    {16, 2, 8}};
inline constexpr int shape_count = static_cast<int>(std::size(shapes));

/// The work that a `Job` can describe.
inline constexpr Work job_works[] = {works::fill,        works::copy,     works::masked_fill,
                                     works::masked_copy, works::identity, works::indexed_fill,
                                     works::gather,      works::scatter,  works::count_skipped};

/// What one thread of a flat job takes: so many items, each of so many words of this width.
struct FlatShape {
  int width;
  int words;
  int items;
};

/// Among the shapes with the same words, those with more items come first.
inline constexpr FlatShape flat_shapes[] = {
    // Single words.
    {1, 1, 8},
    {2, 1, 8},
    {2, 1, 4},
    {2, 1, 2},
    {4, 1, 8},
    {4, 1, 4},
    {4, 1, 2},
    {4, 1, 1},
    {8, 1, 8},
    {8, 1, 4},
    {8, 1, 2},
    {8, 1, 1},
    {16, 1, 4},
    {16, 1, 2},
    {16, 1, 1},
    // Pixels.
    {1, 3, 4},
    {2, 3, 4},
    {2, 3, 2},
    {4, 3, 2},
    {8, 3, 2}};
inline constexpr int flat_shape_count = static_cast<int>(std::size(flat_shapes));
/// A flat job does the first so many of `job_works`: plain and masked fills and copies.
inline constexpr int flat_work_count = 4;

/// A job's kernel is numbered by its work, then by its shape. The other kernels follow.
inline constexpr int job_kernel_count = static_cast<int>(std::size(job_works)) * shape_count;
inline constexpr int face_kernel = job_kernel_count;
/// The tile kernel for words of one byte. Those for 2, 4, 8 and 16 follow it.
inline constexpr int first_tile_kernel = face_kernel + 1;
/// The flat kernels are numbered by their work and shape too.
inline constexpr int first_flat_kernel = first_tile_kernel + 5;
/// The typed kernels follow in the order of `TypedKernel`.
inline constexpr int first_typed_kernel = first_flat_kernel + flat_work_count * flat_shape_count;
/// A batch's table has none from here on.
inline constexpr int first_direct_typed_kernel = first_typed_kernel + typed_narrow;
inline constexpr int kernel_count = first_typed_kernel + typed_kernel_count;

constexpr Work work_of_kernel(int number) noexcept { return job_works[number / shape_count]; }
constexpr Shape shape_of_kernel(int number) noexcept { return shapes[number % shape_count]; }
constexpr int tile_width_of_kernel(int number) noexcept {
  return 1 << (number - first_tile_kernel);
}
constexpr Work flat_work_of_kernel(int number) noexcept {
  return job_works[(number - first_flat_kernel) / flat_shape_count];
}
constexpr FlatShape flat_shape_of_kernel(int number) noexcept {
  return flat_shapes[(number - first_flat_kernel) % flat_shape_count];
}

/// Whether the kernel of this number exists on a device with this widest store.
constexpr bool kernel_exists(int number, int widest_store) noexcept {
  if (number >= first_typed_kernel) return true;
  if (number >= first_flat_kernel) {
    // Only a mask makes pixels, since without one they join into runs.
    return flat_shape_of_kernel(number).words == 1 ||
           flat_work_of_kernel(number).which == which_masked;
  }
  if (number >= face_kernel) return true;
  const Work work = work_of_kernel(number);
  const Shape shape = shape_of_kernel(number);
  if (shape.width > widest_store) return false;
  switch (work.which) {
    case which_all:
      return shape.lanes == 1;
    case which_masked:
      return true;
    case which_matrix:
      return shape.mask_bytes == 1;
    case which_skipped:
      return shape.lanes == 1 && (shape.width == 4 || shape.width == 8);
  }
  return false;
}

/// The number of the job's kernel for a plan's work and this shape. Throws if there is none.
inline int job_kernel_for(const Plan& plan, const Shape& shape, int widest_store) {
  int number = 0;
  while (number < job_kernel_count && work_of_kernel(number) != plan.work) number += shape_count;
  for (int i = 0; i < shape_count && number < job_kernel_count; ++i) {
    const bool matches = shapes[i].width == shape.width && shapes[i].lanes == shape.lanes &&
                         shapes[i].mask_bytes == shape.mask_bytes;
    if (matches && kernel_exists(number + i, widest_store)) return number + i;
  }
  refuse_work(plan, "grid");
}

}  // namespace stridefill::detail::grid
