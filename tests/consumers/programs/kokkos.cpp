// Uses stridefill::kokkos in a program that starts Kokkos itself, which needs one shared runtime.
#include <stridefill/kokkos.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  const Kokkos::View<double*> array("array", 100);
  stridefill::fill(Kokkos::DefaultExecutionSpace(), array, 1.5);
  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), array);
  return result(0) == 1.5 && result(99) == 1.5 ? 0 : 1;
}
