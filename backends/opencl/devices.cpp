#include "backends/opencl/devices.hpp"

#include <algorithm>

#include "backends/opencl/forks.hpp"
#include "backends/opencl/status.hpp"
#include "core/interface/message.hpp"
#include "kernels/grid/shared/table.h"
#include "kernels/grid/tuning.hpp"

namespace stridefill::detail::opencl {
namespace {

template <class T>
T ask(cl_device_id device, cl_device_info what) {
  return query<T>("Queue", "describe the device", clGetDeviceInfo, device, what);
}

bool has_type(cl_device_id device, cl_device_type type) {
  return (ask<cl_device_type>(device, CL_DEVICE_TYPE) & type) != 0;
}

std::string platform_name(cl_device_id device) {
  return query_text("Queue", "name the platform", clGetPlatformInfo,
                    ask<cl_platform_id>(device, CL_DEVICE_PLATFORM),
                    cl_platform_info{CL_PLATFORM_NAME});
}

/// Other drivers for NVIDIA's hardware have other compilers, so this goes by the platform.
bool compiles_ptx(cl_device_id device) { return platform_name(device) == "NVIDIA CUDA"; }

bool has_extension(cl_device_id device, const char* name) {
  return query_text("Queue", "describe the device", clGetDeviceInfo, device,
                    cl_device_info{CL_DEVICE_EXTENSIONS})
             .find(name) != std::string::npos;
}

bool computes_ieee_singles(cl_device_id device) {
  constexpr cl_device_fp_config needed = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
  return (ask<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) & needed) == needed;
}

/// Why the kernels cannot run on the device, or null if they can.
const char* shortcoming(cl_device_id device) {
  const auto text = [&](cl_device_info what) {
    return query_text("Queue", "describe the device", clGetDeviceInfo, device, what);
  };
  const std::string version = text(CL_DEVICE_VERSION);
  if (version.rfind("OpenCL 1.0", 0) == 0 || version.rfind("OpenCL 1.1", 0) == 0) {
    return "is older than OpenCL 1.2";
  }
  if (text(CL_DEVICE_PROFILE) != "FULL_PROFILE" && !has_extension(device, "cles_khr_int64")) {
    return "has the embedded profile, with no 64-bit integers";
  }
  if (ask<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE) < 1024) {
    return "takes fewer than 1,024 bytes of kernel arguments";
  }
  // Its compiler crashes on a kernel that takes a struct with an array in it.
  if (text(CL_DRIVER_VERSION).rfind("22.", 0) == 0 && platform_name(device) == "rusticl") {
    return "has the rusticl driver of Mesa 22";
  }
  return ask<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE ? "is big-endian" : nullptr;
}

grid::Device grid_device(cl_device_id device, bool is_cpu, bool is_nvidia) {
  // OpenCL tells a cache's line, but not its sectors. NVIDIA's have four to a line.
  const auto line = static_cast<int>(ask<cl_uint>(device, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE));
  const int line_bytes = line >= 128 ? 128 : 64;
  const auto units = static_cast<int>(ask<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS));
  auto cache_bytes =
      static_cast<std::int64_t>(ask<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE));
  // NVIDIA's driver answers with the sum of the first-level caches. Since 2020, the second level of
  // their data-centre GPUs has had about twelve times that.
  if (is_nvidia) cache_bytes *= 12;
  return {is_cpu ? 64 : 16, is_cpu ? 0 : 5,    false, is_nvidia ? line_bytes / 4 : 64, line_bytes,
          cache_bytes,      std::max(units, 1)};
}

Policy default_policy(cl_device_id device, bool is_cpu) {
  Policy policy;
  // A CPU's work-items run one after the other, so each takes a long stretch.
  policy.store_bytes = is_cpu ? 64 : 16;
  policy.stores_per_thread = is_cpu ? 256 : grid::tuning::usual_stores;
  policy.rows_per_item = is_cpu ? 64 : grid::tuning::usual_stores;
  const cl_device_info questions[] = {
      CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT,
      CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG};
  // In place of an answer of 1. Where work-items cannot vote, a mixed vector's sectors are written
  // once for each lane, which only few lanes can afford.
  const int measured[] = {compiles_ptx(device) ? 16 : 4, compiles_ptx(device) ? 8 : 4, 4, 2};
  for (std::size_t i = 0; i < policy.preferred_lanes.size(); ++i) {
    const cl_uint answer = std::min<cl_uint>(ask<cl_uint>(device, questions[i]), 64);
    policy.preferred_lanes[i] = answer > 1 ? 1 << (31 - __builtin_clz(answer)) : measured[i];
  }
  return policy;
}

}  // namespace

std::vector<cl_device_id> all_devices(const char* operation) {
  enter_driver(operation);
  // The loader reports "no platform" as an error, and a platform "no device" likewise.
  cl_uint count = 0;
  std::vector<cl_platform_id> platforms(clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS ? count
                                                                                           : 0);
  if (!platforms.empty()) {
    check(clGetPlatformIDs(count, platforms.data(), nullptr), operation, "list the platforms");
  }
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS ||
        count == 0)
      continue;
    devices.resize(devices.size() + count);
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, &devices[devices.size() - count],
                         nullptr),
          operation, "list the devices");
  }
  if (devices.empty()) {
    fail(ErrorCode::unavailable, operation,
         platforms.empty() ? "no OpenCL platform is installed" : "no OpenCL platform has a device",
         "; install your GPU vendor's OpenCL driver, or PoCL for the CPU (Debian and Ubuntu: "
         "pocl-opencl-icd)");
  }
  std::stable_partition(devices.begin(), devices.end(),
                        [](cl_device_id device) { return has_type(device, CL_DEVICE_TYPE_GPU); });
  std::stable_partition(devices.begin(), devices.end(),
                        [](cl_device_id device) { return shortcoming(device) == nullptr; });
  return devices;
}

std::string device_name(cl_device_id device) {
  return query_text("Queue", "name the device", clGetDeviceInfo, device,
                    cl_device_info{CL_DEVICE_NAME});
}

DeviceFacts::DeviceFacts(cl_device_id device)
    : is_cpu(has_type(device, CL_DEVICE_TYPE_CPU) && !has_type(device, CL_DEVICE_TYPE_GPU)),
      has_ptx(compiles_ptx(device)),
      has_doubles(has_extension(device, "cl_khr_fp64")),
      has_ieee_singles(computes_ieee_singles(device)),
      has_wide_atomics(has_extension(device, "cl_khr_int64_base_atomics")),
      grid(grid_device(device, is_cpu, has_ptx)),
      policy(default_policy(device, is_cpu)),
      // A CPU's threads share work by groups, and each of its work-items is already long.
      group_size(is_cpu ? 8 : 256),
      buffer_alignment(
          std::max<cl_uint>(ask<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1)),
      largest_buffer(ask<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE)) {
  if (const char* reason = shortcoming(device)) {
    fail(ErrorCode::unavailable, "Queue", device_name(device), " ", reason,
         ", which is not supported; ", Term::choose_another_device);
  }
  // The specification allows 255 arguments, and the table and the mailbox take two each.
  constexpr std::size_t allowed = 251;
  const std::size_t room =
      ask<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE) - sizeof(grid::Launch);
  most_buffers = static_cast<int>(std::min(room / sizeof(cl_ulong) - 3, allowed));
}

}  // namespace stridefill::detail::opencl
