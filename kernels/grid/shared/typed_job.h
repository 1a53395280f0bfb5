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
#include "kernels/grid/shared/job.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

/// The typed kernels. Each takes any of its types, since a branch that a whole launch takes alike
/// is cheap beside the memory's time.
enum TypedKernel { typed_combine, typed_scatter, typed_wall, typed_ghosts, typed_kernel_count };

enum {
  /// The items of one thread of `typed_combine`, whose loads are in flight together.
  typed_items = 8,
  /// A tile has 2 to this power items each way.
  typed_tile_shift = 5,
  /// And 2 to this power threads.
  typed_tile_threads_shift = 7,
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
  int32_t first_index;

  Numbers numbers;
  uint8_t rank;
  uint8_t selector_size;
  uint8_t reporter;
  uint8_t is_aligned;
  /// If it has tiles, a warp takes 2 to this power items along each of a few of their rows. Else 0.
  uint8_t row_shift;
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
