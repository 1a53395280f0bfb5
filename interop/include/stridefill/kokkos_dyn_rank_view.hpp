/// \file
/// `Kokkos::DynRankView` as an array, with the rank that it has at run time.
#pragma once

#include <Kokkos_DynRankView.hpp>

#include <algorithm>

#include <stridefill/kokkos.hpp>

namespace stridefill {

template <class Data, class... Properties>
struct ArrayAdapter<Kokkos::DynRankView<Data, Properties...>> {
  using Array = Kokkos::DynRankView<Data, Properties...>;
  // Only the rank-7 View underneath has `stride(axis)` in every Kokkos version.
  static auto view(const Array& array) {
    const int rank = std::min(static_cast<int>(array.rank()), 7);  // The bound is for the compiler.
    return detail::view_of_kokkos(array.ConstDownCast(), rank);
  }
  static const Array& owner(const Array& array) noexcept { return array; }
};

}  // namespace stridefill
