#include "ten_view_types.hpp"

template <class View>
void call_everything(const Space& space, const View& a, const View& source, const Mask& mask,
                     const Rows& rows) {
  using Range = Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>>;
  const int m = a.extent_int(0);
  const int n = a.extent_int(1);
  const Range all(space, {0, 0}, {m, n});
  Kokkos::deep_copy(space, a, 1);
  Kokkos::parallel_for(
      all, KOKKOS_LAMBDA(int i, int j) {
        if (mask(i, j)) a(i, j) = 2;
      });
  Kokkos::parallel_for(
      all, KOKKOS_LAMBDA(int i, int j) {
        if (mask(i, j)) a(i, j) = source(i, j);
      });
  Kokkos::parallel_for(
      all, KOKKOS_LAMBDA(int i, int j) { a(i, j) = i == j ? 1 : 0; });
  Kokkos::parallel_for(
      all, KOKKOS_LAMBDA(int i, int j) {
        if (i == 0 || j == 0 || i == m - 1 || j == n - 1) a(i, j) = 3;
      });
  Kokkos::parallel_for(
      Range(space, {0, 0}, {rows.extent_int(0), n}),
      KOKKOS_LAMBDA(int i, int j) { a(rows(i), j) = 4; });
}
