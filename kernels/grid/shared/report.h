/// \file
/// How a kernel tells the host of an index out of range. For C++ and OpenCL C.
///
/// Each queue has a *mailbox* of 64 bits. A report is one store into it, so the host never sees a
/// part of one, and threads need no atomics. From the top, it holds the index in 48 bits, the
/// launch's epoch in 8, and the job's `reporter`, which is never 0, in 8.
#ifndef STRIDEFILL_GRID_REPORT_H
#define STRIDEFILL_GRID_REPORT_H

#ifndef __OPENCL_VERSION__
#include "core/plan/two_languages.h"
#endif

STRIDEFILL_BEGIN_NAMESPACE(stridefill::detail::grid)

enum {
  report_epoch_shift = 8,
  report_index_shift = 16,
};

/// Stands for any index that does not fit in a report.
#define STRIDEFILL_HUGE_INDEX (-((int64_t)1 << 47))

/// `bits` are those of an index of `size` bytes, which is taken to be signed.
STRIDEFILL_FUNCTION uint64_t report_of(uint64_t bits, int size, uint32_t reporter, uint32_t epoch) {
  int64_t index = size == 4 ? (int64_t)(int)bits : (int64_t)bits;
  if (index < STRIDEFILL_HUGE_INDEX || index >= -STRIDEFILL_HUGE_INDEX) {
    index = STRIDEFILL_HUGE_INDEX;
  }
  return (uint64_t)index << report_index_shift | epoch << report_epoch_shift | reporter;
}

STRIDEFILL_END_NAMESPACE
#endif
