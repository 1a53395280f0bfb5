#include "shared_window.hpp"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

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
/// No two loans share a cache line.
constexpr int64_t loan_alignment = 128;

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

  std::vector<int> ranks(static_cast<std::size_t>(count));
  MPI_Allgather(&own_rank, 1, MPI_INT, ranks.data(), 1, MPI_INT, node);
  bool is_usable = is_unified(shared->window_);
  for (int i = 0; i < count; ++i) {
    MPI_Aint size = 0;
    int unit = 0;
    unsigned char* part = nullptr;
    is_usable =
        is_usable && MPI_Win_shared_query(shared->window_, i, &size, &unit, &part) == MPI_SUCCESS;
    // Every process maps whole pages, so all of them skip the same bytes.
    const auto address = static_cast<int64_t>(reinterpret_cast<std::intptr_t>(part));
    shared->parts_[ranks[static_cast<std::size_t>(i)]] =
        part + (round_up(address, loan_alignment) - address);
  }
  if (!all_say(is_usable, node)) {
    shared->free();
    return nullptr;
  }
  shared->own_ = shared->parts_[own_rank];
  shared->size_ = bytes - loan_alignment;
  shared->loans_.reserve(2 * ranks.size());
  return shared;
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

std::optional<int64_t> SharedWindow::lend(int rank, int64_t bytes, std::uint64_t run) {
  if (parts_.count(rank) == 0) return std::nullopt;
  int64_t begin = 0;
  auto next = loans_.begin();
  for (; next != loans_.end() && next->begin - begin < bytes; ++next) begin = next->end;
  if (bytes > size_ - begin || !commit(begin + bytes)) return std::nullopt;
  loans_.insert(next, {begin, round_up(begin + bytes, loan_alignment), rank, run});
  return begin;
}

void SharedWindow::take_back(int rank, std::uint64_t run) noexcept {
  const auto is_read = [&](const Loan& loan) { return loan.rank == rank && loan.run < run; };
  loans_.erase(std::remove_if(loans_.begin(), loans_.end(), is_read), loans_.end());
}

}  // namespace stridefill::mpi
