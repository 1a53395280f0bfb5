#include "shared_window.hpp"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <new>

#include "interop/mpi/bytes.hpp"

namespace stridefill::mpi {
namespace {

using std::int64_t;

/// Each rank's part. Two runs' messages fit in it for a block of 128^3 cells with 5 doubles and 2
/// layers. Only the pages that are used take memory.
constexpr int64_t most_bytes = int64_t{32} << 20;
constexpr int64_t page = int64_t{64} << 10;
/// A node's window takes at most one part in so many of its free shared memory, which MPI needs
/// too.
constexpr int64_t share_of_free_memory = 4;
/// Further exchanges of one process send messages.
constexpr int most_windows = 8;
constexpr int64_t cache_line = 64;
/// No two loans share a cache line.
constexpr int64_t loan_alignment = alignof(Mailbox);
static_assert(most_bytes <= UINT32_MAX, "a notice has 32 bits for a place");

std::atomic<int> open_windows{0};

int64_t affordable_bytes(int ranks) noexcept {
  struct statvfs facts {};
  if (open_windows >= most_windows || statvfs("/dev/shm", &facts) != 0) return 0;
  const auto free_bytes = static_cast<int64_t>(facts.f_bavail * facts.f_frsize);
  return std::min(most_bytes, free_bytes / share_of_free_memory / ranks / page * page);
}

bool all_say(bool answer, MPI_Comm communicator) noexcept {
  int all = answer ? 1 : 0;
  return MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, communicator) == MPI_SUCCESS &&
         all != 0;
}

bool is_unified(MPI_Win window) noexcept {
  int* model = nullptr;
  int is_known = 0;
  MPI_Win_get_attr(window, MPI_WIN_MODEL, &model, &is_known);
  return is_known != 0 && *model == MPI_WIN_UNIFIED;
}

}  // namespace

std::unique_ptr<SharedWindow> SharedWindow::open(MPI_Comm communicator) {
  auto shared = std::make_unique<SharedWindow>();
  MPI_Comm& node = shared->node_;
  if (MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node) !=
      MPI_SUCCESS) {
    return nullptr;
  }
  int own_rank = 0;
  int count = 0;
  MPI_Comm_rank(communicator, &own_rank);
  MPI_Comm_size(node, &count);
  int64_t bytes = count > 1 ? affordable_bytes(count) : 0;
  MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_INT64_T, MPI_MIN, node);

  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "alloc_shared_noncontig", "true");  // Each part may then lie near its rank.
  void* own = nullptr;
  const bool is_allocated =
      bytes > 0 &&
      all_say(MPI_Win_allocate_shared(bytes, 1, info, node, &own, &shared->window_) == MPI_SUCCESS,
              node);
  MPI_Info_free(&info);
  if (!is_allocated) {
    MPI_Comm_free(&node);
    return nullptr;
  }
  ++open_windows;
  MPI_Win_set_errhandler(shared->window_, MPI_ERRORS_RETURN);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, shared->window_);

  const bool is_usable = shared->map_parts(own_rank, bytes);
  shared->synchronize();
  if (!all_say(is_usable, node)) {
    shared->free();
    return nullptr;
  }
  shared->synchronize();
  return shared;
}

/// Collective. Each part begins with a mailbox for each rank of the node.
bool SharedWindow::map_parts(int own_rank, int64_t bytes) {
  int count = 0;
  int own_place = 0;
  MPI_Comm_size(node_, &count);
  MPI_Comm_rank(node_, &own_place);
  std::vector<int> ranks(static_cast<std::size_t>(count));
  MPI_Allgather(&own_rank, 1, MPI_INT, ranks.data(), 1, MPI_INT, node_);
  if (!is_unified(window_)) return false;
  for (int i = 0; i < count; ++i) {
    MPI_Aint size = 0;
    int unit = 0;
    unsigned char* part = nullptr;
    if (MPI_Win_shared_query(window_, i, &size, &unit, &part) != MPI_SUCCESS) return false;
    // Every process maps whole pages, so all of them skip the same bytes.
    const auto address = static_cast<int64_t>(reinterpret_cast<std::intptr_t>(part));
    mates_[ranks[static_cast<std::size_t>(i)]].part =
        part + (round_up(address, loan_alignment) - address);
  }
  own_ = mates_[own_rank].part;
  size_ = bytes - loan_alignment;
  used_.reserve(1 + Mailbox::room * ranks.size());
  used_.push_back({0, count * int64_t{sizeof(Mailbox)}});
  if (!commit(used_.front().end)) return false;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    NodeMate& mate = mates_[ranks[i]];
    mate.outbox = new (own_ + i * sizeof(Mailbox)) Mailbox;
    mate.inbox = MailboxReader(reinterpret_cast<const Mailbox*>(mate.part) + own_place);
  }
  return true;
}

void SharedWindow::free() noexcept {
  MPI_Win_unlock_all(window_);
  MPI_Win_free(&window_);
  MPI_Comm_free(&node_);
  --open_windows;
}

/// Gives the first `bytes` real pages. If there are none, a store would end the process with
/// SIGBUS, whereas a system call that writes there only fails.
bool SharedWindow::commit(int64_t bytes) noexcept {
  if (bytes <= committed_) return true;
  const int64_t wanted = std::min(round_up(bytes, page), size_);
  const int zeros = ::open("/dev/zero", O_RDONLY | O_CLOEXEC);
  while (zeros >= 0 && committed_ < wanted) {
    const auto count =
        read(zeros, own_ + committed_, static_cast<std::size_t>(wanted - committed_));
    if (count <= 0) break;
    committed_ += count;
  }
  if (zeros >= 0) close(zeros);
  if (committed_ < wanted) size_ = committed_;
  return bytes <= committed_;
}

NodeMate* SharedWindow::mate(int rank) noexcept {
  const auto found = mates_.find(rank);
  return found != mates_.end() ? &found->second : nullptr;
}

/// Takes the first gap that is large enough.
bool SharedWindow::place(NodeMate::Loan& loan, int64_t bytes) {
  const auto leaves_room = [&](const Stretch& a, const Stretch& b) {
    return b.begin - a.end >= bytes;
  };
  const auto before =
      std::min(std::adjacent_find(used_.begin(), used_.end(), leaves_room), used_.end() - 1);
  const int64_t begin = before->end;
  if (bytes > size_ - begin || !commit(begin + bytes)) return false;
  used_.insert(before + 1, {begin, begin + bytes});
  loan = {begin, bytes};
  return true;
}

void SharedWindow::end(NodeMate::Loan& loan) noexcept {
  if (loan.bytes == 0) return;
  const auto is_it = [&](const Stretch& stretch) { return stretch.begin == loan.begin; };
  used_.erase(std::find_if(used_.begin(), used_.end(), is_it));
  loan = {};
}

std::optional<int64_t> SharedWindow::lend(NodeMate& mate, int64_t bytes, std::uint64_t run) {
  const auto is_idle = [](const NodeMate::Loan& loan) { return loan.run == 0; };
  const auto loan = std::find_if(mate.loans.begin(), mate.loans.end(), is_idle);
  if (loan == mate.loans.end() || bytes > size_) return std::nullopt;
  if (loan->bytes < bytes) {
    const int64_t rounded = round_up(bytes, loan_alignment);
    end(*loan);
    if (!place(*loan, rounded)) {
      for (auto& [rank, other] : mates_) {
        for (NodeMate::Loan& kept : other.loans) {
          if (is_idle(kept)) end(kept);
        }
      }
      if (!place(*loan, rounded)) return std::nullopt;
    }
  }
  loan->run = run;
  return loan->begin;
}

void SharedWindow::prefetch_for_writing(int64_t at, int64_t bytes) const noexcept {
  for (const unsigned char* line = own_ + at; line < own_ + at + bytes; line += cache_line) {
#ifdef __x86_64__
    // The builtin would fetch for reading, which does nothing to a line that is cached but shared.
    asm volatile("prefetchw %0" : : "m"(*line));
#else
    __builtin_prefetch(line, 1);
#endif
  }
}

void SharedWindow::take_back_all() noexcept {
  for (auto& [rank, mate] : mates_) mate.loans = {};
  used_.resize(1);
}

}  // namespace stridefill::mpi
