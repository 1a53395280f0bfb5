#include "communicator.hpp"

#include <climits>
#include <string>

#include "runtime.hpp"

namespace stridefill::mpi {
namespace {

constexpr const char* constructor = "HaloExchange";

std::vector<Dimension> dimensions_of(MPI_Comm cartesian) {
  if (cartesian == MPI_COMM_NULL) {
    refuse(constructor, "the communicator is MPI_COMM_NULL; a rank that MPI_Cart_create has left ",
           "out of the grid makes no exchange");
  }
  int kind = MPI_UNDEFINED;
  check(MPI_Topo_test(cartesian, &kind), "MPI_Topo_test");
  if (kind != MPI_CART) {
    refuse(constructor, "the communicator is not Cartesian; pass one from MPI_Cart_create");
  }
  int count = 0;
  check(MPI_Cartdim_get(cartesian, &count), "MPI_Cartdim_get");
  if (count > max_rank) {
    refuse(constructor, "the communicator has ", count, " dimensions, but an array has at most ",
           max_rank, " ", Term::axes);
  }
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

std::vector<Direction> directions_to_neighbours(const std::vector<Dimension>& dimensions) {
  std::vector<Direction> directions{Direction{}};
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    const std::vector<Direction> so_far = directions;
    for (const int side : {low, high}) {
      if (!dimensions[i].has_neighbour(side)) continue;
      for (Direction direction : so_far) {
        direction[i] = side == low ? -1 : 1;
        directions.push_back(direction);
      }
    }
  }
  directions.erase(directions.begin());
  return directions;
}

Topology topology_of(MPI_Comm cartesian) {
  check_running(constructor);
  Topology topology;
  topology.dimensions = dimensions_of(cartesian);
  check(MPI_Comm_rank(cartesian, &topology.rank), "MPI_Comm_rank");
  for (const Direction& direction : directions_to_neighbours(topology.dimensions)) {
    int coordinates[max_rank] = {};
    for (std::size_t i = 0; i < topology.dimensions.size(); ++i) {
      coordinates[i] = topology.dimensions[i].coordinate + direction[i];  // MPI wraps it round.
    }
    check(MPI_Cart_rank(cartesian, coordinates, &topology.neighbours[direction]), "MPI_Cart_rank");
  }
  return topology;
}

std::set<int> neighbouring_ranks(const Topology& topology) {
  std::set<int> ranks;
  for (const auto& [direction, rank] : topology.neighbours) ranks.insert(rank);
  return ranks;
}

}  // namespace

Communicator::Communicator(MPI_Comm cartesian)
    : topology_(topology_of(cartesian)),
      link_(Link::open(cartesian, neighbouring_ranks(topology_))) {}

void Communicator::share(const char* operation, const std::optional<Error>& error) const {
  constexpr int nobody = INT_MAX;
  int failed = error ? topology_.rank : nobody;
  check(MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, handle()), "MPI_Allreduce");
  if (failed == nobody) return;

  const auto broadcast = [&](void* data, std::size_t bytes) {
    check(MPI_Bcast(data, static_cast<int>(bytes), MPI_BYTE, failed, handle()), "MPI_Bcast");
  };
  const auto broadcast_size = [&](auto& list) {
    std::size_t size = list.size();
    broadcast(&size, sizeof size);
    list.resize(size);
  };
  ErrorCode code = error ? error->code() : ErrorCode::invalid_argument;
  detail::Message reason = error ? reason_of(*error) : detail::Message();
  broadcast(&code, sizeof code);
  broadcast_size(reason);
  for (detail::MessagePart& part : reason) {
    broadcast(&part.term, sizeof part.term);
    broadcast(&part.number, sizeof part.number);
    broadcast_size(part.text);
    broadcast(part.text.data(), part.text.size());
  }
  fail(code, operation, "on rank ", failed, ", ", reason);
}

std::map<int, std::vector<std::int64_t>> Communicator::swap_with_neighbours(
    const std::vector<std::int64_t>& words) const {
  constexpr int tag = 0;
  std::map<int, std::vector<std::int64_t>> theirs;
  for (const int rank : neighbouring_ranks(topology_)) theirs[rank] = {};

  std::vector<MPI_Request> sends;
  sends.reserve(theirs.size());
  for (const auto& [rank, unread] : theirs) {
    check(MPI_Isend(words.data(), static_cast<int>(words.size()), MPI_INT64_T, rank, tag, handle(),
                    &sends.emplace_back()),
          "MPI_Isend");
  }
  for (auto& [rank, received] : theirs) {
    MPI_Status status;
    int count = 0;
    check(MPI_Probe(rank, tag, handle(), &status), "MPI_Probe");
    check(MPI_Get_count(&status, MPI_INT64_T, &count), "MPI_Get_count");
    received.resize(static_cast<std::size_t>(count));
    check(MPI_Recv(received.data(), count, MPI_INT64_T, rank, tag, handle(), MPI_STATUS_IGNORE),
          "MPI_Recv");
  }
  for (MPI_Request& send : sends) check(MPI_Wait(&send, MPI_STATUS_IGNORE), "MPI_Wait");
  return theirs;
}

}  // namespace stridefill::mpi
