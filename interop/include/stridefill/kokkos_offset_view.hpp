/// \file
/// `Kokkos::Experimental::OffsetView` as an array. Its lower bounds are dropped: masks are matched
/// by shape, and slices and index lists count from 0.
#pragma once

#include <Kokkos_OffsetView.hpp>

#include <stridefill/kokkos.hpp>

namespace stridefill {

template <class Data, class... Properties>
struct ArrayAdapter<Kokkos::Experimental::OffsetView<Data, Properties...>> {
  using Array = Kokkos::Experimental::OffsetView<Data, Properties...>;
  static auto view(const Array& array) {
    return detail::view_of_kokkos(array, static_cast<int>(Array::traits::rank));
  }
  static const Array& owner(const Array& array) noexcept { return array; }
};

}  // namespace stridefill
