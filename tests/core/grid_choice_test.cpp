// Which grid kernel each typical layout gets, on made-up devices. No memory is touched.

#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "kernels/grid/batch/job_table.hpp"
#include "tests/core/h100.hpp"
#include "tests/core/plan_of.hpp"

namespace stridefill::detail::grid {
namespace {

/// A GPU with wavefronts of 64 and a small cache, one whose sectors are whole lines, and a CPU.
constexpr Device wide_gpu{16, 6, true, 32, 128, 8 << 20, 110};
constexpr Device line_gpu{16, 5, true, 64, 64, 192 << 20, 448, true};
constexpr Device cpu{64, 0, false, 64, 64, 32 << 20, 16};

/// Stands in for a backend, and notes the family of the kernel.
struct Family {
  std::string name;

  void faces(Plans /*plans*/, const FacePacket& /*packet*/, uint32_t /*threads*/) {
    name = "faces";
  }
  void typed(Plans /*plans*/, const TypedLaunch& launch) {
    name = launch.has_tiles ? "typed tiles" : "typed";
  }
  void tiles(const Plan& /*piece*/, int /*kernel*/, const TileJob& /*job*/) { name = "tiles"; }
  void flat(const Plan& /*piece*/, int kernel, const FlatJob& /*job*/) {
    name = flat_shape_of_kernel(kernel).words > 1 ? "flat pixels" : "flat";
  }
  void job(const Plan& /*piece*/, int kernel, const Packet& /*packet*/) {
    name = shape_of_kernel(kernel).lanes > 1 ? "vectors" : "words";
  }
};

std::string family_of(const Plan& plan, const Device& device, int stores = 2) {
  Policy policy = gpu_policy(stores);
  policy.store_bytes = device.widest_store;
  Family family;
  launch_plans({&plan, 1}, policy, device, family);
  return family.name;
}

/// Runs of so many bytes at each position.
Plan runs_of(Work work, int size, int64_t run, std::initializer_list<Axis> axes) {
  Plan plan = plan_of(work, size, axes);
  plan.run = run;
  if (work.is_indexed()) plan.selector_size = 4;
  return plan;
}

Plan ghost_face() {
  static const BoundaryRules rules{};
  Plan face = plan_of(works::ghost_cells, 8, {{4, 8, 0, 0}, {1000, 8032, 0, 0}});
  face.face.rules = &rules;
  face.face.axis_of[0] = 0;
  return face;
}

struct Case {
  const char* what;
  Plan plan;
  const char* on_gpus;
  const char* on_cpu;
};

std::vector<Case> typical_cases() {
  constexpr int64_t n = 4096;
  return {
      {"a dense fill", runs_of(works::fill, 8, 64 << 20, {}), "flat", "words"},
      {"a grid's interior", runs_of(works::fill, 8, 2048, {{256, 2080, 0, 0}, {256, 540800, 0, 0}}),
       "flat", "words"},
      {"a column", plan_of(works::fill, 8, {{1 << 20, 64, 0, 0}}), "flat", "words"},
      {"rows of bytes at an odd pitch", runs_of(works::fill, 1, 4001, {{n, 4003, 0, 0}}), "words",
       "words"},
      {"a copy of bytes out of step", runs_of(works::copy, 1, 4001, {{n, 4003, 0, 4005}}), "words",
       "words"},
      {"doubles under a mask", plan_of(works::masked_fill, 8, {{n * n, 8, 1, 0}}), "flat",
       "vectors"},
      {"bytes under a mask", plan_of(works::masked_fill, 1, {{n * n, 1, 1, 0}}), "vectors",
       "vectors"},
      {"floats copied under a mask", plan_of(works::masked_copy, 4, {{n * n, 4, 1, 4}}), "vectors",
       "vectors"},
      {"RGB under a mask", plan_of(works::masked_fill, 3, {{n * n, 3, 1, 0}}), "flat pixels",
       "words"},
      {"a mask in the other order",
       plan_of(works::masked_fill, 8, {{n, 8, n, 0}, {n, 8 * n, 1, 0}}), "words", "words"},
      {"an identity", plan_of(works::identity, 4, {{n, 4, 1, 0}, {n, 4 * n, -1, 0}}), "vectors",
       "vectors"},
      {"a transpose", plan_of(works::copy, 4, {{n, 4, 0, 4 * n}, {n, 4 * n, 0, 4}}), "tiles",
       "words"},
      {"a small transpose", plan_of(works::copy, 4, {{64, 4, 0, 256}, {64, 256, 0, 4}}), "flat",
       "words"},
      {"gathered rows", runs_of(works::gather, 4, 256, {{100000, 256, 4, 0}}), "words", "words"},
      {"ghost cells", ghost_face(), "faces", "faces"}};
}

TEST(GridChoice, EachTypicalLayoutGetsItsKernelAndEveryFamilyIsReached) {
  for (const Device& device : {h100, wide_gpu, line_gpu, cpu}) {
    std::set<std::string> reached;
    for (const Case& c : typical_cases()) {
      const std::string family = family_of(c.plan, device);
      EXPECT_EQ(family, device.is_gpu() ? c.on_gpus : c.on_cpu)
          << c.what << ", with " << device.multiprocessors << " multiprocessors";
      reached.insert(family);
    }
    std::set<std::string> all{"faces", "vectors", "words"};
    if (device.is_gpu()) all.insert({"flat", "flat pixels", "tiles"});
    EXPECT_EQ(reached, all);
  }
}

TEST(GridChoice, ThePolicysCountsNeverChangeTheFamily) {
  for (const Device& device : {h100, wide_gpu, line_gpu, cpu}) {
    for (const Case& c : typical_cases()) {
      for (const int stores : {1, 3, 4, 4096}) {
        EXPECT_EQ(family_of(c.plan, device, stores), family_of(c.plan, device)) << c.what;
      }
    }
  }
}

TEST(GridChoice, ABatchHasOneLaunchForEachKernelOnlyWhereTheDeviceWantsThat) {
  const std::vector<Case> cases = typical_cases();
  for (const Device& device : {h100, line_gpu}) {
    JobTable table(gpu_policy(), device);
    for (std::size_t i = 0; i < 2 * cases.size(); ++i)
      table.add(cases[i % cases.size()].plan, i, 0);
    table.close_launch();
    KernelSet all;
    for (const JobTable::Stage& stage : table.stages()) {
      EXPECT_TRUE(stage.kernels[static_cast<std::size_t>(stage.first_kernel)]);
      all |= stage.kernels;
    }
    EXPECT_GT(all.count(), 5U);
    EXPECT_EQ(table.stages().size(), device.one_kernel_per_launch ? all.count() : 1);
  }
}

}  // namespace
}  // namespace stridefill::detail::grid
