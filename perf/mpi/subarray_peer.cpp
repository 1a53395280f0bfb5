#include <memory>

#include "contender.hpp"

namespace perf::exchange {
namespace {

constexpr int directions = 27;
constexpr int centre = directions / 2;

class Subarrays {
 public:
  explicit Subarrays(const Case& problem) : array(problem.before()) {
    // A message's tag is the direction in which it travels.
    for (int direction = 0; direction < directions; ++direction) {
      if (direction == centre) continue;
      MPI_Recv_init(array.data(), 1, type_of(problem, direction, &Case::first_received),
                    problem.neighbour(steps_of(direction)), directions - 1 - direction,
                    problem.grid, &requests_.emplace_back());
    }
    for (int direction = 0; direction < directions; ++direction) {
      if (direction == centre) continue;
      MPI_Send_init(array.data(), 1, type_of(problem, direction, &Case::first_sent),
                    problem.neighbour(steps_of(direction)), direction, problem.grid,
                    &requests_.emplace_back());
    }
  }

  Subarrays(const Subarrays&) = delete;
  Subarrays& operator=(const Subarrays&) = delete;

  ~Subarrays() {
    for (MPI_Request& request : requests_) MPI_Request_free(&request);
    for (MPI_Datatype& type : types_) MPI_Type_free(&type);
  }

  void run() {
    const auto count = static_cast<int>(requests_.size());
    MPI_Startall(count, requests_.data());
    MPI_Waitall(count, requests_.data(), MPI_STATUSES_IGNORE);
  }

  std::vector<double> array;

 private:
  static Triple steps_of(int direction) {
    return {direction / 9 - 1, direction / 3 % 3 - 1, direction % 3 - 1};
  }

  MPI_Datatype type_of(const Case& problem, int direction, int (Case::*first)(int) const) {
    const Triple steps = steps_of(direction);
    Triple lengths{};
    Triple starts{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      lengths[axis] = problem.length(steps[axis]);
      starts[axis] = (problem.*first)(steps[axis]);
    }
    MPI_Datatype& type = types_.emplace_back();
    MPI_Type_create_subarray(4, problem.extents().data(),
                             problem.with_field(lengths, fields).data(),
                             problem.with_field(starts, 0).data(), MPI_ORDER_C, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
  }

  std::vector<MPI_Datatype> types_;
  std::vector<MPI_Request> requests_;
};

}  // namespace

Contender subarray_peer(const Case& problem) {
  const auto peer = std::make_shared<Subarrays>(problem);
  return {"MPI subarrays", [peer] { peer->run(); }, [peer] { return peer->array; }};
}

}  // namespace perf::exchange
