// What a Kokkos execution space says about itself, and the limit on a GPU.

#include "peers/kokkos_spaces.hpp"

namespace perf {

/// One thread's range. It is outside the unnamed namespace, where nvcc could not launch it.
struct ThreadShare {
  void operator()(Index share) const {
    (*work)(count* share / shares, count * (share + 1) / shares);
  }
  const RangeWork* work;
  Index count;
  Index shares;
};

namespace {

#if defined(KOKKOS_ENABLE_CUDA)
constexpr char gpu_memset_name[] = "cudaMemsetAsync";
constexpr char gpu_memcpy_name[] = "cudaMemcpyAsync";

void gpu_memset(const Kokkos::DefaultExecutionSpace& space, void* first, int value,
                std::size_t size) {
  cudaMemsetAsync(first, value, size, space.cuda_stream());
}

void gpu_memcpy(const Kokkos::DefaultExecutionSpace& space, void* to, const void* from,
                std::size_t size) {
  cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, space.cuda_stream());
}

void inspect_gpu(Device& device) {
  std::size_t available = 0;
  std::size_t total = 0;
  int driver = 0;
  cudaMemGetInfo(&available, &total);
  cudaDriverGetVersion(&driver);
  device.free_bytes = static_cast<Index>(available);
  device.software +=
      ", CUDA " + std::to_string(CUDART_VERSION) + " on a driver for " + std::to_string(driver);
}
#elif defined(KOKKOS_ENABLE_HIP)
constexpr char gpu_memset_name[] = "hipMemsetAsync";
constexpr char gpu_memcpy_name[] = "hipMemcpyAsync";

void gpu_memset(const Kokkos::DefaultExecutionSpace& space, void* first, int value,
                std::size_t size) {
  static_cast<void>(hipMemsetAsync(first, value, size, space.hip_stream()));
}

void gpu_memcpy(const Kokkos::DefaultExecutionSpace& space, void* to, const void* from,
                std::size_t size) {
  static_cast<void>(hipMemcpyAsync(to, from, size, hipMemcpyDefault, space.hip_stream()));
}

void inspect_gpu(Device& device) {
  std::size_t available = 0;
  std::size_t total = 0;
  int driver = 0;
  static_cast<void>(hipMemGetInfo(&available, &total));
  static_cast<void>(hipDriverGetVersion(&driver));
  device.free_bytes = static_cast<Index>(available);
  device.software += ", HIP driver " + std::to_string(driver);
}
#elif defined(KOKKOS_ENABLE_SYCL)
constexpr char gpu_memset_name[] = "sycl::queue::memset";
constexpr char gpu_memcpy_name[] = "sycl::queue::memcpy";

void gpu_memset(const Kokkos::DefaultExecutionSpace& space, void* first, int value,
                std::size_t size) {
  space.sycl_queue().memset(first, value, size);
}

void gpu_memcpy(const Kokkos::DefaultExecutionSpace& space, void* to, const void* from,
                std::size_t size) {
  space.sycl_queue().memcpy(to, from, size);
}

void inspect_gpu(Device& device) {
  namespace info = sycl::info::device;
  const sycl::device native = Kokkos::DefaultExecutionSpace().sycl_queue().get_device();
  device.free_bytes = static_cast<Index>(native.get_info<info::global_mem_size>());
  device.largest_allocation = static_cast<Index>(native.get_info<info::max_mem_alloc_size>());
  device.software += ", SYCL driver " + native.get_info<info::driver_version>();
}
#endif

template <class Space>
void inspect_space([[maybe_unused]] const Space& space, Device& device) {
  device.has_kokkos_peers = true;
  device.software = "Kokkos " + std::to_string(KOKKOS_VERSION / 10000) + "." +
                    std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
                    std::to_string(KOKKOS_VERSION % 100);
  if constexpr (is_host_space<Space>) {
    device.threads = space.concurrency();
    const Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>> threads(space, 0, device.threads);
    device.share_out = [threads](Index count, const RangeWork& work) {
      Kokkos::parallel_for("peer", threads, ThreadShare{&work, count, threads.end()});
    };
  }
}

}  // namespace

void add_gpu_limits(const Device& /*device*/, [[maybe_unused]] const Case& plain,
                    [[maybe_unused]] Implementations& list) {
#ifdef PERF_HAS_GPU
  const auto size = static_cast<std::size_t>(bytes_of(plain));
  const unsigned char value = fill_element(plain.array)[0];
  const bool copies = plain.has_source();
  list.push_back({copies ? gpu_memcpy_name : gpu_memset_name, [=](const Handles& handles) -> Work {
                    const Kokkos::DefaultExecutionSpace space;
                    void* const to = handles.destination;
                    if (copies) return {[=] { gpu_memcpy(space, to, handles.source, size); }};
                    return {[=] { gpu_memset(space, to, value, size); }};
                  }});
#endif
}

void inspect_kokkos(Device& device) {
  with_space(device.backend, [&](const auto& space) { inspect_space(space, device); });
#ifdef PERF_HAS_GPU
  if (device.is_gpu) inspect_gpu(device);
#endif
}

}  // namespace perf
