// Fills of Kokkos Views: by `deep_copy`, and by stridefill as a program writes it.

#include "peers/kokkos_peers.hpp"
#include "peers/kokkos_spaces.hpp"

namespace perf {
namespace {

/// One `deep_copy` for each piece of `c`, as the View that `make_view` gives for it.
template <class Space, class View>
Implementation deep_copies(const Space& space, const Case& c,
                           View (*make_view)(void*, const Layout&)) {
  return {deep_copy_name, [=, &c](const Handles& handles) -> Work {
            std::vector<View> views;
            for (const Layout& piece : pieces_of(c)) {
              const Layout merged = nest_loops({piece, piece, piece})[0];
              views.push_back(make_view(handles.destination, View::rank == 1 ? merged : piece));
            }
            const auto value = from_bytes<typename View::value_type>(fill_element(c));
            return {[=] {
              for (const View& view : views) {
                // Before 3.6 the overload with a space does not compile for LayoutStride.
                if constexpr (KOKKOS_VERSION < 30600 &&
                              std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>) {
                  Kokkos::deep_copy(view, value);
                } else {
                  Kokkos::deep_copy(space, view, value);
                }
              }
            }};
          }};
}

/// A strided `deep_copy` compiles to several kernels per type and rank, so only the usual ones are
/// here. The lambda stands for the rest.
template <class Space>
void add_deep_copy(const Space& space, const Case& c, Implementations& list) {
  const Index size = c.array.element_size();
  const Layout piece = pieces_of(c).front();
  if (c.operation != Operation::fill_halo &&
      nest_loops({piece, piece, piece})[0].strides == Indices{1}) {
    with_element(size, [&](auto element) {
      list.push_back(deep_copies(space, c, contiguous_view<decltype(element), Space>));
    });
    return;
  }
  const auto add_if = [&](Index wanted_size, std::size_t wanted_rank, auto make_view) {
    if (size == wanted_size && piece.rank() == wanted_rank) {
      list.push_back(deep_copies(space, c, make_view));
    }
  };
  add_if(3, 2, strided_view<Pixel<std::uint8_t, 3>**, Space>);
  add_if(8, 2, strided_view<std::uint64_t**, Space>);
  add_if(8, 3, strided_view<std::uint64_t***, Space>);
  add_if(8, 5, strided_view<std::uint64_t*****, Space>);
}

template <class Space>
Implementation own_small_fill(const Space& space, const Layout& run) {
  return {own_name, [=](const Handles& handles) -> Work {
            const auto view = contiguous_view<double, Space>(handles.destination, run);
            const double value = fill_number(0);
            return {[=] { stridefill::fill(space, view, value); }};
          }};
}

}  // namespace

void add_deep_copy_of_value(const Device& device, const Case& c, Implementations& list) {
  with_space(device.backend, [&](const auto& space) { add_deep_copy(space, c, list); });
}

Implementation own_fill_of_view(const Device& device, const Layout& run) {
  Implementation own;
  with_space(device.backend, [&](const auto& space) { own = own_small_fill(space, run); });
  return own;
}

}  // namespace perf
