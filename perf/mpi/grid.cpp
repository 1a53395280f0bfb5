#include "grid.hpp"

#include <cmath>

namespace perf::exchange {
namespace {

using std::size_t;

/// Calls `visit(number, indices, field)` in the order of memory. The indices count from the first
/// cell of the interior.
template <class Visit>
void for_each_number(const Cube& cube, bool is_interleaved, double* number, const Visit& visit) {
  const int end = cube.interior + width;
  for (int outer = 0; outer < (is_interleaved ? 1 : fields); ++outer) {
    for (int z = -width; z < end; ++z) {
      for (int y = -width; y < end; ++y) {
        for (int x = -width; x < end; ++x) {
          for (int inner = 0; inner < (is_interleaved ? fields : 1); ++inner)
            visit(*number++, Triple{z, y, x}, outer + inner);
        }
      }
    }
  }
}

}  // namespace

void Cube::append_numbers(const Triple& place, const Triple& cubes, bool is_interleaved,
                          bool is_filled, std::vector<double>& array) const {
  const size_t first = array.size();
  array.resize(first + static_cast<size_t>(cells()) * fields);
  const auto set = [&](double& number, const Triple& indices, int field) {
    double cell = 0;
    bool is_ghost = false;
    for (size_t axis = 0; axis < 3; ++axis) {
      const int whole = cubes[axis] * interior;
      const int index = place[axis] * interior + indices[axis];
      cell = cell * whole + (index < 0 ? index + whole : (index < whole ? index : index - whole));
      is_ghost = is_ghost || indices[axis] < 0 || indices[axis] >= interior;
    }
    number = is_ghost && !is_filled ? -1 : cell * fields + field;
  };
  for_each_number(*this, is_interleaved, &array[first], set);
}

Quadruple Grid::with_field(const Triple& space, int field) const {
  if (is_interleaved) return {space[0], space[1], space[2], field};
  return {field, space[0], space[1], space[2]};
}

std::vector<double> Grid::before() const {
  std::vector<double> array;
  append_numbers(ranks.coordinates, ranks.counts, is_interleaved, reduces, array);
  return array;
}

std::vector<double> Grid::after() const {
  std::vector<double> array;
  append_numbers(ranks.coordinates, ranks.counts, is_interleaved, true, array);
  // Each ghost holds its owner's number, so a sum multiplies that by the count of its copies.
  const auto add_copies = [&](double& number, const Triple& indices, int /*field*/) {
    for (const int index : indices) {
      number *= 1 + (index < width ? 1 : 0) + (index >= interior - width ? 1 : 0);
      if (index < 0 || index >= interior) number = std::nan("");
    }
  };
  if (reduces) for_each_number(*this, is_interleaved, array.data(), add_copies);
  return array;
}

std::string Grid::name() const {
  return std::to_string(interior) + "-cubed" + (is_interleaved ? "-interleaved" : "");
}

std::string Grid::label() const {
  return std::string("five ") + (is_interleaved ? "interleaved " : "") + "f64 fields of " +
         std::to_string(interior) + "^3, width 2, periodic, " + ranks.label();
}

}  // namespace perf::exchange
