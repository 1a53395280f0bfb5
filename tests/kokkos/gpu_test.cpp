// Raw instances of a GPU space, real or simulated: their reports of bad indices, and what a call
// must not wait for or allocate.

#include <gtest/gtest.h>

#include <stridefill/kokkos.hpp>

#include <algorithm>
#include <chrono>
#include <future>
#include <string>
#include <utility>
#include <vector>

#include "harness/refusal.hpp"
#ifdef STRIDEFILL_SIMULATES_GPU
#include "harness/simulated_gpu/space.hpp"
#endif

namespace stridefill::test {
namespace {

using Ints = std::vector<int>;

#ifdef STRIDEFILL_SIMULATES_GPU
using Gpu = SimulatedGpu<64>;
#else
using Gpu = Kokkos::DefaultExecutionSpace;
#endif
constexpr bool is_real = std::is_same_v<Gpu, detail::GpuSpace>;

class GpuInstances : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_real && std::is_same_v<Gpu, Kokkos::DefaultExecutionSpace>) {
      GTEST_SKIP() << "this build has no GPU space, real or simulated";
    }
  }

  /// Instances on two streams of their own, or none if this Kokkos cannot make them.
  static std::vector<Gpu> two_instances() {
#if defined(STRIDEFILL_SIMULATES_GPU)
    std::vector<Gpu> two(2);
    two[0].stream = 1;
    two[1].stream = 2;
    return two;
#elif KOKKOS_VERSION >= 40200
    return Kokkos::Experimental::partition_space(Gpu(), std::vector<int>{1, 1});
#else
    return {};
#endif
  }

  static Buffer<int> buffer_of(const Ints& values) {
    Buffer<int> buffer(Queue(Gpu{}), {values.size()});
    buffer.upload(values);
    return buffer;
  }

  static testing::AssertionResult reports(const std::function<void()>& call) {
    return refuses(call, {"index 2,", "skipping(indices)"}, ErrorCode::device);
  }
};

TEST_F(GpuInstances, ABadIndexIsReportedOnItsOwnStreamHoweverThatIsPassed) {
  const std::vector<Gpu> spaces = two_instances();
  if (spaces.empty()) GTEST_SKIP() << "this Kokkos cannot partition a GPU space; 4.2 and later can";
  const auto table = buffer_of({0, 0});
  const auto good = buffer_of({1});
  const auto bad = buffer_of({2});
  const std::function<void()> finders[] = {[&] { fill_indexed(Gpu(spaces[0]), table, good, 1); },
                                           [&] { Queue(spaces[0]).fence(); }};
  for (const auto& find : finders) {
    fill_indexed(spaces[0], table, bad, 1);
    spaces[0].fence();
    EXPECT_NO_THROW(fill_indexed(spaces[1], table, good, 1));
    EXPECT_NO_THROW(Queue(spaces[1]).fence());
    EXPECT_NO_THROW(Queue(Gpu()).fence());
    EXPECT_TRUE(reports(find));
    EXPECT_NO_THROW(find());
    spaces[0].fence();
  }
}

TEST_F(GpuInstances, ANewStreamDoesNotInheritTheReportOfADestroyedOne) {
#if defined(KOKKOS_ENABLE_HIP) || (defined(KOKKOS_ENABLE_CUDA) && CUDART_VERSION < 12000)
  GTEST_SKIP() << "this runtime's streams have no serial number";
#endif
  const auto table = buffer_of({0, 0});
  const auto good = buffer_of({1});
  const auto bad = buffer_of({2});
  for (int round = 0; round < 10; ++round) {
    std::vector<Gpu> spaces = two_instances();
    if (spaces.empty()) GTEST_SKIP() << "this Kokkos cannot partition a GPU space";
#ifdef STRIDEFILL_SIMULATES_GPU
    spaces[0].serial = spaces[1].serial = static_cast<std::uint64_t>(round) + 2;
#endif
    EXPECT_NO_THROW(Queue(spaces[0]).fence());
    EXPECT_NO_THROW(fill_indexed(spaces[1], table, good, 1));
    spaces[1].fence();
    for (const Gpu& space : spaces) {
      EXPECT_NO_THROW(fill_indexed(space, table, bad, 1));
      space.fence();
    }
  }
}

#ifdef KOKKOS_ENABLE_CUDA
TEST_F(GpuInstances, AGraphReportsABadIndexAtEachReplayThoughItsCaptureWasTheStreamsFirstUse) {
  const auto table = buffer_of({0, 0});
  const auto indices = buffer_of({1});
  const Buffer<double> a(Queue(Gpu{}), {512, 512});
  const Buffer<double> b(Queue(Gpu{}), {512, 512});
  const auto step = [&](const Gpu& space) {
    fill_indexed(space, table, indices, 1);
    copy(space, a, b.view().permute({1, 0}));
  };
  step(Gpu());  // Loads the kernels.
  Gpu().fence();
  // Any handle that an earlier test has freed goes to one of the first streams.
  std::vector<cudaStream_t> streams(16);
  for (cudaStream_t& stream : streams) ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  {
    const cudaStream_t stream = streams.back();
    const Gpu space(stream);
    const Queue queue(space);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    EXPECT_NO_THROW(step(space));
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiateWithFlags(&executable, graph, 0), cudaSuccess);
    for (const int index : {1, 2, 2, 0, 2}) {
      fill(queue, indices, index);
      EXPECT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
      if (index == 2) {
        EXPECT_TRUE(reports([&] { queue.fence(); }));
      }
      EXPECT_NO_THROW(queue.fence());
    }
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
  }
  for (const cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
#endif

TEST_F(GpuInstances, ATransferDoesNotWaitForAnotherThreadsOpenMpKernel) {
#ifdef KOKKOS_ENABLE_OPENMP
  constexpr std::int64_t count = std::int64_t{4} << 20;
  const Queue queue(Gpu{});
  const Buffer<int> on_gpu(queue, {count});
  const Ints sent(count, 7);
  Ints received(2 * count, 0);
  std::promise<void> started;
  std::promise<void> transferred;
  auto kernel = std::async(std::launch::async, [&] {
    bool was_overtaken = false;
    const auto wait = [&](int /*only*/) {
      started.set_value();
      // The limit only ends a test that has failed.
      was_overtaken =
          transferred.get_future().wait_for(std::chrono::seconds(60)) == std::future_status::ready;
    };
    Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::OpenMP>(0, 1), wait);
    return was_overtaken;
  });
  started.get_future().wait();
  upload(queue, on_gpu, view(sent.data(), {count}));
  download(Gpu(), view(received.data(), {count}, {2}), on_gpu);
  transferred.set_value();
  EXPECT_TRUE(kernel.get());
  EXPECT_EQ(std::count(received.begin(), received.end(), 7), count);
#else
  GTEST_SKIP() << "this Kokkos has no OpenMP";
#endif
}

TEST_F(GpuInstances, AWarmTransposeShowsAKokkosToolOneKernelAndNoAllocation) {
  if (!is_real) GTEST_SKIP() << "only a real GPU's teams are launched by Kokkos";
  const Gpu space;
  const Buffer<float> a(Queue(space), {1000, 1000});
  const Buffer<float> b(Queue(space), {1000, 1000});
  DryRun dry(space);
  copy(dry, a, b.view().permute({1, 0}));
  ASSERT_PRED_FORMAT2(testing::IsSubstring, "kernel: tiles", dry.text());
  copy(space, a, b.view().permute({1, 0}));

  static std::vector<std::string> seen;
  seen.clear();
  namespace tools = Kokkos::Tools::Experimental;
  const tools::EventSet before = tools::get_callbacks();
  tools::set_begin_parallel_for_callback([](const char* label, std::uint32_t /*instance*/,
                                            std::uint64_t* /*id*/) { seen.emplace_back(label); });
  tools::set_allocate_data_callback([](Kokkos_Profiling_SpaceHandle /*space*/, const char* label,
                                       const void* /*pointer*/,
                                       std::uint64_t /*bytes*/) { seen.emplace_back(label); });
  copy(space, a, b.view().permute({1, 0}));
  tools::set_callbacks(before);
  space.fence();
  EXPECT_EQ(seen, std::vector<std::string>{"stridefill::copy"});
}

}  // namespace
}  // namespace stridefill::test
