/// \file
/// The functors of the typed kernels. `Which` is a `TypedKernel`.
#pragma once

#include "kernels/grid/shared/table.h"
#include "kernels/grid/shared/typed_threads.h"
#include "kernels/kokkos/indices.hpp"

namespace stridefill::detail::grid {

template <int Which>
KOKKOS_FORCEINLINE_FUNCTION void run_and_report(const void* job, uint32_t thread,
                                                const Mailbox& mailbox) {
  const uint64_t report =
      run_typed(Which, static_cast<const TypedJob*>(job), Places{0, 0, 0}, thread, mailbox.epoch);
  if (report != 0) *pointer_to<volatile uint64_t>(mailbox.address) = report;
}

/// A direct call.
template <int Which>
struct TypedJobs {
  TypedPacket packet;
  Mailbox mailbox;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint32_t thread) const {
    const uint32_t place = find_typed_job(Which, &packet, &thread);
    run_and_report<Which>(packet.words + place, thread, mailbox);
  }
};

/// One launch of a batch.
template <int Which>
struct TypedTable {
  const unsigned char* table;
  Launch launch;
  Mailbox mailbox;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(uint64_t thread) const {
    const TabledJob job = find_job(table, &launch, thread);
    run_and_report<Which>(job.place, job.thread, mailbox);
  }
};

}  // namespace stridefill::detail::grid
