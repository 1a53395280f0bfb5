// Once a kernel has been used, a call allocates nothing.

#include <cstdlib>
#include <new>

#include "harness/backend_test.hpp"

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

// Not inlined, or GCC would take the `free` of a result of `new` for a mistake.
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(bytes);
}
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

namespace stridefill::test {
namespace {

STRIDEFILL_BACKEND_SUITE(Allocation);

TEST_P(Allocation, AWarmCallOrBatchMakesNone) {
  for (const int n : {4, 700}) {
    const Buffer<float> a(queue, {n, n});
    const Buffer<float> b(queue, {n, n});
    const Buffer<bool> mask(queue, {n, n});
    const auto rows = buffer_of(std::vector<int>{1, 3});
    const Buffer<int> skipped(queue, {});
    Batch batch(queue);
    const Batch::Entry entry = batch.fill(a, 0);
    batch.masked_copy(b, mask, a);
    const auto allocations_in_a_step = [&] {
      const std::size_t before = allocations;
      fill(queue, mask, true);
      masked_fill(queue, a, mask, 1.5);
      set_identity(queue, a);
      masked_copy(queue, b, mask, a.view().permute({1, 0}), Unselected::zero);
      fill_halo(queue, a, {1, 1}, 2);
      fill_indexed(queue, a, rows, 3, skipped);
      batch.set_value(entry, 4);
      batch.run();
      return allocations - before;
    };
    EXPECT_GT(allocations_in_a_step(), 0U) << "the first run plans the batch";
    queue.fence();
    EXPECT_EQ(allocations_in_a_step(), 0U) << n << " by " << n;
    queue.fence();
  }
}

}  // namespace
}  // namespace stridefill::test
