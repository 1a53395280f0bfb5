/// \file
/// The work behind `Batch`. The exchange uses it too.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <vector>

#include "core/launch/backend.hpp"

namespace stridefill::detail {

class CheckedCall;

/// Calls as plans, and the backend's table of them. An *entry* is a call's number. Its members are
/// those of `Batch`, but let `std::bad_alloc` through.
class STRIDEFILL_EXPORT RecordedCalls {
 public:
  explicit RecordedCalls(const Queue& queue) : queue_(queue) {}
  // The table points into this object.
  RecordedCalls(const RecordedCalls&) = delete;
  RecordedCalls& operator=(const RecordedCalls&) = delete;
  ~RecordedCalls() = default;

  std::size_t record(const Call& call, std::initializer_list<std::shared_ptr<const void>> owners);
  void change(const char* operation, std::size_t entry, const Value& value, bool off_diagonal);
  void prepare();
  void run();
  std::size_t launches();
  std::size_t size() const noexcept { return entries_.size(); }

  /// Stops keeping the arrays alive. The caller sees to it that they exist at each run.
  void release_arrays() noexcept { owners_.clear(); }
  /// Moves an entry's destination and source by so many bytes, without planning again. It is for a
  /// prepared batch on the host, whose kernels read addresses through the plans. The arrays must
  /// stay as aligned as they were, and overlap no more than they did.
  void shift(std::size_t entry, std::int64_t dst_bytes, std::int64_t src_bytes) noexcept;

 private:
  /// What an entry's plans point to, and what changing its value needs.
  struct Recorded {
    Operation operation;
    Element element;
    int channels;  ///< 0 for one scalar.
    /// The value, then the diagonal. Empty if the entry has neither.
    std::vector<unsigned char> bytes;
    /// The rules of each of its steps of ghost cells.
    std::vector<std::unique_ptr<BoundaryRules>> rules;
    std::size_t first_plan;
    std::size_t end_plan;
    std::size_t end_step;
  };

  [[gnu::visibility("hidden")]] void add_plans(const CheckedCall& checked, Recorded& recorded);
  [[gnu::visibility("hidden")]] std::vector<Plans> stages();

  Queue queue_;
  std::vector<std::shared_ptr<const void>> owners_;
  std::vector<Recorded> entries_;
  std::vector<Plan> plans_;
  /// Where each step's plans end. An entry is one step, but for a halo that takes several launches.
  std::vector<std::size_t> step_ends_;
  /// If any entry has several steps: the plans in the order of the table, and each one's place
  /// there.
  std::vector<Plan> interleaved_;
  std::vector<std::size_t> places_;
  std::unique_ptr<Backend::Table> table_;
};

}  // namespace stridefill::detail
