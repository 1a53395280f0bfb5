// The simulated GPUs run every kernel whose threads meet, and notice threads that diverge.

#include <stdexcept>

#include "conformance/sweep.hpp"
#include "harness/devices.hpp"
#include "harness/oracle.hpp"
#include "harness/simulated_gpu/intrinsics.hpp"
#include "harness/simulated_gpu/space.hpp"
#include "kernels/grid/kernel_list.hpp"

namespace stridefill::test {
namespace {

namespace grid = detail::grid;

/// The meetings that the kernel of this number can have.
Meetings meetings_of(int kernel) {
  Meetings met;
  if (!grid::kernel_exists(kernel, 16) || kernel >= grid::first_typed_kernel) return met;
  if (kernel >= grid::first_flat_kernel) {
    const detail::Work work = grid::flat_work_of_kernel(kernel);
    const grid::FlatShape shape = grid::flat_shape_of_kernel(kernel);
    if (work.which != detail::which_masked || shape.items == 1) return met;
    met.shuffle = shape.words > 1;
    // Single words vote on a prefetch, which a copy has only for narrow ones. It needs long
    // stretches, and the two shapes of 8 bytes for a thread are chosen only for short ones.
    const bool is_for_short_stretches = shape.width > 1 && shape.width * shape.items == 8;
    met.vote = met.shuffle ||
               (!is_for_short_stretches && (shape.width < 4 || work.what == detail::what_pattern));
  } else if (kernel >= grid::first_tile_kernel) {
    met.barrier = true;
  } else if (kernel < grid::job_kernel_count) {
    met.vote = grid::work_of_kernel(kernel).which == detail::which_masked &&
               grid::shape_of_kernel(kernel).lanes > 1;
  }
  return met;
}

class SimulatedGpus : public BackendTest {
 protected:
  SimulatedGpus() { SimulatedGpu<32>::log = SimulatedGpu<64>::log = &log; }
  ~SimulatedGpus() override { SimulatedGpu<32>::log = SimulatedGpu<64>::log = nullptr; }

  /// A masked fill and a masked copy.
  static Scene masked_scene(std::int64_t size, std::int64_t mask_size, const Layout& layout,
                            MaskKind kind) {
    Scene scene(static_cast<std::uint64_t>(size));
    for (const Operation operation : {Operation::masked_fill, Operation::masked_copy}) {
      Step& step = scene.add_step(operation, scene.add_array(element_of_size(size), layout));
      step.source = scene.add_array(element_of_size(size), row_major(layout.extents));
      step.selector = scene.add_mask(element_of_size(mask_size), row_major(layout.extents), kind);
    }
    return scene;
  }

  void play(const Scene& scene, const std::vector<Policy>& policies, Way way = Way::one_by_one) {
    const std::vector<Bytes> expected = oracle(scene.steps, scene.allocations);
    for (const Policy& policy : policies) ASSERT_EQ(stage.play(scene, expected, policy, way), "");
  }

  Policy policy_with(int store_bytes, int stores) const {
    Policy policy = queue.policy();
    policy.store_bytes = store_bytes;
    policy.stores_per_thread = stores;
    return policy;
  }

  std::map<int, Meetings> log;
};
INSTANTIATE_TEST_SUITE_P(, SimulatedGpus, testing::Values("grid32", "grid64"), name_of_backend);

TEST_P(SimulatedGpus, RunEveryKernelThatVotesShufflesOrHasABarrierAndGetTheRightBytes) {
  // Vectors. Those of doubles are for batches, since a direct call takes the flat kernel.
  for (const std::int64_t size : integer_sizes) {
    for (const std::int64_t mask_size : integer_sizes) {
      for (const MaskKind kind : {MaskKind::random, MaskKind::runs}) {
        const Scene scene = masked_scene(size, mask_size, {{3, 4096}, {4160, 1}}, kind);
        play(scene, {policy_with(4, 2), policy_with(8, 2), policy_with(16, 2)});
        play(scene, {policy_with(4, 2), policy_with(8, 2), policy_with(16, 2)}, Way::as_batch);
      }
    }
  }
  // Pixels, dense and with gaps.
  for (const std::int64_t size : {3, 6, 12, 24}) {
    for (const Layout& layout : {row_major({3001}), Layout{{3001}, {4}}}) {
      play(masked_scene(size, 1, layout, MaskKind::random),
           {policy_with(16, 1), policy_with(16, 2)});
    }
  }
  // Single words of an array that is larger than the cache.
  for (const auto& [size, width] :
       {std::pair{6, 1}, {12, 2}, {24, 4}, {16, 8}, {48, 8}, {48, 16}}) {
    // Gaps between short rows make a thread take fewer words.
    const std::int64_t row = 256 / size + 1;
    for (const Layout& layout :
         {row_major({(1 << 20) / size}), Layout{{3000, row}, {2 * row + 1, 1}}}) {
      play(masked_scene(size, 1, layout, MaskKind::random),
           {policy_with(width, 1), policy_with(width, 2), policy_with(width, 8)});
    }
  }
  for (const std::int64_t size : {1, 2, 4, 8, 16}) {
    Scene scene(1);
    Step& step = scene.add_step(Operation::copy,
                                scene.add_array(element_of_size(size), row_major({300, 260})));
    step.source = scene.add_array(element_of_size(size), column_major({300, 260}));
    play(scene, {queue.policy()});
  }

  for (int kernel = 0; kernel < grid::kernel_count; ++kernel) {
    const Meetings expected = meetings_of(kernel);
    const Meetings met = log[kernel];
    EXPECT_TRUE(met.vote == expected.vote && met.shuffle == expected.shuffle &&
                met.barrier == expected.barrier)
        << "kernel " << kernel;
  }
}

TEST(Lockstep, AVoteAndAShuffleSeeEveryLane) {
  Meetings met;
  run_in_lockstep(
      64, 64,
      [](int lane) {
        EXPECT_EQ(__ballot(lane % 4 == 3), 0x8888888888888888U);
        EXPECT_EQ(__shfl(static_cast<unsigned>(2 * lane), 63 - lane),
                  static_cast<unsigned>(126 - 2 * lane));
      },
      met);
  EXPECT_TRUE(met.vote && met.shuffle && !met.barrier);
}

TEST(Lockstep, ThreadsThatDivergeFailTheLaunch) {
  const auto run = [](int threads, void (*body)(int)) {
    Meetings met;
    run_in_lockstep(threads, 64, body, met);
  };
  const auto vote = [](int /*lane*/) { __ballot(true); };
  EXPECT_THROW(run(63, vote), std::logic_error);
  EXPECT_THROW(run(64, [](int lane) { lane == 40 ? 0 : __ballot(true); }), std::logic_error);
  EXPECT_THROW(run(64, [](int lane) { lane < 32 ? __shfl(0, 0) : __ballot(true); }),
               std::logic_error);
  EXPECT_THROW(run(64, [](int lane) { __shfl(0, lane + 1); }), std::logic_error);
  EXPECT_NO_THROW(run(64, vote));
}

}  // namespace
}  // namespace stridefill::test
