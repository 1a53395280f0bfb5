// CUDA or HIP, whichever Kokkos has.
#include "backends/kokkos/entry.hpp"
#include "backends/kokkos/family.hpp"
#include "backends/kokkos/grid_backend.hpp"

namespace stridefill::detail {

class GpuBackend final : public GridBackend<GpuSpace> {
 public:
  using GridBackend::GridBackend;

#ifdef KOKKOS_ENABLE_CUDA
  using Stream = cudaStream_t;
  const char* name() const override { return "cuda"; }
  std::string device_name() const override { return space().cuda_device_prop().name; }
#else
  using Stream = hipStream_t;
  const char* name() const override { return "hip"; }
  std::string device_name() const override { return space().hip_device_prop().name; }
#endif
};

template <>
struct BackendFor<GpuSpace> {
  using type = GpuBackend;
};

template struct STRIDEFILL_EXPORT KokkosEntry<GpuSpace>;

Queue gpu_queue() { return default_instance_queue<GpuSpace>(); }

Queue gpu_stream_queue(void* stream) {
  check_kokkos_running("stream_queue");
  return KokkosEntry<GpuSpace>::wrap(GpuSpace(static_cast<GpuBackend::Stream>(stream)));
}

}  // namespace stridefill::detail
