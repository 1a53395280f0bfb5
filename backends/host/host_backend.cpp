#include "backends/host/host_backend.hpp"

#include <cstdlib>
#include <cstring>

#include <stridefill/backends.hpp>

#include "core/batch/schedule.hpp"
#include "core/interface/message.hpp"
#include "kernels/host/runs/index_check.hpp"

namespace stridefill::detail {
namespace {

void refuse_if_stray(const Plan* plan) {
  if (plan == nullptr) return;
  refuse(name_of(plan->operation), "the index list holds ",
         host::first_stray_index(*plan).value_or(-1), ", but its indices must be from ",
         plan->first_index, " to ", plan->first_index + plan->index_limit - 1,
         "; correct the list, or to skip such indices, ", Term::pass_skipping);
}

}  // namespace

class HostBackend::Stages final : public Backend::Table {
 public:
  Stages(HostBackend& backend, const std::vector<Plans>& stages, const Policy& policy)
      : backend_(backend),
        checks_first_(stages.size() > 1 && !may_write_a_checked_list(stages)),
        loads_(static_cast<std::size_t>(stages.back().end() - stages[0].first)) {
    for (const Plans& stage : stages) {
      work_.emplace_back(stage, loads_.data() + (stage.first - stages[0].first), policy,
                         backend.threads());
    }
  }

  std::size_t launches() const override { return work_.size(); }
  void run() override {
    if (checks_first_) {
      for (const HostWork& work : work_) backend_.check_lists(work, nullptr);
      for (const HostWork& work : work_) backend_.launch(work, nullptr);
    } else {
      for (const HostWork& work : work_) backend_.check_and_launch(work, nullptr);
    }
  }
  /// The kernels read values through the plans, so there is no copy to refresh.
  void refresh(std::size_t /*plan*/) override {}

 private:
  HostBackend& backend_;
  bool checks_first_;  ///< Whether every list is checked before the first stage, or before its own.
  std::vector<HostWork::Load> loads_;
  std::vector<HostWork> work_;
};

std::string HostBackend::device_name() const {
  return concatenate(host_name(), ", ", threads(), threads() == 1 ? " thread" : " threads");
}

Placement HostBackend::locate(const Memory& memory, ByteRange /*range*/, Argument argument) const {
  return locate_pointer(*this, MemoryKind::host, memory, argument);
}

void HostBackend::enqueue(Plans plans, Tuning tuning) {
  HostWork::Load loads[max_plans_at_once];
  check_and_launch(HostWork(plans, loads, tuning.policy, threads()), &plans.first->operation);
}

bool HostBackend::enqueue_whole_halo(const Plan& outermost_face, Tuning tuning) {
  host::HaloGrid halo;
  if (!halo.lay_out(outermost_face)) return false;
  const HostWork work(halo, tuning.policy);
  if (!work.is_small() && threads() > 1 && !HostWork::divides(halo, threads())) return false;
  launch(work, &outermost_face.operation);
  return true;
}

// The check is launched like any other work, since an earlier kernel may still be writing the list.
void HostBackend::check_lists(const HostWork& work, const Operation* operation) {
  if (!work.has_lists()) return;
  std::atomic<const Plan*> stray{nullptr};
  launch(work.check_of_lists(stray), operation);
  refuse_if_stray(stray);
}

void HostBackend::check_and_launch(const HostWork& work, const Operation* operation) {
  if (work.has_lists() && (work.is_small() || threads() == 1)) {
    std::atomic<const Plan*> stray{nullptr};
    launch(work.after_check_of_lists(stray), operation);
    return refuse_if_stray(stray);
  }
  check_lists(work, operation);
  launch(work, operation);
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

stridefill::Queue stridefill::without_adl::host_queue() {
  return Queue(std::shared_ptr<detail::Backend>(std::make_shared<detail::HostBackend>()));
}
