/// \file
/// What lets one header be compiled both as C++, for the host or a GPU, and as OpenCL C.
///
/// Such a header holds plain structs, enumerations and pure functions. For OpenCL the build pastes
/// the headers together in order, so their `#include` lines are for C++ alone.
#ifndef STRIDEFILL_TWO_LANGUAGES_H
#define STRIDEFILL_TWO_LANGUAGES_H

#ifdef __OPENCL_VERSION__

typedef char int8_t;
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define STRIDEFILL_BEGIN_NAMESPACE(name)
#define STRIDEFILL_END_NAMESPACE
#define STRIDEFILL_FUNCTION static inline __attribute__((always_inline))
#define STRIDEFILL_UNROLL _Pragma("unroll")
#define STRIDEFILL_NO_UNROLL _Pragma("unroll 1")

/// Qualifies a pointer into a job's description, which lies in a batch's table or in the kernel's
/// own arguments.
#ifdef BUFFERS
#define STRIDEFILL_IN_JOB __global const
#else
#define STRIDEFILL_IN_JOB __private const
#endif

#else

#include <cstdint>

namespace stridefill::detail {
using std::int32_t;
using std::int64_t;
using std::int8_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;
}  // namespace stridefill::detail

#define STRIDEFILL_BEGIN_NAMESPACE(name) namespace name {
#define STRIDEFILL_END_NAMESPACE }
#define STRIDEFILL_IN_JOB const

#if defined(__CUDACC__) || defined(__HIP__)
#define STRIDEFILL_FUNCTION __attribute__((host, device, always_inline)) inline
#else
#define STRIDEFILL_FUNCTION __attribute__((always_inline)) inline
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define STRIDEFILL_UNROLL _Pragma("unroll")
#define STRIDEFILL_NO_UNROLL _Pragma("unroll 1")
#else
#define STRIDEFILL_UNROLL
#define STRIDEFILL_NO_UNROLL
#endif

#endif

/// An unrolled loop up to `count`, which becomes a constant only once its function is inlined.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define STRIDEFILL_UP_TO(i, count, most) \
  STRIDEFILL_UNROLL for (int i = 0; i < (most); ++i) if (i < (count))
// NOLINTEND(bugprone-macro-parentheses)

#endif
