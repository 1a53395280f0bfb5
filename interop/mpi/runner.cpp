#include "runner.hpp"

#include <algorithm>
#include <chrono>

#include "patterns/rule_calls.hpp"

namespace stridefill::mpi {
namespace {

using Clock = std::chrono::steady_clock;
using std::size_t;

Span span_of(const Bytes& bytes) noexcept { return {bytes.data(), bytes.size()}; }

double seconds(Clock::duration time) noexcept {
  return std::chrono::duration<double>(time).count();
}

}  // namespace

Runner::~Runner() {
  try {
    detail::wait_for(setting_.queue);  // The last unpacking may still be reading its buffer.
  } catch (const Error& error) {
    if (error.code() == ErrorCode::unavailable) manifest_.abandon();
  } catch (const std::exception&) {
    // The backend has stopped, and its work with it.
  }
}

Plan& Runner::plan(const char* operation, const std::vector<Listed>& halos, std::optional<Op> op) {
  setting_.queue.backend()->check_running(operation);
  manifest_.assign(operation, setting_, halos, op);
  plan_ = &plans_.find(operation, setting_, halos, manifest_);
  return *plan_;
}

void Runner::start(bool rehearses) {
  const auto began = Clock::now();
  const size_t peers = plan_->peers().size();
  rehearses_ = rehearses;
  has_sent_again_ = false;
  reception_ = nullptr;
  running_ = {};
  running_.messages = peers;
  slots_.own_rank = setting_.topology.rank;
  slots_.peers = &plan_->peers();
  const std::vector<Location>& arrays = manifest_.arrays();
  slots_.locations.resize(Slots::first_peer + peers + arrays.size());
  std::copy_backward(arrays.begin(), arrays.end(), slots_.locations.end());
  slots_.values.resize(1 + peers);
  slots_.values.front() = span_of(manifest_.description().values);
  told_.resize(peers);
  own_message_.reserve(setting_.queue, plan_->sending().own_bytes, MessageBuffer::Use::kernels);
  slots_.locations[Slots::own_message] = {own_message_.for_kernels(0)};

  transport_.begin(plan_->peers(), plan_->rooms(), rehearses);
  send(plan_->sending(), nullptr);
  running_.shared_messages = transport_.shared_messages();
  running_.gpu_messages = transport_.gpu_messages();
  running_.seconds_packing = seconds(Clock::now() - began);
  is_in_flight_ = true;
}

void Runner::send(Sending& sending, const std::vector<size_t>* only) {
  transport_.lay_out(span_of(sending.told), slots_.values.front(), sending.bytes);
  for (size_t peer = 0; peer < sending.bytes.size(); ++peer) {
    slots_.locations[Slots::first_peer + peer] = {transport_.outgoing(peer)};
    if (only == nullptr || std::binary_search(only->begin(), only->end(), peer)) {
      running_.bytes_sent += static_cast<size_t>(sending.bytes[peer]);
    }
  }
  running_.launches_to_start += sending.packing.run(setting_.queue, slots_, rehearses_);
  transport_.send(only);
}

Reception& Runner::reception(const char* operation) {
  for (size_t peer = 0; peer < told_.size(); ++peer) told_[peer] = transport_.arrival(peer).told;
  return plan_->reception(operation, told_);
}

bool Runner::test(const char* operation) {
  while (reception_ == nullptr && transport_.poll(operation)) {
    Reception& found = reception(operation);
    if (has_sent_again_ || (found.short_from.empty() && found.short_to.empty())) {
      reception_ = &found;
      break;
    }
    has_sent_again_ = true;
    if (found.again) send(*found.again, &found.short_to);
    for (const size_t peer : found.short_from) transport_.await_again(peer);
  }
  return reception_ != nullptr;
}

void Runner::unpack() {
  const Queue& queue = setting_.queue;
  for (size_t peer = 0; peer < told_.size(); ++peer) {
    const Transport::Arrival& arrival = transport_.arrival(peer);
    slots_.locations[Slots::first_peer + peer] = {arrival.body};
    slots_.values[1 + peer] = arrival.values;
    running_.bytes_received += static_cast<size_t>(arrival.body_bytes);
  }
  scratch_.reserve(queue, reception_->scratch_bytes, MessageBuffer::Use::kernels);
  slots_.locations[Slots::scratch] = {scratch_.for_kernels(0)};
  transport_.deliver();
  const auto apply_all_rules = [&](Calls& calls) {
    for (const Reception::Grid& grid : reception_->grids)
      apply_rules(grid.around, grid.array, grid.sweeps, calls);
  };
  // Recording the rules may throw, and then nothing is to be written.
  const bool has_rules = !reception_->grids.empty();
  if (has_rules) reception_->rules.prepare(queue, slots_, apply_all_rules);
  running_.launches_to_finish = reception_->unpacking.run(queue, slots_, rehearses_);
  if (has_rules)
    running_.launches_to_finish +=
        reception_->rules.run(queue, slots_, rehearses_, apply_all_rules);
}

void Runner::finish(const char* operation) {
  const auto began = Clock::now();
  // A first look only lets MPI notice what has come, and a run with no peer takes no second.
  if (told_.empty()) transport_.poll(operation);
  for (Pause pause; !test(operation);) pause();
  const auto arrived = Clock::now();
  setting_.queue.backend()->check_running(operation);
  unpack();
  let_go();
  running_.seconds_waiting = seconds(arrived - began);
  running_.seconds_unpacking = seconds(Clock::now() - arrived);
  costs_ = running_;
}

void Runner::let_go() noexcept {
  is_in_flight_ = false;
  manifest_.release();
}

}  // namespace stridefill::mpi
