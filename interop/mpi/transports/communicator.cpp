#include "communicator.hpp"

#include <climits>

#include "runtime.hpp"

namespace stridefill::mpi {
namespace {

constexpr const char* constructor = "HaloExchange";

/// An error, and the rank on which it arose.
struct Failure {
  int rank;
  ErrorCode code;
  detail::Message reason;
};

Bytes to_bytes(const Failure& failure) {
  Bytes bytes;
  put(bytes, failure.rank);
  put(bytes, failure.code);
  put(bytes, failure.reason.size());
  for (const detail::MessagePart& part : failure.reason) {
    put(bytes, part.term);
    put(bytes, part.number);
    put(bytes, part.text.size());
    for (const char letter : part.text) put(bytes, static_cast<unsigned char>(letter));
  }
  return bytes;
}

Failure to_failure(const Bytes& bytes) {
  Reader reader(bytes);
  Failure failure{reader.next<int>(), reader.next<ErrorCode>(), {}};
  for (auto parts = reader.next(); parts > 0; --parts) {
    detail::MessagePart part{reader.next<Term>(), reader.next()};
    for (auto letters = reader.next(); letters > 0; --letters) part.text += reader.next<char>();
    failure.reason.push_back(std::move(part));
  }
  return failure;
}

std::vector<Dimension> dimensions_of(MPI_Comm cartesian, int count) {
  int ranks[max_rank] = {};
  int periodic[max_rank] = {};
  int coordinates[max_rank] = {};
  check(MPI_Cart_get(cartesian, count, ranks, periodic, coordinates), "MPI_Cart_get");
  std::vector<Dimension> dimensions;
  dimensions.reserve(max_rank);
  for (int i = 0; i < count; ++i)
    dimensions.push_back({ranks[i], coordinates[i], periodic[i] != 0});
  return dimensions;
}

}  // namespace

Topology topology_of(MPI_Comm communicator) {
  check_running(constructor);
  if (communicator == MPI_COMM_NULL) {
    refuse(constructor, "the communicator is MPI_COMM_NULL; a rank that MPI_Cart_create has left ",
           "out of the grid makes no exchange");
  }
  int is_inter = 0;
  check(MPI_Comm_test_inter(communicator, &is_inter), "MPI_Comm_test_inter");
  if (is_inter != 0) {
    refuse(constructor, "the communicator joins two groups; pass one from MPI_Intercomm_merge");
  }
  int kind = MPI_UNDEFINED;
  check(MPI_Topo_test(communicator, &kind), "MPI_Topo_test");
  if (kind != MPI_CART) {
    Topology topology;
    check(MPI_Comm_rank(communicator, &topology.rank), "MPI_Comm_rank");
    return topology;
  }
  int count = 0;
  check(MPI_Cartdim_get(communicator, &count), "MPI_Cartdim_get");
  if (count > max_rank) {
    refuse(constructor, "the communicator has ", count, " dimensions, but an array has at most ",
           max_rank, " ", Term::axes);
  }
  return cartesian_topology(dimensions_of(communicator, count));
}

Communicator::Communicator(MPI_Comm parent, const Topology& topology, bool wants_window)
    : channel_(parent, wants_window) {
  for (const auto& [direction, rank] : topology.neighbours) channel_->neighbour(rank);
  const std::int64_t own = channel_->rank();
  if (own > 0) parent_ = channel_->neighbour(static_cast<int>((own - 1) / 2)).rank;
  for (const std::int64_t child : {2 * own + 1, 2 * own + 2}) {
    if (child < channel_->size())
      children_.push_back(channel_->neighbour(static_cast<int>(child)).rank);
  }
}

void Communicator::fail(const Error& error) noexcept {
  has_failed_ = true;
  try {
    if (cause_.empty()) cause_ = to_bytes({channel_->rank(), error.code(), reason_of(error)});
  } catch (const std::bad_alloc&) {
    // The neighbours then hear only that it has left.
  }
  channel_->close(cause_);
}

void Communicator::refuse_absence(const char* operation, const Neighbour& absent) {
  if (absent.last_words.empty()) {
    refuse(operation, "rank ", absent.rank, " has dropped its exchange without making this call");
  }
  cause_ = absent.last_words;
  const Failure failure = to_failure(cause_);
  detail::fail(failure.code, operation, "on rank ", failure.rank, ", ", failure.reason);
}

void Communicator::await_call(const char* operation, Neighbour& from) {
  for (Pause pause; from.letters.empty() || from.letters.front().tag != roll_call_tag; pause()) {
    if (from.letters.empty() && from.has_left) refuse_absence(operation, from);
    for (const auto& [rank, other] : channel_->neighbours()) {
      if (other.letters.empty() || other.letters.front().tag < first_run_tag) continue;
      refuse(operation, "rank ", rank, " has started a run instead; this call is collective, so ",
             "every rank makes it, and between the same two runs");
    }
    channel_->look();
  }
  channel_->receive(from, nullptr, nullptr);
  for (Pause pause; !Channel::have_ended(from.receives);) pause();
}

void Communicator::roll_call(const char* operation, Purpose purpose) {
  const auto call = [&](int rank) {
    channel_->send(channel_->neighbour(rank), roll_call_tag, nullptr, 0, nullptr);
  };
  try {
    for (const int child : children_) await_call(operation, channel_->neighbour(child));
    if (parent_) {
      call(*parent_);
      await_call(operation, channel_->neighbour(*parent_));
    }
    for (const int child : children_) call(child);
  } catch (const Error& error) {
    fail(error);
    throw;
  }
  int purposes[2] = {static_cast<int>(purpose), -static_cast<int>(purpose)};
  check(MPI_Allreduce(MPI_IN_PLACE, purposes, 2, MPI_INT, MPI_MIN, channel_->handle()),
        "MPI_Allreduce");
  for (auto& [rank, other] : channel_->neighbours()) Channel::have_ended(other.sends);
  if (purposes[0] == -purposes[1]) return;
  refuse(operation, "the ranks differ in whether they prepare, connect lists or connect parts; ",
         "every rank must make these calls in the same order");
}

void Communicator::share(const char* operation, const std::optional<Error>& error) const {
  constexpr int nobody = INT_MAX;
  MPI_Comm all = channel_->handle();
  int failed = error ? channel_->rank() : nobody;
  check(MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, all), "MPI_Allreduce");
  if (failed == nobody) return;

  Bytes bytes = error ? to_bytes({failed, error->code(), reason_of(*error)}) : Bytes();
  int count = static_cast<int>(bytes.size());
  check(MPI_Bcast(&count, 1, MPI_INT, failed, all), "MPI_Bcast");
  bytes.resize(static_cast<std::size_t>(count));
  check(MPI_Bcast(bytes.data(), count, MPI_BYTE, failed, all), "MPI_Bcast");
  const Failure failure = to_failure(bytes);
  detail::fail(failure.code, operation, "on rank ", failed, ", ", failure.reason);
}

/// A rank does not know who will send to it. So each enters a barrier once its own offers have been
/// taken, and goes on taking others until all have entered (Hoefler, Siebert and Lumsdaine's NBX).
std::map<int, Bytes> Communicator::swap(const std::map<int, Bytes>& offers) const {
  MPI_Comm all = channel_->handle();
  std::vector<Transfer> pending;
  pending.reserve(offers.size() + 1);
  for (const auto& [rank, offer] : offers) {
    pending.push_back({MPI_REQUEST_NULL, nullptr});
    check(MPI_Issend(offer.data(), static_cast<int>(offer.size()), MPI_BYTE, rank, setup_tag, all,
                     &pending.back().request),
          "MPI_Issend");
  }
  std::map<int, Bytes> theirs;
  bool is_in_barrier = false;
  for (Pause pause;; pause()) {
    int has_come = 0;
    MPI_Status status;
    check(MPI_Iprobe(MPI_ANY_SOURCE, setup_tag, all, &has_come, &status), "MPI_Iprobe");
    if (has_come != 0) {
      int count = 0;
      MPI_Get_count(&status, MPI_BYTE, &count);
      Bytes& offer = theirs[status.MPI_SOURCE];
      offer.resize(static_cast<std::size_t>(count));
      check(MPI_Recv(offer.data(), count, MPI_BYTE, status.MPI_SOURCE, setup_tag, all,
                     MPI_STATUS_IGNORE),
            "MPI_Recv");
    } else if (Channel::have_ended(pending)) {
      if (is_in_barrier) return theirs;
      pending.push_back({MPI_REQUEST_NULL, nullptr});
      check(MPI_Ibarrier(all, &pending.back().request), "MPI_Ibarrier");
      is_in_barrier = true;
    }
  }
}

}  // namespace stridefill::mpi
