// `set_identity` over parts, offsets and layouts, against the oracle.

#include "sweep.hpp"

namespace stridefill::test {
namespace {

STRIDEFILL_BACKEND_SUITE(SetIdentity);

TEST_P(SetIdentity, WritesEachPartOfEveryLayout) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(1);
    for (const Layout& layout : matrices) {
      for (const Part part : {Part::full, Part::upper, Part::lower}) {
        Step& step = add_step(scene, Operation::set_identity, size, layout);
        step.part = part;
        step.diagonal_offset = scene.random.pick({0, 0, 1, -1, 40, -40});
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(SetIdentity, PutsTheDiagonalAnywhereInALongRow) {
  for (const std::int64_t size : integer_sizes) {
    Scene scene(1);
    const std::int64_t length = 2500 / size;
    for (std::int64_t offset = -3; offset < length; offset += 61) {
      // The second layout turns the rows, so that the diagonal is met from the other side.
      for (const std::int64_t direction : {1, -1}) {
        Step& step =
            add_step(scene, Operation::set_identity, size, {{9, length}, {length + 3, direction}});
        step.part = scene.random.pick({Part::full, Part::upper, Part::lower});
        step.diagonal_offset = offset;
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(SetIdentity, MovesTheDiagonalByAnyOffset) {
  Scene scene(1);
  for (const Layout& layout : {row_major({4, 6}), column_major({6, 4}), Layout{{4, 6}, {-7, -1}},
                               row_major({1, 5}), row_major({5, 1}), row_major({1, 1})}) {
    for (const std::int64_t offset : Numbers{INT64_MIN, -(1LL << 32), -7, -6, -5, -4, -3, -1, 0, 1,
                                             3, 4, 5, 6, 7, 1LL << 32, INT64_MAX}) {
      for (const Part part : {Part::full, Part::upper, Part::lower}) {
        Step& step = add_step(scene, Operation::set_identity, 4, layout);
        step.part = part;
        step.diagonal_offset = offset;
      }
    }
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(SetIdentity, WritesManySmallMatricesInEitherLayout) {
  for (const std::int64_t size : {1, 3, 4, 8, 16}) {
    Scene scene(1);
    for (const std::int64_t n : {1, 2, 3, 4, 5, 8, 17}) {
      const Numbers extents = {6000 / (n * n) + 1, n, n + (n == 3 ? 1 : 0)};
      for (const Layout& layout :
           {row_major(extents), column_major(extents), dense(extents, {0, 2, 1}),
            Layout{extents, {(n + 1) * (n + 2), n + 2, 1}}}) {
        for (const Part part : {Part::full, Part::upper, Part::lower}) {
          add_step(scene, Operation::set_identity, size, layout).part = part;
        }
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(SetIdentity, WritesMoreThan65535Matrices) {
  Scene scene(1);
  for (const Layout& layout :
       {row_major({70001, 2, 2}), column_major({70001, 2, 2}), Layout{{70001, 2, 2}, {7, 3, 1}}}) {
    add_step(scene, Operation::set_identity, 4, layout);
    add_step(scene, Operation::set_identity, 1, layout).part = Part::upper;
  }
  EXPECT_TRUE(conforms(scene));
}

}  // namespace
}  // namespace stridefill::test
