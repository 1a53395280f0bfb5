#include "requests.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

#include "errors.hpp"
#include "runtime.hpp"

namespace stridefill::mpi {
namespace {

bool is_truncated(int status) noexcept {
  int error_class = MPI_SUCCESS;
  MPI_Error_class(status, &error_class);
  return error_class == MPI_ERR_TRUNCATE;
}

}  // namespace

Requests::Requests(MPI_Comm communicator, int tag, const Buffers& buffers,
                   const std::vector<Message>& sent, const std::vector<Message>& received)
    : tag_(tag), buffers_(buffers) {
  farewells_.reserve(received.size());
  pending_.reserve(received.size() + sent.size());
  try {
    for (const Message& message : received) {
      const Count count = count_of(message);
      senders_.push_back(message.rank);
      check(MPI_Recv_init(buffers.incoming.for_mpi(message.offset), count.units, count.unit,
                          message.rank, MPI_ANY_TAG, communicator,
                          &requests_.emplace_back(MPI_REQUEST_NULL)),
            "MPI_Recv_init");
    }
    for (const Message& message : sent) {
      const Count count = count_of(message);
      check(
          MPI_Send_init(buffers.outgoing.for_mpi(message.offset), count.units, count.unit,
                        message.rank, tag, communicator, &requests_.emplace_back(MPI_REQUEST_NULL)),
          "MPI_Send_init");
    }
  } catch (...) {
    release();
    throw;
  }
}

/// MPI counts in an `int`, so a message of 2 GiB or more is counted in larger units.
Requests::Count Requests::count_of(const Message& message) {
  if (message.bytes <= INT_MAX) return {static_cast<int>(message.bytes), MPI_BYTE};
  const std::int64_t units = (message.bytes + message_alignment - 1) / message_alignment;
  if (units > INT_MAX) {
    refuse("HaloExchange", "a message between this rank and rank ", message.rank, " has ",
           message.bytes, " bytes, and the limit is ", INT_MAX * message_alignment,
           "; divide the fields among several exchanges");
  }
  if (large_unit_ == MPI_DATATYPE_NULL) {
    check(MPI_Type_contiguous(message_alignment, MPI_BYTE, &large_unit_), "MPI_Type_contiguous");
    check(MPI_Type_commit(&large_unit_), "MPI_Type_commit");
  }
  return {static_cast<int>(units), large_unit_};
}

void Requests::release() noexcept {
  if (!is_running()) return;
  for (MPI_Request& request : requests_) {
    if (request != MPI_REQUEST_NULL) MPI_Request_free(&request);
  }
  if (large_unit_ != MPI_DATATYPE_NULL) MPI_Type_free(&large_unit_);
}

void Requests::start() {
  if (requests_.empty()) return;
  check(MPI_Startall(static_cast<int>(requests_.size()), requests_.data()), "MPI_Startall");
}

/// Polls each request by itself, so that a failure shows whichever neighbour it comes from. MPICH
/// would report a failure in `MPI_Waitany` to the program's own error handler, which aborts.
void Requests::wait() {
  pending_.resize(requests_.size());
  std::iota(pending_.begin(), pending_.end(), 0);
  while (!pending_.empty()) {
    const auto ended = [&](std::size_t index) { return has_ended(index); };
    pending_.erase(std::remove_if(pending_.begin(), pending_.end(), ended), pending_.end());
  }
}

bool Requests::has_ended(std::size_t index) {
  int is_done = 0;
  MPI_Status status;
  const int result = MPI_Test(&requests_[index], &is_done, &status);
  if (result == MPI_SUCCESS && is_done == 0) return false;
  const bool is_receive = index < senders_.size();
  if (is_receive && result == MPI_SUCCESS && status.MPI_TAG == farewell_tag) {
    farewells_.push_back(senders_[index]);
    refuse("HaloExchange::finish", "rank ", senders_[index],
           " has dropped its exchange without starting this run");
  }
  if (is_receive && (result == MPI_SUCCESS ? status.MPI_TAG != tag_ : is_truncated(result))) {
    refuse("HaloExchange::finish", "rank ", senders_[index],
           " has started other fields than this rank; every rank must list the same ones");
  }
  check(result, "MPI_Test");
  return true;
}

bool Requests::test() noexcept {
  for (std::size_t i = 0; i < requests_.size(); ++i) {
    int is_done = 0;
    MPI_Status status;
    if (MPI_Test(&requests_[i], &is_done, &status) != MPI_SUCCESS) continue;
    if (is_done == 0) return false;
    if (i < senders_.size() && status.MPI_TAG == farewell_tag) farewells_.push_back(senders_[i]);
  }
  return true;
}

}  // namespace stridefill::mpi
