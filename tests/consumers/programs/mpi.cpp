// Uses stridefill::mpi, and through it MPI's own header and library, on one rank that is its own
// neighbour.
#include <stridefill/mpi.hpp>

#include <vector>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int one = 1;
  MPI_Comm ring = MPI_COMM_NULL;
  MPI_Cart_create(MPI_COMM_SELF, 1, /*dims=*/&one, /*periods=*/&one, /*reorder=*/0, &ring);
  std::vector<int> array{0, 7, 8, 0};
  {
    stridefill::HaloExchange exchange(stridefill::host_queue(), ring);
    exchange.run(stridefill::Halo(stridefill::view(array.data(), {4}), {1}));
  }
  MPI_Comm_free(&ring);
  MPI_Finalize();
  return array == std::vector<int>{8, 7, 8, 7} ? 0 : 1;
}
