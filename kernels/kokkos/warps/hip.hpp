#pragma once

#include "kernels/kokkos/intrinsics.hpp"

namespace stridefill::detail::grid {

/// AMD's wavefront of 64; see `holds_for_many`. A GPU whose wavefronts have 32 threads does not
/// vote, and nor does HIP's pass for the host.
struct HipWarp {
  static constexpr int shift = 6;

#if defined(__HIP_DEVICE_COMPILE__) || !defined(__HIP__)
  KOKKOS_FORCEINLINE_FUNCTION static int count(bool condition) {
    return warpSize == 1 << shift ? static_cast<int>(__popcll(__ballot(condition))) : 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION static uint32_t from_lane(uint32_t value, uint32_t lane) {
    return __shfl(value, static_cast<int>(lane));
  }
#else
  KOKKOS_FORCEINLINE_FUNCTION static int count(bool /*condition*/) { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION static uint32_t from_lane(uint32_t value, uint32_t /*lane*/) {
    return value;
  }
#endif
};

}  // namespace stridefill::detail::grid
