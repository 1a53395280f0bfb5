// DLPack's tensors as arrays, from C++ and from C.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include <stridefill.h>
#ifdef STRIDEFILL_HAS_DLPACK
#include <stridefill/dlpack.hpp>
#endif

#include "harness/backend_test.hpp"
#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

#ifdef STRIDEFILL_HAS_DLPACK
using Ints = std::vector<int>;

STRIDEFILL_BACKEND_SUITE(Dlpack);

#ifdef DLPACK_MAJOR_VERSION
using Versioned = DLManagedTensorVersioned;
#else
/// What a program with a newer header passes to the C interface.
struct Versioned {
  struct {
    std::uint32_t major;
    std::uint32_t minor;
  } version;
  void* manager_ctx;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  DLTensor dl_tensor;
};
#endif

/// The kind of GPU that this build is for, or CUDA's.
DLDeviceType gpu_type() {
  constexpr int one_api = 14;
  if (is_built("sycl")) return static_cast<DLDeviceType>(one_api);
  return is_built("hip") ? kDLROCM : kDLCUDA;
}

stridefill_array blank_array() {
  stridefill_array array{};
  array.struct_size = sizeof(array);
  return array;
}

DLTensor tensor_at(const Memory& memory, std::vector<std::int64_t>& shape) {
  const DLDeviceType devices[] = {kDLCPU, gpu_type(), kDLCUDAManaged, kDLOpenCL};
  return {memory.handle,
          {devices[static_cast<int>(memory.kind)], 0},
          static_cast<int>(shape.size()),
          {kDLInt, 32, 1},
          shape.data(),
          nullptr,
          0};
}

TEST_P(Dlpack, TensorIsWrittenThroughItsStridesAndOffset) {
  const Buffer<int> buffer = buffer_of(Ints(8, 9));
  std::vector<std::int64_t> shape = {2, 2};
  DLManagedTensor managed{tensor_at(buffer.view().descriptor().memory, shape), nullptr, nullptr};
  set_identity(queue, managed);
  EXPECT_EQ(contents(buffer), (Ints{1, 0, 0, 1, 9, 9, 9, 9}));
  std::int64_t strides[] = {-1, 4};
  managed.dl_tensor.strides = strides;
  managed.dl_tensor.byte_offset = 12;
  fill(queue, managed.dl_tensor, 5);
  EXPECT_EQ(contents(buffer), (Ints{1, 0, 5, 5, 9, 9, 5, 5}));
}

TEST(DlpackTensor, TypeCodesGiveTheirElements) {
  std::vector<std::int64_t> shape;
  DLTensor tensor = tensor_at({}, shape);
  const auto type_of = [&](DLDataType dtype) {
    tensor.dtype = dtype;
    return view(tensor).descriptor().element.type;
  };
  EXPECT_EQ(type_of({kDLUInt, 16, 1}), ElementType::u16);
  EXPECT_EQ(type_of({kDLFloat, 16, 1}), ElementType::f16);
  EXPECT_EQ(type_of({kDLBfloat, 16, 1}), ElementType::bf16);
  EXPECT_EQ(type_of({kDLComplex, 128, 1}), ElementType::complex_f64);
  EXPECT_EQ(type_of({6, 8, 1}), ElementType::boolean);
  EXPECT_EQ(type_of({10, 8, 1}), ElementType::f8_e4m3);
  EXPECT_EQ(type_of({12, 8, 1}), ElementType::f8_e5m2);
  EXPECT_REFUSED(type_of({8, 8, 1}), "code 8");  // The e4m3 that has infinities.
  EXPECT_REFUSED(type_of({kDLInt, 4, 1}), "4 bits");
  EXPECT_REFUSED(type_of({kDLFloat, 32, 4}), "4 lanes");
}

TEST(DlpackTensor, CInterfaceDescribesItOrSaysWhatIsWrong) {
  Ints values(8);
  std::vector<std::int64_t> shape = {2, 3};
  DLTensor tensor = tensor_at({MemoryKind::device, values.data()}, shape);
  tensor.byte_offset = 8;
  stridefill_array array = blank_array();
  ASSERT_EQ(stridefill_array_from_dlpack(&tensor, &array), STRIDEFILL_SUCCESS);
  EXPECT_EQ(array.data, values.data());
  EXPECT_EQ(array.byte_offset, 8);
  EXPECT_EQ(array.memory, STRIDEFILL_MEMORY_DEVICE);
  EXPECT_EQ(array.type, STRIDEFILL_I32);
  EXPECT_EQ(array.extents[1], 3);
  EXPECT_EQ(array.stride_unit, STRIDEFILL_STRIDES_BYTES);
  EXPECT_EQ(array.strides[0], 12);

  const auto error_for = [&](const DLTensor* wrong) {
    EXPECT_EQ(stridefill_array_from_dlpack(wrong, &array), STRIDEFILL_ERROR_INVALID_ARGUMENT);
    return stridefill_last_error();
  };
  EXPECT_TRUE(std::strstr(error_for(nullptr), "tensor is null"));
  tensor.device.device_type = kDLVulkan;
  EXPECT_TRUE(std::strstr(error_for(&tensor), "device type, 7"));
  tensor.shape = nullptr;
  EXPECT_TRUE(std::strstr(error_for(&tensor), "null shape"));
  tensor.ndim = 9;
  EXPECT_TRUE(std::strstr(error_for(&tensor), "rank 9"));
}

TEST(DlpackTensor, GpuKeepsItsNumber) {
  Ints values(1);
  std::vector<std::int64_t> shape;
  DLTensor tensor = tensor_at({MemoryKind::device, values.data()}, shape);
  tensor.device.device_id = 3;
  EXPECT_EQ(view(tensor).descriptor().memory.device, 3);
  stridefill_array array = blank_array();
  ASSERT_EQ(stridefill_array_from_dlpack(&tensor, &array), STRIDEFILL_SUCCESS);
  ASSERT_EQ(stridefill_array_reshape(&array, 0, nullptr), STRIDEFILL_SUCCESS);
  EXPECT_EQ(array.has_device, 1);
  EXPECT_EQ(array.device, 3);
}

TEST_P(Dlpack, TensorOnAnotherGpuIsRefused) {
  const Buffer<int> buffer = buffer_of(Ints(4, 9));
  std::vector<std::int64_t> shape = {4};
  DLTensor tensor = tensor_at(buffer.view().descriptor().memory, shape);
  tensor.device = {gpu_type(), 63};
  EXPECT_REFUSED(fill(queue, tensor, 1), "destination");
  tensor.device = {gpu_type() == kDLCUDA ? kDLROCM : kDLCUDA, 0};
  EXPECT_REFUSED(fill(queue, tensor, 1), "memory");
  EXPECT_EQ(contents(buffer), Ints(4, 9));
}

#ifdef DLPACK_MAJOR_VERSION
TEST_P(Dlpack, VersionedTensorIsWrittenUnlessItIsReadOnly) {
  const Buffer<int> buffer = buffer_of(Ints(4, 9));
  const Buffer<int> other = buffer_of(Ints(4, 9));
  std::vector<std::int64_t> shape = {4};
  Versioned tensor{
      {1, 0}, nullptr, nullptr, 0, tensor_at(buffer.view().descriptor().memory, shape)};
  fill(queue, tensor, 1);
  tensor.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  EXPECT_REFUSED(fill(queue, tensor, 2), "read-only");
  EXPECT_REFUSED(fill(queue, view(tensor).slice(0, 1, 3), 2), "read-only");
  copy(queue, other, tensor);
  EXPECT_EQ(contents(other), Ints(4, 1));
}
#endif

TEST(DlpackTensor, CInterfaceTakesVersionedTensors) {
  Ints values(4, 9);
  std::vector<std::int64_t> shape = {2, 2};
  Versioned tensor{
      {1, 1}, &values, nullptr, 0, tensor_at({MemoryKind::host, values.data()}, shape)};
  stridefill_queue* queue = nullptr;
  ASSERT_EQ(stridefill_queue_create("host", &queue), STRIDEFILL_SUCCESS);
  const auto refused = [](stridefill_status status, const char* phrase) {
    return status == STRIDEFILL_ERROR_INVALID_ARGUMENT &&
           std::strstr(stridefill_last_error(), phrase) != nullptr;
  };
  stridefill_array array = blank_array();
  EXPECT_TRUE(refused(stridefill_array_from_dlpack(&tensor, &array), "from_dlpack_versioned"));

  tensor.flags = 1;
  ASSERT_EQ(stridefill_array_from_dlpack_versioned(&tensor, &array), STRIDEFILL_SUCCESS);
  EXPECT_TRUE(refused(stridefill_set_identity(queue, &array, nullptr), "read-only"));
  EXPECT_EQ(values, Ints(4, 9));

  tensor.flags = 0;
  ASSERT_EQ(stridefill_array_from_dlpack_versioned(&tensor, &array), STRIDEFILL_SUCCESS);
  EXPECT_EQ(stridefill_set_identity(queue, &array, nullptr), STRIDEFILL_SUCCESS);
  EXPECT_EQ(values, (Ints{1, 0, 0, 1}));
  tensor.version.major = 2;
  EXPECT_TRUE(refused(stridefill_array_from_dlpack_versioned(&tensor, &array), "version 2.1"));
  stridefill_queue_destroy(queue);
}
#else
TEST(Dlpack, TensorIsAnArray) { GTEST_SKIP() << "dlpack/dlpack.h was not found"; }
#endif

}  // namespace
}  // namespace stridefill::test
