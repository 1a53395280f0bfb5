#include "case.hpp"

namespace perf::exchange {

using std::size_t;

Quadruple Case::with_field(const Triple& space, int field) const {
  if (interleaved) return {space[0], space[1], space[2], field};
  return {field, space[0], space[1], space[2]};
}

int Case::neighbour(const Triple& steps) const {
  Triple there = coordinates;
  for (size_t axis = 0; axis < 3; ++axis) there[axis] += steps[axis];
  int rank = 0;
  MPI_Cart_rank(grid, there.data(), &rank);
  return rank;
}

/// Each cell holds its number in the undivided array. A ghost that is not yet filled holds -1.
std::vector<double> Case::values(bool with_ghosts) const {
  const auto side = static_cast<size_t>(extent());
  const size_t cells = side * side * side;
  std::vector<double> array(cells * fields);
  for (size_t cell = 0; cell < cells; ++cell) {
    const size_t index[3] = {cell / (side * side), cell / side % side, cell % side};
    double number = 0;
    bool is_ghost = false;
    for (size_t axis = 0; axis < 3; ++axis) {
      const int local = static_cast<int>(index[axis]) - width;
      const int whole = ranks[axis] * interior;
      number = number * whole + (coordinates[axis] * interior + local + whole) % whole;
      is_ghost = is_ghost || local < 0 || local >= interior;
    }
    for (size_t field = 0; field < fields; ++field) {
      array[interleaved ? cell * fields + field : field * cells + cell] =
          is_ghost && !with_ghosts ? -1 : number * fields + static_cast<double>(field);
    }
  }
  return array;
}

std::string Case::name() const {
  return std::to_string(interior) + "-cubed" + (interleaved ? "-interleaved" : "");
}

std::string Case::label() const {
  return std::string("five ") + (interleaved ? "interleaved " : "") + "f64 fields of " +
         std::to_string(interior) + "^3, width 2, periodic, on " + std::to_string(ranks[0]) + "x" +
         std::to_string(ranks[1]) + "x" + std::to_string(ranks[2]) + " ranks";
}

long long Case::ghost_bytes() const {
  const auto cube = [](long long side) { return side * side * side; };
  return (cube(extent()) - cube(interior)) * fields * static_cast<long long>(sizeof(double));
}

}  // namespace perf::exchange
