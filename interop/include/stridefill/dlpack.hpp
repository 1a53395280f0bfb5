/// \file
/// `DLTensor`, `DLManagedTensor` and `DLManagedTensorVersioned` as arrays. They are borrowed: the
/// deleter is never called. `DLManagedTensorVersioned` needs the header of DLPack 1.0 or later.
///
/// A tensor may be on the CPU, on CUDA, ROCm, oneAPI or OpenCL, or in pinned or managed memory. One
/// on another GPU than the queue's, or on another maker's than the library was built for, is
/// refused. It holds bool, integers, `float16`, `bfloat16`, `float`, `double`, complexes, or the
/// 8-bit floats `e4m3fn` and `e5m2`, with one lane.
#pragma once

#include <dlpack/dlpack.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include <stridefill/stridefill.hpp>

namespace stridefill {
namespace detail {

[[noreturn]] inline void refuse_tensor(const std::string& reason) {
  throw Error("stridefill::view: the DLPack tensor has " + reason);
}

inline Element dlpack_element(DLDataType dtype) {
  // Older headers have no names for these.
  constexpr int bool_code = 6;
  constexpr int float8_e4m3fn_code = 10;
  constexpr int float8_e5m2_code = 12;
  struct Known {
    int code;
    ElementType type;
  };
  using T = ElementType;
  constexpr Known known[] = {{kDLInt, T::i8},
                             {kDLInt, T::i16},
                             {kDLInt, T::i32},
                             {kDLInt, T::i64},
                             {kDLUInt, T::u8},
                             {kDLUInt, T::u16},
                             {kDLUInt, T::u32},
                             {kDLUInt, T::u64},
                             {kDLFloat, T::f16},
                             {kDLFloat, T::f32},
                             {kDLFloat, T::f64},
                             {kDLBfloat, T::bf16},
                             {float8_e4m3fn_code, T::f8_e4m3},
                             {float8_e5m2_code, T::f8_e5m2},
                             {bool_code, T::boolean},
                             {kDLComplex, T::complex_f32},
                             {kDLComplex, T::complex_f64}};
  for (const Known& entry : known) {
    if (entry.code != dtype.code || dtype.lanes != 1) continue;
    const Element element = element_of(entry.type);
    if (element.size * 8 == dtype.bits) return element;
  }
  refuse_tensor("an unsupported type: code " + std::to_string(dtype.code) + ", " +
                std::to_string(dtype.bits) + " bits, " + std::to_string(dtype.lanes) + " lanes");
}

/// The backend that runs on GPUs of this DLPack device type, or null if it is no GPU's.
inline const char* dlpack_gpu_backend(int device_type) {
  constexpr int one_api = 14;  // kDLOneAPI, which older headers lack.
  if (device_type == kDLCUDA) return "cuda";
  if (device_type == kDLROCM) return "hip";
  return device_type == one_api ? "sycl" : nullptr;
}

/// A `Memory` does not say whose GPU it is on, so this is the last place to see that a tensor is on
/// another maker's than the library was built for.
inline void check_gpu_maker(const char* backend) {
  static const std::vector<std::string> built = backend_names();
  for (const std::string& name : built) {
    if (name != backend && (name == "cuda" || name == "hip" || name == "sycl")) {
      refuse_tensor(std::string("its memory on a ") + backend +
                    " device, but the library was built for " + name);
    }
  }
}

/// As a number, since a tensor may hold a device type that this header's enumeration lacks.
inline int dlpack_device_type(const DLTensor& tensor) {
  std::int32_t type = 0;
  std::memcpy(&type, &tensor.device.device_type, sizeof(type));
  return type;
}

inline Memory dlpack_memory(const DLTensor& tensor) {
  if (tensor.byte_offset > INT64_MAX) {
    refuse_tensor("a byte offset of " + std::to_string(tensor.byte_offset));
  }
  const auto offset = static_cast<std::int64_t>(tensor.byte_offset);
  const int type = dlpack_device_type(tensor);
  if (type == kDLCPU) return {MemoryKind::host, tensor.data, offset};
  if (type == kDLOpenCL) return {MemoryKind::opencl, tensor.data, offset};
  if (type == kDLCUDAHost || type == kDLROCMHost || type == kDLCUDAManaged) {
    return {MemoryKind::shared, tensor.data, offset};
  }
  const char* backend = dlpack_gpu_backend(type);
  if (backend == nullptr) refuse_tensor("an unsupported device type, " + std::to_string(type));
  check_gpu_maker(backend);
  return {MemoryKind::device, tensor.data, offset, tensor.device.device_id};
}

inline View<void> view_of_dlpack(const DLTensor& tensor) {
  if (tensor.ndim < 0 || tensor.ndim > max_rank) {
    refuse_tensor("rank " + std::to_string(tensor.ndim) + ", outside 0 to " +
                  std::to_string(max_rank));
  }
  if (tensor.ndim > 0 && tensor.shape == nullptr) refuse_tensor("a null shape");
  const auto rank = static_cast<std::size_t>(tensor.ndim);
  const Memory memory = dlpack_memory(tensor);
  return untyped_view(
      memory, dlpack_element(tensor.dtype), IndexList(tensor.shape, rank),
      tensor.strides == nullptr ? Strides() : Strides(IndexList(tensor.strides, rank)));
}

/// `Versioned` has the fields of a `DLManagedTensorVersioned`.
template <class Versioned>
View<void> view_of_versioned_dlpack(const Versioned& managed) {
  // Another major version may lay out everything after the version differently.
  if (managed.version.major != 1) {
    refuse_tensor("version " + std::to_string(managed.version.major) + "." +
                  std::to_string(managed.version.minor) + "; ask its producer for version 1");
  }
  constexpr std::uint64_t read_only_flag = 1;
  Descriptor descriptor = view_of_dlpack(managed.dl_tensor).descriptor();
  descriptor.read_only = (managed.flags & read_only_flag) != 0;
  return View<void>(descriptor);
}

}  // namespace detail

/// Makes a `DLTensor` an array. One on a GPU is refused by the queues of other GPUs.
template <>
struct ArrayAdapter<DLTensor> {
  /// The tensor's elements. Throws for a type or device that the library does not support.
  static View<void> view(const DLTensor& tensor) { return detail::view_of_dlpack(tensor); }
};

/// Makes a `DLManagedTensor` an array.
template <>
struct ArrayAdapter<DLManagedTensor> {
  /// The elements of its `DLTensor`.
  static View<void> view(const DLManagedTensor& tensor) {
    return detail::view_of_dlpack(tensor.dl_tensor);
  }
};

#ifdef DLPACK_MAJOR_VERSION
/// Makes a `DLManagedTensorVersioned` an array. One flagged read-only cannot be a destination.
template <>
struct ArrayAdapter<DLManagedTensorVersioned> {
  /// The elements of its `DLTensor`. Throws also for a major version other than 1.
  static View<void> view(const DLManagedTensorVersioned& tensor) {
    return detail::view_of_versioned_dlpack(tensor);
  }
};
#endif

}  // namespace stridefill
