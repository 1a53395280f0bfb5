#include "ranks.hpp"

namespace stridefill::test {

Settings& settings() {
  static Settings chosen;
  return chosen;
}

ExchangeOptions options_for(int turn) {
  const bool is_even = rank_in(MPI_COMM_WORLD) % 2 == 0;
  return ExchangeOptions()
      .gpu_aware(settings().gpu_aware)
      .shared_memory(turn % 3 == 0 || (turn % 3 == 2 && is_even));
}

int rank_in(MPI_Comm communicator) {
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  return rank;
}

int size_of(MPI_Comm communicator) {
  int size = 0;
  MPI_Comm_size(communicator, &size);
  return size;
}

void on_every_count_of_ranks(const std::function<void(MPI_Comm)>& body) {
  const int rank = rank_in(MPI_COMM_WORLD);
  for (int cut = 0; cut <= size_of(MPI_COMM_WORLD) / 2; ++cut) {
    MPI_Comm group = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < cut ? 0 : 1, rank, &group);
    body(group);
    MPI_Comm_free(&group);
  }
}

Grid::Grid(const std::vector<int>& ranks, const std::vector<int>& periodic, MPI_Comm parent)
    : dimensions_(static_cast<int>(ranks.size())) {
  MPI_Cart_create(parent, dimensions_, ranks.data(), periodic.data(), 0, &handle_);
}

Grid::~Grid() {
  if (has_this_rank()) MPI_Comm_free(&handle_);
}

std::vector<int> Grid::coordinates() const {
  std::vector<int> list(static_cast<std::size_t>(dimensions_));
  MPI_Cart_coords(handle_, rank(), dimensions_, list.data());
  return list;
}

std::vector<double> Ring::untouched(double first) const {
  const double own = 10 * rank + first;
  return {-1, own, own + 1, own + 2, own + 3, -1};
}

std::vector<double> Ring::exchanged(double first) const {
  std::vector<double> values = untouched(first);
  values.front() = 10 * ((rank + ranks - 1) % ranks) + first + 3;
  values.back() = 10 * ((rank + 1) % ranks) + first;
  return values;
}

Buffer<double> Ring::new_array(double first) const {
  Buffer<double> array(queue(), {6});
  array.upload(untouched(first));
  return array;
}

}  // namespace stridefill::test
