#include "contender.hpp"

namespace perf::exchange {
namespace {

class Subarrays {
 public:
  explicit Subarrays(const Grid& grid) : array_(grid.before()) {
    // A message's tag is the direction in which it travels.
    for (int direction = 0; direction < directions; ++direction) {
      if (direction == centre) continue;
      MPI_Recv_init(array_.data(), 1, type_of(grid, direction, &Cube::first_received),
                    grid.ranks.neighbour(steps_of(direction)), directions - 1 - direction,
                    grid.ranks.grid, &requests_.emplace_back());
    }
    for (int direction = 0; direction < directions; ++direction) {
      if (direction == centre) continue;
      MPI_Send_init(array_.data(), 1, type_of(grid, direction, &Cube::first_sent),
                    grid.ranks.neighbour(steps_of(direction)), direction, grid.ranks.grid,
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

  std::vector<double> array() const { return array_; }

 private:
  MPI_Datatype type_of(const Grid& grid, int direction, int (Cube::*first)(int) const) {
    const Triple steps = steps_of(direction);
    Triple lengths{};
    Triple starts{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      lengths[axis] = grid.length(steps[axis]);
      starts[axis] = (grid.*first)(steps[axis]);
    }
    MPI_Datatype& type = types_.emplace_back();
    MPI_Type_create_subarray(4, grid.extents().data(), grid.with_field(lengths, fields).data(),
                             grid.with_field(starts, 0).data(), MPI_ORDER_C, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
  }

  std::vector<double> array_;
  std::vector<MPI_Datatype> types_;
  std::vector<MPI_Request> requests_;
};

}  // namespace

Contender subarray_peer(const Grid& grid) { return contender_of<Subarrays>("MPI subarrays", grid); }

}  // namespace perf::exchange
