// `reshape` and `diagonal`, judged by the addresses of their elements.

#include <array>
#include <cstdint>
#include <vector>

#include <stridefill/stridefill.hpp>

#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

using Numbers = std::vector<std::int64_t>;

/// The byte offset of each element, in row-major order.
Numbers offsets_of(const View<char>& array) {
  Numbers offsets = {array.descriptor().memory.byte_offset};
  for (int axis = 0; axis < array.rank(); ++axis) {
    Numbers longer;
    for (const std::int64_t offset : offsets) {
      for (std::int64_t i = 0; i < array.extent(axis); ++i) {
        longer.push_back(offset + i * array.byte_stride(axis));
      }
    }
    offsets = longer;
  }
  return offsets;
}

class Shapes : public testing::Test {
 protected:
  /// Whether some strides give an array of shape (a, b, c) these offsets. The first step along
  /// each axis leaves no choice of stride.
  bool strides_exist(const Numbers& offsets, std::size_t a, std::size_t b, std::size_t c) {
    const Numbers strides = {a > 1 ? offsets[b * c] : 0, b > 1 ? offsets[c] : 0,
                             c > 1 ? offsets[1] : 0};
    return offsets_of(view(bytes.data(), {a, b, c}, strides)) == offsets;
  }

  void check_every_shape(const View<char>& array) {
    const Numbers offsets = offsets_of(array);
    for (std::size_t a = 1; a <= offsets.size(); ++a) {
      for (std::size_t b = 1; a * b <= offsets.size(); ++b) {
        if (offsets.size() % (a * b) != 0) continue;
        const std::size_t c = offsets.size() / (a * b);
        if (strides_exist(offsets, a, b, c)) {
          ASSERT_EQ(offsets_of(array.reshape({a, b, c})), offsets);
        } else {
          ASSERT_THROW(array.reshape({a, b, c}), Error);
        }
      }
    }
  }

  std::array<char, 24> bytes{};
  View<char> matrix = view(bytes.data(), {4, 6});
};

TEST_F(Shapes, AReshapeSucceedsExactlyWhereStridesCanExpressIt) {
  for (const Numbers& extents : {Numbers{2, 3, 4}, Numbers{4, 1, 3}, Numbers{2, 2, 1}}) {
    for (const int outer : {-12, 0, 1, 2, 3, 6, 12, 24}) {
      for (const int middle : {-4, 0, 1, 4, 8}) {
        for (const int inner : {-1, 0, 1, 2}) {
          check_every_shape(view(bytes.data(), extents, {outer, middle, inner}));
        }
      }
    }
  }
}

TEST_F(Shapes, AReshapeWorksOutOneExtentAndKeepsTheChannels) {
  EXPECT_EQ(matrix.reshape({2, -1, 3}).extent(1), 4);
  EXPECT_EQ(offsets_of(matrix.slice(0, 1, 2).slice(1, 2, 3).reshape({})), Numbers{8});
  EXPECT_EQ(matrix.slice(0, 0, 0).reshape({5, 0, 7}).extent(2), 7);
  EXPECT_EQ(channels(matrix).reshape({2, 2, 6, 1}).descriptor().channel_axis, 2);
}

TEST_F(Shapes, AWrongReshapeSaysHowToMendIt) {
  EXPECT_REFUSED(matrix.reshape({5, 5}), "(4, 6)", "(5, 5)", "product is 24");
  EXPECT_REFUSED(matrix.reshape({5, -1}), "product is 24");
  EXPECT_REFUSED(matrix.reshape({0, -1}), "product is 24");
  EXPECT_REFUSED(matrix.reshape({-1, -1}), "one extent at most");
  EXPECT_REFUSED(matrix.reshape({-2, -12}), "negative extent -2");
  EXPECT_REFUSED(matrix.reshape({1LL << 32, 1LL << 32}), "overflows");
  EXPECT_REFUSED(matrix.reshape(Numbers(9, 1)), "rank 9");
  EXPECT_REFUSED(matrix.permute({1, 0}).reshape({24}), "byte strides (1, 6)", "pack it");
  EXPECT_REFUSED(channels(matrix).reshape({24}), "channels on its result");
  EXPECT_REFUSED(along(matrix, {0, 1}).reshape({24}), "along on its result");
}

TEST_F(Shapes, ADiagonalTakesAnyOffset) {
  EXPECT_EQ(offsets_of(matrix.diagonal(0, 1)), (Numbers{0, 7, 14, 21}));
  EXPECT_EQ(offsets_of(matrix.diagonal(0, 1, 3)), (Numbers{3, 10, 17}));
  EXPECT_EQ(offsets_of(matrix.diagonal(0, 1, -2)), (Numbers{12, 19}));
  EXPECT_EQ(offsets_of(matrix.diagonal(1, 0, 2)), (Numbers{12, 19}));
  EXPECT_EQ(offsets_of(matrix.reversed(1).diagonal(0, 1)), (Numbers{5, 10, 15, 20}));
  for (const std::int64_t offset : Numbers{6, -4, INT64_MAX, INT64_MIN}) {
    EXPECT_EQ(matrix.diagonal(0, 1, offset).extent(0), 0);
  }
}

TEST_F(Shapes, ADiagonalBecomesTheLastAxisAndLeavesTheRestAlone) {
  const auto diagonal = channels(matrix.reshape({3, 2, 4}), 1).diagonal(0, 2, 1);
  EXPECT_EQ(offsets_of(diagonal), (Numbers{1, 10, 19, 5, 14, 23}));
  fill(host_queue(), diagonal, per_channel(1, 2));
  EXPECT_EQ(bytes, (std::array<char, 24>{0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0,
                                         0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 0, 2}));
}

TEST_F(Shapes, AWrongDiagonalSaysHowToMendIt) {
  EXPECT_REFUSED(matrix.diagonal(0, 2), "no axis 2");
  EXPECT_REFUSED(matrix.diagonal(-1, 0), "no axis -1");
  EXPECT_REFUSED(matrix.diagonal(1, 1), "two different axes");
  EXPECT_REFUSED(channels(matrix).diagonal(0, 1), "channel axis");
}

}  // namespace
}  // namespace stridefill::test
