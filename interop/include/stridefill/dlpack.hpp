/// \file
/// `DLTensor` and `DLManagedTensor` as arrays. Both are borrowed: the deleter is never called.
#pragma once

#include <dlpack/dlpack.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include <stridefill/stridefill.hpp>

namespace stridefill {
namespace detail {

[[noreturn]] inline void refuse_tensor(const std::string& reason) {
  throw Error("stridefill::view: the DLPack tensor has " + reason);
}

inline Element dlpack_element(DLDataType dtype) {
  constexpr int bool_code = 6;  // kDLBool, which DLPack names from 0.8 on.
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

inline MemoryKind dlpack_memory_kind(DLDeviceType device) {
  if (device == kDLCPU) return MemoryKind::host;
  if (device == kDLCUDA || device == kDLROCM) return MemoryKind::device;
  if (device == kDLOpenCL) return MemoryKind::opencl;
  if (device == kDLCUDAHost || device == kDLROCMHost || device == kDLCUDAManaged) {
    return MemoryKind::shared;
  }
  refuse_tensor("an unsupported device type, " + std::to_string(static_cast<int>(device)));
}

}  // namespace detail

template <>
struct ArrayAdapter<DLTensor> {
  static View<void> view(const DLTensor& tensor) {
    if (tensor.ndim < 0 || tensor.ndim > max_rank) {
      detail::refuse_tensor("rank " + std::to_string(tensor.ndim) + ", outside 0 to " +
                            std::to_string(max_rank));
    }
    if (tensor.ndim > 0 && tensor.shape == nullptr) detail::refuse_tensor("a null shape");
    if (tensor.byte_offset > INT64_MAX) {
      detail::refuse_tensor("a byte offset of " + std::to_string(tensor.byte_offset));
    }
    const auto rank = static_cast<std::size_t>(tensor.ndim);
    return untyped_view(
        {detail::dlpack_memory_kind(tensor.device.device_type), tensor.data,
         static_cast<std::int64_t>(tensor.byte_offset)},
        detail::dlpack_element(tensor.dtype), IndexList(tensor.shape, rank),
        tensor.strides == nullptr ? Strides() : Strides(IndexList(tensor.strides, rank)));
  }
};

template <>
struct ArrayAdapter<DLManagedTensor> {
  static View<void> view(const DLManagedTensor& tensor) {
    return ArrayAdapter<DLTensor>::view(tensor.dl_tensor);
  }
};

}  // namespace stridefill
