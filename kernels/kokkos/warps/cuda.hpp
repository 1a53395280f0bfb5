#pragma once

#include "kernels/kokkos/intrinsics.hpp"

namespace stridefill::detail::grid {

/// NVIDIA's warp; see `holds_for_many`. CUDA's pass for the host has no votes.
struct CudaWarp {
  static constexpr int shift = 5;

#if defined(__CUDA_ARCH__) || !defined(__CUDACC__)
  KOKKOS_FORCEINLINE_FUNCTION static int count(bool condition) {
    return __popc(__ballot_sync(~0U, condition));
  }
  KOKKOS_FORCEINLINE_FUNCTION static uint32_t from_lane(uint32_t value, uint32_t lane) {
    return __shfl_sync(~0U, value, static_cast<int>(lane));
  }
#else
  KOKKOS_FORCEINLINE_FUNCTION static int count(bool /*condition*/) { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION static uint32_t from_lane(uint32_t value, uint32_t /*lane*/) {
    return value;
  }
#endif
};

}  // namespace stridefill::detail::grid
