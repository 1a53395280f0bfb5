#include "transport.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace stridefill::mpi {
namespace {

using std::int64_t;
using std::size_t;
using Use = MessageBuffer::Use;

/// A run that shares at most this much prefetches all of it before it packs, so that its stores do
/// not wait for one line after another. More would leave the cache before it is written.
constexpr int64_t most_prefetched_bytes = int64_t{256} << 10;

int64_t aligned(int64_t bytes) noexcept { return round_up(bytes, message_alignment); }

[[noreturn]] void refuse_other_run(const char* operation, int rank, std::uint64_t theirs,
                                   std::uint64_t ours) {
  refuse(operation, "rank ", rank, " has sent a message for its run number ", theirs,
         theirs == ours ? ", in which this rank has no halo that links the two"
                        : concatenate(", but this is number ", ours, " here"),
         "; every rank must make the same runs, with the same halos");
}

}  // namespace

int Transport::tag_of(std::uint64_t run) const noexcept {
  return first_run_tag + static_cast<int>(run % communicator_.channel().run_tags());
}

void Transport::begin(const std::vector<int>& peers, std::vector<int64_t>& rooms, bool rehearses) {
  ++run_;
  rehearses_ = rehearses;
  ranks_ = &peers;
  rooms_ = &rooms;
  has_laid_out_incoming_ = false;
  if (!passing_.empty()) detail::wait_for(queue_);
  passing_.clear();
  peers_.resize(peers.size());
  for (size_t i = 0; i < peers.size(); ++i) {
    Neighbour*& neighbour = peers_[i].neighbour;
    if (neighbour == nullptr || neighbour->rank != peers[i])
      neighbour = &communicator_.channel().neighbour(peers[i]);
    peers_[i].stage = Stage::head_awaited;
  }
}

void Transport::lay_out(Span told, Span values, const std::vector<int64_t>& body_bytes) {
  told_ = told;
  values_ = values;
  SharedWindow* const window = communicator_.channel().window();
  outgoing_bytes_ = 0;
  shared_messages_ = gpu_messages_ = 0;
  int64_t bytes_without_window = 0;
  for (size_t i = 0; i < peers_.size(); ++i) {
    Peer& peer = peers_[i];
    const bool is_from_device = choices_.sends_from_device && body_bytes[i] > 0;
    peer.sent = {run_, is_from_device ? Way::from_device : Way::with_head, body_bytes[i],
                 static_cast<std::uint32_t>(told.count), static_cast<std::uint32_t>(values.count)};
    const int64_t whole = peer.sent.body_at() + aligned(body_bytes[i]);
    if ((*rooms_)[i] == 0) (*rooms_)[i] = whole;
    NodeMate* const mate = choices_.shares_memory ? peer.neighbour->mate : nullptr;
    const std::optional<int64_t> loan =
        mate != nullptr && !rehearses_ ? window->lend(*mate, whole, run_) : std::nullopt;
    peer.is_shared = loan.has_value();
    peer.sent_at = loan.value_or(outgoing_bytes_);
    outgoing_bytes_ += peer.is_shared ? 0 : whole;
    bytes_without_window += whole;
    shared_messages_ += peer.is_shared || (mate != nullptr && rehearses_) ? 1 : 0;
    gpu_messages_ += is_from_device ? 1 : 0;
  }
  // A later run may find the window full, and should not have to allocate then.
  outgoing_.reserve(queue_, bytes_without_window, Use::sending);
  for (Peer& peer : peers_) {
    const int64_t body_at = peer.sent_at + peer.sent.body_at();
    peer.packed = peer.is_shared ? Memory{MemoryKind::host, window->own_part(), body_at}
                                 : outgoing_.for_kernels(body_at);
    if (peer.is_shared && bytes_without_window - outgoing_bytes_ <= most_prefetched_bytes)
      window->prefetch_for_writing(peer.sent_at, peer.sent.body_at() + peer.sent.body_bytes);
  }
  if (!has_laid_out_incoming_) lay_out_incoming();
}

void Transport::lay_out_incoming() {
  has_laid_out_incoming_ = true;
  incoming_.reserve(queue_, std::accumulate(rooms_->begin(), rooms_->end(), int64_t{0}),
                    Use::receiving);
  int64_t at = 0;
  for (size_t i = 0; i < peers_.size(); ++i) {
    peers_[i].buffer = &incoming_;
    peers_[i].at = at;
    peers_[i].room = (*rooms_)[i];
    at += peers_[i].room;
  }
}

void Transport::send(const std::vector<size_t>* only) {
  if (peers_.empty()) return;
  Channel& channel = communicator_.channel();
  if (!choices_.sends_from_device && !rehearses_)
    outgoing_.enqueue_to_host(queue_, 0, outgoing_bytes_);
  // This also waits for the last run's unpacking, which reads the buffers that MPI is about to
  // fill.
  detail::wait_for(queue_);
  SharedWindow* const window = channel.window();
  const auto peer_number = [&](size_t k) -> Peer& {
    return peers_[only != nullptr ? (*only)[k] : k];
  };
  const size_t count = only != nullptr ? only->size() : peers_.size();
  for (size_t k = 0; k < count; ++k) {
    Peer& peer = peer_number(k);
    if (rehearses_) peer.sent.way = Way::rehearsed;
    unsigned char* const head =
        peer.is_shared ? window->own_part() + peer.sent_at : outgoing_.on_host(peer.sent_at);
    std::memcpy(head, &peer.sent, sizeof(Envelope));
    std::copy_n(values_.first, values_.count,
                std::copy_n(told_.first, told_.count, head + sizeof(Envelope)));
  }
  if (window != nullptr) window->synchronize();
  const int tag = tag_of(run_);
  for (size_t k = 0; k < count; ++k) {
    const Peer& peer = peer_number(k);
    const Envelope& envelope = peer.sent;
    const bool has_body = envelope.way == Way::with_head && envelope.body_bytes > 0;
    const int64_t bytes =
        has_body ? envelope.body_at() + envelope.body_bytes : envelope.head_bytes();
    if (peer.is_shared) {
      Channel::post(*peer.neighbour, tag, peer.sent_at, bytes);
      continue;
    }
    channel.send(*peer.neighbour, tag, outgoing_.on_host(peer.sent_at), bytes, outgoing_.owner());
    if (envelope.way != Way::from_device) continue;
    channel.send(*peer.neighbour, body_tag, outgoing_.on_device(peer.sent_at + envelope.body_at()),
                 envelope.body_bytes, outgoing_.owner());
  }
}

void Transport::make_room(Peer& peer, int64_t bytes) {
  if (bytes <= peer.room) return;
  peer.room = aligned(bytes);
  peer.buffer = &passing_.emplace_back(queue_, peer.room, Use::receiving);
  peer.at = 0;
  int64_t& expected = (*rooms_)[static_cast<size_t>(&peer - peers_.data())];
  expected = std::max(expected, peer.room);
}

bool Transport::has_letter(const char* operation, const Peer& peer) {
  const Neighbour& from = *peer.neighbour;
  if (from.letters.empty()) {
    if (from.has_left) communicator_.refuse_absence(operation, from);
    return false;
  }
  if (from.letters.front().tag != roll_call_tag) return true;
  refuse(operation, "rank ", from.rank,
         " has called prepare or connect instead of this run; those ",
         "are collective, so every rank calls them between the same two runs");
}

Transport::Envelope Transport::read_head(const char* operation, Peer& peer,
                                         const unsigned char* head) {
  Neighbour& from = *peer.neighbour;
  Envelope envelope{};
  std::memcpy(&envelope, head, sizeof envelope);
  if (envelope.run != run_) refuse_other_run(operation, from.rank, envelope.run, run_);
  Arrival& arrival = peer.arrival;
  arrival.told = {head + sizeof envelope, envelope.told_bytes};
  arrival.values = {arrival.told.first + arrival.told.count, envelope.value_bytes};
  arrival.body_bytes = envelope.body_bytes;
  peer.stage = envelope.way == Way::from_device ? Stage::body_awaited : Stage::arrived;
  peer.is_on_host = envelope.way != Way::rehearsed && envelope.body_bytes > 0;
  if (from.mate != nullptr) from.mate->take_back(run_);
  return envelope;
}

void Transport::place_body(Peer& peer, const Envelope& envelope) {
  make_room(peer, envelope.body_at() + envelope.body_bytes);
  peer.body_at = peer.at + envelope.body_at();
  peer.arrival.body = peer.buffer->for_kernels(peer.body_at);
}

void Transport::take_shared(const char* operation, Peer& peer) {
  Channel& channel = communicator_.channel();
  channel.window()->synchronize();
  unsigned char* const head = channel.take(*peer.neighbour).shared;
  const Envelope envelope = read_head(operation, peer, head);
  peer.arrival.body = {MemoryKind::host, head, envelope.body_at()};
  if (is_host_) return;
  place_body(peer, envelope);
  std::copy_n(head + envelope.body_at(), envelope.body_bytes, peer.buffer->on_host(peer.body_at));
}

bool Transport::advance(const char* operation, Peer& peer) {
  Channel& channel = communicator_.channel();
  Neighbour& other = *peer.neighbour;
  if (peer.stage == Stage::head_awaited && has_letter(operation, peer)) {
    if (other.letters.front().shared != nullptr) {
      take_shared(operation, peer);
    } else {
      make_room(peer, other.letters.front().bytes);
      channel.receive(other, peer.buffer->on_host(peer.at), peer.buffer->owner());
      peer.stage = Stage::head_coming;
    }
  }
  if (peer.stage == Stage::head_coming && Channel::have_ended(other.receives))
    place_body(peer, read_head(operation, peer, peer.buffer->on_host(peer.at)));
  if (peer.stage == Stage::body_awaited && has_letter(operation, peer)) {
    peer.is_on_host = !choices_.sends_from_device;
    channel.receive(
        other,
        peer.is_on_host ? peer.buffer->on_host(peer.body_at) : peer.buffer->on_device(peer.body_at),
        peer.buffer->owner());
    peer.stage = Stage::body_coming;
  }
  if (peer.stage == Stage::body_coming && Channel::have_ended(other.receives))
    peer.stage = Stage::arrived;
  // A rank that has left may never take what it was sent.
  return peer.stage == Stage::arrived && (Channel::have_ended(other.sends) || other.has_left);
}

/// A rank that is no peer may have sent for a later run. But if it has sent for this run or an
/// earlier one, it waits for an answer that will never come.
void Transport::refuse_strays(const char* operation) {
  Channel& channel = communicator_.channel();
  const std::uint64_t tags = channel.run_tags();
  for (auto& [rank, other] : channel.neighbours()) {
    if (other.letters.empty() || std::binary_search(ranks_->begin(), ranks_->end(), rank)) continue;
    Letter& letter = other.letters.front();
    if (letter.tag < first_run_tag) continue;
    const auto age =
        (run_ % tags + tags - static_cast<std::uint64_t>(letter.tag - first_run_tag)) % tags;
    if (age > tags / 2) continue;
    // The tags wrap round, so only the head can tell for sure.
    Envelope envelope{};
    std::memcpy(&envelope, channel.open(letter), sizeof envelope);
    if (envelope.run <= run_) refuse_other_run(operation, rank, envelope.run, run_);
  }
}

bool Transport::poll(const char* operation) {
  Channel& channel = communicator_.channel();
  channel.look();
  bool have_ended = true;
  for (Peer& peer : peers_) have_ended = advance(operation, peer) && have_ended;
  if (channel.has_letters()) refuse_strays(operation);
  return have_ended;
}

void Transport::deliver() {
  // One transfer serves all the staged bodies, unless others have come straight to the device.
  const bool joins = passing_.empty() && !choices_.sends_from_device;
  int64_t begin = INT64_MAX;
  int64_t end = 0;
  for (const Peer& peer : peers_) {
    if (!peer.is_on_host || is_host_) continue;
    if (!joins) peer.buffer->enqueue_to_kernels(queue_, peer.body_at, peer.arrival.body_bytes);
    begin = std::min(begin, peer.body_at);
    end = std::max(end, peer.body_at + peer.arrival.body_bytes);
  }
  if (joins && begin < end) incoming_.enqueue_to_kernels(queue_, begin, end - begin);

  // A message was larger than expected. With room for it from now on, the next run allocates
  // nothing.
  const int64_t needed = std::accumulate(rooms_->begin(), rooms_->end(), int64_t{0});
  if (needed <= incoming_.size()) return;
  passing_.push_back(incoming_);
  incoming_ = MessageBuffer(queue_, needed, Use::receiving);
}

}  // namespace stridefill::mpi
