/// \file
/// What an OpenCL queue says about itself.
#pragma once

#include <stdexcept>
#include <string>

#include <stridefill/opencl.hpp>

namespace perf {

inline void check_opencl(cl_int status, const char* function) {
  if (status != CL_SUCCESS) {
    throw std::runtime_error(std::string(function) + " failed with " + std::to_string(status));
  }
}

/// The answer of a `clGet...Info` function.
template <class T, class Getter, class Object>
T opencl_info(Getter getter, Object object, cl_uint name) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
  check_opencl(getter(object, name, sizeof(T), &value, nullptr), "an OpenCL query");
  return value;
}

template <class Getter, class Object>
std::string opencl_text(Getter getter, Object object, cl_uint name) {
  return opencl_info<std::array<char, 1024>>(getter, object, name).data();
}

struct OpenclHandles {
  explicit OpenclHandles(const stridefill::Queue& wrapper)
      : queue(stridefill::opencl_command_queue(wrapper)),
        context(opencl_info<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
        device(opencl_info<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)),
        platform(opencl_info<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM)) {}

  cl_command_queue queue;
  cl_context context;
  cl_device_id device;
  cl_platform_id platform;
};

}  // namespace perf
