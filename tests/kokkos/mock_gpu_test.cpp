// What needs a second GPU, unified memory or a failing driver, on a mock of the vendor's runtime.

#include <gtest/gtest.h>

#include <stdexcept>

#include "backends/host/host_backend.hpp"
#include "backends/kokkos/device_check.hpp"
#include "backends/kokkos/launch.hpp"
#include "harness/refusal.hpp"

namespace stridefill::detail {
namespace {

/// Memory that both the GPU and the host reach, as on an MI300A.
struct UnifiedMemory {};

struct MockGpu {
  using memory_space = UnifiedMemory;
  int number;
};

/// The state of a runtime with several GPUs. A stream is the address of its GPU's number.
struct Driver {
  int current = 0;
  int error = 0;
  bool kokkos_adopts_streams = true;
};
Driver driver;

}  // namespace

template <>
struct DeviceRuntime<MockGpu> : PlainRuntime {
  static int device_number(const MockGpu& space) { return space.number; }
  static int current_device() { return driver.current; }
  static void restore_device(int device) { driver.current = device; }
  static void select_device(const MockGpu& space) { driver.current = space.number; }
  static int pending_error() { return driver.error; }
  static const char* take_error() {
    driver.error = 0;
    return "invalid resource handle";
  }
  static int device_of_stream(void* stream) { return *static_cast<int*>(stream); }
  static MockGpu instance_on(void* stream) {
    driver.current = driver.kokkos_adopts_streams ? device_of_stream(stream) : 0;
    return {driver.current};
  }
};

namespace {

class MockGpus : public testing::Test {
 protected:
  MockGpus() { driver = {}; }

  void locate_on_gpu_1(MemoryKind kind, int device) {
    locate_for_space(backend_, MockGpu{1}, {kind, &cell_, 0, device}, {"fill", "destination"});
  }

 private:
  HostBackend backend_;  // Only its name is used.
  int cell_ = 0;
};

TEST_F(MockGpus, ALaunchThatFailsThrows) {
  const auto sets_error = [] { check_launch(MockGpu{0}, "fill", [] { driver.error = 400; }); };
  EXPECT_TRUE(test::refuses(sets_error, {"fill", "invalid resource handle"}, ErrorCode::device));
  EXPECT_EQ(driver.error, 0);
  const auto throws = [] {
    check_launch(MockGpu{1}, "copy", [] { throw std::runtime_error("too much scratch"); });
  };
  EXPECT_TRUE(test::refuses(throws, {"copy", "too much scratch"}, ErrorCode::device));
  EXPECT_EQ(driver.current, 0);
}

TEST_F(MockGpus, TheCallersPendingErrorIsNeitherBlamedOnALaunchNorHidesOne) {
  driver.error = 2;
  EXPECT_NO_THROW(check_launch(MockGpu{0}, "fill", [] {}));
  EXPECT_EQ(driver.error, 2);
  EXPECT_THROW(check_launch(MockGpu{0}, "fill", [] { driver.error = 400; }), Error);
}

TEST_F(MockGpus, ALaunchRunsOnItsInstancesGpuAndRestoresTheCallers) {
  driver.current = 2;
  check_launch(MockGpu{1}, "fill", [] { EXPECT_EQ(driver.current, 1); });
  EXPECT_EQ(driver.current, 2);
}

TEST_F(MockGpus, AStreamOfAnotherGpuIsAdoptedOrRefused) {
  int stream = 1;
  EXPECT_EQ(instance_on_stream<MockGpu>(&stream).number, 1);
  EXPECT_EQ(driver.current, 0);
  driver.kokkos_adopts_streams = false;
  EXPECT_REFUSED(instance_on_stream<MockGpu>(&stream), "stream is on GPU 1", "only GPU 0");
}

TEST_F(MockGpus, AnArrayOnAnotherGpuIsRefused) {
  EXPECT_NO_THROW(locate_on_gpu_1(MemoryKind::device, 1));
  EXPECT_NO_THROW(locate_on_gpu_1(MemoryKind::shared, 0));
  EXPECT_REFUSED(locate_on_gpu_1(MemoryKind::device, 0), "destination is on GPU 0", "on GPU 1");
}

TEST_F(MockGpus, WithUnifiedMemoryTakeRawDevicePointersAndTheirOwnViews) {
  EXPECT_NO_THROW(locate_on_gpu_1(MemoryKind::device, -1));
  EXPECT_NO_THROW(locate_on_gpu_1(MemoryKind::shared, -1));
  EXPECT_REFUSED(locate_on_gpu_1(MemoryKind::host, -1), "host memory");
}

}  // namespace
}  // namespace stridefill::detail
