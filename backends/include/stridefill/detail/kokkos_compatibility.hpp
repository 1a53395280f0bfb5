/// \file
/// Everything that differs between Kokkos versions, from 3.4 on, and between its configurations.
#pragma once

#include <Kokkos_Core.hpp>

#include <type_traits>
#include <utility>

#include <stridefill/element.hpp>

namespace stridefill {

namespace detail {

// Where a device has no half type, Kokkos makes these names aliases of float.
template <class T>
inline constexpr bool is_kokkos_half =
    sizeof(Kokkos::Experimental::half_t) == 2 && std::is_same_v<T, Kokkos::Experimental::half_t>;

template <class T>
inline constexpr bool is_kokkos_bhalf =
#if KOKKOS_VERSION >= 30600
    sizeof(Kokkos::Experimental::bhalf_t) == 2 && std::is_same_v<T, Kokkos::Experimental::bhalf_t>;
#else
    false;
#endif

}  // namespace detail

template <class T>
struct ElementTraits<T, std::enable_if_t<detail::is_kokkos_half<T>>>
    : detail::StoredAs<ElementType::f16> {};

template <class T>
struct ElementTraits<T, std::enable_if_t<detail::is_kokkos_bhalf<T>>>
    : detail::StoredAs<ElementType::bf16> {};

namespace detail {

// Each is void where this Kokkos lacks the space.
#ifdef KOKKOS_ENABLE_SERIAL
using SerialSpace = Kokkos::Serial;
#else
using SerialSpace = void;
#endif

#ifdef KOKKOS_ENABLE_OPENMP
using OpenMPSpace = Kokkos::OpenMP;
#else
using OpenMPSpace = void;
#endif

#ifdef KOKKOS_ENABLE_THREADS
using ThreadsSpace = Kokkos::Threads;
#else
using ThreadsSpace = void;
#endif

#if defined(KOKKOS_ENABLE_CUDA)
using GpuSpace = Kokkos::Cuda;
#elif defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40000
using GpuSpace = Kokkos::HIP;
#elif defined(KOKKOS_ENABLE_HIP)
using GpuSpace = Kokkos::Experimental::HIP;
#elif defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION >= 40500
using GpuSpace = Kokkos::SYCL;
#else
using GpuSpace = void;
#endif

// Host memory that the GPU's driver has pinned.
#if KOKKOS_VERSION >= 40000 && defined(KOKKOS_HAS_SHARED_HOST_PINNED_SPACE)
using GpuPinnedSpace = Kokkos::SharedHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_CUDA)
using GpuPinnedSpace = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
using GpuPinnedSpace = Kokkos::Experimental::HIPHostPinnedSpace;
#else
using GpuPinnedSpace = Kokkos::HostSpace;
#endif

template <class Space>
using PinnedSpaceOf =
    std::conditional_t<std::is_same_v<Space, GpuSpace>, GpuPinnedSpace, Kokkos::HostSpace>;

/// Whether each element of a View is contiguous. Older versions of Kokkos have a form of their own
/// for a View of `Kokkos::Array`s, whose `data()` points at a component, and which keeps the
/// components together only in `LayoutRight`.
template <class Array>
inline constexpr bool keeps_elements_whole =
    sizeof(*std::declval<const Array&>().data()) == sizeof(typename Array::value_type) ||
    Array::traits::rank == 0 || std::is_same_v<typename Array::array_layout, Kokkos::LayoutRight>;

/// The type of a size of scratch memory, which was once `int`.
using ScratchSize = decltype(Kokkos::PerTeam(0).value);

/// Whether the library holds compiled code for this execution space.
template <class Space>
inline constexpr bool is_built_in_space =
    std::disjunction_v<std::is_same<Space, SerialSpace>, std::is_same<Space, OpenMPSpace>,
                       std::is_same<Space, ThreadsSpace>, std::is_same<Space, GpuSpace>>;

/// The threads of one instance. Kokkos 4's OpenMP answers for the default instance, which it makes
/// anew, unless it is given one as an argument.
template <class Space>
auto concurrency_of(const Space& space, int /*preferred*/) -> decltype(Space::concurrency(space)) {
  return Space::concurrency(space);
}
template <class Space>
int concurrency_of(const Space& space, ...) {
  return space.concurrency();
}

/// From 4.4 on, each kernel of a Serial or OpenMP instance holds the instance's mutex, so that
/// kernels from different threads run one after another.
template <class Space>
inline constexpr bool kernels_take_turns =
#if KOKKOS_VERSION < 40400
    false;
#elif defined(KOKKOS_ENABLE_ATOMICS_BYPASS)
    std::is_same_v<Space, OpenMPSpace>;
#else
    std::is_same_v<Space, SerialSpace> || std::is_same_v<Space, OpenMPSpace>;
#endif

/// That mutex. It is not part of Kokkos's public interface, so ask `has_instance_mutex` first.
template <class Space>
auto instance_mutex_of(const Space& space)
    -> decltype((space.impl_internal_space_instance()->m_instance_mutex)) {
  return space.impl_internal_space_instance()->m_instance_mutex;
}

template <class Space, class = void>
inline constexpr bool has_instance_mutex = false;
template <class Space>
inline constexpr bool
    has_instance_mutex<Space, std::void_t<decltype(instance_mutex_of(std::declval<Space>()))>> =
        true;

/// Whether the caller is in an OpenMP parallel region from which a kernel could get no threads.
/// Kokkos 5 aborts such a launch. With nesting switched on, it allows one level.
inline bool is_in_last_parallel_region() noexcept {
#ifdef KOKKOS_ENABLE_OPENMP
  const int level = omp_get_level();
  return level > 1 || (level == 1 && omp_get_max_active_levels() <= 1);
#else
  return false;
#endif
}

/// Whether Kokkos has been finalised. Before 3.7 it cannot tell, and can be started again.
inline bool kokkos_has_stopped() noexcept {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return false;
#endif
}

}  // namespace detail
}  // namespace stridefill
