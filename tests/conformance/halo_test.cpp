// `fill_halo` with one value, against the oracle.

#include "sweep.hpp"

namespace stridefill::test {
namespace {

STRIDEFILL_BACKEND_SUITE(Halo);

TEST_P(Halo, WritesTheBorderOfEveryLayout) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(static_cast<std::uint64_t>(size));
    for (const Layout& layout : all_layouts()) {
      Step& even = add_step(scene, Operation::fill_halo, size, layout);
      even.low_widths = even.high_widths = Numbers(layout.extents.size(), 2);
      complete_at_random(scene, add_step(scene, Operation::fill_halo, size, layout));
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Halo, SkipsWidthsOfZeroAndCoversAnAxisWhereWidthsMeet) {
  Scene scene(1);
  const Numbers widths = {0, 1, 3, 4, 7, 8, INT64_MAX};
  for (const std::int64_t low : widths) {
    for (const std::int64_t high : widths) {
      for (const std::int64_t other : {0, 1}) {
        Step& step = add_step(scene, Operation::fill_halo, 8, row_major({5, 7, 6}));
        step.low_widths = {other, low, 0};
        step.high_widths = {0, high, other};
      }
    }
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Halo, TakesItsWidthsFromABuiltInArray) {
  const int widths[2] = {1, 0};
  const std::size_t extents[2] = {3, 2};
  const auto cells = buffer_of(std::vector<int>(6, 9));
  fill_halo(queue, view_as<int>(cells, extents), widths, 0);
  EXPECT_EQ(contents(cells), (std::vector<int>{0, 0, 9, 9, 0, 0}));
}

}  // namespace
}  // namespace stridefill::test
