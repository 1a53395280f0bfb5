#pragma once

#include <type_traits>

#include "backends/kokkos/device_runtime.hpp"
#include "kernels/grid/device.hpp"
#include "kernels/kokkos/functors.hpp"

namespace stridefill::detail {

/// The facts of an instance's GPU. A host space, on which tests run the grid kernels, poses as a
/// small one.
template <class Space>
grid::Device grid_device_of([[maybe_unused]] const Space& space) {
  GpuFacts facts{32, 128, std::int64_t{1} << 20, 1};
  if constexpr (std::is_same_v<Space, GpuSpace>) facts = DeviceRuntime<Space>::facts(space);
  return {grid::widest_gpu_store, grid::warp_shift,     true, facts.sector_bytes, facts.line_bytes,
          facts.cache_bytes,      facts.multiprocessors};
}

}  // namespace stridefill::detail
