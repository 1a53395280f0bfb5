/// \file
/// From a backend's name to its execution space, and from a layout to a Kokkos View.
#pragma once

#include <cstdlib>
#include <string>

#include <stridefill/kokkos.hpp>

#include "peers/implementation.hpp"

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define PERF_HAS_GPU
#endif

namespace perf {

/// Calls `visit` with the backend's execution space, if it has one.
template <class Visit>
void with_space(const std::string& backend, const Visit& visit) {
#ifdef KOKKOS_ENABLE_SERIAL
  if (backend == "serial") visit(Kokkos::Serial());
#endif
#ifdef KOKKOS_ENABLE_OPENMP
  if (backend == "openmp") visit(Kokkos::OpenMP());
#endif
#ifdef KOKKOS_ENABLE_THREADS
  if (backend == "threads") visit(Kokkos::Threads());
#endif
#ifdef PERF_HAS_GPU
  if (is_gpu_backend(backend)) visit(Kokkos::DefaultExecutionSpace());
#endif
}

template <class Space>
inline constexpr bool is_host_space =
    std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;

template <class Space, class Functor>
Work launch(const Space& space, Index count, const Functor& functor) {
  using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;
  return {[=] { Kokkos::parallel_for("peer", Range(space, 0, count), functor); }};
}

template <class Data, class Space, class Order = Kokkos::LayoutRight>
using Unmanaged = Kokkos::View<Data, Order, Kokkos::Device<Space, typename Space::memory_space>,
                               Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// A View of the elements of a contiguous layout.
template <class T, class Space>
Unmanaged<T*, Space> contiguous_view(void* memory, const Layout& layout) {
  return Unmanaged<T*, Space>(static_cast<T*>(memory) + layout.offset,
                              static_cast<std::size_t>(layout.count()));
}

/// A View of the elements of `layout`. Kokkos has no negative strides, so those axes are turned.
template <class Data, class Space>
Unmanaged<Data, Space, Kokkos::LayoutStride> strided_view(void* memory, const Layout& layout) {
  using View = Unmanaged<Data, Space, Kokkos::LayoutStride>;
  Kokkos::LayoutStride strides;
  Index offset = layout.offset;
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    if (layout.strides[axis] < 0) offset += (layout.extents[axis] - 1) * layout.strides[axis];
    strides.dimension[axis] = static_cast<std::size_t>(layout.extents[axis]);
    strides.stride[axis] = static_cast<std::size_t>(std::abs(layout.strides[axis]));
  }
  return View(static_cast<typename View::pointer_type>(memory) + offset, strides);
}

}  // namespace perf
