// HIP's runtime on a machine with three different GPUs, through a mock of HIP's functions.

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#include "backends/host/host_backend.hpp"
#include "backends/kokkos/device_check.hpp"
#include "harness/refusal.hpp"
#include "harness/simulated_gpu/intrinsics.hpp"

namespace {

enum hipError_t { hipSuccess, hipErrorInvalidValue };
enum hipStreamCaptureStatus { hipStreamCaptureStatusNone };
enum hipStreamCaptureMode { hipStreamCaptureModeRelaxed };
constexpr unsigned hipHostMallocPortable = 1;
constexpr unsigned hipHostMallocCoherent = 2;
using hipStream_t = struct Stream*;

struct hipDeviceProp_t {
  const char* name;
  int l2CacheSize;
  int multiProcessorCount;
};
struct hipPointerAttribute_t {
  int device;
  int isManaged;
};

constexpr hipDeviceProp_t gpus[] = {{"first", 100, 10}, {"second", 200, 20}, {"third", 300, 30}};
/// A byte of each GPU's memory. Only the first two GPUs are peers.
char memory_of[3];
int property_queries = 0;

hipError_t hipGetDeviceCount(int* count) {
  *count = 3;
  return hipSuccess;
}
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  ++property_queries;
  *properties = gpus[device];
  return hipSuccess;
}
hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  *attributes = {static_cast<int>(static_cast<const char*>(pointer) - memory_of), 0};
  return hipSuccess;
}
hipError_t hipDeviceCanAccessPeer(int* can, int device, int peer) {
  *can = device + peer == 1 ? 1 : 0;
  return hipSuccess;
}
hipError_t hipPeekAtLastError() { return hipSuccess; }
hipError_t hipGetLastError() { return hipSuccess; }
const char* hipGetErrorString(hipError_t /*error*/) { return ""; }

}  // namespace

// These tests do not call the rest.
int hipGetDevice(int*);
int hipSetDevice(int);
int hipGetStreamDeviceId(void*);
int hipStreamIsCapturing(void*, void*);
int hipThreadExchangeStreamCaptureMode(void*);
int hipHostFree(void*);
int hipFree(void*);
int hipMalloc(void**, std::size_t);
template <class... Arguments>
hipError_t hipHostMalloc(Arguments... /*arguments*/) {
  return hipErrorInvalidValue;
}

#include "backends/kokkos/vendors/hip.hpp"

namespace stridefill::detail {
namespace {

struct MockHip {
  using memory_space = struct DeviceMemory;
  int device;
  int hip_device() const { return device; }
};

}  // namespace

template <>
struct DeviceRuntime<MockHip> : HipRuntime<MockHip> {};

namespace {

TEST(MockHipGpus, EachInstanceHasItsOwnGpusNameAndFactsWhichAreQueriedOnce) {
  for (const int device : {1, 0, 1, 1, 2, 0}) {
    const MockHip space{device};
    EXPECT_EQ(HipRuntime<MockHip>::device_name(space), gpus[device].name);
    EXPECT_EQ(HipRuntime<MockHip>::facts(space).cache_bytes, gpus[device].l2CacheSize);
    EXPECT_EQ(HipRuntime<MockHip>::facts(space).multiprocessors, gpus[device].multiProcessorCount);
  }
  EXPECT_EQ(property_queries, 3);
}

TEST(MockHipGpus, APointerIntoAGpuThatIsNoPeerIsRefused) {
  const HostBackend backend;  // Only its name is used.
  const auto locate_on_gpu_1 = [&](int owner) {
    locate_for_space(backend, MockHip{1}, {MemoryKind::device, &memory_of[owner]},
                     {"fill", "destination"});
  };
  EXPECT_NO_THROW(locate_on_gpu_1(1));
  EXPECT_NO_THROW(locate_on_gpu_1(0));
  EXPECT_REFUSED(locate_on_gpu_1(2), "destination is on GPU 2", "queue is on GPU 1");
}

}  // namespace
}  // namespace stridefill::detail
