/// \file
/// Numbers that a loop's compiler may or may not know, and functions that a GPU may call.
#pragma once

#include <climits>

#include "cases/array_syntax.hpp"

// KOKKOS_INLINE_FUNCTION, for the headers that also serve without Kokkos.
#if defined(__HIP__)
#define PERF_FUNCTION __attribute__((host, device)) inline
#elif defined(__CUDACC__)
#define PERF_FUNCTION __host__ __device__ inline
#else
#define PERF_FUNCTION inline
#endif

namespace perf {

/// As a template argument: a number that is known only at run time.
inline constexpr int any = INT_MIN;

template <int Known>
PERF_FUNCTION Index known_or(Index at_run_time) {
  return Known == any ? at_run_time : Known;
}

inline bool agrees(int known, Index actual) { return known == any || known == actual; }

}  // namespace perf
