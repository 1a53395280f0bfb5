#include "backends/kokkos/transfer_threads.hpp"

#include <stridefill/kokkos.hpp>

#include "backends/kokkos/family.hpp"
#include "backends/kokkos/lifetime.hpp"

namespace stridefill::detail {

#ifdef KOKKOS_ENABLE_OPENMP

int transfer_threads() {
  static const int threads = concurrency_of(OpenMPSpace(), 0);  // Making an instance allocates.
  return threads;
}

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

Backend* running_transfer_threads() {
  if (KOKKOS_VERSION < 40400 || !kokkos_is_running() || KokkosForks::has_lost_runtime() ||
      transfer_threads() == 1) {
    return nullptr;
  }
  static const Queue queue = transfer_queue();
  return queue.backend().get();
}

}  // namespace stridefill::detail
