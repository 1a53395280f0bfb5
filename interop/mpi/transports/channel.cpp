#include "channel.hpp"

#include <algorithm>
#include <climits>
#include <cstring>
#include <new>
#include <thread>

#include "interop/mpi/errors.hpp"
#include "runtime.hpp"

namespace stridefill::mpi {
namespace {

using std::int64_t;
using std::size_t;

/// A poll takes about 50 ns. Yielding sooner would delay a rank that has a core to itself, and
/// later would hold up the neighbour that it waits for, if they share one.
constexpr int polls_before_yielding = 256;
/// While no message is due from MPI, it is called once in so many looks that find nothing. That
/// moves the program's own messages, and costs as much as several looks.
constexpr int idle_looks_between_probes = 16;
/// So much of a shared message is prefetched once its notice is seen. The hardware follows the
/// rest.
constexpr int64_t prefetched_bytes = 1024;
/// The most that a neighbour has on its way at once: a head and a body, for this run and the next.
constexpr size_t usual_letters = 4;

}  // namespace

void Pause::operator()() noexcept {
  if (polls_ < polls_before_yielding) {
    ++polls_;
  } else {
    std::this_thread::yield();
  }
}

Channel::Channel(MPI_Comm parent) {
  check(MPI_Comm_dup(parent, &handle_), "MPI_Comm_dup");
  MPI_Comm_set_errhandler(handle_, MPI_ERRORS_RETURN);
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
  constexpr int least_highest_tag = 32767;
  int* highest_tag = nullptr;
  int is_known = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &highest_tag, &is_known);
  run_tags_ = static_cast<std::uint64_t>((is_known != 0 ? *highest_tag : least_highest_tag) -
                                         first_run_tag);
}

void Channel::free() noexcept {
  if (window_ != nullptr) window_->free();
  if (large_unit_ != MPI_DATATYPE_NULL) MPI_Type_free(&large_unit_);
  MPI_Comm_free(&handle_);
}

void Channel::reopen() noexcept {
  neighbours_.clear();
  on_this_node_.clear();
  uses_window_ = false;
  is_closed_ = false;
  if (window_ == nullptr) return;
  window_->take_back_all();
  window_->synchronize();
}

void Channel::open_window() {
  uses_window_ = true;
  if (has_tried_window_ || size_ == 1) return;
  has_tried_window_ = true;
  window_ = SharedWindow::open(handle_);
}

Neighbour& Channel::neighbour(int rank) {
  const auto [entry, is_new] = neighbours_.try_emplace(rank);
  Neighbour& found = entry->second;
  if (!is_new) return found;
  found.rank = rank;
  found.letters.reserve(usual_letters);
  found.sends.reserve(usual_letters);
  found.receives.reserve(1);
  NodeMate* const mate = window() != nullptr ? window_->mate(rank) : nullptr;
  if (mate != nullptr) on_this_node_.push_back(&found);
  found.mate = mate;
  return found;
}

void Channel::take_notices(Neighbour& from) {
  while (const std::optional<Notice> notice = from.mate->inbox.take()) {
    unsigned char* const first = from.mate->part + notice->at;
    for (int64_t i = 0; i < std::min<int64_t>(notice->bytes, prefetched_bytes);
         i += message_alignment)
      __builtin_prefetch(first + i);
    from.letters.push_back({MPI_MESSAGE_NULL, notice->tag, notice->bytes, first});
    ++letter_count_;
    idle_looks_ = 0;
  }
}

void Channel::look() {
  bool is_due = on_this_node_.size() < neighbours_.size();
  for (Neighbour* from : on_this_node_) {
    take_notices(*from);
    is_due = is_due || from->mate->inbox.awaits_mpi();
  }
  if (is_due || ++idle_looks_ == idle_looks_between_probes) probe();
}

void Channel::probe() {
  idle_looks_ = 0;
  while (!neighbours_.empty()) {
    int has_come = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    check(MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, handle_, &has_come, &message, &status),
          "MPI_Improbe");
    if (has_come == 0) return;
    MPI_Count bytes = 0;
#if MPI_VERSION >= 4
    MPI_Get_elements_c(&status, MPI_BYTE, &bytes);
#else
    MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
#endif
    Neighbour& from = neighbour(status.MPI_SOURCE);
    if (from.mate != nullptr) {
      window_->synchronize();
      take_notices(from);
      from.mate->inbox.count_seen();
    }
    Letter letter{message, status.MPI_TAG, bytes};
    if (letter.tag == farewell_tag) {
      from.has_left = true;
      open(letter);
      from.last_words = std::move(letter.contents);
    } else {
      from.letters.push_back(std::move(letter));
      ++letter_count_;
    }
  }
}

Channel::Count Channel::count_of(int64_t bytes) {
  if (bytes <= INT_MAX) return {static_cast<int>(bytes), MPI_BYTE};
  const int64_t units = round_up(bytes, message_alignment) / message_alignment;
  if (units > INT_MAX) {
    refuse("HaloExchange", "a message has ", bytes, " bytes, and the limit is ",
           INT_MAX * message_alignment, "; divide the halos among several runs");
  }
  if (large_unit_ == MPI_DATATYPE_NULL) {
    check(MPI_Type_contiguous(message_alignment, MPI_BYTE, &large_unit_), "MPI_Type_contiguous");
    check(MPI_Type_commit(&large_unit_), "MPI_Type_commit");
  }
  return {static_cast<int>(units), large_unit_};
}

void Channel::send(Neighbour& to, int tag, const void* first, int64_t bytes,
                   std::shared_ptr<const void> owner) {
  const Count count = count_of(bytes);
  to.sends.push_back({MPI_REQUEST_NULL, std::move(owner)});
  check(MPI_Isend(first, count.units, count.unit, to.rank, tag, handle_, &to.sends.back().request),
        "MPI_Isend");
  if (to.mate != nullptr) to.mate->outbox->count_sent();
}

void Channel::post(Neighbour& to, int tag, int64_t at, int64_t bytes) noexcept {
  to.mate->outbox->post({static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(bytes), tag});
}

Letter Channel::take(Neighbour& from) noexcept {
  Letter letter = std::move(from.letters.front());
  from.letters.erase(from.letters.begin());
  --letter_count_;
  return letter;
}

void Channel::receive(Neighbour& from, void* room, std::shared_ptr<const void> owner) {
  const Count count = count_of(from.letters.front().bytes);
  from.receives.push_back({MPI_REQUEST_NULL, std::move(owner)});
  Letter letter = take(from);
  if (letter.handle != MPI_MESSAGE_NULL) {
    check(MPI_Imrecv(room, count.units, count.unit, &letter.handle, &from.receives.back().request),
          "MPI_Imrecv");
  } else if (letter.bytes > 0) {
    std::memcpy(room, letter.contents.data(), letter.contents.size());
  }
}

const unsigned char* Channel::open(Letter& letter) {
  if (letter.shared != nullptr) {
    window_->synchronize();
    return letter.shared;
  }
  if (letter.handle == MPI_MESSAGE_NULL) return letter.contents.data();
  const Count count = count_of(letter.bytes);
  letter.contents.resize(static_cast<size_t>(letter.bytes));
  check(
      MPI_Mrecv(letter.contents.data(), count.units, count.unit, &letter.handle, MPI_STATUS_IGNORE),
      "MPI_Mrecv");
  return letter.contents.data();
}

bool Channel::have_ended(std::vector<Transfer>& transfers) {
  while (!transfers.empty()) {
    int has_ended = 0;
    const int status = MPI_Test(&transfers.back().request, &has_ended, MPI_STATUS_IGNORE);
    if (status == MPI_SUCCESS && has_ended == 0) return false;
    transfers.pop_back();
    check(status, "MPI_Test");
  }
  return true;
}

void Channel::close(const Bytes& last_words) noexcept {
  if (is_closed_) return;
  is_closed_ = true;
  try {
    last_words_ = last_words;
  } catch (const std::bad_alloc&) {
    last_words_.clear();
  }
  for (auto& [rank, to] : neighbours_) {
    try {
      send(to, farewell_tag, last_words_.data(), static_cast<int64_t>(last_words_.size()), nullptr);
      have_ended(to.sends);
    } catch (const std::exception&) {
      // MPI cannot reach that rank any more, so nothing can tell it.
    }
  }
}

void Channel::discard(Neighbour& from) {
  Letter& letter = from.letters.front();
  if (letter.shared != nullptr) return void(take(from));
  const std::shared_ptr<unsigned char[]> room(
      new (std::nothrow) unsigned char[static_cast<size_t>(letter.bytes)]);
  if (room == nullptr) letter.bytes = 0;  // MPI then cuts the message off.
  receive(from, room.get(), room);
}

bool Channel::drain() noexcept {
  try {
    look();
    bool is_quiet = true;
    for (auto& [rank, other] : neighbours_) {
      while (!other.letters.empty()) discard(other);
      const bool has_received = have_ended(other.receives);
      const bool has_sent = have_ended(other.sends);
      is_quiet = is_quiet && ((has_received && has_sent) || other.has_left);
    }
    return is_quiet;
  } catch (const std::exception&) {
    return false;  // The transfer that failed is forgotten, so the next call gets further.
  }
}

bool Channel::has_settled() const noexcept {
  return std::all_of(neighbours_.begin(), neighbours_.end(), [](const auto& entry) {
    const Neighbour& other = entry.second;
    return other.has_left && other.letters.empty() && other.sends.empty() && other.receives.empty();
  });
}

}  // namespace stridefill::mpi
