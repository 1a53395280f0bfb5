/// \file
/// What the tests need to play a user who makes their own OpenCL objects.
#pragma once

#include <stridefill/opencl.hpp>

#include "driver_spy.hpp"
#include "harness/backend_test.hpp"
#include "harness/refusal.hpp"

namespace stridefill::test {

using Ints = std::vector<int>;

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// A context and a queue that the library did not make.
struct Own {
  explicit Own(cl_device_id device, cl_command_queue_properties properties = 0)
      : context(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), clReleaseContext),
        queue(clCreateCommandQueue(context.get(), device, properties, nullptr),
              clReleaseCommandQueue) {}

  Owned<cl_mem> buffer(cl_mem_flags flags, std::size_t bytes, void* host) const {
    return {clCreateBuffer(context.get(), flags, bytes, host, nullptr), clReleaseMemObject};
  }
  Owned<cl_mem> buffer(Ints values) const {
    return buffer(CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int), values.data());
  }

  template <class T = int>
  std::vector<T> read(const Owned<cl_mem>& memory, std::size_t count) const {
    std::vector<T> values(count);
    EXPECT_EQ(clEnqueueReadBuffer(queue.get(), memory.get(), CL_TRUE, 0, count * sizeof(T),
                                  values.data(), 0, nullptr, nullptr),
              CL_SUCCESS);
    return values;
  }

  Owned<cl_context> context;
  Owned<cl_command_queue> queue;
};

class OpenClTest : public BackendTest {
 protected:
  cl_device_id device() const {
    cl_device_id id = nullptr;
    clGetCommandQueueInfo(opencl_command_queue(queue), CL_QUEUE_DEVICE, sizeof(cl_device_id), &id,
                          nullptr);
    return id;
  }

  template <class T>
  T device_info(cl_device_info what) const {
    T answer{};
    clGetDeviceInfo(device(), what, sizeof answer, &answer, nullptr);
    return answer;
  }
};

}  // namespace stridefill::test
