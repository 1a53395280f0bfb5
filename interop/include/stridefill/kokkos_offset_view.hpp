/// \file
/// `Kokkos::Experimental::OffsetView` as an array. Masks and sources are matched by shape, and a
/// `View`'s slices count from 0. An index list into an axis that does not begin at 0 must say where
/// it counts from, with `counting_from`.
#pragma once

#include <Kokkos_OffsetView.hpp>

#include <stridefill/kokkos.hpp>

namespace stridefill {

/// Makes a `Kokkos::Experimental::OffsetView` an array.
template <class Data, class... Properties>
struct ArrayAdapter<Kokkos::Experimental::OffsetView<Data, Properties...>> {
  /// The adapted type.
  using Array = Kokkos::Experimental::OffsetView<Data, Properties...>;
  /// The same elements, counted from 0 on each axis.
  static auto view(const Array& array) {
    constexpr int rank = static_cast<int>(Array::traits::rank);
    Descriptor descriptor = detail::view_of_kokkos(array, rank).descriptor();
    for (int axis = 0; axis < rank; ++axis) {
      if (array.begin(axis) != 0) descriptor.shifted_axes |= static_cast<std::uint8_t>(1U << axis);
    }
    return View<typename Array::value_type>(descriptor);
  }
  /// What a batch keeps, so that the memory outlives it.
  static const Array& owner(const Array& array) noexcept { return array; }
};

}  // namespace stridefill
