#include <stridefill/batch.hpp>

#include <cstring>
#include <vector>

#include "core/batch/schedule.hpp"
#include "core/interface/message.hpp"
#include "core/launch/backend.hpp"
#include "core/plan/planner.hpp"

namespace stridefill {

using detail::Operation;
using detail::Plan;
using detail::refuse;

struct Batch::State {
  /// What changing an entry's value needs.
  struct Recorded {
    Operation operation;
    Element element;
    int channels;  ///< 0 for one scalar.
    /// The value, then the diagonal. The entry's plans point into it.
    std::vector<unsigned char> bytes;
  };

  explicit State(const Queue& batch_queue) : queue(batch_queue) {}

  void change(const char* operation, Entry entry, const Value& value, bool off_diagonal);

  Queue queue;
  std::vector<std::shared_ptr<const void>> owners;
  std::vector<Recorded> entries;
  std::vector<std::size_t> entry_ends;
  std::vector<Plan> plans;
  std::unique_ptr<detail::Backend::Table> table;
};

void Batch::State::change(const char* operation, Entry entry, const Value& value,
                          bool off_diagonal) {
  queue.backend()->check_running(operation);
  if (entry.index >= entries.size()) {
    refuse(operation, "there is no entry ", entry.index, " in a batch of ", entries.size());
  }
  Recorded& recorded = entries[entry.index];
  const bool identity = recorded.operation == Operation::set_identity;
  if (recorded.operation == Operation::masked_copy || (off_diagonal && !identity)) {
    refuse(operation, "entry ", entry.index, " is a ", name_of(recorded.operation),
           ", which has no such value");
  }
  unsigned char bytes[max_element_size];
  const int channels = value.encode(recorded.element, bytes, operation);
  if (channels == 0) {
    detail::repeat_for_channels(bytes, recorded.element.size, recorded.channels);
  } else if (channels != recorded.channels) {
    refuse(operation, "the value has ", channels, " channels, but entry ", entry.index,
           " was recorded with ",
           recorded.channels == 0 ? "one scalar" : std::to_string(recorded.channels));
  }
  const std::size_t size = recorded.bytes.size() / 2;
  std::memcpy(recorded.bytes.data() + (identity && !off_diagonal ? size : 0), bytes, size);
  if (table == nullptr) return;
  const std::size_t first = entry.index == 0 ? 0 : entry_ends[entry.index - 1];
  for (std::size_t plan = first; plan < entry_ends[entry.index]; ++plan) table->refresh(plan);
}

Batch::Batch(const Queue& queue) : state_(std::make_unique<State>(queue)) {}
Batch::Batch(Batch&& other) noexcept = default;
Batch& Batch::operator=(Batch&& other) noexcept = default;
Batch::~Batch() = default;

Batch::State& Batch::state() const {
  if (state_ == nullptr) refuse("Batch", "the batch has been moved from");
  return *state_;
}

Batch::Entry Batch::record(const detail::Call& call,
                           std::initializer_list<std::shared_ptr<const void>> owners) {
  State& batch = state();
  const detail::Backend& backend = *batch.queue.backend();
  const detail::CheckedCall checked(backend, call);
  const detail::Plan& whole = checked.whole;

  const int channels =
      checked.value_axis < 0 ? 0 : static_cast<int>(whole.axes[checked.value_axis].extent);
  const auto size =
      static_cast<std::size_t>(whole.period) * (channels == 0 ? 1U : unsigned(channels));
  State::Recorded recorded{call.operation, call.destination->element, channels,
                           std::vector<unsigned char>(2 * size)};
  unsigned char* bytes = recorded.bytes.data();
  std::memcpy(bytes, checked.value, size);
  if (call.operation == Operation::set_identity) std::memcpy(bytes + size, checked.diagonal, size);

  batch.table.reset();
  const std::size_t plans_before = batch.plans.size();
  try {
    for (const auto& owner : owners) {
      if (owner != nullptr) batch.owners.push_back(owner);
    }
    for (void* handle : {whole.dst.handle, whole.selector.handle, whole.src.handle}) {
      auto retained = handle != nullptr ? backend.retain(handle) : nullptr;
      if (retained != nullptr) batch.owners.push_back(std::move(retained));
    }
    for (int piece = 0; piece < piece_count(checked); ++piece) {
      Plan plan;
      if (!plan_piece(checked, piece, plan)) continue;
      plan.value = bytes + (plan.value - checked.value);
      plan.diagonal = plan.value + size;
      batch.plans.push_back(plan);
    }
    batch.entry_ends.push_back(batch.plans.size());
    batch.entries.push_back(std::move(recorded));
  } catch (...) {
    batch.plans.resize(plans_before);
    batch.entry_ends.resize(batch.entries.size());
    throw;
  }
  return {batch.entries.size() - 1};
}

void Batch::set_value(Entry entry, const Value& value) {
  state().change("Batch::set_value", entry, value, false);
}

void Batch::set_off_diagonal(Entry entry, const Value& value) {
  state().change("Batch::set_off_diagonal", entry, value, true);
}

void Batch::prepare() {
  State& batch = state();
  detail::Backend& backend = *batch.queue.backend();
  backend.check_running("Batch");
  if (batch.table != nullptr || batch.plans.empty()) return;
  batch.table = backend.tabulate(detail::schedule(batch.plans, batch.entry_ends),
                                 {batch.queue.policy(), batch.queue.options()});
}

void Batch::run() {
  prepare();
  if (state_->table != nullptr) state_->table->run();
}

std::size_t Batch::launches() {
  prepare();
  return state_->table != nullptr ? state_->table->launches() : 0;
}

std::size_t Batch::size() const { return state().entries.size(); }

}  // namespace stridefill
