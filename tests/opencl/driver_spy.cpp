#include "driver_spy.hpp"

#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <string>

using stridefill::test::driver;

/// The loader's own function of this name.
#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* events, cl_event* event) {
  if (const cl_int status = driver.launch_failure.exchange(0)) return status;
  ++driver.launches;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, count, events,
                                      event);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                      cl_int* status) {
  if (const cl_int failure = driver.buffer_failure.exchange(0)) {
    *status = failure;
    return nullptr;
  }
  ++driver.buffers_and_writes;
  return REAL(clCreateBuffer)(context, flags, size, host, status);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void* host, cl_uint count, const cl_event* events,
                            cl_event* event) {
  ++driver.buffers_and_writes;
  return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, host, count, events,
                                    event);
}

cl_int clFinish(cl_command_queue queue) {
  ++driver.waits;
  return REAL(clFinish)(queue);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** sources,
                                     const size_t* lengths, cl_int* status) {
  ++driver.builds;
  ++driver.live_programs;
  const std::string definitions = sources[0];
  if (const auto start = definitions.find("EACH_JOB(X)"); start != std::string::npos) {
    const std::string line = definitions.substr(start, definitions.find('\n', start) - start);
    driver.kernels_in_last_build = static_cast<int>(std::count(line.begin(), line.end(), '(')) - 1;
  }
  return REAL(clCreateProgramWithSource)(context, count, sources, lengths, status);
}

cl_int clReleaseProgram(cl_program program) {
  --driver.live_programs;
  return REAL(clReleaseProgram)(program);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  driver.most_arguments = std::max(driver.most_arguments.load(), static_cast<int>(index) + 1);
  const void* watched = driver.watched_buffer;
  if (watched != nullptr && value != nullptr && size == sizeof watched &&
      std::memcmp(value, &watched, size) == 0) {
    ++driver.uses_of_watched_buffer;
  }
  return REAL(clSetKernelArg)(kernel, index, size, value);
}

namespace {

cl_device_id old_device() { return reinterpret_cast<cl_device_id>(&driver); }

cl_int answer(const void* bytes, size_t size, void* place, size_t* size_place) {
  if (place != nullptr) std::memcpy(place, bytes, size);
  if (size_place != nullptr) *size_place = size;
  return CL_SUCCESS;
}

}  // namespace

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id* devices, cl_uint* count) {
  if (!driver.lists_an_old_device_first) {
    return REAL(clGetDeviceIDs)(platform, type, room, devices, count);
  }
  if (devices != nullptr) {
    *devices = old_device();
    return REAL(clGetDeviceIDs)(platform, type, room - 1, devices + 1, nullptr);
  }
  const cl_int status = REAL(clGetDeviceIDs)(platform, type, 0, nullptr, count);
  ++*count;
  return status;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* place,
                       size_t* size) {
  const char* text = nullptr;
  if (what == CL_DEVICE_VERSION) text = driver.device_version;
  if (what == CL_DEVICE_PROFILE) text = driver.device_profile;
  if (what == CL_DRIVER_VERSION) text = driver.driver_version;
  if (what == CL_DEVICE_EXTENSIONS) text = driver.device_extensions;
  if (what == CL_DEVICE_SINGLE_FP_CONFIG && driver.flushes_subnormals) {
    const cl_device_fp_config config = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
    return answer(&config, sizeof config, place, size);
  }
  if (device == old_device()) {
    const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
    if (what == CL_DEVICE_TYPE) return answer(&gpu, sizeof gpu, place, size);
    text = what == CL_DEVICE_NAME ? stridefill::test::old_device_name : "OpenCL 1.1 old";
  }
  if (text != nullptr) return answer(text, std::strlen(text) + 1, place, size);
  return REAL(clGetDeviceInfo)(device, what, room, place, size);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void* place,
                         size_t* size) {
  const char* name = what == CL_PLATFORM_NAME ? driver.platform_name.load() : nullptr;
  if (name != nullptr) return answer(name, std::strlen(name) + 1, place, size);
  return REAL(clGetPlatformInfo)(platform, what, room, place, size);
}
