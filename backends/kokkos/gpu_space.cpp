// Compiles the grid kernels for CUDA, HIP or SYCL, whichever Kokkos has.
#include "backends/kokkos/device_check.hpp"
#include "backends/kokkos/entry.hpp"
#include "backends/kokkos/family.hpp"
#include "backends/kokkos/grid_backend.hpp"

namespace stridefill::detail {

template <>
struct BackendFor<GpuSpace> {
  using type = GridBackend<GpuSpace>;
};

template struct STRIDEFILL_EXPORT KokkosEntry<GpuSpace>;

Queue gpu_queue() { return default_instance_queue<GpuSpace>(); }

Queue gpu_stream_queue(void* stream) {
  check_kokkos_running<GpuSpace>("stream_queue");
  return KokkosEntry<GpuSpace>::wrap(instance_on_stream<GpuSpace>(stream));
}

}  // namespace stridefill::detail
