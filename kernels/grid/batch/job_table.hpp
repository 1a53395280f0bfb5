#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/grid/faces/geometry.hpp"
#include "kernels/grid/shared/table.h"
#include "kernels/grid/walk/geometry.hpp"

namespace stridefill::detail::grid {

/// `Slot::buffers`.
using BufferSlots = std::array<std::uint16_t, 3>;

/// Kernels, by their numbers.
using KernelSet = std::bitset<kernel_count>;

/// The jobs of a batch, packed for the device. Each gets threads in proportion to its bytes.
class JobTable {
 public:
  struct Stage {
    Launch launch;
    KernelSet kernels;  ///< Those that its jobs use.
    int first_kernel;   ///< That of its first job.
    /// If not null, the stage has no jobs, and is this plan as a direct call launches it.
    const Plan* alone = nullptr;
  };

  JobTable(const Policy& policy, const Device& device);

  /// Adds a plan, whose values must outlive the table, to the open launch. `number` names it to
  /// `refresh`. `stage_bytes` is what the plans that can share its launch write together.
  void add(const Plan& plan, std::size_t number, std::int64_t stage_bytes,
           const BufferSlots& buffers = {});
  /// Gives the plan a stage of its own if it needs tiles, which a table does not have. Returns
  /// whether it did. The plan must then outlive the table.
  bool add_alone(const Plan& plan);
  /// Ends the open launch, if it has a job. Each typed kernel gets a launch of its own, and so
  /// does any other where the device wants that.
  void close_launch();

  const std::vector<Stage>& stages() const noexcept { return stages_; }
  const Device& device() const noexcept { return device_; }
  /// Whether a plan has an index list.
  bool is_indexed() const noexcept { return is_indexed_; }
  /// Whether a job reports an index out of range, and so needs a mailbox.
  bool reports() const noexcept { return reports_; }

  /// Hands over what is to be uploaded.
  std::vector<std::uint64_t> take_contents() noexcept { return std::move(contents_); }

  /// Calls `enqueue` with fills that bring the uploaded table, at `table`, up to date with the
  /// values of the plan of this number.
  template <class Enqueue>
  void refresh(std::size_t plan, const Operand& table, const Enqueue& enqueue) const {
    for (std::size_t i = values_of_[plan].first; i < values_of_[plan].second; ++i) {
      const Plan fill = refill(values_[i], table);
      enqueue(Plans{&fill, 1});
    }
  }

 private:
  /// Where a value is unrolled in the table.
  struct StoredValue {
    const unsigned char* value;
    int period;
    int bytes;
    std::int64_t offset;
  };

  static Plan refill(const StoredValue& stored, const Operand& table) noexcept;
  void add_job(const Plan& piece, const BufferSlots& buffers);
  void add_face(const Plan& piece, std::int64_t stage_bytes, const BufferSlots& buffers);
  void add_typed(const Plan& piece, const BufferSlots& buffers);
  /// Gives the job that is appended next its threads.
  void add_slot(std::uint32_t threads, int kernel, const BufferSlots& buffers);
  /// Appends the slots and the index of one launch.
  void add_launch(Slot* slots, std::size_t count);
  /// Returns where the bytes went.
  std::uint64_t append(const void* bytes, std::size_t size);

  Policy policy_;
  Device device_;
  std::vector<std::uint64_t> contents_;
  std::vector<Stage> stages_;
  std::vector<StoredValue> values_;
  std::vector<std::pair<std::size_t, std::size_t>> values_of_;  ///< A range for each plan.
  bool is_indexed_ = false;
  bool reports_ = false;

  /// Those of the open launch. Until it is closed, `first_unit` holds a job's count of units.
  std::vector<Slot> slots_;
  std::uint64_t units_ = 0;
};

}  // namespace stridefill::detail::grid
