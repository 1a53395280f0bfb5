// Kokkos Views and execution space instances as arguments, and what Kokkos Tools sees of a call.

#include <stridefill/kokkos_dyn_rank_view.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <future>
#include <set>
#include <string>
#include <vector>

#include "harness/refusal.hpp"

namespace stridefill::test {

std::vector<ElementType> complex_and_half_without_kokkos_header();

namespace {

using Ints = std::vector<int>;
using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

/// The elements of a contiguous View, in the order of memory, once `space` is done.
template <class Space, class Array>
std::vector<typename Array::value_type> contents(const Space& space, const Array& array) {
  using T = typename Array::value_type;
  space.fence();
  std::vector<T> values(array.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()),
                    Kokkos::View<T*, typename Array::memory_space>(array.data(), values.size()));
  return values;
}

Kokkos::View<int*, Device> device_copy(Ints values) {
  Kokkos::View<int*, Device> array("values", values.size());
  Kokkos::deep_copy(array, Kokkos::View<int*, Kokkos::HostSpace>(values.data(), values.size()));
  return array;
}

/// Writes 1 into the part of an array that `cut` takes, and 2 where its first index is 0. Kokkos's
/// own indexing of a twin on the host says where those are.
template <class Data, class Layout, class Cut>
void check_view(const Layout& layout, Cut cut) {
  Ints expected(2000, 9);
  const auto memory = device_copy(expected);
  const auto array = cut(Kokkos::View<Data, Layout, Device>(memory.data(), layout));
  const auto twin = cut(Kokkos::View<Data, Layout, Kokkos::HostSpace>(expected.data(), layout));
  const Ints none(static_cast<std::size_t>(view(array).rank()), 0);
  Ints first = none;
  if (!first.empty()) first[0] = 1;
  fill(Device(), array, 1);
  fill_halo(Device(), array, first, none, 2);
  for (std::size_t position = 0; position < twin.size(); ++position) {
    std::array<std::size_t, 8> i{};
    for (std::size_t axis = 0, rest = position; axis < i.size(); rest /= twin.extent(axis++)) {
      i[axis] = rest % twin.extent(axis);
    }
    twin.access(i[0], i[1], i[2], i[3], i[4], i[5], i[6], i[7]) = none.empty() || i[0] > 0 ? 1 : 2;
  }
  EXPECT_TRUE(contents(Device(), memory) == expected) << "rank " << none.size();
}

struct Whole {
  template <class Array>
  Array operator()(const Array& array) const {
    return array;
  }
};

template <class Layout>
void check_ranks_and_subviews() {
  check_view<int>(Layout(), Whole());
  check_view<int*>(Layout(7), Whole());
  check_view<int**>(Layout(7, 5), Whole());
  check_view<int***>(Layout(7, 5, 3), Whole());
  check_view<int****>(Layout(2, 5, 3, 4), Whole());
  check_view<int*****>(Layout(2, 5, 3, 4, 2), Whole());
  check_view<int******>(Layout(2, 3, 3, 4, 2, 2), Whole());
  check_view<int*******>(Layout(2, 3, 3, 4, 2, 2, 3), Whole());
  check_view<int********>(Layout(2, 3, 3, 4, 2, 2, 3, 2), Whole());
  check_view<int* [3]>(Layout(7, 3), Whole());
  const auto middle = std::make_pair(1, 4);
  check_view<int**>(Layout(7, 5), [=](auto a) { return Kokkos::subview(a, middle, middle); });
  check_view<int***>(Layout(7, 5, 6),
                     [=](auto a) { return Kokkos::subview(a, middle, 2, Kokkos::ALL); });
}

TEST(KokkosViews, OfEveryLayoutAndRankAreTaken) {
  check_ranks_and_subviews<Kokkos::LayoutLeft>();
  check_ranks_and_subviews<Kokkos::LayoutRight>();
  check_view<int***>(Kokkos::LayoutStride(4, 20, 5, 3, 6, 100), Whole());
}

TEST(KokkosViews, OfDifferentLayoutsMixInOneCallOnTheHost) {
  const Kokkos::View<int**, Kokkos::LayoutLeft, Host> dst("dst", 2, 3);
  const Kokkos::View<int**, Kokkos::LayoutRight, Host> src("src", 2, 3);
  const Kokkos::View<bool*, Host> columns("columns", 3);
  set_identity(Host(), src, Identity().diagonal(5).off_diagonal(6));
  fill(Host(), Kokkos::subview(columns, 1), true);
  const Kokkos::View<const int**, Kokkos::LayoutRight, Host> constant = src;
  masked_copy(Host(), dst, inverted(along(columns, {1})), constant);
  EXPECT_EQ(contents(Host(), dst), (Ints{5, 6, 0, 0, 6, 6}));
}

TEST(KokkosViews, ThatAreEmptyNeedNoMemory) {
  EXPECT_NO_THROW(fill(Device(), Kokkos::View<int**, Device>(), 1));
}

TEST(KokkosViews, ThatWereNeverAllocatedAreEmptyAsDeepCopyHasIt) {
  const Kokkos::View<double, Device> scalar;
  const Kokkos::View<int[3], Device> three;
  const Kokkos::View<int[2][2], Device> matrix;
  EXPECT_NO_THROW(fill(Device(), scalar, 1));
  EXPECT_NO_THROW(fill(Device(), three, 1));
  EXPECT_NO_THROW(fill(Device(), Kokkos::DynRankView<float, Device>(), 1));
  EXPECT_NO_THROW(set_identity(Device(), matrix));
  EXPECT_NO_THROW(masked_copy(Device(), three, Kokkos::View<bool[3], Device>(), three));
  Batch batch(Device{});
  batch.fill(scalar, 1);
  batch.run();
  EXPECT_EQ(batch.launches(), 0U);
}

TEST(KokkosViews, WithoutMemoryAreStillRefusedWhereElementsAreNeeded) {
  const auto dst = device_copy({9, 9, 9});
  EXPECT_REFUSED(masked_fill(Device(), dst, Kokkos::View<bool[3], Device>(), 1), "mask");
  EXPECT_REFUSED(masked_fill(Device(), dst, Kokkos::View<bool, Device>(), 1), "mask");
  EXPECT_REFUSED(fill(Device(), Kokkos::View<int*, Device>(static_cast<int*>(nullptr), 3), 1),
                 "null");
  EXPECT_EQ(contents(Device(), dst), (Ints{9, 9, 9}));
}

TEST(KokkosViews, OfKokkossOwnNumbersHaveOneElementTypeWithAndWithoutOurKokkosHeader) {
  using Half = Kokkos::Experimental::half_t;
  const std::vector<ElementType> expected{ElementType::complex_f64,
                                          sizeof(Half) == 2 ? ElementType::f16 : ElementType::f32};
  EXPECT_EQ(element_of<Kokkos::complex<double>>().type, expected[0]);
  EXPECT_EQ(element_of<Half>().type, expected[1]);
  EXPECT_EQ(complex_and_half_without_kokkos_header(), expected);
}

TEST(KokkosViews, OfKokkossOwnNumbersTakeAnyNumber) {
  using Complex = Kokkos::complex<double>;
  const Kokkos::View<Complex**, Device> z("z", 1, 2);
  set_identity(Device(), z, Identity().diagonal(Kokkos::complex<float>(1, -2)).off_diagonal(3));
  EXPECT_TRUE(contents(Device(), z) == (std::vector<Complex>{Complex(1, -2), Complex(3, 0)}));
  const Kokkos::View<Kokkos::Experimental::half_t*, Device> halves("halves", 3);
  fill(Device(), halves, 1.5);
  EXPECT_EQ(static_cast<float>(contents(Device(), halves)[2]), 1.5F);
}

TEST(KokkosViews, AreKeptAliveByABatchEvenWhenMarked) {
  const auto dst = device_copy({9, 9});
  const auto mask = device_copy({1, 0});
  {
    Batch batch(Device{});
    batch.masked_fill(dst, inverted(mask), 1);
    EXPECT_EQ(dst.use_count(), 2);
    EXPECT_EQ(mask.use_count(), 2);
    batch.run();
  }
  EXPECT_EQ(contents(Device(), dst), (Ints{9, 1}));
  EXPECT_EQ(mask.use_count(), 1);
}

/// Records what Kokkos Tools reports while it lives.
struct Tool {
  struct Events {
    std::set<std::string> labels;
    std::set<std::uint32_t> instances;
    std::size_t kernels = 0;
    std::vector<std::string> fences_and_allocations;
  };
  static inline Events* current = nullptr;

  static void kernel(const char* label, std::uint32_t instance, std::uint64_t* /*id*/) {
    current->labels.insert(label);
    current->instances.insert(instance);
    ++current->kernels;
  }
  static void region(const char* label) { current->labels.insert(label); }
  static void fence(const char* label, std::uint32_t /*instance*/, std::uint64_t* /*id*/) {
    // Kokkos itself fences round each kernel while a tool is loaded.
    if (std::string(label).find("Kokkos Profile Tool Fence") != std::string::npos) return;
    // On Threads, `parallel_for` waits for its threads through a fence.
    if (std::string(label).find("ThreadsInternal::fence") != std::string::npos) return;
    current->fences_and_allocations.emplace_back(label);
  }
  static void allocation(Kokkos_Profiling_SpaceHandle /*space*/, const char* label,
                         const void* /*pointer*/, std::uint64_t /*bytes*/) {
    current->fences_and_allocations.emplace_back(label);
  }

  explicit Tool(Events& events) {
    current = &events;
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(kernel);
    Kokkos::Tools::Experimental::set_push_region_callback(region);
    Kokkos::Tools::Experimental::set_begin_fence_callback(fence);
    Kokkos::Tools::Experimental::set_allocate_data_callback(allocation);
  }
  Tool(const Tool&) = delete;
  Tool& operator=(const Tool&) = delete;
  ~Tool() { Kokkos::Tools::Experimental::set_callbacks(before_); }

 private:
  Kokkos::Tools::Experimental::EventSet before_ = Kokkos::Tools::Experimental::get_callbacks();
};

/// Two instances of their own, or none where this Kokkos or machine cannot make them.
template <class Space>
std::vector<Space> partitions() {
#if KOKKOS_VERSION >= 40200
  if (Space().concurrency() > 1 && !std::is_same_v<Space, detail::ThreadsSpace>) {
    return Kokkos::Experimental::partition_space(Space(), std::vector<int>{1, 1});
  }
#endif
  return {};
}

template <class Space>
void check_manners(std::size_t n) {
  const std::vector<Space> own = partitions<Space>();
  const Space space = own.empty() ? Space() : own[1];
  const Kokkos::View<float**, Space> a("a", n, n);
  const Kokkos::View<float**, Space> b("b", n, n);
  const Kokkos::View<bool**, Space> mask("mask", n, n);
  const Kokkos::View<int*, Space> rows("rows", n);
  const Kokkos::View<int, Space> skipped("skipped");
  Batch batch(space);
  batch.fill(a, 1);
  batch.masked_copy(b, mask, a);
  Kokkos::fence();
  const auto check = [&](const std::string& operation, const std::function<void()>& call) {
    call();
    Tool::Events events;
    {
      const Tool tool(events);
      call();
    }
    EXPECT_EQ(events.labels, std::set<std::string>{"stridefill::" + operation});
    EXPECT_EQ(events.fences_and_allocations, std::vector<std::string>{}) << operation;
    events.instances.erase(Kokkos::Tools::Experimental::device_id(space));
    EXPECT_TRUE(events.instances.empty()) << operation << " ran on another instance";
    return events.kernels;
  };
  EXPECT_LE(check("fill", [&] { fill(space, a, 0); }), 1U);
  EXPECT_LE(check("masked_fill", [&] { masked_fill(space, a, mask, 1); }), 1U);
  EXPECT_LE(check("masked_copy", [&] { masked_copy(space, a, mask, b); }), 1U);
  EXPECT_LE(check("set_identity", [&] { set_identity(space, a); }), 1U);
  EXPECT_LE(check("fill_halo", [&] { fill_halo(space, a, {2, 2}, 1); }), 1U);
  check("fill_indexed", [&] { fill_indexed(space, a, rows, 1, skipped); });
  EXPECT_LE(check("batch", [&] { batch.run(); }), batch.launches());
  space.fence();
}

TEST(KokkosTools, SeeALabelledCallOnTheCallersInstanceWithNoFenceOrAllocation) {
  for (const std::size_t n : {5U, 2000U}) {
    check_manners<Device>(n);
    check_manners<Host>(n);
  }
}

TEST(KokkosInstances, OnePerThreadFillOneArrayThroughComplementaryMasks) {
  const std::vector<Device> spaces = partitions<Device>();
  if (spaces.empty()) GTEST_SKIP() << "the default execution space cannot be partitioned here";
  Ints sides(1 << 18);
  for (std::size_t i = 0; i < sides.size(); ++i) sides[i] = i * i % 7 < 2 ? 1 : 0;
  const auto mask = device_copy(sides);
  const Kokkos::View<std::uint8_t*, Device> dst("dst", sides.size());
  Kokkos::fence();
  const auto work = [&](std::size_t side, int last) {
    for (int round = 5; round >= 0; --round) {
      masked_fill(spaces[side], dst, side == 1 ? view(mask) : inverted(mask),
                  last + static_cast<int>(side) + 2 * round);
    }
    spaces[side].fence();
  };
  for (int last = 0; last < 200; last += 20) {
    auto other = std::async(std::launch::async, work, 0, last);
    work(1, last);
    other.get();
    const auto found = contents(Device(), dst);
    for (std::size_t i = 0; i < sides.size(); ++i) ASSERT_EQ(found[i], last + sides[i]) << i;
  }
}

/// Starts a fill on another thread while a kernel that writes the same array is running.
template <class Space>
void check_fill_waits_for_kernel(const std::function<void(const View<int>&)>& write_twos) {
  Ints array(1000, 0);
  std::future<void> other;
  const auto kernel = [&](int /*only*/) {
    other = std::async(std::launch::async, write_twos, view(array.data(), {array.size()}));
    other.wait_for(std::chrono::milliseconds(100));  // Time enough to overtake.
    array.assign(array.size(), 1);
  };
  Kokkos::parallel_for(Kokkos::RangePolicy<Space>(0, 1), kernel);
  other.get();
  EXPECT_TRUE(array == Ints(1000, 2));
}

template <class Space>
void check_small_calls_wait() {
  if constexpr (detail::kernels_take_turns<Space> && !std::is_void_v<Space>) {
    // Were Kokkos to rename its mutex, small calls would stay right, but become slow.
    EXPECT_TRUE(detail::has_instance_mutex<Space>);
    const Space space;
    const Queue queue(space);
    check_fill_waits_for_kernel<Space>([&](const View<int>& array) { fill(space, array, 2); });
    check_fill_waits_for_kernel<Space>([&](const View<int>& array) {
      Batch batch(queue);
      batch.fill(array, 2);
      batch.run();
    });
  }
}

TEST(KokkosInstances, MakeASmallCallWaitForAnotherThreadsKernel) {
  if (!detail::kernels_take_turns<detail::SerialSpace> &&
      !detail::kernels_take_turns<detail::OpenMPSpace>) {
    GTEST_SKIP() << "this Kokkos does not order the kernels of different threads; 4.4 and later do";
  }
  check_small_calls_wait<detail::SerialSpace>();
  check_small_calls_wait<detail::OpenMPSpace>();
}

#ifdef KOKKOS_ENABLE_THREADS
TEST(KokkosInstances, OfThreadsRefuseALargeCallFromAnotherThreadAsParallelForDoes) {
  Ints array(1 << 20, 9);
  const auto call = [&] { fill(Kokkos::Threads(), view(array.data(), {array.size()}), 1); };
  EXPECT_TRUE(refuses([&] { std::async(std::launch::async, call).get(); }, {"the launch failed"},
                      ErrorCode::device));
  EXPECT_TRUE(array == Ints(1 << 20, 9));
}
#endif

#ifdef KOKKOS_ENABLE_OPENMP
TEST(KokkosInstances, OfOpenMpRunACallOnTheCallingThreadInsideTheUsersParallelRegion) {
  constexpr int threads = 3;
  constexpr int length = 40000;
  const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> rows("rows", threads,
                                                                            length);
  const Kokkos::OpenMP space;
  const Queue queue(space);
#pragma omp parallel for num_threads(threads)
  for (int row = 0; row < threads; ++row) {
    fill(queue, view(rows).at(0, row), -1);
    Batch batch(queue);
    batch.fill(view(rows).at(0, row), -2);
    batch.run();
    fill(space, view(rows).at(0, row).slice(0, 1, length), row);
  }
  for (int row = 0; row < threads; ++row) {
    EXPECT_EQ(rows(row, 0), -2);
    EXPECT_EQ(std::count(&rows(row, 1), &rows(row, 0) + length, row), length - 1);
  }
}
#endif

TEST(KokkosLifetime, AGuardStopsOnlyWhatItStarted) {
  { const ScopeGuard inner; }
  EXPECT_TRUE(Kokkos::is_initialized());
}

/// Stops Kokkos under a queue, a buffer and a batch, then uses and drops them.
bool outlives_kokkos() {
  const Queue queue(Device{});
  const Buffer<int> buffer(queue, {4});
  Batch batch(queue);
  batch.fill(device_copy({9, 9}), 1);
  batch.fill(buffer, 1);
  batch.run();
  Kokkos::finalize();
  int cell = 0;
  fill(host_queue(), view(&cell, {}), 1);
  const auto is_refused = [](const std::function<void()>& call) {
    const auto result = refuses(call, {"Kokkos"}, ErrorCode::unavailable);
    std::cerr << result.message() << '\n';
    return static_cast<bool>(result);
  };
  return cell == 1 && is_refused([&] { fill(queue, buffer, 1); }) &&
         is_refused([&] { batch.run(); }) && is_refused([&] { queue.fence(); }) &&
         is_refused([&] { buffer.upload(&cell, 1); }) &&
         is_refused([&] { make_queue(queue.backend_name()); });
}

TEST(KokkosLifetimeDeathTest, WhatOutlivesKokkosThrowsWhenUsedAndCanBeDropped) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(outlives_kokkos() ? 0 : 1), testing::ExitedWithCode(0), "");
}

#ifdef KOKKOS_ENABLE_CUDA
// A capture also fails if a call fences, allocates or uses another stream.
TEST(CudaGraphs, CaptureCallsAndBatchRuns) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  {
    const Kokkos::Cuda space(stream);
    const Queue queue = stream_queue(stream);
    const auto memory = device_copy(Ints(12, 9));
    const auto mask = device_copy({1, 0, 0});
    const auto rows = device_copy({3, 4});
    const auto a = device_view(memory.data(), {4, 3});
    Batch batch(space);
    batch.set_identity(a.slice(0, 0, 2));
    batch.masked_fill(a.at(0, 1), mask, 5);
    const auto step = [&] {
      fill(space, a, 2);
      fill_halo(queue, a, {0, 1}, 3);
      fill_indexed(space, a, skipping(rows), 4);
      batch.run();
    };
    batch.prepare();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    EXPECT_NO_THROW(step());
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    EXPECT_EQ(contents(space, memory), Ints(12, 9));
    ASSERT_EQ(cudaGraphInstantiateWithFlags(&executable, graph, 0), cudaSuccess);
    EXPECT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
    EXPECT_EQ(contents(space, memory), (Ints{1, 0, 0, 5, 1, 0, 3, 2, 3, 4, 4, 4}));
    fill(space, mask, 1);
    EXPECT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
    EXPECT_EQ(contents(space, memory), (Ints{1, 0, 0, 5, 5, 5, 3, 2, 3, 4, 4, 4}));
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
  }
  cudaStreamDestroy(stream);
}

TEST(CudaLaunches, ThrowWhenTheStreamsCaptureHasFailed) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  {
    const Queue queue = stream_queue(stream);
    const auto array = device_copy({9, 9});
    fill(queue, array, 1);
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    EXPECT_NE(cudaStreamSynchronize(stream), cudaSuccess);  // Which spoils the capture.
    cudaGetLastError();
    EXPECT_TRUE(refuses([&] { fill(queue, array, 2); }, {"fill", "capture"}, ErrorCode::device));
    cudaGraph_t graph = nullptr;
    EXPECT_NE(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    cudaGetLastError();
    EXPECT_EQ(contents(queue, array), (Ints{1, 1}));
  }
  cudaStreamDestroy(stream);
}

TEST(CudaLaunches, LeaveTheCallersOwnErrorPending) {
  const auto array = device_copy({9, 9});
  const cudaError_t error = cudaSetDevice(-1);
  EXPECT_NO_THROW(fill(Device(), array, 1));
  EXPECT_EQ(cudaGetLastError(), error);
  EXPECT_EQ(contents(Device(), array), (Ints{1, 1}));
}
#endif

#if defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION >= 40500
TEST(SyclQueues, AreWrappedAndTakeEachKindOfUsmPointer) {
  const sycl::queue own = Device().sycl_queue();
  sycl::queue native(own.get_context(), own.get_device(), sycl::property::queue::in_order());
  const Queue queue = stream_queue(&native);
  EXPECT_EQ(queue.backend_name(), "sycl");
  for (const auto kind :
       {sycl::usm::alloc::device, sycl::usm::alloc::shared, sycl::usm::alloc::host}) {
    int* memory = sycl::malloc<int>(4, native, kind);
    const bool on_device = kind == sycl::usm::alloc::device;
    native.fill(memory, 9, 4);
    fill(queue, view(memory, {2}, {2}, on_device ? MemoryKind::device : MemoryKind::shared), 1);
    Ints found(4);
    native.copy(memory, found.data(), 4).wait();
    EXPECT_EQ(found, (Ints{1, 9, 1, 9}));
    sycl::free(memory, native);
  }
}

TEST(SyclQueues, ThatKokkosCannotUseAreRefused) {
  sycl::queue out_of_order(Device().sycl_queue().get_device());
  EXPECT_REFUSED(stream_queue(&out_of_order), "in_order");
  EXPECT_REFUSED(stream_queue(nullptr), "address of a sycl::queue");
}
#endif

TEST(KokkosViews, OnAnotherGpuThanTheQueuesAreRefused) {
  const auto array = device_copy({9, 9});
  Descriptor elsewhere = view(array).descriptor();
  if (elsewhere.memory.kind != MemoryKind::device) GTEST_SKIP() << "there is no GPU space";
  elsewhere.memory.device = 99;
  EXPECT_REFUSED(fill(Device(), View<int>(elsewhere), 1), "destination is on GPU 99");
  EXPECT_EQ(contents(Device(), array), (Ints{9, 9}));
}

}  // namespace
}  // namespace stridefill::test
