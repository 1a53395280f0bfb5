#pragma once

#include <exception>
#include <string>

#include "backends/kokkos/device_runtime.hpp"
#include "backends/kokkos/grid_backend.hpp"

namespace stridefill::detail {

/// The grid kernels under a vendor's name: "cuda", "hip" or "sycl".
template <class Space, class Runtime = DeviceRuntime<Space>>
class GpuBackend final : public GridBackend<Space> {
 public:
  using GridBackend<Space>::GridBackend;

  const char* name() const override { return Runtime::backend_name; }
  std::string device_name() const override { return Runtime::device_name(this->space()); }

  Policy default_policy() const override {
    Policy policy = GridBackend<Space>::default_policy();
    Runtime::adjust_policy(this->space(), policy);
    return policy;
  }

  void fence() override {
    const KeepCurrentDevice<Space> keep;
    try {
      GridBackend<Space>::fence();
    } catch (const std::exception& error) {
      fail(ErrorCode::device, "fence", "the queue's work failed: ", error.what());
    }
  }
};

}  // namespace stridefill::detail
