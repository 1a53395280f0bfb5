// `deep_copy` from one View to another.

#include "peers/kokkos_peers.hpp"
#include "peers/kokkos_spaces.hpp"

namespace perf {
namespace {

template <class Space>
using MakeCopy = Work (*)(const Space& space, void* to, void* from, const Layouts& nest);

template <class Data, class Space>
Work strided_copy(const Space& space, void* to, void* from, const Layouts& nest) {
  const auto destination = strided_view<Data, Space>(to, nest[0]);
  const auto source = strided_view<Data, Space>(from, nest[2]);
  return {[=] { Kokkos::deep_copy(space, destination, source); }};
}

/// The merged axes of `copy`, at least two, in the order that the space's own Views have.
template <class Space>
Layouts as_views(const Layouts& copy) {
  Layouts nest = nest_loops(copy);
  for (Layout& view : nest) {
    if (view.rank() == 1) {
      view.strides.push_back(view.extents[0] * view.strides[0]);
      view.extents.push_back(1);
    }
    if (is_host_space<Space>) {
      std::reverse(view.extents.begin(), view.extents.end());
      std::reverse(view.strides.begin(), view.strides.end());
    }
  }
  return nest;
}

/// A strided `deep_copy` compiles to several large kernels for each type, rank and space, so only
/// the usual ones are here. Null for the others, and for a source that no View describes.
template <class Space>
MakeCopy<Space> maker_of(Index size, const Layout& source) {
  if (*std::min_element(source.strides.begin(), source.strides.end()) <= 0) return nullptr;
  const std::size_t rank = source.rank();
  if (rank == 2 && size == 1) return strided_copy<std::uint8_t**, Space>;
  if (rank == 2 && size == 4) return strided_copy<std::uint32_t**, Space>;
  if (rank == 2 && size == 8) return strided_copy<std::uint64_t**, Space>;
  if (rank == 3 && size == 8) return strided_copy<std::uint64_t***, Space>;
  if (rank == 4 && size == 8) return strided_copy<std::uint64_t****, Space>;
  return nullptr;
}

template <class Space>
void add_deep_copies(const Space& space, const Case& c, Implementations& list) {
  const Index size = c.array.element_size();
  std::vector<Layouts> nests;
  for (const Layouts& copy : copies_of(c)) {
    nests.push_back(as_views<Space>(copy));
    if (maker_of<Space>(size, nests.back()[2]) == nullptr) return;
  }
  if (nests.empty()) return;
  list.push_back({deep_copy_name, [=, &c](const Handles& handles) {
                    void* const from = c.works_in_place() ? handles.destination : handles.source;
                    std::vector<Work> copies;
                    for (const Layouts& nest : nests) {
                      const MakeCopy<Space> make = maker_of<Space>(size, nest[2]);
                      copies.push_back(make(space, handles.destination, from, nest));
                    }
                    return in_turn(copies);
                  }});
}

}  // namespace

void add_deep_copy_of_views(const Device& device, const Case& c, Implementations& list) {
  with_space(device.backend, [&](const auto& space) { add_deep_copies(space, c, list); });
}

}  // namespace perf
