// Halos and batches in the shares of several host threads. The shares take turns here, so the build
// needs no threads.

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include <stridefill/range.hpp>

#include "backends/host/host_backend.hpp"
#include "harness/oracle.hpp"
#include "harness/player.hpp"
#include "harness/random_boundary.hpp"

namespace stridefill::test {
namespace {

/// Runs the last share first, so that one which reads what an earlier one writes goes wrong.
class SharesInTurn final : public detail::HostBackend {
 public:
  explicit SharesInTurn(int shares) : shares_(shares) {}

 private:
  int threads() const override { return shares_; }
  void launch(const detail::HostWork& work, const detail::Operation* /*operation*/) override {
    if (work.is_small()) return work.run_all();
    for (int share = shares_ - 1; share >= 0; --share) work.run_share(share, shares_);
  }

  int shares_;
};

Queue in_shares(int shares) {
  return Queue(std::shared_ptr<detail::Backend>(std::make_shared<SharesInTurn>(shares)));
}

/// A grid of one to three axes in any order, perhaps with channels, and with any rules.
void add_halo(Scene& scene) {
  Random& random = scene.random;
  const bool has_channels = random.one_in(2);
  Numbers extents(static_cast<std::size_t>(random.between(1, 3)));
  for (std::int64_t& extent : extents) extent = random.between(11, 24);
  if (has_channels) extents.push_back(random.between(2, 5));
  Axes order = all_axes(extents.size());
  random.shuffle(order);
  const Element element =
      random.pick({element_of<float>(), element_of<double>(), element_of_size(3)});

  Step& step =
      scene.add_step(Operation::fill_boundary, scene.add_array(element, dense(extents, order)));
  if (has_channels) step.channel_axis = extents.size() - 1;
  for (std::size_t axes = pixel_axes(step).size(); axes > 0; --axes) {
    step.low_widths.push_back(random.between(1, 5));
    step.high_widths.push_back(random.one_in(4) ? random.between(0, 5) : step.low_widths.back());
    const Wall low = random_wall(scene, step, random.pick(all_rules));
    const Wall high =
        random_wall(scene, step, random.one_in(2) ? low.rule : random.pick(all_rules));
    step.walls.push_back({low, high, random.one_in(4)});
  }
}

TEST(HostShares, HalosAreTheSameInAnyNumberOfShares) {
  for (const int shares : {1, 3, 16, 100}) {
    const Queue queue = in_shares(shares);
    Policy policy = queue.policy();
    policy.inline_bytes = 0;
    Stage stage(queue);
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
      Scene scene(seed);
      for (int halos = 0; halos < 10; ++halos) add_halo(scene);
      const std::vector<Bytes> expected = oracle(scene.steps, scene.allocations);
      for (const Way way : {Way::one_by_one, Way::as_batch}) {
        ASSERT_EQ(stage.play(scene, expected, policy, way), "")
            << "seed " << seed << " in " << shares << " shares";
      }
    }
  }
}

template <class Grid, class Rules>
bool is_written_whole(const Grid& grid, const IndexList& widths, const Rules& rules) {
  DryRun dry(host_queue());
  fill_halo(dry, grid, widths, rules);
  return dry.text().find("whole halo") != std::string::npos;
}

TEST(HostShares, AHaloIsWrittenWholeIfItsRowsAreContiguous) {
  std::vector<double> cells(std::size_t{12} * 12 * 12 * 4);
  const auto grid = view(cells.data(), {12, 12, 12});
  const auto records = view(cells.data(), {12, 12, 12, 4});
  const Side wall = Side::mirror().negating({1});
  EXPECT_TRUE(is_written_whole(grid, {1, 1, 1}, Side::periodic()));
  EXPECT_TRUE(is_written_whole(grid.slice(2, 0, 9), {2, 0, 2}, Side::nearest()));
  EXPECT_TRUE(is_written_whole(channels(records), {2, 2, 2}, wall));
  EXPECT_TRUE(is_written_whole(channels(grid, 0), {3, 3}, wall));
  EXPECT_TRUE(is_written_whole(grid, {2, 2, 2},
                               Boundary(Side::mirror().negating()).low(0, Side::constant(1))));

  EXPECT_FALSE(is_written_whole(records.at(3, 0), {1, 1, 1}, Side::periodic()));
  EXPECT_FALSE(is_written_whole(grid, {5, 5, 5}, Side::periodic()));
  EXPECT_FALSE(is_written_whole(grid, {1, 1, 1}, Boundary(Side::periodic()).without_corners()));
}

TEST(HostShares, ThreadsTakeTheFacesOfAHaloThatHasTooFewPlanes) {
  std::vector<double> cells(std::size_t{200} * 200 * 200);
  const auto is_whole = [&](const IndexList& extents) {
    DryRun dry(in_shares(64));
    fill_halo(dry, view(cells.data(), extents), {1, 1, 1}, Side::periodic());
    return dry.text().find("whole halo") != std::string::npos;
  };
  EXPECT_FALSE(is_whole({4, 400, 400}));
  EXPECT_TRUE(is_whole({400, 400, 4}));
}

TEST(HostShares, HeavyAndLightPlansOfABatchAreEachWrittenOnce) {
  // A sum shows a cell that two shares write, as well as one that none does.
  const std::vector<std::int64_t> lengths = {70, 300'000, 1, 5'000, 90'001, 3, 200'000, 999};
  for (const int shares : {2, 7, 16}) {
    std::vector<std::vector<double>> arrays;
    arrays.reserve(lengths.size());
    for (const std::int64_t length : lengths) arrays.emplace_back(length, 1.0);
    const std::vector<double> twos(300'000, 2.0);
    Batch batch(in_shares(shares));
    for (std::vector<double>& array : arrays) {
      batch.copy(accumulating(array), view(twos.data(), {array.size()}));
    }
    batch.run();
    for (const std::vector<double>& array : arrays) {
      EXPECT_EQ(array, std::vector<double>(array.size(), 3.0)) << shares << " shares";
    }
  }
}

}  // namespace
}  // namespace stridefill::test
