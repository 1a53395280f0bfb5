/// \file
/// The few things that the library asks of a GPU's own runtime, because Kokkos does not offer them.
#pragma once

#include <Kokkos_Core.hpp>

#include <stridefill/detail/kokkos_compatibility.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cuda.h>
#endif

namespace stridefill::detail {

/// The answers for a space that has no current device, and that reports a failed launch by
/// throwing. CUDA and HIP replace them below, and so can a test's own space.
template <class Space>
struct DeviceRuntime {
  /// What the calling thread's GPU calls go to.
  static int current_device() noexcept { return 0; }
  static void restore_device(int /*device*/) noexcept {}
  /// Makes the instance's GPU the current one.
  static void select_device(const Space& /*space*/) noexcept {}

  /// The error that the calling thread has not yet collected, or 0.
  static int pending_error() noexcept { return 0; }
  /// Collects it, and returns its description.
  static const char* take_error() noexcept { return ""; }
};

#if defined(KOKKOS_ENABLE_CUDA)
template <>
struct DeviceRuntime<GpuSpace> {
  /// A context, not a number: on a thread that has none, going back to "GPU 0" would make one
  /// there.
  static CUcontext current_device() noexcept {
    CUcontext context = nullptr;
    cuCtxGetCurrent(&context);
    return context;
  }
  static void restore_device(CUcontext context) noexcept { cuCtxSetCurrent(context); }
  static void select_device(const GpuSpace& space) noexcept { cudaSetDevice(space.cuda_device()); }

  static int pending_error() noexcept { return cudaPeekAtLastError(); }
  static const char* take_error() noexcept { return cudaGetErrorString(cudaGetLastError()); }
};
#elif defined(KOKKOS_ENABLE_HIP)
template <>
struct DeviceRuntime<GpuSpace> {
  static int current_device() noexcept {
    int device = 0;
    static_cast<void>(hipGetDevice(&device));
    return device;
  }
  static void restore_device(int device) noexcept { static_cast<void>(hipSetDevice(device)); }
  static void select_device(const GpuSpace& space) noexcept { restore_device(space.hip_device()); }

  static int pending_error() noexcept { return hipPeekAtLastError(); }
  static const char* take_error() noexcept { return hipGetErrorString(hipGetLastError()); }
};
#endif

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
