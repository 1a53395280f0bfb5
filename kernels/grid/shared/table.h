/// \file
/// How a thread finds its job in the table of a batch. For C++ and OpenCL C.
///
/// The threads of a launch are counted in *units* of one warp, and each job has a range of units.
#ifndef STRIDEFILL_GRID_TABLE_H
#define STRIDEFILL_GRID_TABLE_H

#ifndef __OPENCL_VERSION__
#include "core/plan/two_languages.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

/// One launch of a batch: where its parts lie in the table, in bytes.
typedef struct Launch {
  uint64_t threads;
  uint64_t slots;  ///< A `Slot` for each job.
  uint64_t index;  ///< The job at every 2^`index_shift`th unit, and one more.
  uint32_t index_shift;
  uint32_t unit_shift;  ///< A unit has 2 to this power threads.
} Launch;

// The structs here have tags as well as typedefs, since nvcc cannot destroy one that has none.
typedef struct Slot {
  uint32_t first_unit;
  /// Where the job lies, in steps of 8 bytes. Its axes follow it closely, and then its patterns or
  /// its rules.
  uint32_t job;
  uint16_t kernel_number;
  uint16_t buffers[3];  ///< On OpenCL, the argument that holds each operand.
} Slot;

/// A thread's job, and its number among that job's threads.
typedef struct TabledJob {
  STRIDEFILL_IN_JOB Slot* slot;
  STRIDEFILL_IN_JOB uint8_t* place;
  uint32_t thread;
} TabledJob;

/// The index narrows the search to a step or two.
STRIDEFILL_FUNCTION TabledJob find_job(STRIDEFILL_IN_JOB uint8_t* table, const Launch* launch,
                                       uint64_t thread) {
  const uint32_t unit = (uint32_t)(thread >> launch->unit_shift);
  STRIDEFILL_IN_JOB Slot* slots = (STRIDEFILL_IN_JOB Slot*)(table + launch->slots);
  STRIDEFILL_IN_JOB uint32_t* index = (STRIDEFILL_IN_JOB uint32_t*)(table + launch->index);
  uint32_t low = index[unit >> launch->index_shift];
  uint32_t high = index[(unit >> launch->index_shift) + 1];
  while (low < high) {
    const uint32_t middle = high - (high - low) / 2;
    if (slots[middle].first_unit <= unit) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  const TabledJob job = {slots + low, table + (uint64_t)8 * slots[low].job,
                         (uint32_t)thread - (slots[low].first_unit << launch->unit_shift)};
  return job;
}

STRIDEFILL_END_NAMESPACE
#endif
