// A file that knows Kokkos's own numbers, but does not include <stridefill/kokkos.hpp>.

#include <Kokkos_Core.hpp>

#include <vector>

#include <stridefill/stridefill.hpp>

namespace stridefill::test {

/// Constants, since the linker would keep only one of two different `element_of`s.
std::vector<ElementType> complex_and_half_without_kokkos_header() {
  return {detail::element_type<Kokkos::complex<double>>,
          detail::element_type<Kokkos::Experimental::half_t>};
}

}  // namespace stridefill::test
