#pragma once

#include "kernels/kokkos/intrinsics.hpp"

namespace stridefill::detail::grid {

/// A sub-group of 32; see `holds_for_many`. A kernel that was compiled for another size does not
/// vote.
struct SyclWarp {
  static constexpr int shift = 5;

#if defined(__SYCL_DEVICE_ONLY__) && defined(SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES)
  KOKKOS_FORCEINLINE_FUNCTION static int count(bool condition) {
    const auto group = sycl::ext::oneapi::this_work_item::get_sub_group();
    if (group.get_max_local_range()[0] != 1 << shift) return 0;
    return sycl::reduce_over_group(group, condition ? 1 : 0, sycl::plus<int>());
  }
  KOKKOS_FORCEINLINE_FUNCTION static uint32_t from_lane(uint32_t value, uint32_t lane) {
    return sycl::select_from_group(sycl::ext::oneapi::this_work_item::get_sub_group(), value, lane);
  }
#else
  KOKKOS_FORCEINLINE_FUNCTION static int count(bool /*condition*/) { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION static uint32_t from_lane(uint32_t value, uint32_t /*lane*/) {
    return value;
  }
#endif
};

}  // namespace stridefill::detail::grid
