#include "backends/host/host_backend.hpp"

#include <cstdlib>
#include <cstring>

#include <stridefill/backends.hpp>

#include "core/interface/message.hpp"

namespace stridefill::detail {

class HostBackend::Stages final : public Backend::Table {
 public:
  Stages(HostBackend& backend, const std::vector<Plans>& stages, const Policy& policy)
      : backend_(backend), ends_(static_cast<std::size_t>(stages.back().end() - stages[0].first)) {
    for (const Plans& stage : stages) {
      work_.emplace_back(stage, ends_.data() + (stage.first - stages[0].first), policy);
    }
  }

  std::size_t launches() const override { return work_.size(); }
  void run() override {
    for (const HostWork& work : work_) backend_.launch(work, nullptr);
  }
  /// The kernels read values through the plans, so there is no copy to refresh.
  void refresh(std::size_t /*plan*/) override {}

 private:
  HostBackend& backend_;
  std::vector<std::int64_t> ends_;
  std::vector<HostWork> work_;
};

std::string HostBackend::device_name() const {
  return concatenate(host_name(), ", ", threads(), threads() == 1 ? " thread" : " threads");
}

Placement HostBackend::locate(const Memory& memory, ByteRange /*range*/, Argument argument) const {
  return locate_pointer(*this, MemoryKind::host, memory, argument);
}

void HostBackend::enqueue(Plans plans, Tuning tuning) {
  std::int64_t ends[max_plans_at_once];
  launch(HostWork(plans, ends, tuning.policy), &plans.first->operation);
}

std::string HostBackend::explain(const Plan& plan, Tuning tuning) {
  return HostWork::explain(plan, tuning.policy, threads());
}

std::unique_ptr<Backend::Table> HostBackend::tabulate(const std::vector<Plans>& stages,
                                                      Tuning tuning) {
  return std::make_unique<Stages>(*this, stages, tuning.policy);
}

Backend::Allocation HostBackend::allocate(std::size_t bytes) {
  constexpr std::size_t alignment = max_element_size;
  void* pointer = std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
  if (pointer == nullptr) {
    fail(ErrorCode::out_of_memory, "Buffer", "cannot allocate ", bytes, " bytes of host memory");
  }
  return {{MemoryKind::host, pointer}, std::shared_ptr<void>(pointer, std::free)};
}

void HostBackend::enqueue_upload(const Memory& to, const void* from, std::size_t bytes) {
  fence();
  std::memcpy(static_cast<char*>(to.handle) + to.byte_offset, from, bytes);
}

void HostBackend::enqueue_download(void* to, const Memory& from, std::size_t bytes) {
  fence();
  std::memcpy(to, static_cast<const char*>(from.handle) + from.byte_offset, bytes);
}

}  // namespace stridefill::detail

stridefill::Queue stridefill::host_queue() {
  return Queue(std::shared_ptr<detail::Backend>(std::make_shared<detail::HostBackend>()));
}
