#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/grid/geometry.hpp"

namespace stridefill::detail::grid {

/// `Job::buffers`.
using BufferSlots = std::array<std::uint16_t, 3>;

/// The jobs of a batch, packed for the device. Each gets threads in proportion to its bytes.
class JobTable {
 public:
  struct Stage {
    Launch launch;
    bool only_fills;
  };

  JobTable(const Policy& policy, const Device& device);

  /// Adds a plan, which must outlive the table, to the open launch. `number` names it to `refresh`.
  void add(const Plan& plan, std::size_t number, const BufferSlots& buffers = {});
  /// Ends the open launch, if it has a job.
  void close_launch();

  const std::vector<Stage>& stages() const noexcept { return stages_; }

  /// Hands over what is to be uploaded.
  std::vector<std::uint64_t> take_words() noexcept { return std::move(words_); }

  /// Calls `enqueue` with fills that bring the uploaded table, at `table`, up to date with the
  /// values of the plan of this number.
  template <class Enqueue>
  void refresh(std::size_t plan, const Operand& table, const Enqueue& enqueue) const {
    for (std::size_t i = patterns_of_[plan].first; i < patterns_of_[plan].second; ++i) {
      const Plan fill = refill(patterns_[i], table);
      enqueue(Plans{&fill, 1});
    }
  }

 private:
  /// Where a value is unrolled in the table.
  struct Pattern {
    const unsigned char* value;
    int period;
    int bytes;
    std::int64_t offset;
  };

  static Plan refill(const Pattern& pattern, const Operand& table) noexcept;
  void add_job(const Plan& plan, const Packet& packet);
  /// Returns where the bytes went.
  std::uint64_t append(const void* bytes, std::size_t size);

  Policy policy_;
  Device device_;
  std::vector<std::uint64_t> words_;
  std::vector<Stage> stages_;
  std::vector<Pattern> patterns_;
  std::vector<std::pair<std::size_t, std::size_t>> patterns_of_;  ///< A range for each plan.

  std::vector<Slot> slots_;
  std::uint64_t units_ = 0;
  bool only_fills_ = true;
};

}  // namespace stridefill::detail::grid
