#pragma once

#include <algorithm>
#include <exception>
#include <utility>

#include "backends/kokkos/labels.hpp"
#include "backends/kokkos/lifetime.hpp"
#include "core/launch/backend.hpp"
#include "kernels/grid/table.hpp"
#include "kernels/kokkos/functors.hpp"

namespace stridefill::detail {

/// Runs the grid kernels with `parallel_for`. It is meant for CUDA and HIP, and is right on any
/// space, which lets a machine without a GPU test it.
template <class Space>
class GridBackend : public Backend {
 public:
  explicit GridBackend(Instance<Space> instance) : instance_(std::move(instance)) {}

  const char* name() const override { return "grid"; }
  std::string device_name() const override { return Space::name(); }

  Policy default_policy() const override {
    Policy policy;
    policy.store_bytes = 16;
    policy.stores_per_thread = policy.rows_per_item = 2;
    return policy;
  }

  void check_running(const char* operation) const override { instance_.check_running(operation); }

  Placement locate(const Memory& memory, ByteRange /*range*/, Argument argument) const override {
    return locate_pointer(*this, own_memory, memory, argument);
  }

  void enqueue(Plans plans, Tuning tuning) override {
    const Operation* operation = &plans.first->operation;
    grid::FewFills fills;
    int waiting = 0;
    for (const Plan& plan : plans) {
      grid::for_each_piece(plan, [&](const Plan& piece) {
        grid::Packet packet;
        grid::lay_out(piece, tuning.policy, device, packet);
        if (plans.count == 1 || !join(fills, waiting, packet)) return launch_one(operation, packet);
        if (++waiting < grid::FewFills::most_jobs) return;
        launch<std::uint32_t>(operation, fills.ends[std::exchange(waiting, 0) - 1], fills);
      });
    }
    if (waiting > 0) launch<std::uint32_t>(operation, fills.ends[waiting - 1], fills);
  }

  std::string explain(const Plan& plan, Tuning tuning) override {
    return grid::explain(plan, tuning.policy, device);
  }

  std::unique_ptr<Table> tabulate(const std::vector<Plans>& stages, Tuning tuning) override {
    return std::make_unique<DeviceTable>(*this, stages, tuning);
  }

  void fence() override { (*instance_).fence(); }

  Allocation allocate(std::size_t bytes) override {
    try {
      const auto memory =
          std::make_shared<Bytes>(Kokkos::view_alloc(std::string("stridefill::memory"), *instance_,
                                                     Kokkos::WithoutInitializing),
                                  bytes);
      return {{own_memory, memory->data()}, hold_until_finalize(memory)};
    } catch (const std::exception& error) {
      fail(ErrorCode::out_of_memory, "Buffer", "cannot allocate ", bytes, " bytes: ", error.what());
    }
  }

  void upload(const Memory& to, const void* from, std::size_t bytes) override {
    Kokkos::deep_copy(*instance_, device_bytes(to, bytes),
                      host_bytes(const_cast<void*>(from), bytes));
    fence();
  }

  void download(void* to, const Memory& from, std::size_t bytes) override {
    Kokkos::deep_copy(*instance_, host_bytes(to, bytes), device_bytes(from, bytes));
    fence();
  }

 protected:
  const Space& space() const noexcept { return *instance_; }

 private:
  using Bytes = Kokkos::View<unsigned char*, typename Space::memory_space>;
  static constexpr MemoryKind own_memory = memory_kind<typename Space::memory_space>();
  static constexpr grid::Device device{16, grid::warp_shift, true};
  /// Larger blocks start fewer of them, which is what bounds a short kernel; smaller ones leave
  /// less of a multiprocessor idle behind a slow warp.
  static constexpr int block_size = 256;

  class DeviceTable final : public Table {
   public:
    DeviceTable(GridBackend& backend, const std::vector<Plans>& stages, Tuning tuning)
        : backend_(backend), tuning_(tuning), jobs_(tuning.policy, device) {
      for (const Plans& stage : stages) {
        for (const Plan& plan : stage) {
          jobs_.add(plan, static_cast<std::size_t>(&plan - stages[0].first));
        }
        jobs_.close_launch();
      }
      const std::vector<std::uint64_t> words = jobs_.take_words();
      table_ = backend.allocate(8 * words.size());
      backend.upload(table_.memory, words.data(), 8 * words.size());
    }

    std::size_t launches() const override { return jobs_.stages().size(); }

    void run() override {
      const auto* table = static_cast<const unsigned char*>(table_.memory.handle);
      for (const auto& [launch, only_fills] : jobs_.stages()) {
        if (only_fills) {
          backend_.launch<std::uint64_t>(nullptr, launch.threads,
                                         grid::TableJobs<true>{table, launch});
        } else {
          backend_.launch<std::uint64_t>(nullptr, launch.threads,
                                         grid::TableJobs<false>{table, launch});
        }
      }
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

  static std::uint32_t whole_warps(std::uint32_t threads) noexcept {
    return (((threads - 1) >> grid::warp_shift) + 1) << grid::warp_shift;
  }

  /// Makes the job the `index`th of `fills`, if it is a fill and small enough.
  static bool join(grid::FewFills& fills, int index, const grid::Packet& packet) noexcept {
    const grid::Job& job = packet.job;
    if (job.action != Action::fill || job.rank > grid::FewFills::most_axes ||
        job.pattern_words > grid::FewFills::most_pattern_words ||
        job.threads > INT32_MAX / 2 / grid::FewFills::most_jobs) {
      return false;
    }
    fills.ends[index] = (index > 0 ? fills.ends[index - 1] : 0) + whole_warps(job.threads);
    fills.packets[index].job = job;
    std::copy_n(packet.axes, job.rank, fills.packets[index].axes);
    std::copy_n(packet.pattern, job.pattern_words, fills.packets[index].pattern);
    return true;
  }

  template <int Number = 0>
  void launch_one(const Operation* operation, const grid::Packet& packet) {
    if constexpr (grid::Kernel<Number>::exists) {
      if (grid::kernel_of(packet.job) == Number) {
        return launch<std::uint32_t>(operation, whole_warps(packet.job.threads),
                                     grid::OneJob<Number>{packet});
      }
    }
    if constexpr (Number + 1 < grid::kernel_count) launch_one<Number + 1>(operation, packet);
  }

  /// Without the hint, Kokkos passes a large functor through constant memory, and waits for it.
  template <class Index, class Functor>
  void launch(const Operation* operation, Index threads, const Functor& functor) {
    using Range =
        Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>, Kokkos::LaunchBounds<block_size>,
                            Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
    try {
      Kokkos::parallel_for(launch_label_of(operation), Range(*instance_, 0, threads), functor);
    } catch (const std::runtime_error& error) {
      fail(ErrorCode::device, operation != nullptr ? name_of(*operation) : "Batch",
           "the launch failed: ", error.what());
    }
  }

  Instance<Space> instance_;
};

}  // namespace stridefill::detail
