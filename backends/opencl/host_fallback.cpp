#include "backends/opencl/host_fallback.hpp"

#include "backends/host/host_work.hpp"
#include "backends/opencl/status.hpp"

namespace stridefill::detail::opencl {
namespace {

/// Up to three buffers, each mapped whole and once: mappings that overlap are undefined.
class Mappings {
 public:
  Mappings(cl_command_queue queue, const char* operation) : queue_(queue), operation_(operation) {}
  Mappings(const Mappings&) = delete;
  Mappings& operator=(const Mappings&) = delete;

  ~Mappings() {
    for (int i = 0; i < count_; ++i) {
      clEnqueueUnmapMemObject(queue_, buffers_[i], pointers_[i], 0, nullptr, nullptr);
    }
  }

  /// Makes the operand's handle a host pointer.
  void map(Operand& operand, cl_map_flags flags) {
    auto* const buffer = static_cast<cl_mem>(const_cast<void*>(operand.placement.space));
    int i = 0;
    while (i < count_ && buffers_[i] != buffer) ++i;
    if (i == count_) {
      const auto size = query<std::size_t>(operation_, "describe a buffer", clGetMemObjectInfo,
                                           buffer, cl_mem_info{CL_MEM_SIZE});
      cl_int status = CL_SUCCESS;
      pointers_[i] =
          clEnqueueMapBuffer(queue_, buffer, CL_TRUE, flags, 0, size, 0, nullptr, nullptr, &status);
      check(status, operation_, "map a buffer for the host fallback");
      buffers_[count_++] = buffer;
    }
    operand.handle = static_cast<char*>(pointers_[i]) + operand.placement.address;
  }

 private:
  cl_command_queue queue_;
  const char* operation_;
  int count_ = 0;
  cl_mem buffers_[3] = {};
  void* pointers_[3] = {};
};

}  // namespace

void run_on_host(OpenclBackend& backend, Plan plan) {
  const char* operation = name_of(plan.operation);
  backend.keep_order(operation);
  {
    Mappings mappings(backend.queue(), operation);
    mappings.map(plan.dst, CL_MAP_READ | CL_MAP_WRITE);
    if (plan.reads_selector()) mappings.map(plan.selector, CL_MAP_READ);
    if (plan.reads_source()) mappings.map(plan.src, CL_MAP_READ);
    std::int64_t end = 0;
    HostWork({&plan, 1}, &end, host_policy(1)).run_all();
  }
  backend.fence();
}

}  // namespace stridefill::detail::opencl
