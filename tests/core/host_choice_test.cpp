// Which host kernel a layout gets. Every kernel writes the same bytes, so the conformance suite
// cannot see a wrong choice. The CPUs are made up, and no memory is touched.

#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include <stridefill/error.hpp>

#include "kernels/host/kernel_choice.hpp"
#include "tests/core/plan_of.hpp"

namespace stridefill::detail::host {
namespace {

/// A fill, or a copy, of `run` contiguous bytes at each position.
Plan runs_of(Work work, int64_t run, std::initializer_list<Axis> axes) {
  Plan plan = plan_of(work, 8, axes);
  plan.run = run;
  return plan;
}

Plan negated(Plan plan) {
  static constexpr unsigned char signs[8] = {0, 0, 0, 0, 0, 0, 0, 0x80};
  plan.signs = signs;
  return plan;
}

Plan exclusive(Plan plan) {
  plan.may_blend = true;
  return plan;
}

Plan upper(Plan plan) {
  plan.part = Part::upper;
  return plan;
}

Plan of_doubles(Plan plan) {
  plan.numbers = {number_f64, number_f64, combine_sum};
  return plan;
}

constexpr Stores avx2{64, false, false, false};
constexpr Stores avx512{64, false, false, true};
constexpr Stores avx512_streaming{64, true, false, true};

std::string name_of_choice(const Plan& plan, Stores stores) {
  Kernel* const chosen = choose_kernel(plan, stores);
  for (const NamedKernel& entry : all_kernels) {
    if (entry.kernel == chosen) return entry.name;
  }
  return "a kernel that all_kernels lacks";
}

struct Layout {
  const char* description;
  Plan plan;
  const char* kernel;
  const char* without_masked_stores = kernel;
  const char* when_streaming = kernel;
};

/// An axis is its extent, and the strides of the destination, the selector and the source.
std::vector<Layout> typical_layouts() {
  using namespace works;
  return {
      {"a dense array", runs_of(fill, 1 << 20, {}), "long runs"},
      {"wide rows", runs_of(fill, 32000, {{1000, 32032, 0, 0}}), "long runs"},
      {"the interior of a grid", runs_of(fill, 1024, {{128, 1056, 0, 0}, {128, 139392, 0, 0}}),
       "strided runs", "strided runs", "long runs"},
      {"the interior of a block", runs_of(fill, 128, {{16, 160, 0, 0}, {16, 3200, 0, 0}}),
       "strided runs"},
      {"one field of five", plan_of(fill, 8, {{100000, 40, 0, 0}}), "strided runs"},
      {"one channel of four", plan_of(fill, 1, {{100000, 4, 0, 0}}), "masked blocks",
       "strided runs"},
      {"many short rows", plan_of(fill, 8, {{3, 16, 0, 0}, {10000, 80, 0, 0}}), "table of offsets"},
      {"a few short rows", plan_of(fill, 8, {{3, 16, 0, 0}, {10, 80, 0, 0}}), "strided runs"},

      {"a large identity", plan_of(identity, 8, {{600, 8, 1, 0}, {600, 4800, -1, 0}}),
       "identity rows"},
      {"3 by 3 matrices", plan_of(identity, 8, {{3, 8, 1, 0}, {3, 24, -1, 0}, {1000, 72, 0, 0}}),
       "matrix pattern"},
      {"their triangles",
       upper(plan_of(identity, 8, {{3, 8, 1, 0}, {3, 24, -1, 0}, {1000, 72, 0, 0}})),
       "table of offsets"},
      {"the batch innermost", runs_of(identity, 8000, {{3, 8000, 1, 0}, {3, 24000, -1, 0}}),
       "long runs"},

      {"a masked vector", plan_of(masked_fill, 4, {{100000, 4, 1, 0}}), "masked blocks"},
      {"masked rows of 40", plan_of(masked_fill, 4, {{40, 4, 1, 0}, {1000, 200, 40, 0}}),
       "masked blocks", "masked table"},
      {"the same, exclusive",
       exclusive(plan_of(masked_fill, 4, {{40, 4, 1, 0}, {1000, 200, 40, 0}})), "masked blocks"},
      {"a masked field", plan_of(masked_fill, 8, {{100000, 24, 1, 0}}), "masked table"},
      {"a mask of short rows", runs_of(masked_fill, 160, {{10000, 160, 1, 0}}), "masked table"},
      {"a mask of long rows", runs_of(masked_copy, 4000, {{10000, 4000, 1, 4000}}), "long runs"},
      {"a transposed mask", plan_of(masked_fill, 4, {{400, 4, 300, 0}, {300, 1600, 1, 0}}),
       "masked tiles"},
      {"a few masked elements", plan_of(masked_fill, 8, {{10, 8, 1, 0}}), "masked scalars"},
      {"a masked negation", negated(plan_of(masked_copy, 8, {{100000, 8, 1, 8}})),
       "masked scalars"},

      {"a dense copy", runs_of(copy, 1 << 20, {}), "long runs"},
      {"an interior, packed", runs_of(copy, 512, {{64, 512, 0, 544}, {64, 32768, 0, 36992}}),
       "strided runs", "strided runs", "long runs"},
      {"every other cell", plan_of(copy, 8, {{128, 8, 0, 16}, {128, 1024, 0, 4096}}),
       "strided runs"},
      {"a reversal", plan_of(copy, 4, {{1000, 4, 0, -4}}), "shuffled rows"},
      {"points to planes", plan_of(copy, 8, {{1000, 8, 0, 24}, {3, 8000, 0, 8}}), "shuffled rows"},
      {"planes to points", plan_of(copy, 8, {{3, 8, 0, 8000}, {1000, 24, 0, 8}}), "shuffled rows"},
      {"records to ten planes", plan_of(copy, 8, {{1000, 8, 0, 80}, {10, 8000, 0, 8}}),
       "shuffled rows"},
      {"ten planes to records", plan_of(copy, 8, {{10, 8, 0, 8000}, {1000, 80, 0, 8}}),
       "shuffled rows", "shuffled rows", "tiles"},
      {"planes to some fields", plan_of(copy, 4, {{9, 4, 0, 4000}, {1000, 48, 0, 4}}),
       "shuffled rows"},
      {"a transpose", plan_of(copy, 8, {{500, 8, 0, 4000}, {500, 4000, 0, 8}}), "tiles"},
      {"a tiny transpose", plan_of(copy, 8, {{8, 8, 0, 64}, {8, 64, 0, 8}}), "strided runs"},

      {"an indexed fill", plan_of(indexed_fill, 24, {{1000, 0, 4, 0}}), "indexed runs"},
      {"a gather of numbers", plan_of(gather, 8, {{1000, 8, 4, 0}}), "indexed runs"},
      {"a scatter of rows", runs_of(scatter, 256, {{1000, 0, 4, 256}}), "indexed runs"},
      {"a scatter of long rows", runs_of(scatter, 512, {{1000, 0, 4, 512}}), "long runs"},
      {"a count of indices", plan_of(count_skipped, 8, {{1000, 0, 4, 0}}), "indexed runs"},
      {"a face", plan_of(ghost_cells, 8, {{4, 8, 0, 0}, {32, 288, 0, 0}}), "ghost cells"},

      {"a dense sum", of_doubles(runs_of(combine, 1 << 20, {})), "typed lines"},
      {"a transposed sum", of_doubles(plan_of(combine, 8, {{500, 8, 0, 4000}, {500, 4000, 0, 8}})),
       "typed tiles"},
      {"a histogram", of_doubles(plan_of(combining_scatter, 8, {{1000, 0, 4, 8}})),
       "typed scatter"},
      {"a wall", of_doubles(plan_of(walls, 8, {{4, 8, 0, 0}, {32, 288, 0, 0}})), "walls"},
      {"deposits", of_doubles(plan_of(ghosts_into_owners, 8, {{4, 8, 0, 0}, {32, 288, 0, 0}})),
       "ghosts into owners"},
  };
}

TEST(HostChoice, GivesEachTypicalLayoutItsKernel) {
  for (const Layout& layout : typical_layouts()) {
    SCOPED_TRACE(layout.description);
    EXPECT_EQ(name_of_choice(layout.plan, avx512), layout.kernel);
    EXPECT_EQ(name_of_choice(layout.plan, avx2), layout.without_masked_stores);
    EXPECT_EQ(name_of_choice(layout.plan, avx512_streaming), layout.when_streaming);
  }
}

TEST(HostChoice, ReachesEveryKernelOnEveryCpu) {
  for (const Stores stores : {avx2, avx512, avx512_streaming}) {
    std::set<std::string> unreached;
    for (const NamedKernel& entry : all_kernels) unreached.insert(entry.name);
    ASSERT_EQ(unreached.size(), std::size(all_kernels)) << "two kernels share a name";
    for (const Layout& layout : typical_layouts())
      unreached.erase(name_of_choice(layout.plan, stores));
    EXPECT_EQ(unreached, std::set<std::string>());
  }
}

TEST(HostChoice, RefusesWorkThatHasNoKernel) {
  const Plan plan = plan_of({which_masked, what_pattern, where_indexed_source}, 8, {});
  EXPECT_THROW(check_has_kernel(plan), Error);
}

TEST(HostTuning, CacheBudgetsFollowTheCpu) {
  const Cpu desktop{32 << 10, 256 << 10, 8 << 20};
  EXPECT_EQ(second_level_budget(desktop), 128 << 10);
  EXPECT_EQ(last_level_budget(desktop), 2 << 20);

  const Cpu server{48 << 10, 2 << 20, 300 << 20};
  EXPECT_EQ(first_level_budget(server), 32 << 10);
  EXPECT_EQ(second_level_budget(server), 1 << 20);
  EXPECT_EQ(last_level_budget(server), 8 << 20);
}

TEST(HostTuning, ManyThreadsStreamOnlyWhatALargeCacheCannotHold) {
  const Cpu server{48 << 10, 2 << 20, 300 << 20};
  EXPECT_EQ(streaming_bytes(1, server), 18 << 20);
  EXPECT_EQ(streaming_bytes(16, server), 257 << 20);

  const Cpu desktop{32 << 10, 256 << 10, 8 << 20};
  EXPECT_EQ(streaming_bytes(4, desktop), 9 << 20);
}

TEST(HostTuning, CacheBudgetsGrowWithTheLevelEvenWithoutALastOne) {
  for (const Cpu& cpu : {Cpu{}, Cpu{128 << 10, 32 << 20, 0}, this_cpu()}) {
    EXPECT_GT(first_level_budget(cpu), 0);
    EXPECT_GT(second_level_budget(cpu), first_level_budget(cpu));
    EXPECT_GE(last_level_budget(cpu), second_level_budget(cpu));
  }
}

}  // namespace
}  // namespace stridefill::detail::host
