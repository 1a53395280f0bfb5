#pragma once

#include <exception>
#include <mutex>
#include <utility>

#include "backends/kokkos/device_check.hpp"
#include "backends/kokkos/grid_launcher.hpp"
#include "backends/kokkos/lifetime.hpp"
#include "backends/kokkos/transfer_threads.hpp"
#include "core/launch/shared_staging.hpp"

namespace stridefill::detail {

/// Runs the grid kernels with `parallel_for`, under a vendor's name: "cuda", "hip" or "sycl".
template <class Space>
class GridBackend final : public Backend {
 public:
  explicit GridBackend(Instance<Space> instance) : instance_(std::move(instance)) {}

  const char* name() const override { return Runtime::backend_name; }
  std::string device_name() const override { return Runtime::device_name(*instance_); }

  Policy default_policy() const override {
    Policy policy;
    policy.store_bytes = grid::widest_gpu_store;
    policy.stores_per_thread = policy.rows_per_item = Runtime::stores_per_thread;
    return policy;
  }

  void check_running(const char* operation) const override { instance_.check_running(operation); }

  Placement locate(const Memory& memory, ByteRange /*range*/, Argument argument) const override {
    return locate_for_space(*this, *instance_, memory, argument);
  }

  ConstantHalo constant_halo() const override { return ConstantHalo::folded; }

  void enqueue(Plans plans, Tuning tuning) override {
    GridLauncher<Space> launcher(*instance_, &plans.first->operation, plans.count > 1);
    grid::launch_plans(plans, tuning.policy, device(), launcher);
    launcher.finish();
  }

  std::string explain(const Plan& plan, Tuning tuning) override {
    return grid::explain(plan, tuning.policy, device());
  }

  std::unique_ptr<Table> tabulate(const std::vector<Plans>& stages, Tuning tuning) override {
    return std::make_unique<DeviceTable>(*this, stages, tuning);
  }

  void fence() override {
    const KeepCurrentDevice<Space> keep;
    try {
      fence_without_allocating(*instance_, 0);
    } catch (const std::exception& error) {
      fail(ErrorCode::device, "fence", "the queue's work failed: ", error.what());
    }
  }

  void raise_index_report(const char* operation) override {
    Mailboxes<Space>::all().raise(*instance_, operation);
  }

  Allocation allocate(std::size_t bytes) override {
    return allocate_in<typename Space::memory_space>(bytes, space());
  }

  Allocation allocate_mappable(std::size_t bytes) override {
    if constexpr (Runtime::allocates_mappable) {
      const KeepCurrentDevice<Space> keep;
      const std::shared_ptr<void> memory = Runtime::allocate_mappable(*instance_, bytes);
      if (memory == nullptr) {
        fail(ErrorCode::out_of_memory, "HaloExchange", "cannot allocate ", bytes,
             " bytes: ", Runtime::take_error());
      }
      return {{MemoryKind::device, memory.get()}, hold_until_finalize(memory)};
    } else {
      return allocate(bytes);
    }
  }

  Allocation allocate_pinned(std::size_t bytes) override {
    return allocate_in<PinnedSpaceOf<Space>>(bytes);
  }

  void enqueue_upload(const Memory& to, const void* from, std::size_t bytes) override {
    const KeepCurrentDevice<Space> keep(*instance_);
    Kokkos::deep_copy(space(), device_bytes(to, bytes), host_bytes(const_cast<void*>(from), bytes));
  }

  void enqueue_download(void* to, const Memory& from, std::size_t bytes) override {
    const KeepCurrentDevice<Space> keep(*instance_);
    Kokkos::deep_copy(space(), host_bytes(to, bytes), device_bytes(from, bytes));
  }

  Backend& host() override {
    Staging& kept = staging();
    std::call_once(kept.host_made, [&] { kept.host = transfer_queue().backend(); });
    return *kept.host;
  }

  bool host_outruns_driver(const void* host_bytes) const override {
    return transfer_threads() > 1 && Runtime::stages_on_one_thread(*instance_, host_bytes);
  }

  Staging& staging() override {
    if (!instance_.is_borrowed()) return own_staging_;
    return shared_staging(Runtime::device_number(*instance_),
                          [](void (*free_all)()) { Kokkos::push_finalize_hook(free_all); });
  }

 private:
  using Runtime = DeviceRuntime<Space>;
  using Bytes = Kokkos::View<unsigned char*, typename Space::memory_space>;

  const typename Space::execution_space& space() const noexcept { return *instance_; }

  grid::Device device() const {
    const GpuFacts facts = Runtime::facts(*instance_);
    return {grid::widest_gpu_store, Runtime::Warp::shift,       true,
            facts.sector_bytes,     facts.line_bytes,           facts.cache_bytes,
            facts.multiprocessors,  Runtime::compiles_at_launch};
  }

  /// `instance`, if given, is the one on which the allocation is ordered.
  template <class MemorySpace, class... Instances>
  Allocation allocate_in(std::size_t bytes, const Instances&... instance) {
    const KeepCurrentDevice<Space> keep(*instance_);
    try {
      const auto memory = std::make_shared<Kokkos::View<unsigned char*, MemorySpace>>(
          Kokkos::view_alloc(std::string("stridefill::memory"), instance...,
                             Kokkos::WithoutInitializing),
          bytes);
      return {{memory_kind<MemorySpace>(), memory->data()}, hold_until_finalize(memory)};
    } catch (const std::exception& error) {
      fail(ErrorCode::out_of_memory, "Buffer", "cannot allocate ", bytes, " bytes: ", error.what());
    }
  }

  class DeviceTable final : public Table {
   public:
    DeviceTable(GridBackend& backend, const std::vector<Plans>& stages, Tuning tuning)
        : backend_(backend), tuning_(tuning), jobs_(tuning.policy, backend.device()) {
      for (const Plans& stage : stages) {
        const std::int64_t stage_bytes = stage.bytes();
        for (const Plan& plan : stage) {
          if (jobs_.add_alone(plan)) continue;
          jobs_.add(plan, static_cast<std::size_t>(&plan - stages[0].first), stage_bytes);
        }
        jobs_.close_launch();
      }
      const std::vector<std::uint64_t> contents = jobs_.take_contents();
      table_ = backend.allocate(8 * contents.size());
      backend.upload(table_.memory, contents.data(), 8 * contents.size());
    }

    std::size_t launches() const override { return jobs_.stages().size(); }

    void run() override {
      if (jobs_.is_indexed()) backend_.raise_index_report("Batch");
      GridLauncher<Space>(*backend_.instance_, nullptr, false)
          .batch(static_cast<const unsigned char*>(table_.memory.handle), jobs_, tuning_.policy,
                 jobs_.device());
    }

    void refresh(std::size_t plan) override {
      const Operand table{table_.memory.handle, 0, backend_.locate(table_.memory, {}, {})};
      jobs_.refresh(plan, table, [&](Plans fill) { backend_.enqueue(fill, tuning_); });
    }

   private:
    GridBackend& backend_;
    Tuning tuning_;
    grid::JobTable jobs_;
    Allocation table_;
  };

  static Bytes device_bytes(const Memory& memory, std::size_t bytes) {
    return Bytes(static_cast<unsigned char*>(memory.handle) + memory.byte_offset, bytes);
  }

  static Kokkos::View<unsigned char*, Kokkos::HostSpace> host_bytes(void* pointer,
                                                                    std::size_t bytes) {
    return Kokkos::View<unsigned char*, Kokkos::HostSpace>(static_cast<unsigned char*>(pointer),
                                                           bytes);
  }

  Instance<Space> instance_;
  Staging own_staging_;
};

}  // namespace stridefill::detail
