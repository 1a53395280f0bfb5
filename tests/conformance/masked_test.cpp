// `masked_fill` and `masked_copy` over masks, sources and layouts, against the oracle.

#include <utility>

#include "sweep.hpp"

namespace stridefill::test {
namespace {

STRIDEFILL_BACKEND_SUITE(Masked);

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

TEST_P(Masked, GivesTheSameBytesToAnExclusiveDestination) {
  for (const std::int64_t size : {1, 2, 3, 4, 6, 8, 12}) {
    Scene scene(1);
    for (const Operation operation : masked_operations) {
      for (const MaskKind kind : all_mask_kinds) {
        for (const std::int64_t length : {17, 33, 64, 100, 700}) {
          const Layout rows{{700 / length + 1, length}, {length + 3, 1}};
          Step& step = add_step(scene, operation, size, rows);
          step.exclusive = true;
          const Layout mask = scene.random.one_in(4) ? column_major(rows.extents) : rows;
          add_inputs(scene, step, mask, rows, scene.random.pick({1, 1, 2, 4, 8}), kind);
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

// From 128 KiB on, the host prefetches such rows in one of two ways, by how many are selected.
TEST_P(Masked, WritesManyShortRowsUnderDenseAndSparseMasks) {
  for (const std::int64_t size : {2, 8, 12}) {
    Scene scene(static_cast<std::uint64_t>(size));
    const Layout layout = {{30000 / size, 2, 3}, {17, 8, 2}};
    for (const Operation operation : masked_operations) {
      for (const MaskKind kind : {MaskKind::random, MaskKind::runs, MaskKind::sparse}) {
        add_inputs(scene, add_step(scene, operation, size, layout), row_major(layout.extents),
                   layout, 1, kind);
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

}  // namespace
}  // namespace stridefill::test
