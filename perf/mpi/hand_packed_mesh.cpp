#include <cstring>

#include "contender.hpp"

namespace perf::exchange {
namespace {

using std::size_t;

/// A cell has `Values` numbers, or with 0 as many as the mesh says.
template <size_t Values>
class Gathers {
 public:
  explicit Gathers(const Mesh& mesh) : mesh_(mesh), array_(mesh.before()) {
    for (const auto& [rank, link] : mesh_.links) {
      neighbours_.push_back({rank, &link.sent, std::vector<double>(link.sent.size() * values()),
                             &array_[static_cast<size_t>(link.first_ghost) * values()],
                             static_cast<int>(link.owners.size() * values())});
    }
    requests_.resize(2 * neighbours_.size());
  }

  void run() { mesh_.reduces ? reduce() : fill(); }
  std::vector<double> array() const { return array_; }

 private:
  struct Neighbour {
    int rank;
    const std::vector<int>* cells;
    std::vector<double> packed;
    double* ghosts;
    int ghost_numbers;
  };

  size_t values() const { return Values > 0 ? Values : static_cast<size_t>(mesh_.values); }

  void fill() {
    MPI_Request* request = requests_.data();
    for (Neighbour& from : neighbours_) {
      MPI_Irecv(from.ghosts, from.ghost_numbers, MPI_DOUBLE, from.rank, tag, mesh_.ranks.grid,
                request++);
    }
    const size_t count = values();
    const double* const cells = array_.data();
    for (Neighbour& to : neighbours_) {
      double* packed = to.packed.data();
      for (const int cell : *to.cells) {
        std::memcpy(packed, cells + static_cast<size_t>(cell) * count, count * sizeof(double));
        packed += count;
      }
      MPI_Isend(to.packed.data(), static_cast<int>(to.packed.size()), MPI_DOUBLE, to.rank, tag,
                mesh_.ranks.grid, request++);
    }
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }

  /// The neighbours are added in a fixed order, each as soon as it has come.
  void reduce() {
    MPI_Request* request = requests_.data();
    for (Neighbour& from : neighbours_) {
      MPI_Irecv(from.packed.data(), static_cast<int>(from.packed.size()), MPI_DOUBLE, from.rank,
                tag, mesh_.ranks.grid, request++);
    }
    for (Neighbour& to : neighbours_)
      MPI_Isend(to.ghosts, to.ghost_numbers, MPI_DOUBLE, to.rank, tag, mesh_.ranks.grid, request++);
    request = requests_.data();
    const size_t count = values();
    for (const Neighbour& from : neighbours_) {
      MPI_Wait(request++, MPI_STATUS_IGNORE);
      const double* __restrict packed = from.packed.data();
      for (const int cell : *from.cells) {
        double* __restrict owner = array_.data() + static_cast<size_t>(cell) * count;
        for (size_t i = 0; i < count; ++i) owner[i] += *packed++;
      }
    }
    MPI_Waitall(static_cast<int>(neighbours_.size()), request, MPI_STATUSES_IGNORE);
  }

  static constexpr int tag = 0;

  Mesh mesh_;
  std::vector<double> array_;
  std::vector<Neighbour> neighbours_;
  std::vector<MPI_Request> requests_;
};

}  // namespace

Contender hand_packed_peer(const Mesh& mesh) {
  constexpr const char* name = "hand-packed";
  return mesh.values == 1 ? contender_of<Gathers<1>>(name, mesh)
                          : contender_of<Gathers<0>>(name, mesh);
}

}  // namespace perf::exchange
