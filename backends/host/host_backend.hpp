#pragma once

#include "backends/host/host_work.hpp"
#include "core/launch/backend.hpp"

namespace stridefill::detail {

/// The host kernels on the calling thread. A backend with more threads overrides `launch`.
class HostBackend : public Backend {
 public:
  const char* name() const override { return "host"; }
  std::string device_name() const override;
  Policy default_policy() const override { return host_policy(threads()); }
  Placement locate(const Memory& memory, ByteRange range, Argument argument) const override;

  void enqueue(Plans plans, Tuning tuning) override;
  bool enqueue_whole_halo(const Plan& outermost_face, Tuning tuning) override;
  std::string explain(const Plan& plan, Tuning tuning) override;
  std::unique_ptr<Table> tabulate(const std::vector<Plans>& stages, Tuning tuning) override;
  void fence() override {}

  Allocation allocate(std::size_t bytes) override;
  Allocation allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
  void enqueue_upload(const Memory& to, const void* from, std::size_t bytes) override;
  void enqueue_download(void* to, const Memory& from, std::size_t bytes) override;
  Backend& host() override { return *this; }

 private:
  class Stages;

  /// Throws if one of the work's lists has an index out of range.
  void check_lists(const HostWork& work, const Operation* operation);
  /// The same, and then does the work.
  void check_and_launch(const HostWork& work, const Operation* operation);

  virtual int threads() const { return 1; }
  /// Does the work before it returns. `operation` is null for a batch.
  virtual void launch(const HostWork& work, const Operation* /*operation*/) { work.run_all(); }
};

}  // namespace stridefill::detail
