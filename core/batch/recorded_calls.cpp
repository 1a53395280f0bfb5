#include "core/batch/recorded_calls.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/batch/schedule.hpp"
#include "core/batch/twins.hpp"
#include "core/interface/message.hpp"
#include "core/plan/planner.hpp"

namespace stridefill::detail {

/// Keeps the call's plans, and makes them point at the batch's own copies of its values and rules.
void RecordedCalls::add_plans(const CheckedCall& checked, Recorded& recorded) {
  const BoundaryRules* step_rules = nullptr;
  const auto take = [&](Plan plan) {
    if (!recorded.bytes.empty()) {
      plan.value = recorded.bytes.data() + (plan.value - checked.value);
      plan.diagonal = plan.value + recorded.bytes.size() / 2;
    }
    if (plan.face.rules != nullptr) {
      if (step_rules == nullptr) {
        recorded.rules.push_back(std::make_unique<BoundaryRules>(*plan.face.rules));
        step_rules = recorded.rules.back().get();
      }
      plan.face.rules = step_rules;
    }
    plans_.push_back(plan);
  };
  for_each_plan(checked, ConstantHalo::as_fills, take, [&] {
    step_ends_.push_back(plans_.size());
    step_rules = nullptr;
  });
  recorded.end_plan = plans_.size();
  recorded.end_step = step_ends_.size();
}

std::vector<Plans> RecordedCalls::stages() {
  std::vector<std::size_t> entry_ends;
  bool has_sequence = false;
  for (const Recorded& entry : entries_) {
    has_sequence =
        has_sequence || entry.end_step > (entry_ends.empty() ? 0 : entry_ends.back()) + 1;
    entry_ends.push_back(entry.end_step);
  }
  arranged_.clear();
  places_.clear();
  twins_.clear();
  if (!has_sequence) return schedule(plans_, step_ends_);
  arranged_.reserve(plans_.size());
  places_.resize(plans_.size());
  std::vector<std::size_t> ends;
  for (const std::size_t step : interleave(plans_, step_ends_, entry_ends)) {
    for (std::size_t plan = step == 0 ? 0 : step_ends_[step - 1]; plan < step_ends_[step]; ++plan) {
      places_[plan] = arranged_.size();
      arranged_.push_back(plans_[plan]);
    }
    ends.push_back(arranged_.size());
  }
  return schedule(arranged_, ends);
}

void RecordedCalls::join_twins_in(std::vector<Plans>& stages) {
  const Plan* const scheduled = stages.front().first;
  // Here plans are numbered as they are scheduled.
  std::vector<std::size_t> twins;
  for (const Plans& stage : stages) {
    const auto first = static_cast<std::size_t>(stage.first - scheduled);
    for (const auto& [a, b] : find_twins(stage)) {
      if (twins.empty()) {
        twins.resize(plans_.size());
        std::iota(twins.begin(), twins.end(), 0);
      }
      std::swap(twins[first + a], twins[first + b]);
    }
  }
  if (twins.empty() || !runs_on_host(queue_)) return;

  std::vector<std::size_t> recorded_as(plans_.size());
  for (std::size_t i = 0; i < plans_.size(); ++i) recorded_as[places_.empty() ? i : places_[i]] = i;
  places_.resize(plans_.size());
  twins_.resize(plans_.size());
  std::vector<Plan> joined;
  joined.reserve(plans_.size());
  for (Plans& stage : stages) {
    const std::size_t before = joined.size();
    for (const Plan& plan : stage) {
      const auto i = static_cast<std::size_t>(&plan - scheduled);
      twins_[recorded_as[i]] = recorded_as[twins[i]];
      if (twins[i] < i) continue;
      places_[recorded_as[i]] = places_[recorded_as[twins[i]]] = joined.size();
      joined.push_back(plan);
      if (twins[i] > i) join_twins(plan, scheduled[twins[i]], joined.back());
    }
    stage = {joined.data() + before, joined.size() - before};
  }
  arranged_.swap(joined);
}

bool RecordedCalls::are_independent() const { return schedule(plans_, step_ends_).size() <= 1; }

void RecordedCalls::change(const char* operation, std::size_t entry, const Value& value,
                           bool off_diagonal) {
  queue_.backend()->check_running(operation);
  if (entry >= entries_.size()) {
    refuse(operation, "there is no entry ", ordinal(entry), " in a batch of ", entries_.size());
  }
  Recorded& recorded = entries_[entry];
  const bool identity = recorded.operation == Operation::set_identity;
  if (recorded.bytes.empty() || (off_diagonal && !identity)) {
    const bool has_rules = recorded.operation == Operation::fill_halo && recorded.bytes.empty();
    refuse(operation, "entry ", ordinal(entry), " is a ", name_of(recorded.operation),
           has_rules ? " with rules" : "", ", which has no such value");
  }
  unsigned char bytes[max_element_size];
  const int channels = value.encode(recorded.element, bytes, operation);
  if (channels == 0) {
    repeat_for_channels(bytes, recorded.element.size, recorded.channels);
  } else if (channels != recorded.channels) {
    refuse(operation, "the value has ", channels, " channels, but entry ", ordinal(entry),
           " was recorded with ",
           recorded.channels == 0 ? "one scalar" : std::to_string(recorded.channels));
  }
  const std::size_t size = recorded.bytes.size() / 2;
  std::memcpy(recorded.bytes.data() + (identity && !off_diagonal ? size : 0), bytes, size);
  if (table_ == nullptr) return;
  for (std::size_t plan = recorded.first_plan; plan < recorded.end_plan; ++plan) {
    table_->refresh(places_.empty() ? plan : places_[plan]);
  }
}

std::size_t RecordedCalls::record(const Call& call,
                                  std::initializer_list<std::shared_ptr<const void>> owners) {
  const Backend& backend = *queue_.backend();
  const CheckedCall checked(backend, call);
  const Plan& whole = checked.whole;

  const std::size_t plans_before = plans_.size();
  const int channels =
      checked.value_axis < 0 ? 0 : static_cast<int>(whole.axes[checked.value_axis].extent);
  Recorded recorded{
      call.operation, call.destination->element, channels, {}, {}, plans_before, plans_before, 0};
  if (call.value != nullptr || call.identity != nullptr) {
    const std::size_t size =
        recorded.element.size * static_cast<std::size_t>(std::max(channels, 1));
    recorded.bytes.resize(2 * size);
    std::memcpy(recorded.bytes.data(), checked.value, size);
    if (call.identity != nullptr) std::memcpy(recorded.bytes.data() + size, checked.diagonal, size);
  }

  table_.reset();
  const std::size_t owners_before = owners_.size();
  const std::size_t steps_before = step_ends_.size();
  try {
    for (const auto& owner : owners) {
      if (owner != nullptr) owners_.push_back(owner);
    }
    const auto retain = [&](const Operand& operand) {
      auto retained = operand.handle != nullptr ? backend.retain(operand.handle) : nullptr;
      if (retained != nullptr) owners_.push_back(std::move(retained));
    };
    for (const Operand& operand : {whole.dst, whole.selector, whole.src}) retain(operand);
    checked.for_each_wall_array([&](const WallArray& array) {
      if (array.given->owner() != nullptr) owners_.push_back(array.given->owner());
      retain(array.operand);
    });
    add_plans(checked, recorded);
    entries_.push_back(std::move(recorded));
  } catch (...) {
    owners_.resize(owners_before);
    step_ends_.resize(steps_before);
    while (plans_.size() > plans_before) plans_.pop_back();
    throw;
  }
  return entries_.size() - 1;
}

void RecordedCalls::prepare() {
  Backend& backend = *queue_.backend();
  backend.check_running("Batch");
  if (table_ != nullptr || plans_.empty()) return;
  std::vector<Plans> scheduled = stages();
  join_twins_in(scheduled);
  table_ = backend.tabulate(scheduled, {queue_.policy(), queue_.options()});
}

void RecordedCalls::run() {
  prepare();
  if (table_ != nullptr) table_->run();
}

std::size_t RecordedCalls::launches() {
  prepare();
  return table_ != nullptr ? table_->launches() : 0;
}

void RecordedCalls::shift(const std::array<std::size_t, 2>* places,
                          const std::int64_t* distances) noexcept {
  const auto move = [](Operand& operand, std::int64_t bytes) {
    operand.handle =
        reinterpret_cast<void*>(reinterpret_cast<std::intptr_t>(operand.handle) + bytes);
    operand.placement.address += bytes;
  };
  for (const Recorded& entry : entries_) {
    const std::int64_t dst_bytes = distances[(*places)[0]];
    const std::int64_t src_bytes = distances[(*places++)[1]];
    if (dst_bytes == 0 && src_bytes == 0) continue;
    for (std::size_t i = entry.first_plan; i < entry.end_plan; ++i) {
      const bool has_twin = !twins_.empty() && twins_[i] != i;
      Plan& plan = places_.empty() || has_twin ? plans_[i] : arranged_[places_[i]];
      move(plan.dst, dst_bytes);
      if (plan.src.handle != nullptr) move(plan.src, src_bytes);
      if (has_twin) join_twins(plan, plans_[twins_[i]], arranged_[places_[i]]);
    }
  }
}

}  // namespace stridefill::detail
