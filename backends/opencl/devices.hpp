#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

#include <stridefill/policy.hpp>

#include "kernels/grid/device.hpp"

namespace stridefill::detail::opencl {

/// Every device of every platform, GPUs first, and last those that the kernels cannot run on.
/// Throws if there is none.
std::vector<cl_device_id> all_devices(const char* operation);

std::string device_name(cl_device_id device);

/// What the backend needs to know of a device, asked once.
struct DeviceFacts {
  explicit DeviceFacts(cl_device_id device);

  bool is_cpu;
  /// Whether its compiler takes NVIDIA's inline assembly.
  bool has_ptx;
  bool has_doubles;
  /// Whether its singles have subnormals, infinities and NaNs, and round to nearest.
  bool has_ieee_singles;
  bool has_wide_atomics;
  grid::Device grid;
  Policy policy;
  std::size_t group_size;
  std::int64_t buffer_alignment;
  std::uint64_t largest_buffer;
  /// How many buffers a batch's kernel can take.
  int most_buffers;
};

}  // namespace stridefill::detail::opencl
