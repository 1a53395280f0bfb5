/// \file
/// The few things that the library asks of a GPU's own runtime, because Kokkos does not offer them.
#pragma once

#include <Kokkos_Core.hpp>

#include <stridefill/detail/kokkos_compatibility.hpp>

#include "backends/kokkos/vendors/plain.hpp"

#if defined(KOKKOS_ENABLE_CUDA)
#include "backends/kokkos/vendors/cuda.hpp"
#define STRIDEFILL_GPU_RUNTIME CudaRuntime
#elif defined(KOKKOS_ENABLE_HIP)
#include "backends/kokkos/vendors/hip.hpp"
#define STRIDEFILL_GPU_RUNTIME HipRuntime<GpuSpace>
#elif defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION >= 40500
#include "backends/kokkos/vendors/sycl.hpp"
#define STRIDEFILL_GPU_RUNTIME SyclRuntime
#else
#define STRIDEFILL_GPU_RUNTIME PlainRuntime
#endif

namespace stridefill::detail {

/// The runtime behind a space; `PlainRuntime` lists its members. A test can specialise it.
template <class Space>
struct DeviceRuntime : PlainRuntime {};
template <>
struct DeviceRuntime<GpuSpace> : STRIDEFILL_GPU_RUNTIME {};

/// Gives the calling thread its current GPU back at the end of a scope. Kokkos switches to an
/// instance's GPU for each launch, allocation and copy, and stays there.
template <class Space>
class KeepCurrentDevice {
 public:
  KeepCurrentDevice() = default;
  /// Also switches to the instance's GPU, which older versions of Kokkos leave to the caller.
  explicit KeepCurrentDevice(const Space& space) noexcept { Runtime::select_device(space); }
  KeepCurrentDevice(const KeepCurrentDevice&) = delete;
  KeepCurrentDevice& operator=(const KeepCurrentDevice&) = delete;
  ~KeepCurrentDevice() {
    if (Runtime::current_device() != before_) Runtime::restore_device(before_);
  }

 private:
  using Runtime = DeviceRuntime<Space>;
  decltype(Runtime::current_device()) before_ = Runtime::current_device();
};

}  // namespace stridefill::detail
