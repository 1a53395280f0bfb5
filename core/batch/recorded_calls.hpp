/// \file
/// The work behind `Batch`. The exchange uses it too.
#pragma once

#include <array>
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

  /// How many launches the calls would take if they were made one by one.
  std::size_t steps() const noexcept { return step_ends_.size(); }
  /// Whether no call touches bytes that another writes, as far as a quick search can tell.
  bool are_independent() const;

  /// Stops keeping the arrays alive. The caller sees to it that they exist at each run.
  void release_arrays() noexcept { owners_.clear(); }
  /// Moves each entry's destination and source, without planning again: by the `distances` that its
  /// `places` name. It is for a prepared batch on the host, whose kernels read addresses through
  /// the plans. The arrays must stay as aligned as they were, and overlap no more than they did.
  void shift(const std::array<std::size_t, 2>* places, const std::int64_t* distances) noexcept;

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
  [[gnu::visibility("hidden")]] void join_twins_in(std::vector<Plans>& stages);

  Queue queue_;
  std::vector<std::shared_ptr<const void>> owners_;
  std::vector<Recorded> entries_;
  std::vector<Plan> plans_;
  /// Where each step's plans end. An entry is one step, but for a halo that takes several launches.
  std::vector<std::size_t> step_ends_;
  /// If the table has other plans than those, or another order: its plans, and each one's place
  /// there.
  std::vector<Plan> arranged_;
  std::vector<std::size_t> places_;
  /// If any plans are joined: the one that shares each one's place, or itself.
  std::vector<std::size_t> twins_;
  std::unique_ptr<Backend::Table> table_;
};

}  // namespace stridefill::detail
