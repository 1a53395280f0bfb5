/// \file
/// Reading an index list: applying an index, and counting or reporting those out of range.
#pragma once

#include <type_traits>

#include "kernels/grid/shared/report.h"
#include "kernels/kokkos/word.hpp"

namespace stridefill::detail::grid {

KOKKOS_FORCEINLINE_FUNCTION uint64_t load_index(const Job& job, const Offsets& at) {
  return job.selector_size == 4 ? load_unsigned(4, at.selector) : load_unsigned(8, at.selector);
}

/// Moves the indexed operand, if there is one. Returns false if the index is out of range.
template <Where Place>
KOKKOS_FORCEINLINE_FUNCTION bool apply_index(const Job& job, Offsets& at) {
  static_assert(Place != where_folded, "ghost cells have a kernel of their own");
  if constexpr (Place == where_strides) {
    return true;
  } else {
    const uint64_t index = slice_of(&job, load_index(job, at));
    if (index >= job.index_limit) return false;
    (Place == where_indexed_source ? at.src : at.dst) +=
        static_cast<int64_t>(index) * job.index_stride;
    return true;
  }
}

template <int Width>
KOKKOS_FORCEINLINE_FUNCTION void count_skipped(const Job& job, Cursor cursor) {
  using Count = std::conditional_t<Width == 8, unsigned long long, unsigned>;
  Count skipped = 0;
  for (; cursor.count > 0; walk_on(&job, &cursor, 1)) {
    Offsets at = cursor.at;
    if (!apply_index<where_indexed_source>(job, at)) ++skipped;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (skipped > 0) Kokkos::atomic_add(reinterpret_cast<Count*>(job.origin.dst), skipped);
}

/// Where a launch reports an index out of range, and under which epoch.
struct Mailbox {
  int64_t address;
  uint32_t epoch;
};

/// For a thread that has skipped an index. It walks its list again to find that, so that the loops
/// which move the words have no further store between their loads, and keep only a flag.
KOKKOS_FORCEINLINE_FUNCTION void report_index(const Job& job, const GridAxis* axes, uint32_t thread,
                                              const Mailbox& mailbox) {
  if (job.reporter == 0) return;
  STRIDEFILL_NO_UNROLL
  for (Cursor cursor = start_walk(&job, axes, thread, true, false); cursor.count > 0;
       walk_on(&job, &cursor, 1)) {
    const uint64_t index = load_index(job, cursor.at);
    if (slice_of(&job, index) < job.index_limit) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    *reinterpret_cast<volatile uint64_t*>(mailbox.address) =
        report_of(index, job.selector_size, job.reporter, mailbox.epoch);
    return;
  }
}

}  // namespace stridefill::detail::grid
