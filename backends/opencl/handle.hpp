#pragma once

#include <CL/cl.h>

#include <memory>
#include <type_traits>

namespace stridefill::detail::opencl {

struct Release {
  void operator()(cl_context object) const noexcept { clReleaseContext(object); }
  void operator()(cl_command_queue object) const noexcept { clReleaseCommandQueue(object); }
  void operator()(cl_program object) const noexcept { clReleaseProgram(object); }
  void operator()(cl_kernel object) const noexcept { clReleaseKernel(object); }
  void operator()(cl_event object) const noexcept { clReleaseEvent(object); }
  void operator()(cl_mem object) const noexcept { clReleaseMemObject(object); }
};

/// Owns one reference to an OpenCL object.
template <class Object>
using Handle = std::unique_ptr<std::remove_pointer_t<Object>, Release>;

}  // namespace stridefill::detail::opencl
