#include "driver_spy.hpp"

#include <CL/cl.h>
#include <dlfcn.h>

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
  return REAL(clCreateProgramWithSource)(context, count, sources, lengths, status);
}

cl_int clReleaseProgram(cl_program program) {
  --driver.live_programs;
  return REAL(clReleaseProgram)(program);
}
