#include <stridefill/batch.hpp>

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/batch/schedule.hpp"
#include "core/interface/message.hpp"
#include "core/launch/backend.hpp"
#include "core/plan/planner.hpp"

namespace stridefill {

using detail::Operand;
using detail::Operation;
using detail::ordinal;
using detail::Plan;
using detail::refuse;

namespace {

/// Made beforehand, since there may be no memory for a message when it is needed. Copying it takes
/// none.
const Error out_of_memory("stridefill::Batch: out of host memory; the batch is as it was before",
                          ErrorCode::out_of_memory);

}  // namespace

struct Batch::State {
  /// What an entry's plans point to, and what changing its value needs.
  struct Recorded {
    Operation operation;
    Element element;
    int channels;  ///< 0 for one scalar.
    /// The value, then the diagonal. Empty if the entry has neither.
    std::vector<unsigned char> bytes;
    /// The rules of each of its steps of ghost cells.
    std::vector<std::unique_ptr<detail::BoundaryRules>> rules;
    std::size_t first_plan;
    std::size_t end_plan;
    std::size_t end_step;
  };

  explicit State(const Queue& batch_queue) : queue(batch_queue) {}

  // Without the attribute, a shared library would export these with the class round them.
  [[gnu::visibility("hidden")]] void add_plans(const detail::CheckedCall& checked,
                                               Recorded& recorded);
  [[gnu::visibility("hidden")]] std::vector<detail::Plans> schedule();
  [[gnu::visibility("hidden")]] void change(const char* operation, Entry entry, const Value& value,
                                            bool off_diagonal);

  Queue queue;
  std::vector<std::shared_ptr<const void>> owners;
  std::vector<Recorded> entries;
  std::vector<Plan> plans;
  /// Where each step's plans end. An entry is one step, but for a halo that takes several launches.
  std::vector<std::size_t> step_ends;
  /// If any entry has several steps: the plans in the order of the table, and each one's place
  /// there.
  std::vector<Plan> interleaved;
  std::vector<std::size_t> places;
  std::unique_ptr<detail::Backend::Table> table;
};

/// Keeps the call's plans, and makes them point at the batch's own copies of its values and rules.
void Batch::State::add_plans(const detail::CheckedCall& checked, Recorded& recorded) {
  const detail::BoundaryRules* step_rules = nullptr;
  const auto take = [&](Plan plan) {
    if (!recorded.bytes.empty()) {
      plan.value = recorded.bytes.data() + (plan.value - checked.value);
      plan.diagonal = plan.value + recorded.bytes.size() / 2;
    }
    if (plan.face.rules != nullptr) {
      if (step_rules == nullptr) {
        recorded.rules.push_back(std::make_unique<detail::BoundaryRules>(*plan.face.rules));
        step_rules = recorded.rules.back().get();
      }
      plan.face.rules = step_rules;
    }
    plans.push_back(plan);
  };
  detail::for_each_plan(checked, detail::ConstantHalo::as_fills, take, [&] {
    step_ends.push_back(plans.size());
    step_rules = nullptr;
  });
  recorded.end_plan = plans.size();
  recorded.end_step = step_ends.size();
}

std::vector<detail::Plans> Batch::State::schedule() {
  std::vector<std::size_t> entry_ends;
  bool has_sequence = false;
  for (const Recorded& entry : entries) {
    has_sequence =
        has_sequence || entry.end_step > (entry_ends.empty() ? 0 : entry_ends.back()) + 1;
    entry_ends.push_back(entry.end_step);
  }
  if (!has_sequence) return detail::schedule(plans, step_ends);
  interleaved.clear();
  interleaved.reserve(plans.size());
  places.resize(plans.size());
  std::vector<std::size_t> ends;
  for (const std::size_t step : detail::interleave(plans, step_ends, entry_ends)) {
    for (std::size_t plan = step == 0 ? 0 : step_ends[step - 1]; plan < step_ends[step]; ++plan) {
      places[plan] = interleaved.size();
      interleaved.push_back(plans[plan]);
    }
    ends.push_back(interleaved.size());
  }
  return detail::schedule(interleaved, ends);
}

void Batch::State::change(const char* operation, Entry entry, const Value& value,
                          bool off_diagonal) {
  queue.backend()->check_running(operation);
  if (entry.index >= entries.size()) {
    refuse(operation, "there is no entry ", ordinal(entry.index), " in a batch of ",
           entries.size());
  }
  Recorded& recorded = entries[entry.index];
  const bool identity = recorded.operation == Operation::set_identity;
  if (recorded.bytes.empty() || (off_diagonal && !identity)) {
    const bool has_rules = recorded.operation == Operation::fill_halo && recorded.bytes.empty();
    refuse(operation, "entry ", ordinal(entry.index), " is a ", name_of(recorded.operation),
           has_rules ? " with rules" : "", ", which has no such value");
  }
  unsigned char bytes[max_element_size];
  const int channels = value.encode(recorded.element, bytes, operation);
  if (channels == 0) {
    detail::repeat_for_channels(bytes, recorded.element.size, recorded.channels);
  } else if (channels != recorded.channels) {
    refuse(operation, "the value has ", channels, " channels, but entry ", ordinal(entry.index),
           " was recorded with ",
           recorded.channels == 0 ? "one scalar" : std::to_string(recorded.channels));
  }
  const std::size_t size = recorded.bytes.size() / 2;
  std::memcpy(recorded.bytes.data() + (identity && !off_diagonal ? size : 0), bytes, size);
  if (table == nullptr) return;
  for (std::size_t plan = recorded.first_plan; plan < recorded.end_plan; ++plan) {
    table->refresh(places.empty() ? plan : places[plan]);
  }
}

void Batch::refuse_for_memory() { throw Error(out_of_memory); }

Batch::Batch(const Queue& queue) {
  try {
    state_ = std::make_unique<State>(queue);
  } catch (const std::bad_alloc&) {
    refuse_for_memory();
  }
}

Batch::Batch(Batch&& other) noexcept = default;
Batch& Batch::operator=(Batch&& other) noexcept = default;
Batch::~Batch() = default;

Batch::State& Batch::state() const {
  if (state_ == nullptr) refuse("Batch", "the batch has been moved from");
  return *state_;
}

Batch::Entry Batch::record_kept(const detail::Call& call,
                                std::initializer_list<std::shared_ptr<const void>> owners) {
  State& batch = state();
  const detail::Backend& backend = *batch.queue.backend();
  const detail::CheckedCall checked(backend, call);
  const Plan& whole = checked.whole;

  const std::size_t plans_before = batch.plans.size();
  const int channels =
      checked.value_axis < 0 ? 0 : static_cast<int>(whole.axes[checked.value_axis].extent);
  State::Recorded recorded{
      call.operation, call.destination->element, channels, {}, {}, plans_before, plans_before, 0};
  if (call.value != nullptr || call.identity != nullptr) {
    const std::size_t size =
        recorded.element.size * static_cast<std::size_t>(std::max(channels, 1));
    recorded.bytes.resize(2 * size);
    std::memcpy(recorded.bytes.data(), checked.value, size);
    if (call.identity != nullptr) std::memcpy(recorded.bytes.data() + size, checked.diagonal, size);
  }

  batch.table.reset();
  const std::size_t owners_before = batch.owners.size();
  const std::size_t steps_before = batch.step_ends.size();
  try {
    for (const auto& owner : owners) {
      if (owner != nullptr) batch.owners.push_back(owner);
    }
    const auto retain = [&](const Operand& operand) {
      auto retained = operand.handle != nullptr ? backend.retain(operand.handle) : nullptr;
      if (retained != nullptr) batch.owners.push_back(std::move(retained));
    };
    for (const Operand& operand : {whole.dst, whole.selector, whole.src}) retain(operand);
    checked.for_each_wall_array([&](const detail::WallArray& array) {
      if (array.given->owner() != nullptr) batch.owners.push_back(array.given->owner());
      retain(array.operand);
    });
    batch.add_plans(checked, recorded);
    batch.entries.push_back(std::move(recorded));
  } catch (...) {
    batch.owners.resize(owners_before);
    batch.step_ends.resize(steps_before);
    while (batch.plans.size() > plans_before) batch.plans.pop_back();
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
  try {
    batch.table = backend.tabulate(batch.schedule(), {batch.queue.policy(), batch.queue.options()});
  } catch (const std::bad_alloc&) {
    refuse_for_memory();
  }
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
