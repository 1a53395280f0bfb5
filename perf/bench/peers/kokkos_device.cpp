// What a Kokkos execution space says about itself, and the limit on a GPU.

#include "peers/kokkos_loops.hpp"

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

/// The limit's kernel: each thread reads and writes up to four vectors of 16 bytes. It writes what
/// it read, masked by `kept`, together with `value`: so either a copy or a fill.
struct PlainKernel {
  using Vector = Pixel<U64, 2>;
  static constexpr int vectors_per_thread = 4;

  KOKKOS_INLINE_FUNCTION void operator()(int thread) const {
    Vector vectors[vectors_per_thread] = {};
    for (int k = 0; k < vectors_per_thread; ++k) {
      if (thread + k * threads < read) vectors[k] = source[thread + k * threads];
    }
    for (int k = 0; k < vectors_per_thread; ++k) {
      const U64 low = vectors[k].channels[0] & kept;
      const U64 high = vectors[k].channels[1] & kept;
      // The second test never holds, but the compiler must keep the load for it.
      if (thread + k * threads < written || (low | high) != 0) {
        destination[thread + k * threads] = Vector{{low | value, high | value}};
      }
    }
  }

  Vector* destination;
  const Vector* source;
  Index read, written, threads;
  U64 kept, value;
};

namespace {

Work plain_kernel(const Device& device, const Case& plain, const Handles& handles) {
  constexpr Index size = sizeof(PlainKernel::Vector);
  const bool copies = plain.has_source();
  PlainKernel kernel{};
  kernel.destination = static_cast<PlainKernel::Vector*>(handles.destination);
  kernel.source = static_cast<const PlainKernel::Vector*>(handles.source);
  kernel.written = bytes_of(plain) / size;
  kernel.read = copies ? kernel.written : plain.bytes_also_read / size;
  // Whole groups of 64 threads keep each of their accesses on whole lines.
  kernel.threads =
      (std::max(kernel.read, kernel.written) / PlainKernel::vectors_per_thread / 64 + 1) * 64;
  kernel.kept = copies ? ~U64{0} : 0;
  kernel.value = copies ? 0 : fill_element(plain)[0] * U64{0x0101010101010101};
  return gpu_lambda(device, kernel.threads, kernel);
}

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

void add_gpu_limits(const Device& device, const Case& plain, Implementations& list) {
  list.push_back({"plain kernel", [&device, &plain](const Handles& handles) {
                    return plain_kernel(device, plain, handles);
                  }});
#ifdef PERF_HAS_GPU
  if (plain.bytes_also_read > 0) return;
  const auto size = static_cast<std::size_t>(bytes_of(plain));
  const unsigned char value = fill_element(plain)[0];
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
