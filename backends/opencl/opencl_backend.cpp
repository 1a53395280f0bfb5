#include "backends/opencl/opencl_backend.hpp"

#include "backends/opencl/batch_table.hpp"
#include "backends/opencl/host_fallback.hpp"
#include "backends/opencl/status.hpp"
#include "core/interface/message.hpp"

namespace stridefill::detail::opencl {
namespace {

template <class T>
T ask(cl_command_queue queue, cl_command_queue_info what, const char* operation) {
  return query<T>(operation, "describe the command queue", clGetCommandQueueInfo, queue, what);
}

template <class T>
T ask(cl_mem buffer, cl_mem_info what, const char* operation) {
  return query<T>(operation, "describe a buffer", clGetMemObjectInfo, buffer, what);
}

}  // namespace

OpenclBackend::OpenclBackend(cl_command_queue queue, Use use, const char* operation)
    : queue_(queue) {
  if (queue == nullptr) refuse(operation, "the cl_command_queue is null");
  programs_ =
      Programs::of(ask<cl_context>(queue, CL_QUEUE_CONTEXT, operation),
                   ask<cl_device_id>(queue, CL_QUEUE_DEVICE, operation), use == Use::one_call);
  out_of_order_ = (ask<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES, operation) &
                   CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  if (use == Use::one_call) return;
  check(clRetainCommandQueue(queue), operation, "retain the command queue");
  retained_.reset(queue);
}

std::string OpenclBackend::device_name() const { return opencl::device_name(programs_->device()); }

Placement OpenclBackend::locate(const Memory& memory, ByteRange range, Argument argument) const {
  if (memory.kind != MemoryKind::opencl) refuse_memory(*this, memory.kind, argument);
  const char* operation = argument.operation;
  auto* const buffer = static_cast<cl_mem>(memory.handle);
  if (ask<cl_mem_object_type>(buffer, CL_MEM_TYPE, operation) != CL_MEM_OBJECT_BUFFER) {
    refuse(operation, "the ", argument.name, " is a cl_mem that is not a buffer");
  }
  if (ask<cl_context>(buffer, CL_MEM_CONTEXT, operation) != programs_->context()) {
    refuse(operation, "the ", argument.name, " is a cl_mem of another context than the queue's");
  }
  const auto size = ask<std::size_t>(buffer, CL_MEM_SIZE, operation);
  if (range.begin < 0 || static_cast<std::size_t>(range.end) > size) {
    refuse(operation, "the ", argument.name, " spans bytes ", range.begin, " to ", range.end,
           ", past the end or the start of its cl_mem of ", size, " bytes");
  }
  const auto flags = ask<cl_mem_flags>(buffer, CL_MEM_FLAGS, operation);
  if ((flags & (argument.written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0) {
    refuse(operation, "the ", argument.name, " is a cl_mem made with ",
           argument.written ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
  }

  Placement placement{buffer, 0, facts().buffer_alignment};
  if (auto* parent = ask<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, operation)) {
    placement.space = parent;
    placement.address =
        static_cast<std::int64_t>(ask<std::size_t>(buffer, CL_MEM_OFFSET, operation));
  }
  std::int64_t bits = placement.alignment | placement.address;
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
    // A kernel may see the host's address or an aligned copy.
    bits |= reinterpret_cast<std::intptr_t>(ask<void*>(buffer, CL_MEM_HOST_PTR, operation));
  }
  placement.alignment = bits & -bits;
  return placement;
}

std::shared_ptr<const void> OpenclBackend::retain(void* handle) const {
  auto* const buffer = static_cast<cl_mem>(handle);
  check(clRetainMemObject(buffer), "Batch", "retain a buffer");
  return Handle<cl_mem>(buffer);
}

Kernel* OpenclBackend::kernel(Variant variant, const QueueOptions& options, const char* operation) {
  Kernel& kernel = programs_->kernel(variant, options.build_options, operation);
  if (kernel.kernel != nullptr) return &kernel;
  if (!options.host_fallback) fail(ErrorCode::device, operation, kernel.failure);
  return nullptr;
}

void OpenclBackend::keep_order(const char* operation) {
  if (!out_of_order_) return;
  check(clEnqueueBarrierWithWaitList(queue_, 0, nullptr, nullptr), operation, "enqueue a barrier");
}

void OpenclBackend::launch(const Kernel& kernel, std::uint64_t threads, const char* operation) {
  const std::size_t local = kernel.group_size;
  const std::size_t global = (threads + local - 1) / local * local;
  keep_order(operation);
  check(clEnqueueNDRangeKernel(queue_, kernel.kernel.get(), 1, nullptr, &global, &local, 0, nullptr,
                               nullptr),
        operation, "enqueue the kernel");
  keep_order(operation);
}

void OpenclBackend::enqueue_piece(const Plan& piece, Tuning tuning) {
  const char* operation = name_of(piece.operation);
  grid::Packet packet{};
  grid::lay_out(piece, tuning.policy, facts().grid, packet);
  Kernel* built = kernel({piece.action, packet.job.shape}, tuning.options, operation);
  if (built == nullptr) return run_on_host(*this, piece);

  const std::lock_guard lock(built->mutex);
  cl_uint index = 0;
  for (const Operand* operand : {&piece.dst, &piece.selector, &piece.src}) {
    void* const buffer = operand->handle != nullptr ? operand->handle : piece.dst.handle;
    check(clSetKernelArg(built->kernel.get(), index++, sizeof buffer, &buffer), operation,
          "pass a buffer");
  }
  check(clSetKernelArg(built->kernel.get(), index, sizeof packet, &packet), operation,
        "pass the job");
  launch(*built, packet.job.threads, operation);
}

void OpenclBackend::enqueue(Plans plans, Tuning tuning) {
  for (const Plan& plan : plans) {
    grid::for_each_piece(plan, [&](const Plan& piece) { enqueue_piece(piece, tuning); });
  }
}

std::string OpenclBackend::explain(const Plan& plan, Tuning tuning) {
  bool falls_back = false;
  if (tuning.options.host_fallback) {
    grid::for_each_piece(plan, [&](const Plan& piece) {
      grid::Packet packet;
      grid::lay_out(piece, tuning.policy, facts().grid, packet);
      falls_back = falls_back ||
                   kernel({piece.action, packet.job.shape}, tuning.options, "DryRun") == nullptr;
    });
  }
  return falls_back ? "host fallback, as the program did not build: maps the buffers and blocks"
                    : grid::explain(plan, tuning.policy, facts().grid);
}

std::unique_ptr<Backend::Table> OpenclBackend::tabulate(const std::vector<Plans>& stages,
                                                        Tuning tuning) {
  return make_batch_table(*this, stages, tuning);
}

void OpenclBackend::fence() { check(clFinish(queue_), "fence", "finish the queue's work"); }

Backend::Allocation OpenclBackend::allocate(std::size_t bytes) {
  // Some drivers accept any size here, and fail only at the first use.
  if (bytes > facts().largest_buffer) {
    fail(ErrorCode::out_of_memory, "Buffer", "cannot allocate ", bytes, " bytes on ", device_name(),
         ", which has ", facts().largest_buffer);
  }
  cl_int status = CL_SUCCESS;
  Handle<cl_mem> buffer(
      clCreateBuffer(programs_->context(), CL_MEM_READ_WRITE, bytes, nullptr, &status));
  if (status != CL_SUCCESS) {
    fail(ErrorCode::out_of_memory, "Buffer", "cannot allocate ", bytes, " bytes on ", device_name(),
         ": ", status_text(status));
  }
  const Memory memory{MemoryKind::opencl, buffer.get()};
  return {memory, std::move(buffer)};
}

void OpenclBackend::upload(const Memory& to, const void* from, std::size_t bytes) {
  keep_order("upload");
  check(clEnqueueWriteBuffer(queue_, static_cast<cl_mem>(to.handle), CL_TRUE,
                             static_cast<std::size_t>(to.byte_offset), bytes, from, 0, nullptr,
                             nullptr),
        "upload", "write the buffer");
  // A blocking write may return once the driver has taken a copy.
  fence();
}

void OpenclBackend::download(void* to, const Memory& from, std::size_t bytes) {
  keep_order("download");
  check(clEnqueueReadBuffer(queue_, static_cast<cl_mem>(from.handle), CL_TRUE,
                            static_cast<std::size_t>(from.byte_offset), bytes, to, 0, nullptr,
                            nullptr),
        "download", "read the buffer");
}

}  // namespace stridefill::detail::opencl
