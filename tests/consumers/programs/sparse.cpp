// Uses stridefill::sparse, and through it Kokkos Kernels.
#include <stridefill/sparse.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  using Space = Kokkos::DefaultHostExecutionSpace;
  using Matrix = KokkosSparse::CrsMatrix<double, int, Space::device_type, void, int>;
  const Kokkos::View<int*, Space> row_starts("row starts", 2);
  const Kokkos::View<int*, Space> columns("columns", 1);
  const Kokkos::View<double*, Space> values("values", 1);
  row_starts(1) = 1;
  stridefill::sparse::set_identity(Space(), Matrix("matrix", 1, 1, 1, values, row_starts, columns));
  Kokkos::fence();
  return values(0) == 1 ? 0 : 1;
}
