#include "transport.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace stridefill::mpi {
namespace {

using std::int64_t;
using std::size_t;
using Use = MessageBuffer::Use;

/// A shorter body goes with its head. Copying it twice costs less than the cache misses of reading
/// it from another core after the head has come.
constexpr int64_t least_shared_bytes = 512;

int64_t aligned(int64_t bytes) noexcept { return round_up(bytes, message_alignment); }

[[noreturn]] void refuse_other_run(const char* operation, int rank, std::uint64_t theirs,
                                   std::uint64_t ours) {
  refuse(operation, "rank ", rank, " has sent a message for its run number ", theirs,
         theirs == ours ? ", in which this rank has no halo that links the two"
                        : concatenate(", but this is number ", ours, " here"),
         "; every rank must make the same runs, with the same halos");
}

}  // namespace

size_t Transport::count_of(Way way) const noexcept {
  const auto took_it = [&](const Peer& peer) { return peer.sent.way == way; };
  return static_cast<size_t>(std::count_if(peers_.begin(), peers_.end(), took_it));
}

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
    peers_[i].neighbour = &communicator_.channel().neighbour(peers[i]);
    peers_[i].stage = Stage::head_awaited;
    peers_[i].buffer = {};
  }
}

void Transport::lay_out(Span told, Span values, const std::vector<int64_t>& body_bytes) {
  told_ = told;
  values_ = values;
  SharedWindow* window =
      choices_.shares_memory && !rehearses_ ? communicator_.channel().window() : nullptr;
  outgoing_bytes_ = 0;
  int64_t bytes_without_window = 0;
  for (size_t i = 0; i < peers_.size(); ++i) {
    Peer& peer = peers_[i];
    Envelope& sent = peer.sent;
    sent = {run_,
            Way::with_head,
            0,
            body_bytes[i],
            static_cast<std::uint32_t>(told.count),
            static_cast<std::uint32_t>(values.count)};
    if (choices_.sends_from_device && sent.body_bytes > 0) sent.way = Way::from_device;
    if (window != nullptr && sent.body_bytes >= least_shared_bytes) {
      if (const auto at = window->lend((*ranks_)[i], sent.body_bytes, run_)) {
        sent.way = Way::shared;
        sent.shared_at = *at;
      }
    }
    const int64_t whole = sent.body_at() + aligned(sent.body_bytes);
    if ((*rooms_)[i] == 0) (*rooms_)[i] = whole;
    peer.sent_at = outgoing_bytes_;
    outgoing_bytes_ += sent.way == Way::shared ? sent.body_at() : whole;
    bytes_without_window += whole;
  }
  // A later run may find the window full, and should not have to allocate then.
  outgoing_.reserve(queue_, bytes_without_window, Use::sending);
  for (Peer& peer : peers_) {
    peer.packed = peer.sent.way == Way::shared
                      ? Memory{MemoryKind::host, window->own_part(), peer.sent.shared_at}
                      : outgoing_.for_kernels(peer.sent_at + peer.sent.body_at());
  }
  if (!has_laid_out_incoming_) lay_out_incoming();
}

void Transport::lay_out_incoming() {
  has_laid_out_incoming_ = true;
  incoming_.reserve(queue_, std::accumulate(rooms_->begin(), rooms_->end(), int64_t{0}),
                    Use::receiving);
  int64_t at = 0;
  for (size_t i = 0; i < peers_.size(); ++i) {
    peers_[i].buffer = incoming_;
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
  if (channel.window() != nullptr) channel.window()->synchronize();
  for (size_t k = 0; k < (only != nullptr ? only->size() : peers_.size()); ++k) {
    const Peer& peer = peers_[only != nullptr ? (*only)[k] : k];
    Envelope envelope = peer.sent;
    if (rehearses_) envelope.way = Way::rehearsed;
    unsigned char* head = outgoing_.on_host(peer.sent_at);
    std::memcpy(head, &envelope, sizeof envelope);
    std::copy_n(values_.first, values_.count,
                std::copy_n(told_.first, told_.count, head + sizeof envelope));
    const bool has_body = envelope.way == Way::with_head && envelope.body_bytes > 0;
    channel.send(*peer.neighbour, tag_of(run_), head,
                 has_body ? envelope.body_at() + envelope.body_bytes : envelope.head_bytes(),
                 outgoing_.owner());
    if (envelope.way != Way::from_device) continue;
    channel.send(*peer.neighbour, body_tag, outgoing_.on_device(peer.sent_at + envelope.body_at()),
                 envelope.body_bytes, outgoing_.owner());
  }
}

void Transport::make_room(Peer& peer, int64_t bytes) {
  if (bytes <= peer.room) return;
  peer.room = aligned(bytes);
  peer.buffer = passing_.emplace_back(queue_, peer.room, Use::receiving);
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

void Transport::read_head(const char* operation, Peer& peer) {
  const int rank = peer.neighbour->rank;
  const unsigned char* head = peer.buffer.on_host(peer.at);
  Envelope envelope{};
  std::memcpy(&envelope, head, sizeof envelope);
  if (envelope.run != run_) refuse_other_run(operation, rank, envelope.run, run_);
  Arrival& arrival = peer.arrival;
  arrival.told = {head + sizeof envelope, envelope.told_bytes};
  arrival.values = {arrival.told.first + arrival.told.count, envelope.value_bytes};
  arrival.body_bytes = envelope.body_bytes;
  peer.stage = envelope.way == Way::from_device ? Stage::body_awaited : Stage::arrived;
  peer.is_on_host = envelope.way != Way::rehearsed && envelope.body_bytes > 0;

  SharedWindow* window = communicator_.channel().window();
  if (window != nullptr) {
    window->synchronize();
    window->take_back(rank, run_);
  }
  if (envelope.way == Way::shared && is_host_) {
    arrival.body = {MemoryKind::host, window->part_of(rank), envelope.shared_at};
    return;
  }
  make_room(peer, envelope.body_at() + envelope.body_bytes);
  peer.body_at = peer.at + envelope.body_at();
  arrival.body = peer.buffer.for_kernels(peer.body_at);
  if (envelope.way != Way::shared) return;
  std::copy_n(window->part_of(rank) + envelope.shared_at, envelope.body_bytes,
              peer.buffer.on_host(peer.body_at));
}

bool Transport::advance(const char* operation, Peer& peer) {
  Channel& channel = communicator_.channel();
  Neighbour& other = *peer.neighbour;
  if (peer.stage == Stage::head_awaited && has_letter(operation, peer)) {
    make_room(peer, other.letters.front().bytes);
    channel.receive(other, peer.buffer.on_host(peer.at), peer.buffer.owner());
    peer.stage = Stage::head_coming;
  }
  if (peer.stage == Stage::head_coming && Channel::have_ended(other.receives))
    read_head(operation, peer);
  if (peer.stage == Stage::body_awaited && has_letter(operation, peer)) {
    peer.is_on_host = !choices_.sends_from_device;
    channel.receive(
        other,
        peer.is_on_host ? peer.buffer.on_host(peer.body_at) : peer.buffer.on_device(peer.body_at),
        peer.buffer.owner());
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
    channel.open(letter);
    Envelope envelope{};
    std::memcpy(&envelope, letter.contents.data(), sizeof envelope);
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
    if (!joins) peer.buffer.enqueue_to_kernels(queue_, peer.body_at, peer.arrival.body_bytes);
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
