/// \file
/// The interface, with `cl_command_queue` as a queue and `cl_mem` as memory.
/// Define `CL_TARGET_OPENCL_VERSION` as your program wishes; 120 is enough.
#pragma once

#include <CL/cl.h>

#include <cstdint>
#include <string>
#include <vector>

#include <stridefill/stridefill.hpp>

namespace stridefill {

namespace without_adl {

/// A view of an OpenCL buffer whose element (0, ..., 0) is `offset` elements from its start.
/// `untyped_view` takes an offset in bytes.
template <class T>
View<T> opencl_view(cl_mem buffer, const IndexList& extents, const Strides& strides = {},
                    std::int64_t offset = 0) {
  return View<T>(
      detail::describe({MemoryKind::opencl, buffer}, element_of<T>(), extents, strides, offset));
}

/// The name of every OpenCL device, GPUs first. Throws, saying what to install, if there is none.
STRIDEFILL_EXPORT std::vector<std::string> opencl_devices();

/// A new context and queue on the device with this index in `opencl_devices()`.
STRIDEFILL_EXPORT Queue opencl_queue(int index);

/// The same on the first device whose name contains `name`, in any case. A number is an index.
STRIDEFILL_EXPORT Queue opencl_queue(const std::string& name);

/// The same on the device that `STRIDEFILL_OPENCL_DEVICE` names in the environment, or the first.
STRIDEFILL_EXPORT Queue opencl_queue();

/// The command queue of an OpenCL `Queue`. It is not retained for you.
STRIDEFILL_EXPORT cl_command_queue opencl_command_queue(const Queue& queue);

/// Makes later calls on `queue` wait for `events`. Does not block.
STRIDEFILL_EXPORT void opencl_wait_for(const Queue& queue, const std::vector<cl_event>& events);

/// An event that completes with all earlier calls on `queue`. Release it with `clReleaseEvent`.
STRIDEFILL_EXPORT cl_event opencl_marker(const Queue& queue);

/// Drops what the cache of raw queues holds of `context`. A compiled program keeps its context
/// alive. A `Queue` owns its programs, but calls on a raw `cl_command_queue` share a cache of the
/// last eight contexts.
STRIDEFILL_EXPORT void opencl_release_context(cl_context context);

}  // namespace without_adl

namespace detail {

template <>
struct STRIDEFILL_EXPORT QueueAdapter<cl_command_queue> : ReachUnknown {
  static void submit(cl_command_queue queue, const Call& call);
  static Queue wrap(cl_command_queue queue);
};

}  // namespace detail
}  // namespace stridefill
