#include "backends/opencl/host_fallback.hpp"

#include <cstring>

#include "backends/opencl/status.hpp"

namespace stridefill::detail::opencl {
namespace {

/// Up to three buffers, each mapped whole and once: mappings that overlap are undefined. One that
/// the host may not touch is copied to a buffer that it may.
class Mappings {
 public:
  Mappings(OpenclBackend& backend, const char* operation)
      : backend_(backend), operation_(operation) {}
  Mappings(const Mappings&) = delete;
  Mappings& operator=(const Mappings&) = delete;
  ~Mappings() { unmap(); }

  /// Makes the operand's handle a host pointer. The destination comes first.
  void map(Operand& operand) {
    auto* const buffer = static_cast<cl_mem>(const_cast<void*>(operand.placement.space));
    int i = 0;
    while (i < count_ && mappings_[i].buffer != buffer) ++i;
    if (i == count_) add(buffer, /*written=*/i == 0);
    operand.handle = static_cast<char*>(mappings_[i].pointer) + operand.placement.address;
  }

  /// Gives the buffers back, with what was written into the destination.
  void finish() {
    unmap();
    const Mapping& dst = mappings_[0];
    if (dst.stand_in != nullptr) {
      backend_.enqueue_copy(memory_of(dst.buffer), memory_of(dst.mapped()), dst.bytes, operation_);
    }
    backend_.fence();
  }

 private:
  struct Mapping {
    cl_mem buffer = nullptr;
    Handle<cl_mem> stand_in;
    std::size_t bytes = 0;
    void* pointer = nullptr;

    cl_mem mapped() const noexcept { return stand_in != nullptr ? stand_in.get() : buffer; }
  };

  static Memory memory_of(cl_mem buffer) noexcept { return {MemoryKind::opencl, buffer}; }

  void add(cl_mem buffer, bool written) {
    Mapping& mapping = mappings_[count_];
    mapping.buffer = buffer;
    mapping.bytes = query<std::size_t>(operation_, "describe a buffer", clGetMemObjectInfo, buffer,
                                       cl_mem_info{CL_MEM_SIZE});
    if (forbids_host(buffer, CL_MEM_HOST_WRITE_ONLY | (written ? CL_MEM_HOST_READ_ONLY : 0),
                     operation_)) {
      mapping.stand_in = backend_.create_buffer(mapping.bytes);
      backend_.enqueue_copy(memory_of(mapping.mapped()), memory_of(buffer), mapping.bytes,
                            operation_);
    }
    cl_int status = CL_SUCCESS;
    mapping.pointer = clEnqueueMapBuffer(backend_.queue(), mapping.mapped(), CL_TRUE,
                                         CL_MAP_READ | (written ? CL_MAP_WRITE : 0), 0,
                                         mapping.bytes, 0, nullptr, nullptr, &status);
    check(status, operation_, "map a buffer for the host fallback");
    ++count_;
  }

  void unmap() noexcept {
    for (; count_ > 0; --count_) {
      const Mapping& mapping = mappings_[count_ - 1];
      clEnqueueUnmapMemObject(backend_.queue(), mapping.mapped(), mapping.pointer, 0, nullptr,
                              nullptr);
    }
  }

  OpenclBackend& backend_;
  const char* operation_;
  int count_ = 0;
  Mapping mappings_[3];
};

/// Does for a plan in host memory what a kernel does about an index out of range.
void report_indices(OpenclBackend& backend, const Plan& plan) {
  Axis list{1, 0, 0, 0};
  for (int i = 0; i < plan.rank; ++i) {
    if (plan.axes[i].selector != 0) list = plan.axes[i];
  }
  grid::Job job{};
  job.first_index = plan.first_index;
  job.selector_size = static_cast<std::uint8_t>(plan.selector_size);
  for (std::int64_t i = 0; i < list.extent; ++i) {
    std::uint64_t index = 0;  // Only little-endian devices are accepted.
    std::memcpy(&index, plan.selector.pointer() + i * list.selector,
                static_cast<std::size_t>(plan.selector_size));
    if (grid::slice_of(&job, index) >= static_cast<std::uint64_t>(plan.index_limit)) {
      return backend.mailbox(true, name_of(plan.operation))
          ->post(grid::report_of(index, plan.selector_size, grid::reporter_of(plan), 0));
    }
  }
}

}  // namespace

void run_on_host(OpenclBackend& backend, Plan plan) {
  const char* operation = name_of(plan.operation);
  backend.keep_order(operation);
  Mappings mappings(backend, operation);
  mappings.map(plan.dst);
  if (plan.reads_selector()) mappings.map(plan.selector);
  if (plan.reads_source()) mappings.map(plan.src);
  if (plan.needs_indices_in_range()) report_indices(backend, plan);
  plan.skips_indices = true;
  Backend& host = backend.host();
  host.enqueue({&plan, 1}, {host.default_policy(), QueueOptions{}});
  mappings.finish();
}

}  // namespace stridefill::detail::opencl
