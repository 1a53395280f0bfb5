// `copy` and `negated` over element sizes, layouts and addresses, against the oracle.

#include <algorithm>
#include <cmath>
#include <complex>

#include "sweep.hpp"

namespace stridefill::test {
namespace {

STRIDEFILL_BACKEND_SUITE(Copy);
STRIDEFILL_BACKEND_SUITE(Negated);

Step& add_copy(Scene& scene, const Element& element, const Layout& to, const Layout& from) {
  Step& step = scene.add_step(Operation::copy, add_shifted(scene, element, to));
  step.source = add_shifted(scene, element, from);
  return step;
}

/// The same at exactly the addresses that the layouts give.
Step& add_placed_copy(Scene& scene, const Element& element, const Layout& to, const Layout& from) {
  Step& step = scene.add_step(Operation::copy, scene.add_array(element, to));
  step.source = scene.add_array(element, from);
  return step;
}

/// The side of a square of such elements that is large enough to be copied in tiles.
std::int64_t tiled_side(std::int64_t size) {
  return static_cast<std::int64_t>(std::sqrt(tiled_bytes / size)) + 1;
}

std::int64_t round_up(std::int64_t number, std::int64_t unit) {
  return (number + unit - 1) / unit * unit;
}

TEST_P(Copy, MovesEveryLengthBetweenAnyAlignments) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(1);
    for (std::int64_t length = 0; length <= 300 / size + 2; ++length) {
      const Layout row = row_major({length});
      add_copy(scene, element_of_size(size), row, row);
      add_placed_copy(scene, element_of_size(size), {{length}, {1}, length * 17 % 64},
                      {{length}, {1}, length * 5 % 64});
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, MovesLongRowsWhoseAddressesAreOutOfStep) {
  for (const std::int64_t size : {1, 4}) {
    Scene scene(1);
    for (std::int64_t lead = 0; lead <= 33; ++lead) {
      const std::int64_t start = scene.random.between(0, 63);
      const std::int64_t length = ((lead % 8 == 1 ? tiled_bytes : 2000) + lead * 7) / size;
      add_placed_copy(scene, element_of_size(size), {{length}, {1}, start},
                      {{length}, {1}, (start + lead) % 64});
      // With two pitches, the lead differs from row to row.
      add_placed_copy(scene, element_of_size(size), {{5, 300}, {301, 1}, start},
                      {{5, 300}, {300 + lead, 1}, lead});
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, MovesRowsOfAFewCacheLines) {
  Scene scene(1);
  for (const std::int64_t length : {65, 96, 127, 128, 129, 200, 511, 1024, 1025}) {
    const auto rows_with_gap = [&](std::int64_t planes, std::int64_t count, std::int64_t gap) {
      return Layout{{planes, count, length}, {(count + 2) * (length + gap), length + gap, 1}};
    };
    // The host prefetches in a large copy that streams, and in another way if its planes are large.
    const std::int64_t many = 150000 / length;
    for (const auto& [planes, count] :
         {std::pair<std::int64_t, std::int64_t>{3, 5}, {many / 4, 4}, {2, many / 2}}) {
      add_copy(scene, element_of_size(1), rows_with_gap(planes, count, 7),
               rows_with_gap(planes, count, 32));
    }
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Copy, TakesASourceInEitherOrderOnEveryLayout) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(static_cast<std::uint64_t>(size));
    for (const Layout& layout : all_layouts()) {
      for (const Layout& other : {row_major(layout.extents), column_major(layout.extents)}) {
        add_copy(scene, element_of_size(size), layout, other);
        add_copy(scene, element_of_size(size), other, layout);
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, TransposesWholeTilesAndEdgeTiles) {
  for (const std::int64_t size : {1, 2, 3, 4, 6, 8, 12, 16, 24, 32}) {
    Scene scene(static_cast<std::uint64_t>(size));
    const Element element = element_of_size(size);
    const std::int64_t n = round_up(tiled_side(size), 64);
    // Every row starts on a line: first with no edge tile, then with both edges.
    add_placed_copy(scene, element, row_major({n, n}), column_major({n, n}));
    add_placed_copy(scene, element, {{n + 1, n - 1}, {n, 1}}, {{n + 1, n - 1}, {1, n + 64}});
    // Rows start on whole words only, or anywhere.
    add_placed_copy(scene, element, row_major({n + 4, n + 8}), column_major({n + 4, n + 8}));
    add_copy(scene, element, row_major({n + 33, n - 3}), column_major({n + 33, n - 3}));
    add_copy(scene, element, {{n + 7, n}, {-n, 1}}, {{n + 7, n}, {-1, n + 9}});
    add_copy(scene, element, {{n, n + 5}, {n + 5, -1}}, {{n, n + 5}, {1, -n}});
    add_placed_copy(scene, element, {{n, n}, {n, 1}, 1}, {{n, n}, {1, n}, 3});
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, TransposesEverySmallShape) {
  const Numbers sides = {2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65};
  for (const std::int64_t size : {1, 2, 4, 8, 16}) {
    Scene scene(1);
    for (const std::int64_t m : sides) {
      for (const std::int64_t n : sides) {
        add_copy(scene, element_of_size(size), row_major({m, n}), column_major({m, n}));
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, TransposesEveryElementSize) {
  Scene scene(1);
  for (std::int64_t size = 1; size <= 256; ++size) {
    const std::int64_t n = size % 16 == 0 || size % 23 == 5 ? tiled_side(size) : 5;
    add_copy(scene, element_of_size(size), row_major({n, n + 2}), column_major({n, n + 2}));
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Copy, TransposesAShortAxisEitherWay) {
  for (const std::int64_t size : {1, 2, 4, 8, 16}) {
    Scene scene(static_cast<std::uint64_t>(size));
    const Element element = element_of_size(size);
    for (const std::int64_t n : {2, 3, 4, 5, 8, 13, 31}) {
      const std::int64_t length = round_up(tiled_bytes / size / n + 1, 64);
      add_placed_copy(scene, element, row_major({length, n}), column_major({length, n}));
      add_placed_copy(scene, element, column_major({length, n}), row_major({length, n}));
      const Numbers odd = {length + 5, n};
      const Layout interleaved = {odd, {n + scene.random.between(0, 1), 1}};
      add_copy(scene, element, interleaved, column_major(odd));
      add_copy(scene, element, column_major(odd), interleaved);
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, SplitsAndJoinsRecordsOfManyFields) {
  for (const std::int64_t size : integer_sizes) {
    Scene scene(1);
    for (std::int64_t fields = 5; fields <= 17; ++fields) {
      const Numbers extents = {scene.random.between(32, 700), fields};
      add_copy(scene, element_of_size(size), column_major(extents), row_major(extents));
      add_copy(scene, element_of_size(size), row_major(extents), column_major(extents));
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, LeavesTheOtherFieldsOfTheRecordsThatItSplitsAndJoins) {
  for (const std::int64_t size : integer_sizes) {
    Scene scene(1);
    for (std::int64_t fields = 2; fields <= 17; ++fields) {
      const Numbers extents = {scene.random.between(32, 700), fields};
      const Layout records = {extents, {fields + scene.random.between(1, fields), 1}};
      add_copy(scene, element_of_size(size), column_major(extents), records);
      add_copy(scene, element_of_size(size), records, column_major(extents));
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, CollectsEveryOtherElementOfALargeArray) {
  for (const std::int64_t size : {4, 8}) {
    Scene scene(1);
    // The host prefetches only what exceeds half of its second-level cache.
    const Numbers extents = {3000 / size, 203};
    for (const std::int64_t step : {2, -2}) {
      add_copy(scene, element_of_size(size), row_major(extents), {extents, {410, step}});
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, SplitsSomeFieldsOfEachRecordIntoPlanes) {
  for (const std::int64_t size : {1, 2, 4, 8}) {
    Scene scene(static_cast<std::uint64_t>(size));
    // The fields that are taken, the step between them, and the length of a record.
    for (const Numbers& record : {Numbers{2, 1, 3}, Numbers{3, -1, 4}, Numbers{3, 2, 7},
                                  Numbers{5, 1, 5}, Numbers{7, 1, 16}, Numbers{8, 1, 9}}) {
      for (const std::int64_t records : {std::int64_t{33}, 35001 / size}) {
        const Numbers extents = {2, record[0], records};
        const Layout source = {extents, {records * record[2] + 1, record[1], record[2]}};
        add_copy(scene, element_of_size(size), row_major(extents), source);
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

// A GPU uses tiles for this only once a plane takes a twenty-fourth of its cache.
TEST_P(Copy, SplitsManyPointsIntoPlanes) {
  for (const std::int64_t size : {1, 2, 4, 8}) {
    Scene scene(static_cast<std::uint64_t>(size));
    const Numbers extents = {(std::int64_t{11} << 18) / size + 5, size == 2 ? 2 : 3};
    add_copy(scene, element_of_size(size), column_major(extents), row_major(extents));
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, PermutesThreeAndFourAxesInEveryOrder) {
  for (const Numbers& extents :
       {Numbers{33, 40, 51}, Numbers{70, 3, 66}, Numbers{9, 34, 5, 13}, Numbers{3, 2, 47, 36}}) {
    Scene scene(static_cast<std::uint64_t>(extents[0]));
    Axes order = all_axes(extents.size());
    do {
      // The least power of two that makes the array large enough for tiles, or twice that.
      std::int64_t size = scene.random.between(1, 2);
      while (size * count_of(extents) < tiled_bytes) size *= 2;
      add_copy(scene, element_of_size(size), row_major(extents), dense(extents, order));
    } while (std::next_permutation(order.begin(), order.end()));
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, PermutesEightAxes) {
  const Numbers extents = {3, 4, 2, 5, 3, 4, 2, 7};
  Scene scene(1);
  for (int turn = 0; turn < 6; ++turn) {
    Axes order = all_axes(extents.size());
    scene.random.shuffle(order);
    add_copy(scene, element_of_size(turn % 2 == 0 ? 4 : 8), column_major(extents),
             dense(extents, order));
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Copy, TransposesPixelsAndMoreThan65535Matrices) {
  Scene scene(1);
  for (const std::int64_t size : {1, 4}) {
    const Numbers image = {150, 161, 3};
    add_copy(scene, element_of_size(size), row_major(image), dense(image, {1, 0, 2}));
    const Numbers stack = {66000, 2, 2};
    add_copy(scene, element_of_size(size), row_major(stack), dense(stack, {0, 2, 1}));
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Copy, BroadcastsItsSource) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(1);
    for (const Numbers& extents : {Numbers{37, 131}, Numbers{900, 3}}) {
      for (const Layout& source : {Layout{}, row_major({extents[0], 1}), row_major({1, extents[1]}),
                                   Layout{extents, {1, 0}}}) {
        add_copy(scene, element_of_size(size), row_major(extents), source);
      }
      Step& step =
          add_copy(scene, element_of_size(size), row_major(extents), row_major({extents[0]}));
      step.source.along = true;
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, AMaskedCopyTransposesInTilesToo) {
  for (const std::int64_t size : {1, 2, 4, 8, 12}) {
    Scene scene(static_cast<std::uint64_t>(size));
    const Numbers extents = {tiled_side(size) + 35, tiled_side(size) + 2};
    for (const Operation operation : {Operation::masked_copy, Operation::masked_copy_or_zero}) {
      for (const Layout& mask : {row_major(extents), column_major(extents), Layout{}}) {
        Step& step =
            add_copy(scene, element_of_size(size), row_major(extents), column_major(extents));
        step.operation = operation;
        step.selector = scene.add_mask(random_mask_element(scene.random), mask, MaskKind::random);
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Copy, LeavesAnArrayCopiedOntoItselfAsItIs) {
  Scene scene(1);
  for (const Layout& layout : all_layouts()) {
    Step& step = add_step(scene, Operation::copy, scene.random.pick(common_sizes), layout);
    step.source = step.destination;
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Negated, FlipsTheSignBitAndNothingElse) {
  using Bits = std::vector<std::uint32_t>;
  const auto from = buffer_of(Bits{0, 0x80000000, 0x3F800000, 0x7FA00001});
  const auto to = buffer_of(Bits(4, 9));
  const Bits flipped = {0x80000000, 0, 0xBF800000, 0xFFA00001};
  copy(queue, view_as<float>(to, {4}), negated(view_as<float>(from, {4})));
  EXPECT_EQ(contents(to), flipped);
  copy(queue, view_as<float>(to, {4}), negated(negated(view_as<float>(from, {4}))));
  EXPECT_EQ(contents(to), contents(from));
  using Complex = std::complex<float>;
  copy(queue, view_as<Complex>(to, {2}), negated(view_as<Complex>(from, {2})));
  EXPECT_EQ(contents(to), flipped);

  const auto wide = buffer_of(std::vector<std::complex<long double>>{{1.5L, -2.0L}});
  copy(queue, wide, negated(wide));
  EXPECT_EQ(contents(wide)[0], std::complex(-1.5L, 2.0L));
}

TEST_P(Negated, IsCopiedAtEveryLengthAndAlignment) {
  for (const Element& element : floating_elements()) {
    Scene scene(1);
    const auto size = static_cast<std::int64_t>(element.size);
    for (std::int64_t length = 0; length <= 200 / size + 2; ++length) {
      const Layout row = row_major({length});
      add_copy(scene, element, row, row).source.negated = true;
      add_placed_copy(scene, element, {{length}, {1}, length * 17 % 64}, row).source.negated = true;
    }
    const Numbers row = {tiled_bytes / size + 3};
    add_placed_copy(scene, element, {row, {1}, 5}, {row, {1}, 2}).source.negated = true;
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Negated, IsTransposedBroadcastAndTakenInPlace) {
  for (const Element& element : floating_elements()) {
    Scene scene(static_cast<std::uint64_t>(element.type));
    const auto size = static_cast<std::int64_t>(element.size);
    const std::int64_t n = round_up(tiled_side(size), 32);
    for (const Numbers& extents :
         {Numbers{n, n}, Numbers{n + 3, n + 1}, Numbers{n * n / 3 + 1, 3}}) {
      add_placed_copy(scene, element, row_major(extents), column_major(extents));
    }
    // Long rows at odd addresses, where cache lines begin within an element.
    const Numbers wide = {20, 3000 / size};
    add_placed_copy(scene, element, {wide, {wide[1], 1}, 3}, column_major(wide));
    add_copy(scene, element, row_major({9, 70}), row_major({9, 1}));
    add_copy(scene, element, row_major({5, 1100}), {{5, 1100}, {1, 6}});
    for (const Layout& layout : {rows[0], rows[3], matrices[1], matrices[7], Layout{}}) {
      Step& in_place = scene.add_step(Operation::copy, add_shifted(scene, element, layout));
      in_place.source = in_place.destination;
    }
    for (Step& step : scene.steps) step.source.negated = true;
    ASSERT_TRUE(conforms(scene));
  }
}

// Where `Unselected::zero` writes, the result is +0 all the same.
TEST_P(Negated, IsTakenByEverySource) {
  for (const Element& element : floating_elements()) {
    Scene scene(static_cast<std::uint64_t>(element.type));
    for (const Operation operation :
         {Operation::masked_copy, Operation::masked_copy_or_zero, Operation::pack,
          Operation::unpack, Operation::gather, Operation::scatter}) {
      for (const Layout& layout : {rows[0], matrices[3], matrices[7]}) {
        Step& step = scene.add_step(operation, add_shifted(scene, element, layout));
        complete_at_random(scene, step);
        step.source.negated = true;
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

}  // namespace
}  // namespace stridefill::test
