/// \file
/// `Kokkos::DynRankView` as an array, with the rank that it has at run time.
#pragma once

#include <Kokkos_DynRankView.hpp>

#include <algorithm>

#include <stridefill/kokkos.hpp>

namespace stridefill {

/// Makes a `Kokkos::DynRankView` an array.
template <class Data, class... Properties>
struct ArrayAdapter<Kokkos::DynRankView<Data, Properties...>> {
  /// The adapted type.
  using Array = Kokkos::DynRankView<Data, Properties...>;
  /// The same elements. An array that was never allocated is empty.
  static auto view(const Array& array) {
    // Only the rank-7 View underneath has `stride(axis)` in every Kokkos version.
    const int rank = std::min(static_cast<int>(array.rank()), 7);  // The bound is for the compiler.
    return detail::view_of_kokkos(array.ConstDownCast(), rank);
  }
  /// What a batch keeps, so that the memory outlives it.
  static const Array& owner(const Array& array) noexcept { return array; }
};

}  // namespace stridefill
