#include "backends/opencl/opencl_backend.hpp"

#include <algorithm>

#include "backends/opencl/batch_table.hpp"
#include "backends/opencl/host_fallback.hpp"
#include "backends/opencl/status.hpp"
#include "core/interface/message.hpp"
#include "kernels/grid/launches.hpp"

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

/// Whether two of the plan's operands are different handles to one buffer's memory.
bool has_relatives(const Plan& plan) noexcept {
  const auto related = [](const Operand& a, const Operand& b) {
    return a.placement.space == b.placement.space && a.handle != b.handle;
  };
  return related(plan.dst, plan.selector) || related(plan.dst, plan.src);
}

/// Enqueues what `grid::launch_plans` lays out.
class Launcher {
 public:
  Launcher(OpenclBackend& backend, const QueueOptions& options, const char* operation)
      : backend_(backend), options_(options), operation_(operation) {}

  void job(const Plan& piece, int kernel, const grid::Packet& packet) {
    launch_packet({&piece, 1}, kernel, packet, packet.job.threads);
  }

  void typed(Plans plans, const grid::TypedLaunch& jobs) {
    launch_packet(plans, jobs.kernel, jobs.packet, jobs.threads);
  }

  void flat(const Plan& piece, int kernel, const grid::FlatJob& job) {
    Program* program = backend_.program(Variant::alone(kernel), options_, operation_);
    if (program == nullptr) return run_on_host(backend_, piece);
    const std::lock_guard lock(program->mutex);
    pass_operands(*program, piece);
    pass(*program, 3, sizeof job, &job);
    backend_.launch(*program, job.threads, operation_);
  }

  void tiles(const Plan& piece, int kernel, const grid::TileJob& job) {
    Program* program = backend_.program(Variant::alone(kernel), options_, operation_);
    if (program == nullptr) return run_on_host(backend_, piece);
    const std::lock_guard lock(program->mutex);
    pass_operands(*program, piece);
    pass(*program, 3, sizeof job, &job);
    const auto words = (job.scratch_bytes + sizeof(cl_uint4) - 1) / sizeof(cl_uint4);
    pass(*program, 4, words * sizeof(cl_uint4), nullptr);
    backend_.launch(*program, std::uint64_t{job.tiles} * program->group_size, operation_);
  }

  void faces(Plans plans, const grid::FacePacket& packet, std::uint32_t threads) {
    Program* program = backend_.program(Variant::alone(grid::face_kernel), options_, operation_);
    if (program == nullptr) {
      for (const Plan& face : plans) run_on_host(backend_, face);
      return;
    }
    const std::lock_guard lock(program->mutex);
    pass(*program, 0, sizeof(cl_mem), &plans.first->dst.handle);
    pass(*program, 1, sizeof packet, &packet);
    backend_.launch(*program, threads, operation_);
  }

 private:
  /// Launches a kernel that may report an index. The plans share their operands' buffers.
  template <class Packet>
  void launch_packet(Plans plans, int kernel, const Packet& packet, std::uint32_t threads) {
    Program* program = backend_.program(Variant::alone(kernel), options_, operation_);
    if (program == nullptr) {
      for (const Plan& plan : plans) run_on_host(backend_, plan);
      return;
    }
    const Plan& piece = *plans.first;
    const bool reports = piece.needs_indices_in_range();
    const auto mailbox = piece.work.is_indexed() ? backend_.mailbox(reports, operation_) : nullptr;
    // A job that does not report leaves this argument alone.
    void* const buffer = reports ? mailbox->buffer() : piece.dst.handle;
    const cl_uint epoch = reports ? mailbox->epoch() : 0;
    const std::lock_guard lock(program->mutex);
    pass_operands(*program, piece);
    pass(*program, 3, sizeof packet, &packet);
    pass(*program, 4, sizeof buffer, &buffer);
    pass(*program, 5, sizeof epoch, &epoch);
    backend_.launch(*program, threads, operation_);
    if (mailbox != nullptr) mailbox->after_launch(reports, operation_);
  }

  void pass(const Program& program, cl_uint index, std::size_t bytes, const void* value) const {
    check(clSetKernelArg(program.kernel.get(), index, bytes, value), operation_,
          "pass an argument");
  }

  void pass_operands(const Program& program, const Plan& piece) const {
    cl_uint index = 0;
    for (const Operand* operand : {&piece.dst, &piece.selector, &piece.src}) {
      void* const buffer = operand->handle != nullptr ? operand->handle : piece.dst.handle;
      pass(program, index++, sizeof buffer, &buffer);
    }
  }

  OpenclBackend& backend_;
  const QueueOptions& options_;
  const char* operation_;
};

/// Stands in for a `Launcher`, and only builds the programs.
struct BuildCheck {
  OpenclBackend& backend;
  const QueueOptions& options;
  bool fails = false;

  void build(int kernel) {
    fails = fails || backend.program(Variant::alone(kernel), options, "DryRun") == nullptr;
  }
  void job(const Plan& /*piece*/, int kernel, const grid::Packet& /*packet*/) { build(kernel); }
  void typed(Plans /*plans*/, const grid::TypedLaunch& jobs) { build(jobs.kernel); }
  void flat(const Plan& /*piece*/, int kernel, const grid::FlatJob& /*job*/) { build(kernel); }
  void tiles(const Plan& /*piece*/, int kernel, const grid::TileJob& /*job*/) { build(kernel); }
  void faces(Plans /*plans*/, const grid::FacePacket& /*packet*/, std::uint32_t /*threads*/) {
    build(grid::face_kernel);
  }
};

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
           argument.written ? "CL_MEM_READ_ONLY, but the call writes it"
                            : "CL_MEM_WRITE_ONLY, but the call reads it");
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

void OpenclBackend::check_arithmetic(Number number, bool is_atomic, const char* operation) const {
  const char* lack = nullptr;
  if (number == number_f64 && !facts().has_doubles) lack = "doubles";
  if (number <= number_f32 && !facts().has_ieee_singles) lack = "subnormal singles";
  if (is_atomic && size_shift_of(number) == 3 && !facts().has_wide_atomics) lack = "64-bit atomics";
  if (lack == nullptr) return;
  fail(ErrorCode::unavailable, operation, device_name(), " has no ", lack,
       ", which this call needs for the exact result; ", Term::choose_another_device);
}

Program* OpenclBackend::program(const Variant& variant, const QueueOptions& options,
                                const char* operation) {
  Program& found = programs_->program(variant, options.build_options, operation);
  if (found.kernel != nullptr) return &found;
  if (!options.host_fallback) fail(ErrorCode::device, operation, found.failure);
  return nullptr;
}

void OpenclBackend::keep_order(const char* operation) {
  if (!out_of_order_) return;
  check(clEnqueueBarrierWithWaitList(queue_, 0, nullptr, nullptr), operation, "enqueue a barrier");
}

void OpenclBackend::launch(const Program& program, std::uint64_t threads, const char* operation) {
  const std::size_t local = program.group_size;
  const std::size_t global = (threads + local - 1) / local * local;
  keep_order(operation);
  check(clEnqueueNDRangeKernel(queue_, program.kernel.get(), 1, nullptr, &global, &local, 0,
                               nullptr, nullptr),
        operation, "enqueue the kernel");
  keep_order(operation);
}

void OpenclBackend::enqueue(Plans plans, Tuning tuning) {
  Launcher launcher(*this, tuning.options, name_of(plans.first->operation));
  if (std::none_of(plans.begin(), plans.end(), has_relatives)) {
    return grid::launch_plans(plans, tuning.policy, facts().grid, launcher);
  }
  for (Plan plan : plans) {
    for (Operand* operand : {&plan.dst, &plan.selector, &plan.src}) use_parent_buffer(*operand);
    grid::launch_plans({&plan, 1}, tuning.policy, facts().grid, launcher);
  }
}

std::string OpenclBackend::explain(const Plan& plan, Tuning tuning) {
  BuildCheck check{*this, tuning.options};
  if (tuning.options.host_fallback)
    grid::launch_plans({&plan, 1}, tuning.policy, facts().grid, check);
  return check.fails ? "host fallback, as the program did not build: maps the buffers and blocks"
                     : grid::explain(plan, tuning.policy, facts().grid);
}

std::unique_ptr<Backend::Table> OpenclBackend::tabulate(const std::vector<Plans>& stages,
                                                        Tuning tuning) {
  return make_batch_table(*this, stages, tuning);
}

std::shared_ptr<Mailbox> OpenclBackend::mailbox(bool kernel_reports, const char* operation) {
  Mailboxes& all = programs_->mailboxes();
  return kernel_reports ? all.open(programs_->context(), queue_, operation) : all.find(queue_);
}

void OpenclBackend::fence() {
  if (const auto mailbox = programs_->mailboxes().find(queue_)) mailbox->before_fence();
  check(clFinish(queue_), "fence", "finish the queue's work");
}

void OpenclBackend::raise_index_report(const char* operation) {
  if (const auto mailbox = programs_->mailboxes().find(queue_)) mailbox->raise(operation);
}

}  // namespace stridefill::detail::opencl
