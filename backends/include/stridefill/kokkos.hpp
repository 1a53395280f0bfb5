/// \file
/// The interface, with Kokkos execution space instances as queues and Kokkos Views as arrays.
///
/// - On `OpenMP` and `Serial`, from Kokkos 4.4 on, a call waits for a kernel that another thread is
///   running on the same instance, as `parallel_for` does.
/// - On `HPX`, or a host space of your own, each call is one `parallel_for` over a `RangePolicy`,
///   and then a fence of that instance. `OpenACC` and `OpenMPTarget` are not supported.
/// - A call runs on its queue's GPU, and leaves the thread's current GPU as it was. If the process
///   sees several GPUs, a queue asks the driver where each pointer lies. CUDA then refuses another
///   GPU's memory unless peer access is enabled, and HIP unless the two can be peers.
/// - A launch that CUDA or HIP refuses throws `Error` with the code `device`. An error that your
///   own code left pending stays pending.
/// - A call throws while Kokkos is not running.
/// - A View of `Kokkos::Array`s has those as its elements. With an older Kokkos that stores their
///   components apart, it needs `LayoutRight`.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <stridefill/detail/any_host_space.hpp>
#include <stridefill/detail/kokkos_compatibility.hpp>
#include <stridefill/stridefill.hpp>

namespace stridefill {

namespace detail {

template <class MemorySpace>
constexpr MemoryKind memory_kind() noexcept {
  if (!Kokkos::SpaceAccessibility<Kokkos::HostSpace, MemorySpace>::accessible) {
    return MemoryKind::device;
  }
  return Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, MemorySpace>::accessible &&
                 !std::is_same_v<MemorySpace, Kokkos::HostSpace>
             ? MemoryKind::shared
             : MemoryKind::host;
}

/// Asks only what all Kokkos versions answer alike. Each field is written once: clearing the
/// descriptor first and copying it afterwards would cost as much as filling a small array.
template <class Array, int... Axes>
Descriptor describe_kokkos(const Array& array, int rank,
                           std::integer_sequence<int, Axes...> /*axes*/) {
  using T = typename Array::value_type;
  static_assert(keeps_elements_whole<Array>,
                "stridefill: in this layout, this Kokkos stores each component of a Kokkos::Array "
                "apart from the others; declare the View with LayoutRight, or as View<T*[N]>");
  return {{memory_kind<typename Array::memory_space>(),
           const_cast<void*>(static_cast<const void*>(array.data())), 0},
          element_of<T>(),
          rank,
          -1,
          false,
          false,
          {},
          {(Axes < rank ? static_cast<std::int64_t>(array.extent(Axes)) : 0)...},
          {(Axes < rank ? static_cast<std::int64_t>(array.stride(Axes) * sizeof(T)) : 0)...}};
}

/// The first `rank` axes of a Kokkos array.
///
/// An array that was never allocated still reports its compile-time shape: one element for a
/// `View<double>`, three for a `View<int[3]>`. Like `deep_copy`, this takes it to be empty. With
/// extents that were given at run time, a null pointer remains an error.
template <class Array>
View<typename Array::value_type> view_of_kokkos(const Array& array, int rank) {
  using Layout = typename Array::array_layout;
  static_assert(std::is_same_v<Layout, Kokkos::LayoutLeft> ||
                    std::is_same_v<Layout, Kokkos::LayoutRight> ||
                    std::is_same_v<Layout, Kokkos::LayoutStride>,
                "stridefill: a Kokkos View needs LayoutLeft, LayoutRight or LayoutStride");
  if ((rank == 0 || Array::traits::rank_dynamic == 0) && array.data() == nullptr) {
    Descriptor empty = describe_kokkos(array, rank, std::make_integer_sequence<int, max_rank>{});
    empty.rank = rank > 0 ? rank : 1;
    empty.extents[0] = 0;
    return View<typename Array::value_type>(empty);
  }
  return View<typename Array::value_type>(MadeBy{}, [&] {
    return describe_kokkos(array, rank, std::make_integer_sequence<int, max_rank>{});
  });
}

template <class Owner, class = void>
inline constexpr bool is_kokkos_array = false;
template <class Owner>
inline constexpr bool is_kokkos_array<Owner, std::void_t<typename Owner::traits::memory_space>> =
    true;

/// Holds `object` until the result is dropped or Kokkos is finalised, whichever comes first.
STRIDEFILL_EXPORT std::shared_ptr<const void> hold_until_finalize(
    std::shared_ptr<const void> object);

template <class Owner>
struct Keeper<Owner, std::enable_if_t<is_kokkos_array<Owner>>> {
  static std::shared_ptr<const void> keep(const Owner& owner) {
    return hold_until_finalize(std::make_shared<Owner>(owner));
  }
};

/// The library's entry points for one execution space.
template <class Space>
struct STRIDEFILL_EXPORT KokkosEntry {
  static void submit(const Space& space, const Call& call);
  static Queue wrap(const Space& space);
};

template <class Space, class Owner>
constexpr bool space_reaches() noexcept {
  if constexpr (is_kokkos_array<Owner>) {
    return Kokkos::SpaceAccessibility<Space, typename Owner::traits::memory_space>::accessible;
  } else {
    return true;
  }
}

/// The entry points for a space that the library was not built for, such as HPX or a user's own.
template <class Space>
struct OtherSpaceEntry {
  static void submit(const Space& space, const Call& call) {
    KokkosEntry<AnyHostSpace>::submit(AnyHostSpace::borrow(space), call);
  }
  static Queue wrap(const Space& space) {
    return KokkosEntry<AnyHostSpace>::wrap(AnyHostSpace::copy(space));
  }
};

template <class Space>
struct QueueAdapter<Space, std::enable_if_t<Kokkos::is_execution_space<Space>::value>>
    : std::conditional_t<is_built_in_space<Space>, KokkosEntry<Space>, OtherSpaceEntry<Space>> {
  static_assert(std::disjunction_v<std::bool_constant<is_built_in_space<Space>>, RunsOnHost<Space>>,
                "stridefill: this execution space is not supported; use Cuda, HIP, SYCL (with "
                "Kokkos 4.5 or later), or any space that runs on the host and reaches its memory");
  template <class Owner>
  static constexpr bool reaches = space_reaches<Space, Owner>();
};

template <class A, class = void>
inline constexpr bool is_dual_view = false;
template <class A>
inline constexpr bool is_dual_view<A, std::void_t<typename A::t_dev, typename A::t_host>> = true;

template <class A, class = void>
inline constexpr bool is_dynamic_view = false;
template <class A>
inline constexpr bool
    is_dynamic_view<A, std::void_t<typename A::traits, decltype(&A::chunk_size)>> = true;

template <class A, class = void>
inline constexpr bool is_scatter_view = false;
template <class A>
inline constexpr bool is_scatter_view<A, std::void_t<typename A::original_view_type>> = true;

}  // namespace detail

/// Refuses those of Kokkos's containers that are not one strided array, and says what to pass.
template <class A>
struct ArrayAdapter<A, std::enable_if_t<detail::is_dual_view<A> || detail::is_dynamic_view<A> ||
                                        detail::is_scatter_view<A>>> {
  static_assert(!detail::is_dual_view<A>,
                "stridefill: a DualView is two arrays; pass view_device() or view_host(), and call "
                "modify_device() or modify_host() if it is written");
  static_assert(!detail::is_dynamic_view<A>,
                "stridefill: a DynamicView lies in separate chunks; deep_copy it into a View, and "
                "pass that");
  static_assert(!detail::is_scatter_view<A>,
                "stridefill: a ScatterView may hold a copy for each thread; pass the View that it "
                "contributes to");
};

/// Makes a `Kokkos::View` an array, if its layout is `LayoutLeft`, `LayoutRight` or `LayoutStride`.
template <class Data, class... Properties>
struct ArrayAdapter<Kokkos::View<Data, Properties...>> {
  /// The adapted type.
  using Array = Kokkos::View<Data, Properties...>;
  /// The same elements. A View that was never allocated is empty.
  static auto view(const Array& array) {
    return detail::view_of_kokkos(array, static_cast<int>(Array::rank));
  }
  /// What a batch keeps, so that the memory outlives it.
  static const Array& owner(const Array& array) noexcept { return array; }
};

}  // namespace stridefill
