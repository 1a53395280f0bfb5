#include <stridefill/batch.hpp>

#include "core/batch/recorded_calls.hpp"
#include "core/interface/message.hpp"

namespace stridefill {
namespace {

/// Made beforehand, since there may be no memory for a message when it is needed. Copying it takes
/// none.
const Error out_of_memory("stridefill::Batch: out of host memory; the batch is as it was before",
                          ErrorCode::out_of_memory);

}  // namespace

struct Batch::State : detail::RecordedCalls {
  using RecordedCalls::RecordedCalls;
};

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
  if (state_ == nullptr) detail::refuse("Batch", "the batch has been moved from");
  return *state_;
}

Batch::Entry Batch::record_kept(const detail::Call& call,
                                std::initializer_list<std::shared_ptr<const void>> owners) {
  return {state().record(call, owners)};
}

void Batch::set_value(Entry entry, const Value& value) {
  state().change("Batch::set_value", entry.index, value, false);
}

void Batch::set_off_diagonal(Entry entry, const Value& value) {
  state().change("Batch::set_off_diagonal", entry.index, value, true);
}

void Batch::prepare() {
  try {
    state().prepare();
  } catch (const std::bad_alloc&) {
    refuse_for_memory();
  }
}

void Batch::run() {
  prepare();
  state_->run();
}

std::size_t Batch::launches() {
  prepare();
  return state_->launches();
}

std::size_t Batch::size() const { return state().size(); }

}  // namespace stridefill
