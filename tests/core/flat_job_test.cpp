// The flat kernel's arithmetic and its choice of form, for arrays of an H100's size. No memory is
// touched, so these run without one.

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "kernels/grid/launches.hpp"
#include "tests/core/h100.hpp"
#include "tests/core/plan_of.hpp"

namespace stridefill::detail::grid {
namespace {

using testing::IsNotSubstring;
using testing::IsSubstring;

TEST(FlatJob, PlacesEveryItemAsPlainDivisionDoes) {
  // Nearly 2^30 bytes, over nearly 2^31, from a source and a mask that run backwards in part.
  for (const Plan& plan :
       {plan_of(works::masked_copy, 1,
                {{1021, 2, -1, 1}, {1031, 2043, 1021, -1030}, {1019, 2106400, 1052651, -2100000}}),
        plan_of(works::masked_copy, 1,
                {{3, 2, 1, 1}, {2, 7, 0, -3}, {7, 14, 3, 6}, {21000001, 101, 21, 42}}),
        plan_of(works::masked_copy, 1, {{1 << 30, 1, 1, -1}})}) {
    FlatJob job;
    const int kernel = lay_out_flat(plan, gpu_policy(), h100, job);
    ASSERT_GE(kernel, first_flat_kernel);
    const int count = flat_shape_of_kernel(kernel).items;
    EXPECT_EQ(leftover_flat_item(&job, job.threads - 1, count), plan.runs() - 1);

    std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same threads in each run.
    for (uint32_t trial = 0; trial < 20000; ++trial) {
      const auto thread = static_cast<uint32_t>(trial < 1000 ? job.full_threads - 1 - trial
                                                             : random() % job.full_threads);
      const uint32_t first = first_flat_item(thread, 32, count);
      FlatPlace places[most_flat_items] = {};
      place_flat_items(&job, first, 32, count, places);
      for (int k = 0; k < count; ++k) {
        Offsets expected{0, 0, 0};
        int64_t rest = first + int64_t{32} * k;
        for (int i = 0; i < plan.rank; ++i) {
          const Axis& axis = plan.axes[i];
          const auto index = static_cast<int>(rest % axis.extent);
          expected = moved(expected, {axis.dst, axis.selector, axis.src}, index);
          rest /= axis.extent;
        }
        ASSERT_EQ(static_cast<int>(places[k].dst), expected.dst);
        ASSERT_EQ(static_cast<int>(places[k].selector), expected.selector);
        ASSERT_EQ(static_cast<int>(places[k].src), expected.src);
      }
    }
  }
}

TEST(FlatJob, LeavesPlacesBeyond32BitsToTheWalkingKernel) {
  constexpr int64_t far = int64_t{1} << 31;
  EXPECT_PRED_FORMAT2(IsSubstring, "kernel: flat",
                      kernel_of(plan_of(works::masked_copy, 4, {{2, far, far / 2, -far}})));
  for (const Axis& axis : {Axis{2, 4 * far, 1, 4}, Axis{2, 4, -far, 4}, Axis{2, 4, 1, -4 * far}}) {
    EXPECT_PRED_FORMAT2(IsSubstring, "kernel: words",
                        kernel_of(plan_of(works::masked_copy, 4, {axis})));
  }
}

TEST(FlatJob, GivesAThreadFewerWordsTheFurtherApartTheyLie) {
  const auto fill_at = [](int64_t pitch) {
    return plan_of(works::fill, 8, {{8 << 20, pitch, 0, 0}});
  };
  EXPECT_PRED_FORMAT2(IsSubstring, "take 2 words each", kernel_of(fill_at(16)));
  EXPECT_PRED_FORMAT2(IsSubstring, "take 1 word each", kernel_of(fill_at(64)));
  EXPECT_PRED_FORMAT2(IsSubstring, "take 1 word each", kernel_of(fill_at(16), gpu_policy(1)));
  EXPECT_PRED_FORMAT2(IsSubstring, "take 4 words each", kernel_of(fill_at(16), gpu_policy(4)));
}

TEST(FlatJob, PrefetchesOnlySectorsThatLeaveTheCacheAndLieTogether) {
  const auto fill_of = [](int64_t count, int64_t pitch) {
    return kernel_of(plan_of(works::fill, 4, {{count, pitch, 0, 0}}));
  };
  EXPECT_PRED_FORMAT2(IsSubstring, "prefetched", fill_of(8 << 20, 16));
  EXPECT_PRED_FORMAT2(IsNotSubstring, "prefetched", fill_of(1 << 20, 16));
  EXPECT_PRED_FORMAT2(IsNotSubstring, "prefetched", fill_of(8 << 20, 64));
}

TEST(FlatJob, LetsInputsLeaveFirstOnlyIfThatKeepsTheDestinationInTheCache) {
  const auto copy_of = [](int64_t pixels) {
    return kernel_of(plan_of(works::masked_copy, 12, {{pixels, 12, 1, 12}}));
  };
  EXPECT_PRED_FORMAT2(IsSubstring, "pixels each; the inputs leave the cache first",
                      copy_of(3 << 20));
  EXPECT_PRED_FORMAT2(IsNotSubstring, "leave the cache first", copy_of(1 << 20));
  EXPECT_PRED_FORMAT2(IsNotSubstring, "leave the cache first", copy_of(9 << 20));
}

}  // namespace
}  // namespace stridefill::detail::grid
