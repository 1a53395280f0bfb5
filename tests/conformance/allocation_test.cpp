// Once a kernel has been used, a call allocates nothing. An allocation that fails is an `Error`.

#include <cstdlib>
#include <new>
#include <optional>

#include "harness/backend_test.hpp"

namespace {

thread_local std::size_t allocations = 0;
/// The allocation with this number fails.
thread_local std::size_t doomed = 0;

}  // namespace

// Not inlined, or GCC would take the `free` of a result of `new` for a mistake.
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return allocations == doomed ? nullptr : std::malloc(bytes);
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
  if (GetParam() == "sycl") GTEST_SKIP() << "SYCL's own runtime allocates for every launch";
  for (const int n : {4, 700}) {
    if (n > 4 && GetParam() == "threads") {
      GTEST_SKIP() << "small calls passed, but Kokkos's Threads allocates in every parallel_for";
    }
    const Buffer<float> a(queue, {n, n});
    const Buffer<float> b(queue, {n, n});
    const Buffer<bool> mask(queue, {n, n});
    const auto rows = buffer_of(std::vector<int>{1, 3});
    const Buffer<int> skipped(queue, {});
    const Buffer<float> two_rows(queue, {2, n});
    const auto message = two_rows.view().reshape({2 * n});
    const auto face = a.view().slice(1, 0, 2);
    const auto walls = Boundary().both(0, Side::mirror().negating({1})).low(0, Side::constant(5));
    std::vector<float> host(a.size());
    Batch batch(queue);
    const Batch::Entry entry = batch.fill(a, 0);
    batch.masked_copy(b, mask, a);
    batch.pack(message, face);
    batch.fill_indexed(a, rows, 1);
    batch.fill_halo(channels(b), {1}, walls);
    const auto allocations_in_a_step = [&] {
      const std::size_t before = allocations;
      fill(queue, mask, true);
      masked_fill(queue, a, mask, 1.5);
      set_identity(queue, a);
      masked_copy(queue, b, mask, a.view().permute({1, 0}), Unselected::zero);
      fill_halo(queue, a, {1, 1}, 2);
      fill_indexed(queue, a, rows, 3, skipped);
      copy(queue, b, negated(a.view().permute({1, 0})));
      pack(queue, message, face);
      unpack(queue, face, message, Order::column_major);
      gather(queue, two_rows, a, rows, skipped);
      scatter(queue, b, rows, two_rows, skipped);
      scatter(queue, b, rows, two_rows);
      fill_halo(queue, a, {1, 1}, Side::periodic());
      fill_halo(queue, channels(a), {1}, walls);
      upload(queue, face, view(host.data(), {n, 2}));
      download(queue, view(host.data(), {n, 2}), face);
      download(queue, view(host.data(), {n, n}), a);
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

/// Calls `work` with its first allocation failing, then its second, and so on until it succeeds.
/// Returns how often it failed.
template <class Work>
std::size_t failures_before_success(const Work& work) {
  for (std::size_t failures = 0;; ++failures) {
    doomed = allocations + failures + 1;
    try {
      work();
      doomed = 0;
      return failures;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::out_of_memory) << error.what();
    }
  }
}

TEST_P(Allocation, ABatchThatRunsOutOfMemorySaysSoAndStaysWhole) {
  if (GetParam() == "sycl") GTEST_SKIP() << "SYCL's own runtime allocates for every launch";
  const auto cells = buffer_of(std::vector<float>(5, 9));
  const auto mask = buffer_of(std::vector<int>{0, 0, 1, 0, 0});
  const auto walls = Boundary().low(0, Side::constant(3)).high(0, Side::mirror().negating());
  const auto record_into = [&](Batch& batch, const auto& attempt) {
    attempt([&] { batch.fill(cells, 1); });
    attempt([&] { batch.masked_fill(cells, mask, 2); });
    attempt([&] { batch.fill_halo(cells, {1}, walls); });
    attempt([&] { batch.prepare(); });
  };
  // The first batch builds the kernels, so that no allocation fails inside a driver's compiler.
  Batch warm(queue);
  record_into(warm, [](const auto& work) { work(); });

  std::optional<Batch> batch;
  EXPECT_GT(failures_before_success([&] { batch.emplace(queue); }), 0U);
  record_into(*batch, [](const auto& work) { EXPECT_GT(failures_before_success(work), 0U); });
  EXPECT_EQ(batch->size(), 3U);
  batch->run();
  EXPECT_EQ(contents(cells), (std::vector<float>{3, 1, 2, 1, -1}));
}

}  // namespace
}  // namespace stridefill::test
