// The peers from Kokkos Kernels.

#include "peers/kokkos_spaces.hpp"

#include <KokkosBatched_SetIdentity_Decl.hpp>
#include <KokkosBatched_SetIdentity_Impl.hpp>
#include <KokkosBlas1_fill.hpp>

namespace perf {

/// A thread per matrix.
template <class View>
struct BatchedIdentity {
  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    KokkosBatched::SerialSetIdentity::invoke(
        Kokkos::subview(matrices, i, Kokkos::ALL(), Kokkos::ALL()));
  }
  View matrices;
};

namespace {

template <class Space>
void add_peers(const Space& space, const Case& c, Implementations& list) {
  if (c.array.type != "f64" || c.array.channels != 1) return;
  const Layout layout = layout_of(c.array);
  if (c.shows_blas_fill) {
    list.push_back({"KokkosBlas::fill", [=](const Handles& handles) -> Work {
                      const auto view = contiguous_view<double, Space>(handles.destination, layout);
                      return {[=] { KokkosBlas::fill(view, fill_number(0)); }};
                    }});
  }
  if (c.operation == Operation::set_identity && c.part == stridefill::Part::full &&
      layout.rank() == 3 && layout.strides[1] > 0 && layout.strides[2] > 0) {
    list.push_back({"KokkosBatched SetIdentity", [=](const Handles& handles) {
                      auto view = strided_view<double***, Space>(handles.destination, layout);
                      return launch(space, layout.extents[0],
                                    BatchedIdentity<decltype(view)>{view});
                    }});
  }
}

}  // namespace

void add_kokkos_kernels_peers(const Device& device, const Case& c, Implementations& list) {
  with_space(device.backend, [&](const auto& space) { add_peers(space, c, list); });
}

}  // namespace perf
