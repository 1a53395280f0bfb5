#include "mesh.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace perf::exchange {
namespace {

using std::size_t;

/// The numbers are shuffled within stretches of so many cells.
constexpr std::ptrdiff_t shuffled_cells = 256;

/// The number of each cell of a cube, in row-major order. It is the same on every rank.
std::vector<int> numbering(int cells) {
  std::vector<int> numbers(static_cast<size_t>(cells));
  std::iota(numbers.begin(), numbers.end(), 0);
  std::minstd_rand engine;  // NOLINT(cert-msc32-c,cert-msc51-cpp): all ranks shuffle alike.
  for (auto first = numbers.begin(); first != numbers.end();) {
    const auto last = first + std::min(shuffled_cells, numbers.end() - first);
    std::shuffle(first, last, engine);
    first = last;
  }
  return numbers;
}

/// Whether the neighbour so many steps away touches this cell of a cube.
bool touches(const Triple& steps, int cell, int side) {
  for (size_t axis = 3; axis-- > 0; cell /= side) {
    if (steps[axis] != 0 && cell % side != (steps[axis] < 0 ? 0 : side - 1)) return false;
  }
  return true;
}

/// Calls `set(number, first)` for each number of a cell, where `first` is what it holds at first on
/// a rank that has it as the cell `index`.
template <class Set>
void for_each_value(const Mesh& mesh, std::vector<double>& array, int cell, int rank, int index,
                    const Set& set) {
  const auto values = static_cast<size_t>(mesh.values);
  for (size_t value = 0; value < values; ++value) {
    set(array[static_cast<size_t>(cell) * values + value],
        (1.0 * rank * mesh.owned + index) * mesh.values + static_cast<double>(value));
  }
}

void assign(double& number, double value) { number = value; }

}  // namespace

Mesh::Mesh(const Ranks& grid, int cells_on_side, int values_per_cell, bool is_reduced)
    : ranks(grid),
      side(cells_on_side),
      values(values_per_cell),
      reduces(is_reduced),
      owned(side * side * side),
      cells(owned) {
  const std::vector<int> numbers = numbering(owned);
  for (int direction = 0; direction < directions; ++direction) {
    const Triple steps = steps_of(direction);
    const auto is_cut = [&](size_t axis) { return steps[axis] == 0 || ranks.counts[axis] > 1; };
    if (direction == centre || !is_cut(0) || !is_cut(1) || !is_cut(2)) continue;
    Link& ahead = links[ranks.neighbour(steps)];
    Link& behind = links[ranks.neighbour(steps_of(directions - 1 - direction))];
    for (int cell = 0; cell < owned; ++cell) {
      if (!touches(steps, cell, side)) continue;
      ahead.sent.push_back(numbers[static_cast<size_t>(cell)]);
      behind.owners.push_back(numbers[static_cast<size_t>(cell)]);
    }
  }
  for (auto& [rank, link] : links) {
    std::sort(link.sent.begin(), link.sent.end());
    std::sort(link.owners.begin(), link.owners.end());
    link.first_ghost = cells;
    cells += static_cast<int>(link.owners.size());
  }
}

std::vector<double> Mesh::before() const {
  std::vector<double> array(static_cast<size_t>(cells) * static_cast<size_t>(values));
  for (int cell = 0; cell < owned; ++cell)
    for_each_value(*this, array, cell, ranks.own, cell, assign);
  for (const auto& [rank, link] : links) {
    int ghost = link.first_ghost;
    for (const int owner : link.owners)
      for_each_value(*this, array, ghost++, ranks.own, owner, assign);
  }
  return array;
}

std::vector<double> Mesh::after() const {
  std::vector<double> array = before();
  const auto add = [](double& number, double value) { number += value; };
  for (const auto& [rank, link] : links) {
    if (reduces) {
      for (const int cell : link.sent) for_each_value(*this, array, cell, rank, cell, add);
      continue;
    }
    int ghost = link.first_ghost;
    for (const int owner : link.owners) for_each_value(*this, array, ghost++, rank, owner, assign);
  }
  return array;
}

std::string Mesh::name() const {
  return std::to_string(owned) + "-cells-of-" + std::to_string(values);
}

std::string Mesh::label() const {
  return std::to_string(owned) + " cells and " + std::to_string(cells - owned) + " ghosts of " +
         std::to_string(values) + " f64, by lists, " + ranks.label();
}

long long Mesh::ghost_bytes() const {
  return static_cast<long long>(sizeof(double)) * (cells - owned) * values;
}

}  // namespace perf::exchange
