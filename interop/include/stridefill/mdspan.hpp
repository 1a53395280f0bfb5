/// \file
/// `std::mdspan`, `Kokkos::mdspan` and the reference implementation's as arrays, in any strided
/// layout. This header includes none of them. An `mdspan` is taken to be in host memory, unless its
/// accessor names a Kokkos memory space, as that of `View::to_mdspan()` does.
#pragma once

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>

#include <stridefill/stridefill.hpp>

// Only an accessor of Kokkos's leads to these, and then Kokkos has been included.
namespace Kokkos {
class HostSpace;
template <class AccessSpace, class MemorySpace>
struct SpaceAccessibility;
}  // namespace Kokkos

namespace stridefill {
namespace detail {

template <class Accessor, class = void>
inline constexpr MemoryKind accessor_memory = MemoryKind::host;

template <class Accessor>
inline constexpr MemoryKind
    accessor_memory<Accessor, std::void_t<typename Accessor::memory_space::execution_space>> =
        Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename Accessor::memory_space>::accessible
            ? MemoryKind::host
            : MemoryKind::device;

}  // namespace detail

namespace without_adl {

/// An `mdspan` over memory of the given kind, such as a device pointer. No element is touched, so
/// the accessor is never called: it must place offset `i` at `data_handle()[i]`.
template <class Span>
View<typename Span::element_type> mdspan_view(const Span& span, MemoryKind kind) {
  using T = typename Span::element_type;
  static_assert(Span::is_always_strided(), "stridefill: an mdspan needs a strided layout");
  // The handle of a managed Kokkos View also counts references, and converts to a pointer.
  static_assert(std::is_constructible_v<T*, const typename Span::data_handle_type&> &&
                    std::is_same_v<typename Span::reference, T&>,
                "stridefill: an mdspan's accessor must give plain pointers and references");
  static_assert(Span::rank() <= max_rank, "stridefill: an array has rank 8 at most");
  std::array<typename Span::index_type, Span::rank()> extents{};
  std::array<typename Span::index_type, Span::rank()> strides{};
  if constexpr (Span::rank() > 0) {
    for (std::size_t axis = 0; axis < Span::rank(); ++axis) {
      extents[axis] = span.extent(axis);
      strides[axis] = span.stride(axis);
    }
  }
  // A layout of the user's own need not map the first element to offset 0.
  T* first = static_cast<T*>(span.data_handle());
  if (!span.empty()) first += std::apply(span.mapping(), decltype(extents){});
  return view(first, extents, strides, kind);
}

}  // namespace without_adl

/// Makes an `mdspan` an array.
template <template <class, class, class, class> class Mdspan, class T, class Extents, class Layout,
          class Accessor>
struct ArrayAdapter<Mdspan<T, Extents, Layout, Accessor>,
                    std::enable_if_t<std::is_same_v<
                        typename Mdspan<T, Extents, Layout, Accessor>::extents_type, Extents>>> {
  /// The same elements.
  static View<T> view(const Mdspan<T, Extents, Layout, Accessor>& span) {
    return mdspan_view(span, detail::accessor_memory<Accessor>);
  }
};

}  // namespace stridefill
