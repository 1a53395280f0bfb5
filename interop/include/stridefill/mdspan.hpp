/// \file
/// `std::mdspan`, `Kokkos::mdspan` and the reference implementation's as arrays, in any strided
/// layout. This header includes none of them. An `mdspan` is taken to be in host memory.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include <stridefill/stridefill.hpp>

namespace stridefill {

/// An `mdspan` over memory of another kind, such as a device pointer.
template <class Span>
View<typename Span::element_type> mdspan_view(const Span& span, MemoryKind kind) {
  using T = typename Span::element_type;
  static_assert(Span::is_always_strided(), "stridefill: an mdspan needs a strided layout");
  static_assert(std::is_same_v<typename Span::data_handle_type, T*> &&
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
  T* first = span.empty() ? span.data_handle() : &span[decltype(extents){}];
  return view(first, extents, strides, kind);
}

template <template <class, class, class, class> class Mdspan, class T, class Extents, class Layout,
          class Accessor>
struct ArrayAdapter<Mdspan<T, Extents, Layout, Accessor>,
                    std::enable_if_t<std::is_same_v<
                        typename Mdspan<T, Extents, Layout, Accessor>::extents_type, Extents>>> {
  static View<T> view(const Mdspan<T, Extents, Layout, Accessor>& span) {
    return mdspan_view(span, MemoryKind::host);
  }
};

}  // namespace stridefill
