// Each operation over element sizes, lengths, alignments, layouts and policies, against the oracle.
// A scene holds many calls, so that a device pays for few transfers.

#include <utility>

#include "harness/backend_test.hpp"
#include "harness/oracle.hpp"
#include "harness/random_steps.hpp"

namespace stridefill::test {
namespace {

STRIDEFILL_BACKEND_SUITE(Fill);
STRIDEFILL_BACKEND_SUITE(Masked);
STRIDEFILL_BACKEND_SUITE(SetIdentity);
STRIDEFILL_BACKEND_SUITE(Halo);
STRIDEFILL_BACKEND_SUITE(Indexed);
STRIDEFILL_BACKEND_SUITE(AnyOperation);

const Numbers common_sizes = {1, 2, 3, 4, 6, 8, 12, 16, 24};
const Numbers integer_sizes = {1, 2, 4, 8};

const std::vector<Layout> rows = {
    {{5003}, {1}}, {{4096}, {1}}, {{3001}, {-1}}, {{1500}, {2}}, {{1000}, {-3}}, {{300}, {17}},
};

const std::vector<Layout> matrices = {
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

std::vector<Layout> all_layouts() {
  std::vector<Layout> layouts = {Layout{}};
  layouts.insert(layouts.end(), rows.begin(), rows.end());
  layouts.insert(layouts.end(), matrices.begin(), matrices.end());
  return layouts;
}

/// At a random place that the element's size allows.
Layout shifted(Scene& scene, Layout layout, std::int64_t size) {
  layout.misalignment = scene.random.one_in(3) ? 0 : size * scene.random.between(0, 63) % 64;
  return layout;
}

Step& add_step(Scene& scene, Operation operation, std::int64_t size, const Layout& layout) {
  return scene.add_step(operation,
                        scene.add_array(element_of_size(size), shifted(scene, layout, size)));
}

/// Gives a masked step its mask and, if it copies, its source.
void add_inputs(Scene& scene, Step& step, const Layout& mask, const Layout& source,
                std::int64_t mask_size, MaskKind kind) {
  step.selector = scene.add_mask(element_of_size(mask_size), shifted(scene, mask, mask_size), kind);
  step.selector.inverted = scene.random.one_in(4);
  if (step.operation == Operation::masked_fill) return;
  const Element& element = step.destination.element;
  step.source =
      scene.add_array(element, shifted(scene, source, static_cast<std::int64_t>(element.size)));
}

/// The same with a mask of any kind, most often of bytes.
void add_inputs(Scene& scene, Step& step, const Layout& mask, const Layout& source) {
  const std::int64_t mask_size = scene.random.pick({1, 1, 1, 1, 2, 4, 8});
  const MaskKind kind = scene.random.pick({MaskKind::random, MaskKind::random, MaskKind::runs});
  add_inputs(scene, step, mask, source, mask_size, kind);
}

TEST_P(Fill, WritesEveryLengthAtEveryAlignment) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(1);
    for (std::int64_t length = 0; length <= 200 / size + 2; ++length) {
      // With the length, 17 walks both ends through every place in a 64-byte line.
      for (std::int64_t turn = 0; turn < 8 * size && turn < 64; ++turn) {
        const Layout layout{{length}, {1}, (length * 8 + turn) * 17 % 64};
        scene.add_step(Operation::fill, scene.add_array(element_of_size(size), layout));
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Fill, WritesEveryElementSize) {
  Scene scene(1);
  for (std::int64_t size = 1; size <= 256; ++size) {
    add_step(scene, Operation::fill, size, row_major({20000 / size}));
    add_step(scene, Operation::fill, size, {{5, 7}, {9, 1}});
    add_step(scene, Operation::fill, size, {{9}, {-2}});
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Fill, WritesEveryLayout) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(1);
    for (const Layout& layout : all_layouts()) add_step(scene, Operation::fill, size, layout);
    for (std::int64_t width = 1; width <= 33; ++width) {
      add_step(scene, Operation::fill, size, {{100, width}, {width + 1, 1}});
      const Layout odd_pitch{{20, width}, {width * size + 1, size}, width, true};
      scene.add_step(Operation::fill, scene.add_array(element_of_size(size), odd_pitch));
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(AnyOperation, KeepsChannelsInPlace) {
  for (const std::int64_t size : integer_sizes) {
    Scene scene(1);
    for (const std::int64_t n : {1, 2, 3, 4, 5, 32}) {
      const std::int64_t width = 210 / n + 64 / n * (n - 1);
      const std::vector<std::pair<Layout, std::size_t>> images = {
          {row_major({9, width, n}), 2},                      // interleaved
          {{{9, width, n}, {width * n + 5, n, 1}}, 2},        // a region
          {{{9, width, n}, {width * (n + 1), n + 1, 1}}, 2},  // RGB of RGBA
          {{{9, width, n}, {width * n, n, -1}}, 2},           // BGR as RGB
          {row_major({n, 9, width}), 0},                      // planar
          {column_major({9, width, n}), 2}};
      for (const auto& [layout, axis] : images) {
        for (const Operation operation : all_operations) {
          Step& step = add_step(scene, operation, size, layout);
          scene.mark_channels(step, axis);
          complete_at_random(scene, step);
        }
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(AnyOperation, TakesLargeAndOddElements) {
  for (const std::int64_t size : {5, 7, 32, 48, 100, 256}) {
    Scene scene(1);
    for (const Layout& layout : {Layout{{20, 35}, {35, 1}}, Layout{{20, 35}, {1, 23}},
                                 Layout{{3, 10, 11}, {-300, 25, 2}}}) {
      for (const Operation operation : all_operations) {
        complete_at_random(scene, add_step(scene, operation, size, layout));
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(AnyOperation, SharesMegabytesAmongThreads) {
  for (const Layout& layout :
       {row_major({601, 1009}), Layout{{601, 1009}, {1024, 1}}, Layout{{120001, 5}, {6, 1}}}) {
    Scene scene(static_cast<std::uint64_t>(layout.strides[0]));
    for (const Operation operation : all_operations) {
      complete_at_random(scene, add_step(scene, operation, scene.random.pick({1, 3, 4}), layout));
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(AnyOperation, GivesTheSameBytesUnderEveryPolicy) {
  Scene scene(1);
  for (const Layout& layout : matrices) {
    for (const Operation operation : all_operations) {
      const std::int64_t size = scene.random.pick({1, 1, 2, 3, 4, 4, 8, 12});
      complete_at_random(scene, add_step(scene, operation, size, layout));
    }
  }
  const std::vector<Bytes> expected = oracle(scene.steps, scene.allocations);
  Policy policy = queue.policy();
  policy.inline_bytes = 0;
  for (policy.store_bytes = 1; policy.store_bytes <= 64; policy.store_bytes *= 2) {
    for (const auto& [stores, rows_per_item] : {std::pair{1, 1}, {3, 7}, {4096, 4096}}) {
      policy.stores_per_thread = stores;
      policy.rows_per_item = rows_per_item;
      policy.streaming_bytes = stores == 3 ? 0 : INT64_MAX;
      policy.strategy = stores == 1 ? LaneStrategy::destination : LaneStrategy::largest;
      policy.preferred_lanes.fill(stores == 3 ? 64 / policy.store_bytes : 1);
      ASSERT_EQ(stage.play(scene, expected, policy, Way::one_by_one), "");
    }
    ASSERT_EQ(stage.play(scene, expected, policy, Way::as_batch), "");
  }
}

TEST_P(Masked, WritesEveryLengthAtAnyAlignment) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(1);
    for (const Operation operation : masked_operations) {
      for (std::int64_t length = 0; length <= 200; ++length) {
        const Layout row = row_major({length});
        add_inputs(scene, add_step(scene, operation, size, row), row, row);
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Masked, TakesEveryKindAndSizeOfMask) {
  const Layout row = row_major({4099});
  for (const std::int64_t size : common_sizes) {
    Scene scene(1);
    for (const Operation operation : masked_operations) {
      for (const std::int64_t mask_size : integer_sizes) {
        for (const MaskKind kind : all_mask_kinds) {
          add_inputs(scene, add_step(scene, operation, size, row), row, row, mask_size, kind);
        }
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Masked, TakesInputsThatAllStartOnALine) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(1);
    for (const Operation operation : masked_operations) {
      for (const MaskKind kind : all_mask_kinds) {
        for (const Layout& layout : {row_major({8192}), Layout{{9, 500}, {512, 1}}}) {
          Step& step = scene.add_step(operation, scene.add_array(element_of_size(size), layout));
          step.selector = scene.add_mask(element_of<bool>(), layout, kind);
          step.source = scene.add_array(element_of_size(size), layout);
        }
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Masked, WritesLongRowsWhoseInputsShareAnOddStart) {
  for (const std::int64_t size : integer_sizes) {
    Scene scene(1);
    for (const Operation operation : masked_operations) {
      for (std::int64_t start = 0; start < 36; ++start) {
        // An odd pitch starts each row elsewhere, for all the operands alike.
        const std::int64_t length = (2048 + scene.random.between(0, 3000)) / size;
        const Layout mask{{3, length}, {length | 1, 1}, start};
        const Layout layout{mask.extents, mask.strides, start * size % 64};
        Step& step = scene.add_step(operation, scene.add_array(element_of_size(size), layout));
        step.selector = scene.add_mask(element_of<bool>(), mask, scene.random.pick(all_mask_kinds));
        step.selector.inverted = scene.random.one_in(4);
        step.source = scene.add_array(element_of_size(size), layout);
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Masked, TakesInputsInEitherOrderOnEveryLayout) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(static_cast<std::uint64_t>(size));
    for (const Layout& layout : all_layouts()) {
      const Layout by_rows = row_major(layout.extents);
      const Layout by_columns = column_major(layout.extents);
      add_inputs(scene, add_step(scene, Operation::masked_fill, size, layout), by_rows, {});
      add_inputs(scene, add_step(scene, Operation::masked_fill, size, layout), by_columns, {});
      for (const auto& [mask, source] : {std::pair{layout, layout},
                                         {by_rows, by_columns},
                                         {by_columns, by_rows},
                                         {by_columns, by_columns}}) {
        const Operation operation =
            scene.random.pick({Operation::masked_copy, Operation::masked_copy_or_zero});
        add_inputs(scene, add_step(scene, operation, size, layout), mask, source);
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Masked, BroadcastsMasksAndSources) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(static_cast<std::uint64_t>(size));
    for (const Numbers& extents : {Numbers{37, 131}, Numbers{900, 3}, Numbers{3, 1500}}) {
      const Layout whole = row_major(extents);
      for (const Layout& input : {Layout{}, row_major({1, 1}), row_major({extents[0], 1}),
                                  row_major({1, extents[1]}), Layout{extents, {0, 1}}}) {
        add_inputs(scene, add_step(scene, Operation::masked_fill, size, whole), input, {});
        add_inputs(scene, add_step(scene, Operation::masked_copy_or_zero, size, whole), input,
                   whole);
        add_inputs(scene, add_step(scene, Operation::masked_copy, size, whole), whole, input);
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Masked, AppliesAnInputAlongTheNamedAxes) {
  const Numbers extents = {20, 20, 20};
  Scene scene(1);
  for (const Axes& axes : {Axes{0}, Axes{1}, Axes{2}, Axes{0, 2}, Axes{2, 0}, Axes{1, 2, 0}}) {
    for (const Operation operation : masked_operations) {
      Step& step = add_step(scene, operation, 4, row_major(extents));
      const Layout input = row_major(Numbers(axes.size(), 20));
      add_inputs(scene, step, input, input);
      step.selector.axes = step.source.axes = axes;
      step.selector.along = step.source.along = true;
    }
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Masked, TakesAMaskPerPixel) {
  for (const std::int64_t size : integer_sizes) {
    Scene scene(1);
    for (const std::int64_t n : {2, 3, 4}) {
      for (const Operation operation : masked_operations) {
        for (const MaskKind kind : {MaskKind::random, MaskKind::runs, MaskKind::sparse}) {
          const Layout image{{5, 701, n}, {701 * n + scene.random.pick({0, 7}), n, 1}};
          Step& step = add_step(scene, operation, size, image);
          scene.mark_channels(step, 2);
          add_inputs(scene, step, row_major({5, 701}), image, 1, kind);
        }
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Masked, TakesTheDestinationAsItsOwnMaskOrSource) {
  for (const std::int64_t size : integer_sizes) {
    Scene scene(1);
    for (const Layout& layout : all_layouts()) {
      Step& own_mask = add_step(scene, scene.random.pick(masked_operations), size, layout);
      add_inputs(scene, own_mask, layout, layout);
      own_mask.selector = own_mask.destination;
      own_mask.selector.inverted = scene.random.one_in(2);
      scene.write_mask(own_mask.selector, scene.random.pick({MaskKind::random, MaskKind::runs}));

      Step& own_source = add_step(scene, Operation::masked_copy_or_zero, size, layout);
      add_inputs(scene, own_source, layout, layout);
      own_source.source = own_source.destination;
    }
    ASSERT_TRUE(conforms(scene));
  }
}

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

TEST_P(Indexed, WritesTheListedSlicesOfEveryLayout) {
  for (const bool counts : {false, true}) {
    for (const std::int64_t size : common_sizes) {
      Scene scene(static_cast<std::uint64_t>(size));
      scene.counts_skipped = counts;
      for (const Layout& layout : all_layouts()) {
        if (layout.extents.empty()) continue;
        complete_at_random(scene, add_step(scene, Operation::fill_indexed, size, layout));
      }
      ASSERT_TRUE(conforms(scene));
    }
  }
}

TEST_P(Indexed, CountsEachSkippedIndexOnce) {
  Scene scene(1);
  scene.counts_skipped = true;
  for (const Numbers& extents : {Numbers{50}, Numbers{9, 300}, Numbers{0, 4}, Numbers{4, 0}}) {
    for (const std::int64_t count : {0, 1, 7, 20000}) {
      for (const ElementType type : {ElementType::i32, ElementType::i64}) {
        Step& step = add_step(scene, Operation::fill_indexed, 4, row_major(extents));
        step.selector = scene.add_indices(element_of(type), row_major({count}), extents[0]);
        step.skipped = scene.add_array(element_of_size(scene.random.pick({4, 8})), {});
      }
    }
  }
  EXPECT_TRUE(conforms(scene));
}

}  // namespace
}  // namespace stridefill::test
