#include "link.hpp"

#include <chrono>
#include <list>
#include <mutex>
#include <new>
#include <thread>

#include "runtime.hpp"

namespace stridefill::mpi {
namespace {

/// How long an exchange that is dropped in flight waits for its messages. They should end before
/// the backend stops and takes its buffers along. But a longer wait delays an exception that is
/// leaving a rank whose neighbours never start.
constexpr std::chrono::seconds patience{2};

/// Every link whose communicator is not yet freed.
struct Registry {
  std::mutex mutex;
  std::list<std::shared_ptr<Link>> links;
  bool hooks_finalize = false;
};

/// It is never destroyed, since a program may call `MPI_Finalize` from a static's destructor.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

/// Receives the message that a probe has found, and forgets it. If there is no room for it, MPI
/// cuts it off, though Open MPI then prints a warning.
void discard(const MPI_Status& found, MPI_Comm communicator) noexcept {
  int bytes = 0;
  MPI_Get_count(&found, MPI_BYTE, &bytes);
  const std::unique_ptr<char[]> room(
      bytes > 0 ? new (std::nothrow) char[static_cast<std::size_t>(bytes)] : nullptr);
  MPI_Recv(room.get(), room != nullptr ? bytes : 0, MPI_BYTE, found.MPI_SOURCE, found.MPI_TAG,
           communicator, MPI_STATUS_IGNORE);
}

}  // namespace

Link::Link(std::set<int> neighbours)
    : awaited_(std::move(neighbours)), farewells_(awaited_.size(), MPI_REQUEST_NULL) {}

std::shared_ptr<Link> Link::open(MPI_Comm parent, std::set<int> neighbours) {
  auto link = std::make_shared<Link>(std::move(neighbours));
  check(MPI_Comm_dup(parent, &link->handle_), "MPI_Comm_dup");
  MPI_Comm_set_errhandler(link->handle_, MPI_ERRORS_RETURN);

  const std::lock_guard lock(registry().mutex);
  if (!registry().hooks_finalize) {
    // `MPI_Finalize` begins by deleting the attributes of `MPI_COMM_SELF`.
    int key = MPI_KEYVAL_INVALID;
    check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_all, &key, nullptr),
          "MPI_Comm_create_keyval");
    check(MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr), "MPI_Comm_set_attr");
    MPI_Comm_free_keyval(&key);
    registry().hooks_finalize = true;
  }
  advance_closed_links();
  registry().links.push_back(link);
  return link;
}

void Link::start(const std::shared_ptr<Requests>& requests) {
  latest_ = requests;
  latest_->start();
}

void Link::close() noexcept {
  if (!is_running()) return;
  const std::lock_guard lock(registry().mutex);
  send_farewells();
  const auto deadline = std::chrono::steady_clock::now() + patience;
  advance_closed_links();
  while (latest_ != nullptr && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
    advance_closed_links();
  }
}

int Link::end_all(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*state*/) noexcept {
  const std::lock_guard lock(registry().mutex);
  for (const auto& link : registry().links) link->send_farewells();
  while (!registry().links.empty()) {
    advance_closed_links();
    std::this_thread::yield();
  }
  return MPI_SUCCESS;
}

/// Expects the registry to be locked.
void Link::advance_closed_links() noexcept {
  registry().links.remove_if([](const auto& link) { return link->is_closed_ && link->advance(); });
}

void Link::send_farewells() noexcept {
  if (is_closed_) return;
  is_closed_ = true;
  MPI_Request* request = farewells_.data();
  for (const int rank : awaited_) {
    MPI_Isend(nullptr, 0, MPI_BYTE, rank, farewell_tag, handle_, request);
    ++request;
  }
}

bool Link::requests_are_done() noexcept {
  if (latest_ == nullptr) return true;
  if (!latest_->test()) return false;
  for (const int rank : latest_->farewells()) awaited_.erase(rank);
  latest_.reset();
  return true;
}

/// Takes the farewells that have come, and throws away any message before them.
void Link::drain() noexcept {
  for (;;) {
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, handle_, &has_come, &status);
    if (has_come == 0) return;
    discard(status, handle_);
    if (status.MPI_TAG == farewell_tag) awaited_.erase(status.MPI_SOURCE);
  }
}

/// Does what can be done without waiting, and returns whether the communicator has been freed.
bool Link::advance() noexcept {
  drain();
  if (!requests_are_done() || !awaited_.empty()) return false;
  for (MPI_Request& farewell : farewells_) {
    int is_sent = 0;
    if (MPI_Test(&farewell, &is_sent, MPI_STATUS_IGNORE) == MPI_SUCCESS && is_sent == 0)
      return false;
  }
  MPI_Comm_free(&handle_);
  return true;
}

}  // namespace stridefill::mpi
