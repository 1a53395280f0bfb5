#include "backends/kokkos/transfer_threads.hpp"

#include <stridefill/kokkos.hpp>

namespace stridefill::detail {

#ifdef KOKKOS_ENABLE_OPENMP

int transfer_threads() { return concurrency_of(OpenMPSpace(), 0); }

Queue transfer_queue() {
#if KOKKOS_VERSION >= 40400
  // The kernels of one instance take turns, so this is an instance of its own.
  return Queue(OpenMPSpace(transfer_threads()));
#else
  return Queue(OpenMPSpace());
#endif
}

#else

int transfer_threads() { return 1; }

Queue transfer_queue() { return host_queue(); }

#endif

}  // namespace stridefill::detail
