// The caller's own OpenCL contexts, queues, events and buffers; threads; a driver that fails.

#include <cstdlib>
#include <future>

#include "harness/oracle.hpp"
#include "harness/random_steps.hpp"
#include "harness/seeds.hpp"
#include "own_context.hpp"

namespace stridefill::test {
namespace {

class OpenCl : public OpenClTest {
 protected:
  /// Fills a buffer in each of so many contexts, dropping each before the next is made.
  void use_and_drop_contexts(int count) {
    const int before = driver.live_programs;
    for (int i = 0; i < count; ++i) {
      const Own own(device());
      const auto memory = own.buffer({-1, -1});
      fill(own.queue.get(), opencl_view<int>(memory.get(), {2}), i);
      ASSERT_EQ(own.read(memory, 2), Ints(2, i));
    }
    EXPECT_LE(driver.live_programs - before, 8);
  }
};

using OpenClThreads = OpenCl;
using OpenClSoak = OpenCl;
INSTANTIATE_TEST_SUITE_P(, OpenCl, testing::Values("opencl"), name_of_backend);
INSTANTIATE_TEST_SUITE_P(, OpenClThreads, testing::Values("opencl"), name_of_backend);
INSTANTIATE_TEST_SUITE_P(, OpenClSoak, testing::Values("opencl"), name_of_backend);

TEST_P(OpenCl, AViewMustLieInItsBufferAndContext) {
  const Own own(device());
  cl_command_queue raw = own.queue.get();
  const auto memory = own.buffer(Ints(6, 9));
  EXPECT_REFUSED(fill(raw, opencl_view<int>(memory.get(), {5}, {}, 2), 1), "destination", "24");
  EXPECT_REFUSED(fill(raw, opencl_view<int>(memory.get(), {2}, {-1}), 1), "destination", "-4");
  EXPECT_REFUSED(masked_fill(raw, opencl_view<int>(memory.get(), {2}),
                             opencl_view<int>(memory.get(), {2}, {}, 5), 1),
                 "mask", "24");
  EXPECT_REFUSED(fill(queue, opencl_view<int>(memory.get(), {6}), 1), "context");
  EXPECT_REFUSED(fill(cl_command_queue{}, opencl_view<int>(memory.get(), {6}), 1), "null");
  const auto read_only = own.buffer(CL_MEM_READ_ONLY, sizeof(int), nullptr);
  EXPECT_REFUSED(fill(raw, opencl_view<int>(read_only.get(), {}), 1), "CL_MEM_READ_ONLY");
  fill(raw, opencl_view<int>(memory.get(), {2}, {-2}, 5), 1);
  EXPECT_EQ(own.read(memory, 6), (Ints{9, 9, 9, 1, 9, 1}));
}

TEST_P(OpenCl, ASubBufferAliasesItsParent) {
  const Own own(device());
  cl_command_queue raw = own.queue.get();
  const std::size_t n = device_info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8 / sizeof(int);
  const auto parent = own.buffer(Ints(3 * n, 9));
  const cl_buffer_region region{n * sizeof(int), n * sizeof(int)};
  const Owned<cl_mem> middle(
      clCreateSubBuffer(parent.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
      clReleaseMemObject);
  const auto dst = opencl_view<int>(middle.get(), {n});
  const auto from = [&](std::size_t first) {
    return opencl_view<int>(parent.get(), {n}, {}, static_cast<std::int64_t>(first));
  };
  EXPECT_REFUSED(masked_fill(raw, dst, from(1), 1), "overlaps");
  EXPECT_REFUSED(fill(raw, opencl_view<int>(middle.get(), {n + 1}), 1), "destination");
  masked_fill(raw, dst, from(0), 1);
  Batch batch(raw);
  batch.fill(from(n + 1), 2);
  batch.fill(dst.slice(0, 2, static_cast<std::int64_t>(n)), 3);
  EXPECT_EQ(batch.launches(), 2U);
  batch.run();
  Ints expected(3 * n, 9);
  std::fill_n(&expected[n], n, 3);
  expected[n] = 1;
  expected[n + 1] = expected[2 * n] = 2;
  EXPECT_EQ(own.read(parent, 3 * n), expected);
}

TEST_P(OpenCl, ABufferOverAHostPointerNeedNotBeAligned) {
  const Own own(device());
  const Queue wrapped(own.queue.get());
  for (const std::size_t shift : {1U, 4U, 8U}) {
    Scene scene(shift);
    scene.allocation_limit = 1;
    const Layout row = row_major({1000});
    for (const std::int64_t size : {1, 4}) {
      for (const Operation operation : {Operation::fill, Operation::masked_copy}) {
        Step& step = scene.add_step(operation, scene.add_array(element_of_size(size), row));
        step.selector = scene.add_mask(element_of_size(1), row, MaskKind::runs);
        step.source = scene.add_array(element_of_size(size), row);
      }
    }
    const std::size_t bytes = scene.allocations[0].size();
    Bytes host(shift);
    host.insert(host.end(), scene.allocations[0].begin(), scene.allocations[0].end());
    const auto memory = own.buffer(CL_MEM_USE_HOST_PTR, bytes, &host[shift]);
    const Places places = {{MemoryKind::opencl, memory.get()}};
    for (const Step& step : scene.steps) call(wrapped, step, places);
    EXPECT_EQ(difference(wrapped, scene, places, oracle(scene.steps, scene.allocations),
                         {own.read<unsigned char>(memory, bytes)}),
              "");
  }
}

// Oclgrind reports a read of a write-only buffer, and so a store that blends.
TEST_P(OpenCl, ADestinationMayBeWriteOnlyAndItsInputsReadOnly) {
  const Own own(device());
  const Queue wrapped(own.queue.get());
  const Seeds seeds(20);
  for (std::uint64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Scene scene(seed);
    add_random_step(scene, scene.random.between(1, 2000));
    if (works_in_place(scene.steps[0])) continue;
    std::vector<Owned<cl_mem>> buffers;
    Places places;
    for (Bytes& bytes : scene.allocations) {
      const cl_mem_flags access = buffers.empty() ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
      buffers.push_back(own.buffer(access | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data()));
      places.push_back({MemoryKind::opencl, buffers.back().get()});
    }
    call(wrapped, scene.steps[0], places);
    const Bytes expected = oracle(scene.steps, scene.allocations)[0];
    const Bytes actual = own.read<unsigned char>(buffers[0], expected.size());
    ASSERT_EQ(difference(wrapped, scene, places, {expected}, {actual}), "") << Seeds::replay(seed);
  }
}

TEST_P(OpenCl, CallsKeepTheirOrderOnAnOutOfOrderQueue) {
  if ((device_info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0) {
    GTEST_SKIP() << "the device has no out-of-order queues";
  }
  const Own own(device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Queue unordered(own.queue.get());
  const Buffer<int> dst(unordered, {1 << 20});
  const auto last = dst.view().at(0, (1 << 20) - 1);
  Batch batch(unordered);
  batch.fill(dst, 1);
  batch.fill(last, 0);
  for (int round = 0; round < 20; ++round) {
    fill(unordered, dst, 9);
    batch.run();
    masked_fill(unordered, last, inverted(last), 7);
    Ints found(2);
    dst.download(found.data(), 2, dst.size() - 2);
    ASSERT_EQ(found, (Ints{1, 7}));
  }
}

TEST_P(OpenCl, ACallWaitsForEventsWithoutBlockingAndGivesAMarker) {
  const Own own(device());
  const Queue wrapped(own.queue.get());
  const auto memory = own.buffer({9, 9});
  const Owned<cl_event> gate(clCreateUserEvent(own.context.get(), nullptr), clReleaseEvent);
  opencl_wait_for(wrapped, {gate.get()});
  int value = 1;
  fill(wrapped, opencl_view<int>(memory.get(), {2}), value);
  value = 2;
  fill(wrapped, opencl_view<int>(memory.get(), {}), value);
  cl_event marker = opencl_marker(wrapped);
  cl_int state = CL_COMPLETE;
  clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
  EXPECT_GT(state, CL_COMPLETE);
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  EXPECT_EQ(clWaitForEvents(1, &marker), CL_SUCCESS);
  clReleaseEvent(marker);
  EXPECT_EQ(own.read(memory, 2), (Ints{2, 1}));
}

TEST_P(OpenCl, AWarmCallOrBatchOnlyLaunches) {
  const Own own(device());
  const auto memory = own.buffer(Ints(100, 9));
  const auto a = opencl_view<int>(memory.get(), {10, 10});
  Batch batch(own.queue.get());
  batch.fill_halo(a, {1, 1}, 1);
  batch.set_identity(a);
  const auto step = [&] {
    fill(own.queue.get(), a, 0);
    batch.run();
  };
  step();
  driver.launches = driver.builds = driver.buffers_and_writes = driver.waits = 0;
  step();
  EXPECT_EQ(batch.launches(), 2U);
  EXPECT_EQ(driver.launches, 3);
  EXPECT_EQ(driver.builds, 0);
  EXPECT_EQ(driver.buffers_and_writes, 0);
  EXPECT_EQ(driver.waits, 0);
  EXPECT_EQ(own.read(memory, 2), (Ints{1, 0}));
}

TEST_P(OpenCl, ABatchKeepsItsBuffersAndAQueueMayGoWithWorkInFlight) {
  const Own own(device());
  const auto dst = own.buffer(Ints(1 << 18, 9));
  {
    auto mask = own.buffer(Ints(1 << 18, 1));
    Batch batch(own.queue.get());
    batch.masked_fill(opencl_view<int>(dst.get(), {1 << 18}),
                      opencl_view<int>(mask.get(), {1 << 18}), 1);
    cl_uint references = 0;
    clGetMemObjectInfo(mask.get(), CL_MEM_REFERENCE_COUNT, sizeof references, &references, nullptr);
    ASSERT_GT(references, 1U);
    mask.reset();
    batch.run();
  }
  EXPECT_TRUE(own.read(dst, 1 << 18) == Ints(1 << 18, 1));
}

TEST_P(OpenCl, AProgramThatFailsToBuildGivesItsLog) {
  const auto dst = buffer_of(Ints(3, 9));
  const Queue broken = queue.with_options({false, "-Dkernel=( -D__kernel=("});
  EXPECT_TRUE(refuses([&] { fill(broken, dst, 1); }, {"build", "error"}, ErrorCode::device));
  EXPECT_EQ(contents(dst), Ints(3, 9));
  fill(queue, dst, 2);
  EXPECT_EQ(contents(dst), Ints(3, 2));
}

TEST_P(OpenCl, TheHostFallbackGivesTheSameBytesAndSaysSo) {
  const Queue broken = queue.with_options({true, "-no-such-option"});
  Scene scene(1);
  for (int i = 0; i < 100; ++i) add_random_step(scene, 500);
  const std::vector<Bytes> expected = oracle(scene.steps, scene.allocations);
  Stage fallback(broken);
  driver.launches = 0;
  EXPECT_EQ(fallback.play(scene, expected, queue.policy(), Way::one_by_one), "");
  EXPECT_EQ(fallback.play(scene, expected, queue.policy(), Way::as_batch), "");
  EXPECT_EQ(driver.launches, 0);
  DryRun dry(broken);
  fill(dry, buffer_of(Ints(3)), 1);
  EXPECT_NE(dry.text().find("host"), std::string::npos) << dry.text();
}

TEST_P(OpenCl, AFailedEnqueueOrAllocationLeavesTheQueueUsable) {
  const auto dst = buffer_of(Ints(3, 9));
  Batch batch(queue);
  batch.fill(dst.view().at(0, 0), 2);
  driver.buffer_failure = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  EXPECT_TRUE(refuses([&] { batch.run(); }, {}, ErrorCode::out_of_memory));
  driver.launch_failure = CL_INVALID_WORK_GROUP_SIZE;
  EXPECT_TRUE(refuses([&] { fill(queue, dst, 1); }, {"fill", "-54"}, ErrorCode::device));
  driver.launch_failure = CL_INVALID_WORK_GROUP_SIZE;
  EXPECT_TRUE(refuses([&] { batch.run(); }, {"-54"}, ErrorCode::device));
  driver.buffer_failure = driver.launch_failure = 0;
  EXPECT_EQ(contents(dst), Ints(3, 9));
  fill(queue, dst, 1);
  batch.run();
  EXPECT_EQ(contents(dst), (Ints{2, 1, 1}));
}

TEST_P(OpenCl, ADeviceIsChosenByIndexOrName) {
  const std::vector<std::string> names = opencl_devices();
  EXPECT_EQ(opencl_queue(names[0].substr(1)).device_name(), opencl_queue(0).device_name());
  EXPECT_THROW(opencl_queue(static_cast<int>(names.size())), Error);
  EXPECT_TRUE(refuses([] { opencl_queue("abacus"); }, {"abacus", names[0].c_str()},
                      ErrorCode::unavailable));
  EXPECT_REFUSED(opencl_command_queue(host_queue()), "host");
}

TEST_P(OpenCl, ReleasingAContextDropsItsPrograms) {
  const Own own(device());
  const auto memory = own.buffer({9});
  for (const int value : {1, 2}) {
    fill(own.queue.get(), opencl_view<int>(memory.get(), {}), value);
    EXPECT_EQ(own.read(memory, 1), Ints{value});
    const int cached = driver.live_programs;
    opencl_release_context(own.context.get());
    EXPECT_EQ(driver.live_programs, cached - 1);
  }
}

TEST_P(OpenCl, DroppedContextsLeaveFewProgramsAndNoStaleOne) { use_and_drop_contexts(12); }

TEST_P(OpenClSoak, AThousandContextsLeaveFewProgramsAndNoStaleOne) { use_and_drop_contexts(1000); }

TEST_P(OpenClThreads, ShareOneQueueAndAColdCacheAndLoseNoElement) {
  constexpr int threads = 8;
  constexpr int rounds = 50;
  constexpr std::size_t length = 1000;
  const Own own(device());
  const Queue wrapped(own.queue.get());
  const auto dst = own.buffer(Ints(length, -1));
  Ints owners;
  Ints masks(threads * length);
  Random random(1);
  for (std::size_t i = 0; i < length; ++i) {
    const std::size_t owner = random.index(threads);
    owners.push_back(static_cast<int>(owner));
    masks[owner * length + i] = 1;
  }
  const auto mask_memory = own.buffer(masks);
  const auto work = [&](int thread) {
    const auto all = opencl_view<int>(dst.get(), {length});
    const auto mine = opencl_view<int>(mask_memory.get(), {threads, length}).at(0, thread);
    for (int round = rounds; round >= 0; --round) {
      if (thread % 2 == 0) {
        masked_fill(wrapped, all, mine, thread + round * threads);
      } else {
        masked_fill(own.queue.get(), all, mine, thread + round * threads);
      }
    }
  };
  std::vector<std::future<void>> workers(threads);
  int thread = 0;
  for (auto& worker : workers) worker = std::async(std::launch::async, work, thread++);
  for (auto& worker : workers) worker.get();
  EXPECT_EQ(own.read(dst, length), owners);
}

// In a new process, since the loader reads its list of platforms once.
TEST(OpenClDeathTest, WithNoPlatformTheErrorSaysWhatToInstall) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto without_platforms = [] {
    setenv("OCL_ICD_VENDORS", "/nonexistent", 1);
    unsetenv("OCL_ICD_FILENAMES");
    const auto result = refuses([] { opencl_queue(); }, {"install"}, ErrorCode::unavailable);
    std::cerr << result.message();
    std::_Exit(result ? 0 : 1);
  };
  EXPECT_EXIT(without_platforms(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace stridefill::test
