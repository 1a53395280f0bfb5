#pragma once

#include <memory>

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
  Placement locate(const Memory& memory, ByteRange range, Argument argument) const override;
  std::shared_ptr<const void> retain(void* handle) const override;

  void enqueue(Plans plans, Tuning tuning) override;
  std::string explain(const Plan& plan, Tuning tuning) override;
  std::unique_ptr<Table> tabulate(const std::vector<Plans>& stages, Tuning tuning) override;
  void fence() override;

  Allocation allocate(std::size_t bytes) override;
  void upload(const Memory& to, const void* from, std::size_t bytes) override;
  void download(void* to, const Memory& from, std::size_t bytes) override;

  cl_command_queue queue() const noexcept { return queue_; }
  const DeviceFacts& facts() const noexcept { return programs_->facts(); }

  /// The built kernel. If it does not build: null where the options allow the host, else throws.
  Kernel* kernel(Variant variant, const QueueOptions& options, const char* operation);

  /// Enqueues a kernel whose arguments are set, after all earlier work and before all later.
  void launch(const Kernel& kernel, std::uint64_t threads, const char* operation);

  /// On an out-of-order queue, makes what follows wait for what came before.
  void keep_order(const char* operation);

 private:
  void enqueue_piece(const Plan& piece, Tuning tuning);

  cl_command_queue queue_;
  Handle<cl_command_queue> retained_;
  std::shared_ptr<Programs> programs_;
  bool out_of_order_;
};

}  // namespace stridefill::detail::opencl
