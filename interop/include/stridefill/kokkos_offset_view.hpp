/// \file
/// `Kokkos::Experimental::OffsetView` as an array. Its lower bounds are dropped: masks are matched
/// by shape, and slices and index lists count from 0.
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
    return detail::view_of_kokkos(array, static_cast<int>(Array::traits::rank));
  }
  /// What a batch keeps, so that the memory outlives it.
  static const Array& owner(const Array& array) noexcept { return array; }
};

}  // namespace stridefill
