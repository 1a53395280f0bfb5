// Every operation over channels, odd elements, threads and policies, against the oracle.

#include <utility>

#include "harness/oracle.hpp"
#include "sweep.hpp"

namespace stridefill::test {
namespace {

STRIDEFILL_BACKEND_SUITE(AnyOperation);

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

// A GPU's choice of kernel depends on how far the elements lie apart, and on its cache.
TEST_P(AnyOperation, WritesMoreThanAGpuStartsAtOnceOrKeepsInItsCache) {
  // A simulated GPU is a small one. A CPU under OpenCL has wider stores than any GPU.
  const bool is_gpu = !runs_on_host(GetParam()) && queue.policy().store_bytes <= 16;
  const std::int64_t row_count = is_gpu ? 1009 : 11;
  for (const std::int64_t size : common_sizes) {
    for (const std::int64_t step : {1, 2, 3, 16}) {
      Scene scene(static_cast<std::uint64_t>(size * step));
      for (const Operation operation :
           {Operation::fill, Operation::copy, Operation::masked_fill, Operation::masked_copy}) {
        // Rows of 301 elements, which lie in groups of 7 if they have a step.
        const std::int64_t group = step == 1 ? 7 : 7 * step + 1;
        const Layout layout{{row_count, 43, 7}, {43 * group + 5, group, step}};
        Step& call = add_step(scene, operation, size, layout);
        const Layout dense = row_major(layout.extents);
        call.source = add_shifted(scene, element_of_size(size), dense);
        call.selector = scene.add_mask(element_of_size(scene.random.pick(integer_sizes)), dense,
                                       scene.random.pick(all_mask_kinds));
      }
      ASSERT_TRUE(conforms(scene));
    }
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

TEST_P(AnyOperation, ADryRunNamesItsOperationAndWritesNothing) {
  Scene scene(1);
  for (const Layout& layout : {rows[0], matrices[3], matrices[7], Layout{{260, 270}, {1, 260}}}) {
    for (const Operation operation : all_operations) {
      if (operation == Operation::set_identity && layout.extents.size() < 2) continue;
      complete_at_random(scene, add_step(scene, operation, 4, layout));
    }
  }
  const Places& places = stage.load(scene);
  for (const Step& step : scene.steps) {
    const std::string plan = plan_of(queue, step, places);
    const std::string name = to_string(step).substr(0, to_string(step).find_first_of(" ,\n"));
    EXPECT_EQ(plan.rfind("stridefill::" + name + " on " + GetParam() + "\n  ", 0), 0U) << plan;
  }
  EXPECT_EQ(stage.compare(queue, scene, scene.allocations), "");
}

}  // namespace
}  // namespace stridefill::test
