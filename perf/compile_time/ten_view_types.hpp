/// \file
/// The View types that both sides of the compile-time comparison work on.
#pragma once

#include <Kokkos_Core.hpp>

using Space = Kokkos::DefaultExecutionSpace;
using Mask = Kokkos::View<const bool**>;
using Rows = Kokkos::View<const int*>;

/// Each side defines this to call every operation on `a`.
template <class View>
void call_everything(const Space& space, const View& a, const View& source, const Mask& mask,
                     const Rows& rows);

template <class... Scalars>
void call_on_both_layouts(const Space& space, const Mask& mask, const Rows& rows) {
  (call_everything<Kokkos::View<Scalars**, Kokkos::LayoutRight>>(space, {}, {}, mask, rows), ...);
  (call_everything<Kokkos::View<Scalars**, Kokkos::LayoutLeft>>(space, {}, {}, mask, rows), ...);
}

template void call_on_both_layouts<unsigned char, int, long, float, double>(const Space&,
                                                                            const Mask&,
                                                                            const Rows&);
