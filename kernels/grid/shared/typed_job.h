/// \file
/// What a grid of threads is told about typed work. For C++ and OpenCL C.
///
/// An item is one number, and items are numbered in the order of the destination's addresses. A
/// `TypedJob` is followed by its `GridAxis`es, and then by its `FoldedAxis`es. A wall's job goes on
/// with its two `WallRule`s and their constants.
#ifndef STRIDEFILL_GRID_TYPED_JOB_H
#define STRIDEFILL_GRID_TYPED_JOB_H

#ifndef __OPENCL_VERSION__
#include "core/plan/fold.h"
#include "core/plan/work.h"
#include "kernels/grid/shared/job.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

/// The typed kernels. The first four take any of their types, and branch on them at run time.
enum TypedKernel {
  typed_combine,
  typed_scatter,
  typed_wall,
  typed_ghosts,
  // `typed_combine` for the usual `Numbers` at aligned addresses, in a direct call. These need half
  // the registers, so twice as many loads are in flight.
  typed_narrow,
  typed_widen,
  typed_add_singles,
  typed_add_doubles,
  typed_kernel_count
};

/// What one of the kernels from `typed_narrow` on computes.
STRIDEFILL_FUNCTION Numbers numbers_of_kernel(const int which) {
  const bool adds = which == typed_add_singles || which == typed_add_doubles;
  const bool to_doubles = which == typed_widen || which == typed_add_doubles;
  const Numbers numbers = {(uint8_t)(to_doubles ? number_f64 : number_f32),
                           (uint8_t)(to_doubles == adds ? number_f64 : number_f32),
                           (uint8_t)(adds ? combine_sum : combine_replace)};
  return numbers;
}

enum {
  /// The most items of one thread, whose loads are in flight together.
  typed_items = 8,
  /// A tile has 2 to this power items each way.
  typed_tile_shift = 5,
  /// And 2 to this power threads.
  typed_tile_threads_shift = 7,
  /// A warp takes 2 to this power items along each of a few of a tile's rows.
  typed_row_shift = 4,
  /// The jobs of one launch, outside a batch: the faces of a reduction.
  most_typed_jobs = most_folded_axes,
};

typedef struct TypedJob {
  Offsets origin;
  uint64_t negated_channels;
  /// Of a scatter: `index_limit` and `index_stride`. Of a face: `gap_at` and `gap`. Of tiles: the
  /// extents of their two axes. Otherwise the `limit` is the whole extent of the axis `axis_of[0]`,
  /// of which the `GridAxis` has the first part. A thread takes one item in each part.
  int64_t limit;
  int64_t step;
  uint32_t items;  ///< Or tiles, or the items of the first part.
  /// Of a wall: the whole extent of the axis `axis_of[1]`, if that is cut into parts; or else 0.
  int32_t first_index;

  Numbers numbers;
  uint8_t rank;
  uint8_t selector_size;
  uint8_t reporter;
  uint8_t is_aligned;
  uint8_t has_tiles;
  uint8_t folded_count;
  uint8_t axis_of[most_folded_axes];  ///< The `GridAxis` of each `FoldedAxis`, or of a tile's axes.
  uint8_t own;                        ///< The `FoldedAxis` with the gap.
  uint8_t has_corners;
} TypedJob;

typedef struct FoldedAxis {
  AxisRules rules;
  int64_t ghosts[2];  ///< As in `BoundaryRules`.
  int64_t first;      ///< As in `Face`.
} FoldedAxis;

/// The jobs of a direct call.
typedef struct TypedPacket {
  uint32_t ends[most_typed_jobs];    ///< Of each job's threads. From the last job on, the most.
  uint32_t places[most_typed_jobs];  ///< Of each job, in `words`.
  uint64_t words[119];
} TypedPacket;

STRIDEFILL_END_NAMESPACE
#endif
