#include <stridefill/kokkos.hpp>

#include "ten_view_types.hpp"

namespace sf = stridefill;

template <class View>
void call_everything(const Space& space, const View& a, const View& source, const Mask& mask,
                     const Rows& rows) {
  sf::fill(space, a, 1);
  sf::masked_fill(space, a, mask, 2);
  sf::masked_copy(space, a, mask, source);
  sf::set_identity(space, a);
  sf::fill_halo(space, a, {1, 1}, 3);
  sf::fill_indexed(space, a, rows, 4);
}
