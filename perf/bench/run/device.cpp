#include "run/device.hpp"

#include <unistd.h>

#include <stridefill/backends.hpp>

namespace perf {

Device open_device(const std::string& backend) {
  Device device{stridefill::make_queue(backend), backend, ""};
  // The rest is left to the system and to the file cache, which it would have to give up.
  device.free_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 4 * 3;
  device.is_gpu = is_gpu_backend(backend);
  if (backend == "host" || backend == "serial") {
    device.share_out = [](Index count, const RangeWork& work) { work(0, count); };
  }
  // This stands where a shared stridefill keeps its Kokkos to itself, so that it cannot be asked.
  if (backend == "openmp" || backend == "threads") {
    device.threads = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  }
#ifdef PERF_HAS_KOKKOS
  inspect_kokkos(device);
#endif
#ifdef PERF_HAS_OPENCL
  inspect_opencl(device);
#endif
  return device;
}

}  // namespace perf
