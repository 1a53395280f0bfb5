// The members of OpenclBackend that allocate and transfer.
#include "backends/host/host_backend.hpp"
#include "backends/opencl/family.hpp"
#include "backends/opencl/opencl_backend.hpp"
#include "backends/opencl/status.hpp"
#include "core/interface/message.hpp"

namespace stridefill::detail::opencl {
namespace {

/// A buffer that the driver has pinned, mapped for as long as this lives.
struct PinnedBuffer {
  Handle<cl_command_queue> queue;
  Handle<cl_mem> buffer;
  void* pointer = nullptr;

  ~PinnedBuffer() {
    if (pointer == nullptr) return;
    clEnqueueUnmapMemObject(queue.get(), buffer.get(), pointer, 0, nullptr, nullptr);
    clFinish(queue.get());
  }
};

/// Beside a CPU device, more threads would only compete with the driver's.
Backend* threads_beside(const grid::Device& device) {
  return device.is_gpu() ? threads_for_opencl() : nullptr;
}

}  // namespace

bool forbids_host(cl_mem buffer, cl_mem_flags restrictions, const char* operation) {
  return (query<cl_mem_flags>(operation, "describe a buffer", clGetMemObjectInfo, buffer,
                              cl_mem_info{CL_MEM_FLAGS}) &
          (restrictions | CL_MEM_HOST_NO_ACCESS)) != 0;
}

Handle<cl_mem> OpenclBackend::create_buffer(std::size_t bytes, cl_mem_flags flags) const {
  // Some drivers accept any size here, and fail only at the first use.
  if (bytes > facts().largest_buffer) {
    fail(ErrorCode::out_of_memory, "Buffer", "cannot allocate ", bytes, " bytes on ", device_name(),
         ", which has ", facts().largest_buffer);
  }
  cl_int status = CL_SUCCESS;
  Handle<cl_mem> buffer(clCreateBuffer(programs_->context(), flags, bytes, nullptr, &status));
  if (status != CL_SUCCESS) {
    fail(ErrorCode::out_of_memory, "Buffer", "cannot allocate ", bytes, " bytes on ", device_name(),
         ": ", status_text(status));
  }
  return buffer;
}

Backend::Allocation OpenclBackend::allocate(std::size_t bytes) {
  Handle<cl_mem> buffer = create_buffer(bytes);
  const Memory memory{MemoryKind::opencl, buffer.get()};
  return {memory, std::move(buffer)};
}

Backend::Allocation OpenclBackend::allocate_pinned(std::size_t bytes) {
  const auto pinned = std::make_shared<PinnedBuffer>();
  pinned->buffer = create_buffer(bytes, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
  // A queue of its own, so that it neither waits for the user's nor keeps that alive.
  cl_int status = CL_SUCCESS;
  pinned->queue.reset(clCreateCommandQueue(programs_->context(), programs_->device(), 0, &status));
  check(status, "Buffer", "create a command queue");
  pinned->pointer =
      clEnqueueMapBuffer(pinned->queue.get(), pinned->buffer.get(), CL_TRUE,
                         CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, &status);
  check(status, "Buffer", "map a pinned buffer");
  return {{MemoryKind::host, pinned->pointer}, pinned};
}

void OpenclBackend::enqueue_copy(const Memory& to, const Memory& from, std::size_t bytes,
                                 const char* operation) {
  keep_order(operation);
  check(
      clEnqueueCopyBuffer(queue_, static_cast<cl_mem>(from.handle), static_cast<cl_mem>(to.handle),
                          static_cast<std::size_t>(from.byte_offset),
                          static_cast<std::size_t>(to.byte_offset), bytes, 0, nullptr, nullptr),
      operation, "copy a buffer");
  keep_order(operation);
}

// NOLINTNEXTLINE(misc-no-recursion): once
void OpenclBackend::enqueue_upload(const Memory& to, const void* from, std::size_t bytes) {
  auto* const buffer = static_cast<cl_mem>(to.handle);
  if (forbids_host(buffer, CL_MEM_HOST_READ_ONLY, "upload")) {
    const Allocation between = allocate(bytes);
    enqueue_upload(between.memory, from, bytes);
    return enqueue_copy(to, between.memory, bytes, "upload");
  }
  keep_order("upload");
  check(clEnqueueWriteBuffer(queue_, buffer, CL_FALSE, static_cast<std::size_t>(to.byte_offset),
                             bytes, from, 0, nullptr, nullptr),
        "upload", "write the buffer");
  keep_order("upload");
  check(clFlush(queue_), "upload", "flush the queue");
}

// NOLINTNEXTLINE(misc-no-recursion): once
void OpenclBackend::enqueue_download(void* to, const Memory& from, std::size_t bytes) {
  auto* const buffer = static_cast<cl_mem>(from.handle);
  if (forbids_host(buffer, CL_MEM_HOST_WRITE_ONLY, "download")) {
    const Allocation between = allocate(bytes);
    enqueue_copy(between.memory, from, bytes, "download");
    return enqueue_download(to, between.memory, bytes);
  }
  keep_order("download");
  check(clEnqueueReadBuffer(queue_, buffer, CL_FALSE, static_cast<std::size_t>(from.byte_offset),
                            bytes, to, 0, nullptr, nullptr),
        "download", "read the buffer");
  keep_order("download");
  check(clFlush(queue_), "download", "flush the queue");
}

Backend& OpenclBackend::host() {
  static HostBackend calling_thread;
  Backend* const threads = threads_beside(facts().grid);
  return threads != nullptr ? *threads : calling_thread;
}

// A driver stages pageable memory on one thread, and OpenCL cannot tell that from pinned memory.
bool OpenclBackend::host_outruns_driver(const void* /*host_bytes*/) const {
  return threads_beside(facts().grid) != nullptr;
}

Backend::Staging& OpenclBackend::staging() {
  return retained_ != nullptr ? own_staging_ : programs_->shared_staging();
}

}  // namespace stridefill::detail::opencl
