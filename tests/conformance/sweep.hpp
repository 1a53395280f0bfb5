/// \file
/// The element sizes and layouts that the tests of each operation go through.
/// A scene holds many calls, so that a device pays for few transfers.
#pragma once

#include <vector>

#include "harness/backend_test.hpp"
#include "harness/random_steps.hpp"

namespace stridefill::test {

inline const Numbers common_sizes = {1, 2, 3, 4, 6, 8, 12, 16, 24};
inline const Numbers integer_sizes = {1, 2, 4, 8};

/// From a destination of this many bytes on, a GPU copies between different orders in tiles.
inline constexpr std::int64_t tiled_bytes = std::int64_t{64} << 10U;

inline const std::vector<Layout> rows = {
    {{5003}, {1}}, {{4096}, {1}}, {{3001}, {-1}}, {{1500}, {2}}, {{1000}, {-3}}, {{300}, {17}},
};

inline const std::vector<Layout> matrices = {
    {{67, 131}, {131, 1}},                                           // dense
    {{67, 70}, {75, 1}},                                             // pitched
    {{80, 96}, {128, 1}},                                            // pitched, every row aligned
    {{67, 70}, {1, 69}},                                             // column-major
    {{66, 65}, {-70, 1}},                                            // bottom up
    {{3, 2051}, {2080, 1}},                                          // few long rows
    {{700, 2}, {3, 1}},                                              // short rows
    {{500, 3}, {4, 1}},                                              //
    {{300, 5}, {8, 1}},                                              //
    {{150, 16}, {20, 1}},                                            //
    {{100, 31}, {33, 1}},                                            //
    {{30, 40}, {130, 3}},                                            // no unit stride
    {{12, 13, 14}, {306, 18, 1}},                                    // the inside of a box
    {{12, 13, 14}, {-18, 1, 306}},                                   // permuted
    {{2, 66, 65}, {4400, 65, 1}},                                    // a stack of tiles
    {{1, 70, 1, 9}, {0, 10, 12345, 1}},                              // unit axes with idle strides
    {{2, 3, 2, 2, 3, 2, 2, 5}, {1250, 410, 200, 97, 31, 14, 6, 1}},  // rank 8, nothing merges
};

inline std::vector<Layout> all_layouts() {
  std::vector<Layout> layouts = {Layout{}};
  layouts.insert(layouts.end(), rows.begin(), rows.end());
  layouts.insert(layouts.end(), matrices.begin(), matrices.end());
  return layouts;
}

/// At a random place that the element's size allows.
inline Layout shifted(Scene& scene, Layout layout, std::int64_t size) {
  layout.misalignment = scene.random.one_in(3) ? 0 : size * scene.random.between(0, 63) % 64;
  return layout;
}

inline Step& add_step(Scene& scene, Operation operation, std::int64_t size, const Layout& layout) {
  return scene.add_step(operation,
                        scene.add_array(element_of_size(size), shifted(scene, layout, size)));
}

inline Array add_shifted(Scene& scene, const Element& element, const Layout& layout) {
  return scene.add_array(element, shifted(scene, layout, static_cast<std::int64_t>(element.size)));
}

}  // namespace stridefill::test
