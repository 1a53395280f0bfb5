#include "calls.hpp"

#include <algorithm>
#include <complex>

namespace stridefill::mpi {
namespace {

using detail::Operation;
using std::size_t;

/// A device keeps tables for so many sets of arrays: the most while they have this many calls
/// together, and always the least. More would spare a longer cycle of arrays from new tables.
constexpr size_t most_recordings = 128;
constexpr size_t most_recorded_calls = 16384;
constexpr size_t least_recordings = 4;

std::int64_t distance(const Location& from, const Location& to) noexcept {
  const auto address = [](const Memory& memory) {
    return reinterpret_cast<std::intptr_t>(memory.handle) + memory.byte_offset;
  };
  return address(to.memory) - address(from.memory);
}

}  // namespace

bool Location::operator==(const Location& other) const noexcept {
  return memory.handle == other.memory.handle && memory.byte_offset == other.memory.byte_offset &&
         placement.space == other.placement.space && placement.address == other.placement.address &&
         placement.alignment == other.placement.alignment;
}

size_t Slots::index_of(Slot slot) const noexcept {
  switch (slot.kind) {
    case Slot::Kind::fixed:
      break;
    case Slot::Kind::scratch:
      return scratch;
    case Slot::Kind::array:
      return first_peer + peers->size() + static_cast<size_t>(slot.number);
    case Slot::Kind::message:
      if (slot.number == own_rank) return own_message;
      return first_peer +
             static_cast<size_t>(std::lower_bound(peers->begin(), peers->end(), slot.number) -
                                 peers->begin());
  }
  return none;
}

View<void> Calls::resolve(const Place& place) const noexcept {
  Descriptor cells = place.cells;
  if (place.slot.kind != Slot::Kind::fixed) {
    cells.memory = slots_.locations[slots_.index_of(place.slot)].memory;
    cells.memory.byte_offset += place.cells.memory.byte_offset;
  }
  return View<void>(cells);
}

void Calls::submit(const detail::Call& call, Slot to, Slot from) {
  if (recording_ == nullptr) return detail::QueueAdapter<Queue>::submit(queue_, call);
  recording_->calls.record(call, {});
  recording_->entries.push_back({slots_.index_of(to), slots_.index_of(from)});
}

void Calls::make(const Step& step) {
  const View<void> to = resolve(step.to);
  const View<void> from = resolve(step.from);
  const View<void> indices(step.indices);
  const auto record = [&](const detail::Call& call) { submit(call, step.to.slot, step.from.slot); };
  switch (step.kind) {
    case Step::Kind::copy:
      return record(detail::copy_call(Operation::copy, to, from));
    case Step::Kind::gather:
      return record(detail::indexed_copy_call(Operation::gather, to, from, indices));
    case Step::Kind::scatter:
      return record(detail::indexed_copy_call(Operation::scatter, to, from, indices));
    case Step::Kind::fold:
      return submit(detail::reduction_call(to, step.fold->low, step.fold->high, *step.fold->rules,
                                           step.fold->op),
                    step.to.slot, step.to.slot);
    case Step::Kind::clear:
      return record(detail::fill_call(to, detail::is_complex(step.to.cells.element.type)
                                              ? Value(std::complex<double>(-0.0, -0.0))
                                              : Value(-0.0)));
  }
}

void Calls::fill_halo(const Place& array, const IndexList& lows, const IndexList& highs,
                      const Boundary& rules) {
  submit(detail::halo_call(resolve(array), lows, highs, rules), array.slot);
}

void Calls::negate(const Place& cells) {
  submit(detail::copy_call(Operation::copy, resolve(cells), resolve(cells.negated())), cells.slot,
         cells.slot);
}

Descriptor Calls::input(const Place& place) {
  if (recording_ != nullptr) recording_->inputs.push_back(slots_.index_of(place.slot));
  return resolve(place).descriptor();
}

const unsigned char* Calls::values_of(int rank) noexcept {
  if (recording_ != nullptr) recording_->reads_values = true;
  return slots_.values[slots_.index_of({Slot::Kind::message, rank}) - Slots::own_message].first;
}

bool Recordings::recall(const Slots& slots) noexcept {
  if (shifts_) {
    shift_to(slots);
    return true;
  }
  const auto is_in_place = [&](const Recording& recording) {
    return std::all_of(recording.used.begin(), recording.used.end(), [&](size_t slot) {
      return recording.locations[slot] == slots.locations[slot];
    });
  };
  const auto found = std::find_if(latest_.begin(), latest_.end(), is_in_place);
  if (found == latest_.end()) return false;
  latest_.splice(latest_.begin(), latest_, found);
  return true;
}

void Recordings::shift_to(const Slots& slots) noexcept {
  Recording& recording = latest_.front();
  bool has_moved = false;
  for (const size_t slot : recording.used) {
    distances_[slot] = distance(recording.locations[slot], slots.locations[slot]);
    if (distances_[slot] == 0) continue;
    recording.locations[slot] = slots.locations[slot];
    has_moved = true;
  }
  if (has_moved) recording.calls.shift(recording.entries.data(), distances_.data());
}

void Recordings::keep(const Queue& queue, const Slots& slots, std::list<Recording>& fresh) {
  Recording& recording = fresh.front();
  recording.launches = recording.calls.launches();
  std::vector<bool> is_used(slots.locations.size());
  for (const auto& [to, from] : recording.entries) is_used[to] = is_used[from] = true;
  for (size_t slot = Slots::scratch; slot < is_used.size(); ++slot) {
    if (is_used[slot]) recording.used.push_back(slot);
  }
  distances_.resize(is_used.size());
  recording.calls.release_arrays();
  recording.locations = slots.locations;
  for (size_t i = 0; recording.reads_values && i < slots.values.size(); ++i) {
    const Span& values = slots.values[i];
    recording.values.insert(recording.values.end(), values.first, values.first + values.count);
  }
  shifts_ = detail::runs_on_host(queue);
  latest_.splice(latest_.begin(), fresh);
  if (latest_.size() > least_recordings &&
      (latest_.size() > most_recordings || weight() > most_recorded_calls)) {
    detail::wait_for(queue);  // A kernel may still be reading the table.
    latest_.pop_back();
  }
}

bool Recordings::has_same_inputs(const Slots& slots) const noexcept {
  const Recording& recording = latest_.front();
  const unsigned char* recorded = recording.values.data();
  for (size_t i = 0; recording.reads_values && i < slots.values.size(); ++i) {
    const Span& values = slots.values[i];
    if (!std::equal(values.first, values.first + values.count, recorded)) return false;
    recorded += values.count;
  }
  return std::all_of(recording.inputs.begin(), recording.inputs.end(), [&](size_t slot) {
    return recording.locations[slot] == slots.locations[slot];
  });
}

Program::Program(Script& script) : groups_(script.take_groups()), recordings_(groups_.size()) {}

size_t Program::run(const Queue& queue, const Slots& slots, bool rehearses) {
  size_t launches = 0;
  for (size_t i = 0; i < groups_.size(); ++i) {
    const auto make_all = [&](Calls& calls) {
      for (const Step& step : groups_[i]) calls.make(step);
    };
    recordings_[i].prepare(queue, slots, make_all);
    launches += recordings_[i].run(queue, slots, rehearses, make_all);
  }
  return launches;
}

size_t Program::weight() const noexcept {
  size_t calls = 0;
  for (size_t i = 0; i < groups_.size(); ++i) calls += groups_[i].size() + recordings_[i].weight();
  return calls;
}

}  // namespace stridefill::mpi
