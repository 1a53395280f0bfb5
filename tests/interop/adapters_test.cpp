// The adapters that need no other library at link time, and what only C++ can test of the C calls.

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include <stridefill.h>
#include <stridefill/lapack.hpp>
#include <stridefill/range.hpp>
#ifdef STRIDEFILL_HAS_OPENCL
#include <stridefill/opencl.hpp>
#endif

#include "harness/backend_test.hpp"
#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

using Ints = std::vector<int>;

TEST(Range, VectorsAndArraysAreArraysOfRankOne) {
  Ints values(4, 9);
  const std::array<bool, 4> mask = {true, false, false, true};
  const int source[] = {1, 2, 3, 4};
  masked_copy(host_queue(), values, mask, source);
  EXPECT_EQ(values, (Ints{1, 9, 9, 4}));
  fill(host_queue(), view(values).slice(0, 1, 4, 2), 0);
  fill_indexed(host_queue(), values, Ints{2}, 5);
  EXPECT_EQ(values, (Ints{1, 0, 5, 0}));
  Ints none;
  fill(host_queue(), none, 1);
  EXPECT_REFUSED(masked_fill(host_queue(), values, Ints(3), 1), "(3)");
  static_assert(std::is_same_v<decltype(view(mask))::value_type, const bool>);
}

TEST(Laset, DegenerateSizesDoNothingAndAShortLeadingDimensionIsRefused) {
  std::vector<double> a(6, 9);
  lapack::laset('A', 0, 3, 0.0, 1.0, a.data(), 1);
  lapack::laset('A', 2, -1, 0.0, 1.0, a.data(), 2);
  EXPECT_REFUSED(lapack::laset('A', 2, 3, 0.0, 1.0, a.data(), 1), "lda is 1");
  EXPECT_EQ(a, std::vector<double>(6, 9));
  lapack::laset('U', 2, 3, 7.0, 1.0, a.data(), 2);
  EXPECT_EQ(a, (std::vector<double>{1, 9, 7, 1, 7, 7}));
}

TEST(CInterface, EachThreadHasItsOwnMessage) {
  ASSERT_EQ(stridefill_queue_fence(nullptr), STRIDEFILL_ERROR_INVALID_ARGUMENT);
  std::thread([] {
    EXPECT_STREQ(stridefill_last_error(), "");
    EXPECT_EQ(stridefill_batch_run(nullptr), STRIDEFILL_ERROR_INVALID_ARGUMENT);
    EXPECT_STREQ(stridefill_last_error(), "stridefill::batch_run: batch is null");
  }).join();
  EXPECT_STREQ(stridefill_last_error(), "stridefill::queue_fence: queue is null");
}

#ifdef STRIDEFILL_HAS_OPENCL
using CInterfaceOn = BackendTest;
INSTANTIATE_TEST_SUITE_P(, CInterfaceOn, testing::Values("opencl"), name_of_backend);

TEST_P(CInterfaceOn, QueueWrapsTheCallersOwn) {
  const Buffer<int> buffer = buffer_of(Ints(4, 9));
  stridefill_queue* wrapped = nullptr;
  ASSERT_EQ(stridefill_queue_from_opencl(opencl_command_queue(queue), &wrapped),
            STRIDEFILL_SUCCESS);
  stridefill_array array{};
  array.struct_size = sizeof(array);
  array.data = buffer.view().descriptor().memory.handle;
  array.memory = STRIDEFILL_MEMORY_OPENCL;
  array.type = STRIDEFILL_I32;
  array.rank = 2;
  array.extents[0] = array.extents[1] = 2;
  EXPECT_EQ(stridefill_set_identity(wrapped, &array, nullptr), STRIDEFILL_SUCCESS);
  stridefill_queue_destroy(wrapped);
  EXPECT_EQ(contents(buffer), (Ints{1, 0, 0, 1}));
}
#endif

}  // namespace
}  // namespace stridefill::test
