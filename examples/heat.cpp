// The heat equation on a plate with cold edges, a hot top edge that warms up, and a round obstacle
// held at a fixed temperature. The rows are divided among the MPI ranks; Kokkos gives each rank of
// a node its own GPU. Each step runs one exchange, which also keeps the edges cold, one stencil,
// and one batch for the heater and the obstacle.
// The first rank then solves the problem alone, and the two answers must agree bit for bit.
//
//     mpirun -n 4 heat

#include <algorithm>
#include <array>
#include <cstddef>
#include <iostream>
#include <vector>

#include <stridefill/kokkos.hpp>
#include <stridefill/mpi.hpp>

namespace sf = stridefill;

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Field = Kokkos::View<double**, Kokkos::LayoutRight>;
using Mask = Kokkos::View<bool**, Kokkos::LayoutRight>;

constexpr int plate_rows = 50;
constexpr int columns = 66;  // With the two edges.
constexpr int steps = 200;
constexpr double hottest = 100;
constexpr double obstacle_temperature = 20;

/// One rank's rows of the plate. Its fields have a ghost row above and below them.
struct Strip {
  explicit Strip(MPI_Comm parent) {
    const int periodic = 0;
    MPI_Comm_size(parent, &ranks);
    MPI_Cart_create(parent, 1, &ranks, &periodic, 0, &comm);
    MPI_Comm_rank(comm, &rank);
    first = first_row(rank);
    rows = first_row(rank + 1) - first;
  }
  Strip(const Strip&) = delete;
  Strip& operator=(const Strip&) = delete;
  ~Strip() { MPI_Comm_free(&comm); }

  int first_row(int of_rank) const { return plate_rows * of_rank / ranks; }

  std::size_t rows_with_ghosts() const { return static_cast<std::size_t>(rows) + 2; }

  MPI_Comm comm = MPI_COMM_NULL;
  int rank = 0, ranks = 0, first = 0, rows = 0;
};

Mask obstacle_in(const Strip& strip) {
  Mask mask("obstacle", strip.rows_with_ghosts(), columns);
  const auto host = Kokkos::create_mirror_view(mask);
  for (int i = 1; i <= strip.rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      const int y = strip.first + i - 22;
      const int x = j - 30;
      host(i, j) = x * x + y * y < 64;
    }
  }
  Kokkos::deep_copy(mask, host);
  return mask;
}

void diffuse(const Space& space, const Field& from, const Field& to, int rows) {
  Kokkos::parallel_for(
      "diffuse", Kokkos::RangePolicy<Space, int>(space, 0, rows * (columns - 2)),
      KOKKOS_LAMBDA(int cell) {
        const int i = 1 + cell / (columns - 2);
        const int j = 1 + cell % (columns - 2);
        to(i, j) =
            (from(i, j) + from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1)) / 5;
      });
}

/// A field, with the batch that imposes the heater and the obstacle on it.
struct State {
  State(const Space& space, const Strip& strip, const Mask& obstacle)
      : u("u", strip.rows_with_ghosts(), columns), conditions(space) {
    // Only the first rank's upper ghost row is an edge of the plate.
    const int top = strip.rank == 0 ? 1 : 0;
    heater = conditions.fill_halo(sf::view(u).slice(1, 1, columns - 1), {top, 0}, {0, 0}, 0.0);
    conditions.masked_fill(u, obstacle, obstacle_temperature);
  }

  Field u;
  sf::Batch conditions;
  sf::Batch::Entry heater{};
};

/// The whole plate after the last step, on the communicator's first rank.
std::vector<double> solve(MPI_Comm comm) {
  const Space space;
  const Strip strip(comm);
  const Mask obstacle = obstacle_in(strip);
  std::array<State, 2> states = {State(space, strip, obstacle), State(space, strip, obstacle)};

  // The top edge is skipped, and so left to the heater.
  const sf::Side cold = sf::Side::constant(0.0);
  sf::HaloExchange exchange(space, strip.comm);
  const auto edges = sf::Boundary().high(0, cold).both(1, cold);

  for (int step = 1; step <= steps; ++step) {
    exchange.run(sf::Halo(states[0].u, {1, 1}, edges));
    diffuse(space, states[0].u, states[1].u, strip.rows);
    states[1].conditions.set_value(states[1].heater, hottest * step / steps);
    states[1].conditions.run();
    std::swap(states[0], states[1]);
  }

  std::vector<int> counts;
  std::vector<int> starts;
  for (int rank = 0; rank < strip.ranks; ++rank) {
    starts.push_back(strip.first_row(rank) * columns);
    counts.push_back(strip.first_row(rank + 1) * columns - starts.back());
  }
  const auto mine = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), states[0].u);
  std::vector<double> plate(std::size_t{plate_rows} * columns);
  MPI_Gatherv(&mine(1, 0), strip.rows * columns, MPI_DOUBLE, plate.data(), counts.data(),
              starts.data(), MPI_DOUBLE, 0, strip.comm);
  return plate;
}

bool run() {
  const Strip world(MPI_COMM_WORLD);
  if (world.ranks > plate_rows) {
    if (world.rank == 0) std::cerr << "heat: at most " << plate_rows << " ranks\n";
    return false;
  }
  const std::vector<double> plate = solve(MPI_COMM_WORLD);
  if (world.rank != 0) return true;

  const bool agrees = plate == solve(MPI_COMM_SELF);
  const double warmest = *std::max_element(plate.begin(), plate.end());
  const double in_obstacle = plate[21 * columns + 30];
  std::cout << world.ranks << " ranks " << (agrees ? "agree" : "DISAGREE") << " with one; warmest "
            << warmest << ", obstacle " << in_obstacle << '\n';
  return agrees && warmest > hottest / 2 && warmest < hottest &&
         in_obstacle == obstacle_temperature;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool succeeded = false;
  {
    const sf::ScopeGuard guard(argc, argv);
    succeeded = run();
  }
  MPI_Finalize();
  return succeeded ? 0 : 1;
}
