// What the OpenCL specification leaves undefined or forbids, though many drivers let it pass.

#include "own_context.hpp"

namespace stridefill::test {
namespace {

using OpenClLimits = OpenClTest;
INSTANTIATE_TEST_SUITE_P(, OpenClLimits, testing::Values("opencl"), name_of_backend);

TEST_P(OpenClLimits, ABatchNeverPassesMoreThan255Arguments) {
  for (const int buffers : {17, 300}) {
    std::vector<Buffer<int>> arrays;
    Batch batch(queue);
    for (int i = 0; i < buffers; ++i) batch.fill(arrays.emplace_back(queue, IndexList{1}), i);
    driver.most_arguments = 0;
    batch.run();
    EXPECT_LE(driver.most_arguments, buffers == 17 ? 68 : 255);
    EXPECT_EQ(contents(arrays.back()), Ints{buffers - 1});
  }
}

TEST_P(OpenClLimits, AFirstBatchCompilesOnlyTheKernelsThatItUses) {
  const Own own(device());
  const auto memory = own.buffer(Ints(8, 9));
  const auto halves = opencl_view<int>(memory.get(), {2, 4});
  Batch batch(own.queue.get());
  batch.fill(halves.at(0, 0), 1);
  batch.fill(halves.at(0, 1), 2);
  driver.builds = 0;
  batch.run();
  EXPECT_EQ(driver.builds, 1);
  EXPECT_EQ(driver.kernels_in_last_build, 1);

  Batch another(own.queue.get());
  another.fill(halves.at(0, 1), 3);
  another.run();
  EXPECT_EQ(driver.builds, 1);
  EXPECT_EQ(own.read(memory, 8), (Ints{1, 1, 1, 1, 3, 3, 3, 3}));
}

TEST_P(OpenClLimits, AHaloNeedsNoTableAndOnAGpuOneLaunch) {
  const Buffer<double> u(queue, {2, 3, 7, 8, 9});
  const auto walls = Boundary(Side::mirror().negating()).low(3, Side::constant(2));
  const auto both_kinds = [&] {
    fill_halo(queue, u, {0, 0, 1, 2, 3}, {0, 0, 2, 1, 0}, 1.0);
    fill_halo(queue, u, {0, 0, 2, 2, 2}, walls);
  };
  both_kinds();
  driver.launches = driver.buffers_and_writes = 0;
  both_kinds();
  cl_device_type type = 0;
  ASSERT_EQ(clGetDeviceInfo(device(), CL_DEVICE_TYPE, sizeof type, &type, nullptr), CL_SUCCESS);
  // A CPU fills each of the constant halo's five sides by itself.
  EXPECT_EQ(driver.launches, type == CL_DEVICE_TYPE_CPU ? 5 + 1 : 2);
  EXPECT_EQ(driver.buffers_and_writes, 0);
}

TEST_P(OpenClLimits, WhatACallReadsAsWellAsWritesCannotBeWriteOnly) {
  const Own own(device());
  cl_command_queue raw = own.queue.get();
  const auto memory = own.buffer({9, 9, 9});
  const auto list = own.buffer({0});
  const auto write_only = own.buffer(CL_MEM_WRITE_ONLY, 3 * sizeof(int), nullptr);
  EXPECT_REFUSED(
      fill_indexed(raw, opencl_view<int>(memory.get(), {3}), opencl_view<int>(list.get(), {1}), 1,
                   opencl_view<int>(write_only.get(), {})),
      "count of skipped", "CL_MEM_WRITE_ONLY");
  EXPECT_REFUSED(fill_halo(raw, opencl_view<int>(write_only.get(), {3}), {1}, Side::nearest()),
                 "destination", "CL_MEM_WRITE_ONLY");
  EXPECT_EQ(own.read(memory, 3), Ints(3, 9));
}

TEST_P(OpenClLimits, ALaunchNeverHasABufferBesideItsSubBuffer) {
  const Own own(device());
  const std::size_t n = device_info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8 / sizeof(int);
  Ints values(3 * n, 9);
  std::fill_n(&values[n], n, 1);
  const auto parent = own.buffer(values);
  const cl_buffer_region region{n * sizeof(int), n * sizeof(int)};
  const Owned<cl_mem> middle(
      clCreateSubBuffer(parent.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
      clReleaseMemObject);
  const auto thirds = opencl_view<int>(parent.get(), {3, n});
  const auto source = opencl_view<int>(middle.get(), {n});
  driver.watched_buffer = middle.get();
  driver.uses_of_watched_buffer = 0;
  copy(own.queue.get(), thirds.at(0, 0), source);
  Batch batch(own.queue.get());
  batch.copy(thirds.at(0, 2), source);
  batch.run();
  EXPECT_EQ(driver.uses_of_watched_buffer, 0);
  EXPECT_EQ(own.read(parent, 3 * n), Ints(3 * n, 1));
  fill(own.queue.get(), source, 2);
  EXPECT_GT(driver.uses_of_watched_buffer, 0) << "alone, it does not claim its whole parent";
  driver.watched_buffer = nullptr;
}

TEST_P(OpenClLimits, TheFallbackAndTransfersTakeBuffersThatTheHostMayNotTouch) {
  const Own own(device());
  const Queue broken = Queue(own.queue.get()).with_options({true, "-no-such-option"});
  for (const int access : {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS}) {
    const auto memory = own.buffer(static_cast<cl_mem_flags>(access), 4 * sizeof(int), nullptr);
    const auto array = opencl_view<int>(memory.get(), {4});
    Ints values = {1, 2, 3, 4};
    upload(broken, array, view(values.data(), {4}));
    fill(broken, array.slice(0, 1, 3), 7);
    download(broken, view(values.data(), {4}), array);
    EXPECT_EQ(values, (Ints{1, 7, 7, 4})) << access;
  }
}

TEST_P(OpenClLimits, ADeviceThatCannotRunTheKernelsIsRefusedWithTheReason) {
  const Own own(device());
  const auto wrap = [&] { Queue{own.queue.get()}; };
  driver.device_version = "OpenCL 1.1 old";
  EXPECT_TRUE(refuses(wrap, {"older than OpenCL 1.2"}, ErrorCode::unavailable));
  driver.device_version = nullptr;
  driver.device_profile = "EMBEDDED_PROFILE";
  EXPECT_TRUE(refuses(wrap, {"embedded profile"}, ErrorCode::unavailable));
  driver.device_profile = nullptr;
  driver.platform_name = "rusticl";
  driver.driver_version = "22.3.6";
  EXPECT_TRUE(refuses(wrap, {"rusticl", "Mesa 22"}, ErrorCode::unavailable));
  driver.driver_version = "26.0.0";
  EXPECT_NO_THROW(wrap());
  driver.platform_name = driver.driver_version = nullptr;
  EXPECT_NO_THROW(wrap());
}

TEST_P(OpenClLimits, ADeviceThatCannotComputeExactlyRefusesOnlyThatArithmetic) {
  const Own own(device());
  driver.device_extensions = "cl_khr_icd";
  driver.flushes_subnormals = true;
  const Queue poor(own.queue.get());
  driver.device_extensions = nullptr;
  driver.flushes_subnormals = false;
  const Buffer<double> doubles(poor, {4, 4});
  const Buffer<float> singles(poor, {2, 4});
  const Buffer<std::int64_t> counts(poor, {2, 4});
  const Buffer<int> list(poor, {4});
  const auto lacks = [](const char* what, const auto& call) {
    return refuses(call, {what}, ErrorCode::unavailable);
  };
  driver.launches = 0;
  const auto walls = Boundary(Side::mirror()).high(1, Side::dirichlet(1.0));
  EXPECT_TRUE(lacks("no doubles", [&] { fill_halo(poor, doubles, {1, 1}, walls); }));
  EXPECT_TRUE(lacks("no subnormal singles", [&] {
    copy(poor, accumulating(view(singles).at(0, 0)), view(singles).at(0, 1));
  }));
  const auto row = [&](int i) { return view(counts).at(0, i); };
  EXPECT_TRUE(
      lacks("no 64-bit atomics", [&] { scatter(poor, accumulating(row(0)), list, row(1)); }));
  EXPECT_EQ(driver.launches, 0);
  fill(poor, counts, 3);
  copy(poor, accumulating(row(0)), row(1));
  std::vector<std::int64_t> sums(4);
  download(poor, view(sums.data(), {4}), row(0));
  EXPECT_EQ(sums, std::vector<std::int64_t>(4, 6));
}

TEST_P(OpenClLimits, SuchADeviceIsListedLastAndSoIsNotTheDefault) {
  driver.lists_an_old_device_first = true;
  const std::vector<std::string> names = opencl_devices();
  driver.lists_an_old_device_first = false;
  EXPECT_NE(names.front(), old_device_name);
  EXPECT_EQ(names.back(), old_device_name);
}

}  // namespace
}  // namespace stridefill::test
