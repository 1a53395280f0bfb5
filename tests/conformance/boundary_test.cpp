// `fill_halo` with a `Boundary`, against literal results and the oracle's sweep.

#include <algorithm>
#include <numeric>
#include <utility>

#include "harness/random_boundary.hpp"
#include "sweep.hpp"

namespace stridefill::test {
namespace {

using Floats = std::vector<float>;

class Ghosts : public BackendTest {
 protected:
  /// `interior` between `width` ghosts on each side, which start as 9, after `fill_halo`.
  template <class Rules>
  Floats padded(Floats interior, std::size_t width, const Rules& rules) {
    interior.insert(interior.begin(), width, 9);
    interior.insert(interior.end(), width, 9);
    const auto row = buffer_of(interior);
    fill_halo(queue, row, {width}, rules);
    return contents(row);
  }

  /// How many launches the scene's steps take as one batch.
  std::size_t launches(const Scene& scene) {
    const Places& places = stage.load(scene);
    Batch batch(queue);
    for (const Step& step : scene.steps) record(batch, step, places);
    return batch.launches();
  }
};

STRIDEFILL_ON_EVERY_BACKEND(Ghosts);

Boundary on_nodes(const Side& side) { return Boundary().both(0, side).on_nodes(0); }

/// A step with one width on every side, and with random walls that are not skipped.
Step& add_boundary(Scene& scene, const Element& element, const Layout& layout, std::int64_t width,
                   std::optional<std::size_t> channel_axis = {}) {
  Step& step = scene.add_step(Operation::fill_boundary, add_shifted(scene, element, layout));
  step.channel_axis = channel_axis;
  const auto any_wall = [&] {
    return random_wall(scene, step, all_rules[1 + scene.random.index(all_rules.size() - 1)]);
  };
  for (std::size_t axes = pixel_axes(step).size(); axes > 0; --axes) {
    step.low_widths.push_back(width);
    step.high_widths.push_back(width);
    step.walls.push_back({any_wall(), any_wall(), scene.random.one_in(3)});
  }
  return step;
}

TEST_P(Ghosts, EachRuleGivesWhatTheManualShows) {
  const Floats abcd = {1, 2, 3, 4};
  EXPECT_EQ(padded(abcd, 2, Side::skip()), (Floats{9, 9, 1, 2, 3, 4, 9, 9}));
  EXPECT_EQ(padded(abcd, 2, Side::constant(7)), (Floats{7, 7, 1, 2, 3, 4, 7, 7}));
  EXPECT_EQ(padded(abcd, 2, Side::nearest()), (Floats{1, 1, 1, 2, 3, 4, 4, 4}));
  EXPECT_EQ(padded(abcd, 2, Side::mirror()), (Floats{2, 1, 1, 2, 3, 4, 4, 3}));
  EXPECT_EQ(padded(abcd, 2, Side::reflect()), (Floats{3, 2, 1, 2, 3, 4, 3, 2}));
  EXPECT_EQ(padded(abcd, 2, Side::periodic()), (Floats{3, 4, 1, 2, 3, 4, 1, 2}));
  EXPECT_EQ(padded(abcd, 2, on_nodes(Side::mirror())), (Floats{3, 2, 1, 2, 3, 4, 3, 2}));
  EXPECT_EQ(padded(abcd, 2, on_nodes(Side::periodic())), (Floats{2, 3, 1, 2, 3, 4, 2, 3}));
  EXPECT_EQ(padded(abcd, 2, Boundary().high(0, Side::periodic())),
            (Floats{9, 9, 1, 2, 3, 4, 1, 2}));
}

TEST_P(Ghosts, EachFoldOfANegatingSideChangesTheSign) {
  EXPECT_EQ(padded({1, 2}, 5, Side::mirror().negating()),
            (Floats{-1, 1, 2, -2, -1, 1, 2, -2, -1, 1, 2, -2}));
  EXPECT_EQ(padded({1, 2}, 3, Side::periodic().negating()), (Floats{2, -1, -2, 1, 2, -1, -2, 1}));
  EXPECT_EQ(padded({1, 2, 3}, 3, Side::reflect().negating()),
            (Floats{2, -3, -2, 1, 2, 3, -2, -1, 2}));
  EXPECT_EQ(padded({1, 2}, 3, Side::nearest().negating()), (Floats{-1, -1, -1, 1, 2, -2, -2, -2}));
  EXPECT_EQ(padded({5}, 2, Side::mirror().negating()), (Floats{5, -5, 5, -5, 5}));
  EXPECT_EQ(padded({5}, 2, Side::reflect().negating()), (Floats{-5, -5, 5, -5, -5}));
}

TEST_P(Ghosts, ALaterAxisDecidesTheCornersAndNegatesAnEarlierConstant) {
  const auto cells = buffer_of(Floats{9, 9, 9, 9, 1, 9, 8, 6, 8});
  auto walls = Boundary().low(0, Side::constant(7)).low(1, Side::mirror().negating());
  fill_halo(queue, view_as<float>(cells, {3, 3}), {1, 1}, walls);
  // The last row is skipped, so it is data for the mirror.
  EXPECT_EQ(contents(cells), (Floats{-7, 7, 7, -1, 1, 9, -6, 6, 8}));
  cells.upload(Floats{9, 9, 9, 9, 1, 9, 8, 6, 8});
  fill_halo(queue, view_as<float>(cells, {3, 3}), {1, 1}, walls.without_corners());
  EXPECT_EQ(contents(cells), (Floats{9, 7, 9, -1, 1, 9, 8, 6, 8}));
}

TEST_P(Ghosts, RulesNumberTheAxesWithoutTheChannels) {
  const auto walls =
      Boundary().low(0, Side::mirror().negating({1})).high(0, Side::constant(per_channel(5, 6)));
  for (const IndexList& widths : {IndexList{1}, IndexList{0, 1}}) {
    const auto cells = buffer_of(Floats{9, 1, 9, 9, 2, 9});
    fill_halo(queue, channels(view_as<float>(cells, {2, 3}), 0), widths, walls);
    EXPECT_EQ(contents(cells), (Floats{1, 1, 5, -2, 2, 6}));
  }
}

TEST_P(Ghosts, EveryRuleFoldsAtEveryWidthAndInterior) {
  for (const std::size_t axis : {0U, 1U}) {
    Scene scene(axis);
    for (const Rule rule : all_rules) {
      for (const std::int64_t n : {1, 2, 3, 5}) {
        for (const std::int64_t low : {0, 1, 2, 3, 4, 5, 11}) {
          for (const bool nodes : {false, true}) {
            const std::int64_t high = scene.random.pick<std::int64_t>({low, low, 0, 1, 2, 7});
            Numbers extents = {19, 19};
            extents[axis] = low + n + high;
            const Element element = scene.random.pick(floating_elements());
            Step& step = add_boundary(scene, element, row_major(extents), 0);
            step.low_widths[axis] = low;
            step.high_widths[axis] = high;
            step.walls[axis] = {random_wall(scene, step, rule), random_wall(scene, step, rule),
                                nodes};
          }
        }
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Ghosts, EveryMixOfFourSidesSettlesItsCorners) {
  Scene scene(1);
  const Numbers choices(4, static_cast<std::int64_t>(all_rules.size()));
  Numbers mix(4);
  do {
    const Layout layout = scene.random.pick({row_major({7, 9}), column_major({7, 9})});
    const Element element = scene.random.pick({element_of<float>(), element_of<double>()});
    Step& step = add_boundary(scene, element, layout, scene.random.between(1, 3));
    const auto wall = [&](std::size_t side) {
      return random_wall(scene, step, all_rules[static_cast<std::size_t>(mix[side])]);
    };
    step.walls = {{wall(0), wall(1), scene.random.one_in(3)},
                  {wall(2), wall(3), scene.random.one_in(3)}};
    step.without_corners = scene.random.one_in(4);
  } while (advance(mix, choices));
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Ghosts, AreWrittenOnEveryLayout) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(static_cast<std::uint64_t>(size));
    for (const Layout& layout : all_layouts()) {
      choose_boundary(scene, add_step(scene, Operation::fill_boundary, size, layout), Limits::none);
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Ghosts, RunsOfOneToFiveElementsAcrossTheContiguousAxis) {
  for (const Element& element : floating_elements()) {
    Scene scene(static_cast<std::uint64_t>(element.type));
    for (std::int64_t width = 1; width <= 5; ++width) {
      for (const Rule rule : all_rules) {
        const std::int64_t length = 2 * width + scene.random.between(width + 1, 24);
        const Layout layout = {{70, length}, {length + scene.random.between(0, 1), 1}};
        Step& step = add_boundary(scene, element, layout, width);
        step.walls[1].low = random_wall(scene, step, rule);
        step.walls[1].high = random_wall(scene, step, rule);
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Ghosts, TheChannelAxisMayLieAnywhere) {
  for (const Element& element :
       {element_of<float16>(), element_of<float>(), element_of<double>()}) {
    Scene scene(element.size);
    for (const std::int64_t channels : {1, 3, 4, 5}) {
      for (std::size_t axis = 0; axis < 4; ++axis) {
        Numbers extents = {7, 8, 9};
        extents.insert(extents.begin() + static_cast<std::ptrdiff_t>(axis), channels);
        for (const Layout& layout : {row_major(extents), column_major(extents),
                                     random_layout(scene.random, extents, element, 2),
                                     random_layout(scene.random, extents, element, 2)}) {
          add_boundary(scene, element, layout, 2, axis).without_corners = scene.random.one_in(4);
        }
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Ghosts, LargeGridsAreSharedAmongThreads) {
  Scene scene(1);
  add_boundary(scene, element_of<double>(), row_major({44, 45, 46}), 2);
  add_boundary(scene, element_of<float>(), row_major({3, 36, 37, 38}), 3, 0);
  add_boundary(scene, element_of<float>(), row_major({2050, 9, 4}), 2, 2);
  add_boundary(scene, element_of<float>(), row_major({66000, 4}), 1);
  add_boundary(scene, element_of<float>(), row_major({5, 66000}), 2);
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Ghosts, MoreThanThreeAxesMayBeHaloed) {
  Scene scene(1);
  for (const std::size_t rank : {4U, 4U, 4U, 5U, 5U, 6U, 7U, 8U}) {
    for (const bool without_corners : {false, true}) {
      const Layout layout =
          random_layout(scene.random, Numbers(rank, rank < 6 ? 5 : 3), element_of<float>(), 4);
      std::optional<std::size_t> channel_axis;
      if (rank > 4 && scene.random.one_in(2)) channel_axis = scene.random.index(rank);
      Step& step = add_boundary(scene, element_of<float>(), layout, 1, channel_axis);
      step.without_corners = without_corners;
      if (scene.random.one_in(2)) scene.random.shuffle(step.walls);
      if (scene.random.one_in(2)) step.walls[scene.random.index(4)].low = Wall{};
    }
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Ghosts, ChannelsFrom64OnAreNegatedToo) {
  Scene scene(1);
  for (const std::int64_t channels : {64, 65, 130, 300}) {
    for (const std::size_t axis : {0U, 2U}) {
      Numbers extents = {5, 6};
      extents.insert(extents.begin() + static_cast<std::ptrdiff_t>(axis), channels);
      for (const Element& element : {element_of<float16>(), element_of<double>()}) {
        add_boundary(scene, element, row_major(extents), 2, axis);
        // Only the last channel, and then all of them.
        Step& step = add_boundary(scene, element, row_major(extents), 2, axis);
        step.walls[0].low = {Rule::mirror, {}, false, {static_cast<int>(channels) - 1}};
        step.walls[1].high = {Rule::periodic, {}, true, {}};
      }
    }
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Ghosts, ConstantsMayHaveMoreThan256BytesInAll) {
  Scene scene(1);
  for (const auto& [size, channels] :
       {std::pair<std::int64_t, std::int64_t>{8, 6}, {8, 32}, {100, 1}, {256, 1}}) {
    for (int turn = 0; turn < 6; ++turn) {
      const Element element = size == 8 ? element_of<double>() : element_of_size(size);
      Step& step = add_boundary(scene, element, row_major({4, 5, 6, channels}), 1, 3);
      for (Walls& walls : step.walls) {
        for (Wall* wall : {&walls.low, &walls.high}) {
          if (turn > 0 && scene.random.one_in(3)) continue;
          *wall = {
              Rule::constant, scene.paint(element, static_cast<std::size_t>(channels)), false, {}};
        }
      }
      step.without_corners = turn == 5;
    }
  }
  EXPECT_TRUE(conforms(scene));
}

TEST_P(Ghosts, TheBoundariesOfManyBlocksShareOneLaunch) {
  Scene scene(1);
  add_boundary(scene, element_of<double>(), row_major({5, 12, 12, 12}), 2, 0);
  EXPECT_EQ(launches(scene), 1U);
  for (int block = 0; block < 100; ++block) {
    add_boundary(scene, element_of<float>(), row_major({6, 7, 8, 4}), 2, 3);
  }
  EXPECT_EQ(launches(scene), 1U);
  EXPECT_TRUE(conforms(scene));
}

// Each thread then takes several cells of its face.
TEST_P(Ghosts, ABatchOfBlocksMayFillTheWholeDevice) {
  const std::int64_t blocks = 1001;
  const std::int64_t side = 20;
  const std::int64_t cells = side * side * side;
  const auto index_of = [&](std::int64_t cell) { return static_cast<std::size_t>(cell); };
  std::vector<int> expected(index_of(blocks * cells));
  std::iota(expected.begin(), expected.end(), 1);
  const Buffer<int> all(queue, {blocks, side, side, side});
  upload(queue, all, view(expected.data(), {blocks, side, side, side}));
  Batch batch(queue);
  for (std::int64_t block = 0; block < blocks; ++block) {
    const std::int64_t place = block * 3 % blocks;
    const bool is_periodic = block % 7 != 0;
    batch.fill_halo(all.view().at(0, place), {2, 2, 2},
                    is_periodic ? Side::periodic() : Side::nearest());
    const auto owner = [&](std::int64_t i) {
      return is_periodic ? (i + 14) % 16 + 2 : std::clamp<std::int64_t>(i, 2, 17);
    };
    for (std::int64_t i = 0; i < cells; ++i) {
      const std::int64_t from =
          (owner(i / side / side) * side + owner(i / side % side)) * side + owner(i % side);
      expected[index_of(place * cells + i)] = static_cast<int>(place * cells + from + 1);
    }
  }
  batch.run();
  std::vector<int> found(expected.size());
  download(queue, view(found.data(), {blocks, side, side, side}), all);
  EXPECT_TRUE(found == expected);
}

// A backend that runs one launch's entries in order would give the right bytes all the same.
TEST_P(Ghosts, InABatchTheyWaitForTheInteriorThatTheyCopy) {
  const auto row = buffer_of(Floats(6, 9));
  const auto interior = row.view().slice(0, 2, 4);
  Batch batch(queue);
  batch.fill(interior, 1);
  batch.fill_halo(row, {2}, Side::mirror().negating());
  EXPECT_EQ(batch.launches(), 2U);
  batch.fill(interior, 2);
  EXPECT_EQ(batch.launches(), 3U);
  batch.run();
  EXPECT_EQ(contents(row), (Floats{-1, -1, 2, 2, -1, -1}));
}

TEST_P(Ghosts, ABatchKeepsItsOwnCopyOfTheRules) {
  const auto row = buffer_of(Floats{9, 1, 9});
  Batch batch(queue);
  auto walls = Boundary().low(0, Side::constant(7)).high(0, Side::nearest().negating());
  batch.fill_halo(row, {1}, walls);
  walls = Boundary().both(0, Side::constant(8));
  batch.run();
  EXPECT_EQ(contents(row), (Floats{7, 1, -1}));
}

}  // namespace
}  // namespace stridefill::test
