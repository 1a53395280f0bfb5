#pragma once

#include <memory>

#include "backends/opencl/forks.hpp"
#include "backends/opencl/programs.hpp"
#include "core/launch/backend.hpp"

namespace stridefill::detail::opencl {

class OpenclBackend final : public Backend {
 public:
  enum class Use {
    one_call,  ///< Borrows the queue, and leaves its programs in the cache of recent contexts.
    kept       ///< Retains the queue, and owns its programs.
  };

  OpenclBackend(cl_command_queue queue, Use use, const char* operation);

  const char* name() const override { return "opencl"; }
  std::string device_name() const override;
  Policy default_policy() const override { return facts().policy; }
  void check_running(const char* operation) const override { enter_driver(operation); }
  Placement locate(const Memory& memory, ByteRange range, Argument argument) const override;
  std::shared_ptr<const void> retain(void* handle) const override;
  void check_arithmetic(Number number, bool is_atomic, const char* operation) const override;

  /// On a CPU, a launch for each face costs far less than folding each word does.
  ConstantHalo constant_halo() const override {
    return facts().grid.is_gpu() ? ConstantHalo::folded : ConstantHalo::as_fills;
  }
  void enqueue(Plans plans, Tuning tuning) override;
  std::string explain(const Plan& plan, Tuning tuning) override;
  std::unique_ptr<Table> tabulate(const std::vector<Plans>& stages, Tuning tuning) override;
  void fence() override;
  void raise_index_report(const char* operation) override;

  Allocation allocate(std::size_t bytes) override;
  Allocation allocate_pinned(std::size_t bytes) override;
  void enqueue_upload(const Memory& to, const void* from, std::size_t bytes) override;
  void enqueue_download(void* to, const Memory& from, std::size_t bytes) override;
  Backend& host() override;
  bool host_outruns_driver(const void* host_bytes) const override;
  Staging& staging() override;

  Handle<cl_mem> create_buffer(std::size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) const;
  /// Copies between two buffers, after all earlier work and before all later.
  void enqueue_copy(const Memory& to, const Memory& from, std::size_t bytes, const char* operation);

  cl_command_queue queue() const noexcept { return queue_; }
  const DeviceFacts& facts() const noexcept { return programs_->facts(); }

  /// This queue's mailbox. If it has none yet, one is made for a kernel that reports, and otherwise
  /// the result is null.
  std::shared_ptr<Mailbox> mailbox(bool kernel_reports, const char* operation);

  /// The built program. If it does not build: null where the options allow the host, else throws.
  Program* program(const Variant& variant, const QueueOptions& options, const char* operation);

  /// Enqueues a kernel whose arguments are set, after all earlier work and before all later.
  void launch(const Program& program, std::uint64_t threads, const char* operation);

  /// On an out-of-order queue, makes what follows wait for what came before.
  void keep_order(const char* operation);

 private:
  cl_command_queue queue_;
  Handle<cl_command_queue> retained_;
  std::shared_ptr<Programs> programs_;
  bool out_of_order_;
  Staging own_staging_;
};

/// Whether a buffer was made with `CL_MEM_HOST_NO_ACCESS`, or with one of these restrictions.
bool forbids_host(cl_mem buffer, cl_mem_flags restrictions, const char* operation);

/// Makes an operand in a sub-buffer one in its parent. OpenCL leaves it undefined to write a buffer
/// while a relative of it is in use, so a launch that has several relatives passes only the parent.
inline void use_parent_buffer(Operand& operand) noexcept {
  operand.handle = const_cast<void*>(operand.placement.space);
  operand.offset += operand.placement.address;
  operand.placement.address = 0;
}

}  // namespace stridefill::detail::opencl
