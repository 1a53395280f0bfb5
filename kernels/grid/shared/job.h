/// \file
/// What a grid of threads is told about a plan, and how a thread finds its place in it. For C++ and
/// OpenCL C. Ghost cells and tiles have jobs of their own, in `face_job.h` and `tile_job.h`.
///
/// A job is a space of items, each one store wide. A thread decodes its number into a position
/// once, then walks one axis for several items, so that neighbouring threads stay on neighbouring
/// addresses and the divisions are shared. Indices have 32 bits and addresses 64.
#ifndef STRIDEFILL_GRID_JOB_H
#define STRIDEFILL_GRID_JOB_H

#ifndef __OPENCL_VERSION__
#include "core/plan/work.h"
#include "kernels/grid/shared/arithmetic.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

enum {
  /// From this width on, a word may hang over the end of its run, and is then stored in part.
  ragged_width = 16,
  /// The furthest that a run's first item may start before it.
  longest_lead = 128,
  /// A plan's eight axes, and one along its run.
  most_job_axes = 9,
  /// Two values of 256 bytes, each unrolled by a word and four bytes more, in four-byte parts.
  most_pattern_parts = 2 * (256 + ragged_width + 4) / 4,
};

/// Each operand's stride or address, in bytes.
typedef struct Offsets {
  int64_t dst;
  int64_t selector;
  int64_t src;
} Offsets;

typedef struct GridAxis {
  Offsets stride;
  Divisor threads;
} GridAxis;

typedef struct Job {
  Offsets origin;
  Offsets walk;  ///< From one of a thread's items to the next.
  uint64_t index_limit;
  int64_t index_stride;

  uint32_t threads;
  uint32_t walk_extent;  ///< Items along the walked axis.
  uint32_t per_thread;   ///< The most that one thread takes.
  uint32_t column_step;  ///< How far a step of the walk moves along a run or row, in items.
  uint32_t length;       ///< Of a run in bytes, or of a row of lanes in elements.
  Divisor period;        ///< Of the pattern: the value's bytes, or a source's sign bits.
  int32_t first_index;

  uint8_t rank;
  uint8_t walk_axis;
  uint8_t block_shift;  ///< A thread's items lie 2 to this power apart.
  uint8_t has_columns;  ///< Whether axis 0 runs along the run or row.
  uint8_t selector_size;
  uint8_t lead_mask;  ///< Items start from the run's address with these bits cleared.
  uint8_t inverted;
  uint8_t zero_unselected;
  uint8_t negates;  ///< Whether a source has a pattern of sign bits.
  uint8_t skips_above_diagonal;
  uint8_t skips_below_diagonal;
  int8_t diagonal_step;  ///< A matrix's selector, from one lane to the next.
  /// Whether a thread's items start at different places in the pattern. If not, it fetches its
  /// word of the pattern once. With RGB pixels, words 16 bytes apart start at R, G, B, R and so on,
  /// so the phase moves; words 48 bytes apart all start at R.
  uint8_t phase_moves;
  /// 0, or a sector's size less one: then a sector in which a run starts or ends is prefetched
  /// before it is written.
  uint8_t prefetch_mask;
  uint8_t pattern_parts;  ///< Of one pattern. A matrix's diagonal follows its other value.
  /// 0 if an index out of range is only skipped. Otherwise one more than the operation's number.
  uint8_t reporter;
} Job;

/// A job with its axes and its unrolled patterns.
typedef struct Packet {
  Job job;
  GridAxis axes[most_job_axes];
  uint32_t pattern[most_pattern_parts];
} Packet;

/// Where a thread is on its walk.
typedef struct Cursor {
  Offsets at;
  uint32_t column;  ///< Items from the start of the run or row.
  int count;        ///< Items left, this one included.
} Cursor;

STRIDEFILL_FUNCTION Offsets moved(Offsets at, Offsets step, int steps) {
  const Offsets result = {at.dst + step.dst * steps, at.selector + step.selector * steps,
                          at.src + step.src * steps};
  return result;
}

/// Decodes a thread's number, as digits whose bases are the axes' counts of threads. A kernel that
/// says it has no selector or no source pays for no arithmetic on them.
STRIDEFILL_FUNCTION Cursor start_walk(const Job* job, STRIDEFILL_IN_JOB GridAxis* axes,
                                      uint32_t thread, bool has_selector, bool has_source) {
  Cursor cursor = {job->origin, 0, 0};
  const bool idle = thread >= job->threads;
  STRIDEFILL_NO_UNROLL
  for (int i = 0; i < job->rank; ++i) {
    const Divisor threads = {axes[i].threads.value, axes[i].threads.multiplier};
    const uint32_t rest = divide(thread, threads);
    uint32_t index = thread - rest * threads.value;
    thread = rest;
    if (i == job->walk_axis) {
      // Each block of threads takes `per_thread` blocks of items. With blocks of 4 and 2 items for
      // each, threads 0 to 3 start at items 0 to 3, and thread 4 at item 8.
      index += (index >> job->block_shift << job->block_shift) * (job->per_thread - 1);
      const int left = (int)(job->walk_extent - 1 - index) >> job->block_shift;
      cursor.count = idle ? 0 : smaller(left + 1, (int)job->per_thread);
    }
    if (i == 0 && job->has_columns) cursor.column = index;
    cursor.at.dst += axes[i].stride.dst * index;
    if (has_selector) cursor.at.selector += axes[i].stride.selector * index;
    if (has_source) cursor.at.src += axes[i].stride.src * index;
  }
  return cursor;
}

/// Moves on by so many of the thread's items.
STRIDEFILL_FUNCTION void walk_on(const Job* job, Cursor* cursor, int items) {
  cursor->at = moved(cursor->at, job->walk, items);
  cursor->column += job->column_step * (uint32_t)items;
  cursor->count -= items;
}

/// Where in its run a word starts. `address` has the low bits of the cursor's destination. A ragged
/// run's words start from an aligned address before the run, so the first offsets may be negative.
STRIDEFILL_FUNCTION int offset_in_run(const Job* job, int width, uint32_t address,
                                      uint32_t column) {
  const uint32_t along = column * (uint32_t)width;
  const uint32_t lead = width >= ragged_width ? (address - along) & job->lead_mask : 0;
  return (int)(along - lead);
}

/// Which byte of the pattern lies `offset` bytes into a run, or up to `longest_lead` before it.
STRIDEFILL_FUNCTION uint32_t phase_at(const Job* job, int offset) {
  return modulo((uint32_t)offset + longest_lead * job->period.value, job->period);
}

/// The four bytes of an unrolled pattern from byte `phase` on.
STRIDEFILL_FUNCTION uint32_t pattern_part(STRIDEFILL_IN_JOB uint32_t* pattern, uint32_t phase) {
  return four_bytes_from(pattern[phase / 4], pattern[phase / 4 + 1], phase);
}

/// The slice that an index with these bits names, counted from 0. One that is out of range gives
/// `index_limit` or more, since an index below the first wraps round.
STRIDEFILL_FUNCTION uint64_t slice_of(const Job* job, uint64_t bits) {
  const uint64_t slice = bits - (uint64_t)(int64_t)job->first_index;
  return job->selector_size == 4 ? (uint32_t)slice : slice;
}

/// Whether a matrix's element so far above the diagonal is written.
STRIDEFILL_FUNCTION bool is_written(const Job* job, int64_t distance) {
  return distance == 0 || !(distance < 0 ? job->skips_below_diagonal : job->skips_above_diagonal);
}

/// Whether a word that tiles its run exactly is the run's first or last, and leaves a part of its
/// sector unwritten. Always false where the job does not prefetch.
STRIDEFILL_FUNCTION bool ends_within_sector(const Job* job, int width, uint32_t address,
                                            uint32_t column) {
  const uint32_t offset = column * (uint32_t)width;
  const uint32_t start = offset == 0 ? address : 0;
  const uint32_t end = offset + (uint32_t)width == job->length ? address + (uint32_t)width : 0;
  return ((start | end) & job->prefetch_mask) != 0;
}

STRIDEFILL_END_NAMESPACE
#endif
