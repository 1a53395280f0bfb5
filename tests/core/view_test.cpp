// Making, slicing and marking views, and finding queues.

#include <array>
#include <numeric>
#include <vector>

#include <stridefill/stridefill.hpp>

#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

using Ints = std::vector<int>;

/// A 3 by 4 matrix that holds 0 to 11.
class Views : public testing::Test {
 protected:
  Views() { std::iota(numbers.begin(), numbers.end(), 0); }

  /// The view's elements in row-major order.
  static Ints elements_of(const View<const int>& array) {
    std::vector<std::size_t> extents;
    std::size_t count = 1;
    for (int axis = 0; axis < array.rank(); ++axis) {
      count *= extents.emplace_back(array.extent(axis));
    }
    Ints copy(count);
    const bool all = true;
    masked_copy(host_queue(), view(copy.data(), extents), view(&all, {}), array);
    return copy;
  }

  std::array<int, 12> numbers{};
  View<int> matrix = view(numbers.data(), {3U, std::int8_t{4}});
};

TEST_F(Views, StridesAreInElementsOrBytesAndMayBeNegative) {
  EXPECT_EQ(elements_of(view(&numbers[9], {2, 2}, {-4, 2})), (Ints{9, 11, 5, 7}));
  EXPECT_EQ(elements_of(view(numbers.data(), Ints{2, 2}, byte_strides({20, 4}))),
            (Ints{0, 1, 5, 6}));
}

TEST_F(Views, SlicesStepAndReverse) {
  EXPECT_EQ(elements_of(matrix.slice(1, 0, 4, 3)), (Ints{0, 3, 4, 7, 8, 11}));
  EXPECT_EQ(elements_of(matrix.slice(0, 2, -1, -2).at(1, 1)), (Ints{9, 1}));
  EXPECT_EQ(elements_of(matrix.at(0, 1).reversed(0)), (Ints{7, 6, 5, 4}));
  EXPECT_EQ(elements_of(matrix.slice(1, 1, 3).permute({1, 0})), (Ints{1, 5, 9, 2, 6, 10}));
  EXPECT_EQ(elements_of(matrix.slice(1, 1, 4, INT64_MAX)), (Ints{1, 5, 9}));
  EXPECT_EQ(elements_of(matrix.slice(1, 3, -1, INT64_MIN)), (Ints{3, 7, 11}));
  EXPECT_EQ(elements_of(matrix.slice(0, 3, 3).reversed(0)), Ints{});
}

TEST_F(Views, MarksFollowTheirAxes) {
  fill(host_queue(), channels(matrix, 0).permute({1, 0}).at(0, 2), per_channel(20, 21, 22));
  EXPECT_EQ(elements_of(matrix.at(1, 2)), (Ints{20, 21, 22}));
  const std::array<bool, 3> rows = {true, false, false};
  masked_fill(host_queue(), matrix, inverted(inverted(along(view(rows.data(), {3}), {0}))), 7);
  EXPECT_EQ(elements_of(matrix.at(1, 2)), (Ints{7, 21, 22}));
}

TEST_F(Views, WhatDoesNotFitIsRefused) {
  EXPECT_REFUSED(view(numbers.data(), Ints(9, 1)), "rank 9");
  EXPECT_REFUSED(view(numbers.data(), {2, -3}), "-3");
  EXPECT_REFUSED(view(numbers.data(), {2, 3}, {1}), "1 strides", "rank 2");
  EXPECT_REFUSED(view(numbers.data(), {1LL << 32, 1LL << 32}), "overflow");
  EXPECT_REFUSED(view(numbers.data(), {2}, {INT64_MAX}), "overflow");
  EXPECT_REFUSED(matrix.slice(1, 0, 5), "5", "extent 4");
  EXPECT_REFUSED(matrix.slice(1, -1, 2), "-1");
  EXPECT_REFUSED(matrix.slice(1, 0, 4, 0), "step");
  EXPECT_REFUSED(matrix.at(0, 3), "index 3");
  EXPECT_REFUSED(matrix.reversed(2), "axis 2");
  EXPECT_REFUSED(matrix.permute({1, 1}), "twice");
  EXPECT_REFUSED(channels(matrix, 2), "axis 2");
  EXPECT_REFUSED(along(matrix, {0}), "rank 2");
}

TEST(Queues, AnUnknownBackendIsRefusedWithTheNamesOnOffer) {
  EXPECT_EQ(backend_names().back(), "host");
  EXPECT_TRUE(refuses([] { make_queue("abacus"); }, {"abacus", "host"}, ErrorCode::unavailable));
}

}  // namespace
}  // namespace stridefill::test
