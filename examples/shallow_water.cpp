// A wave in a square basin with an island, by the shallow-water equations: finite volumes with
// Rusanov's flux. The basin is divided among a 2-D grid of MPI ranks. One exchange brings the
// neighbours' cells and makes the walls reflect, and the inner cells are computed while it travels.
// The first rank then solves the problem alone: the two answers must agree bit for bit, and no
// water may have been lost.
//
//     mpirun -n 4 shallow_water [CELLS [PICTURE.ppm]]

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include <stridefill/kokkos.hpp>
#include <stridefill/mpi.hpp>

namespace sf = stridefill;

namespace {

using Space = Kokkos::DefaultExecutionSpace;
/// The channels are the depth, and the momenta along axis 0 and axis 1.
using State = Kokkos::View<double** [3], Kokkos::LayoutRight>;
using Mask = Kokkos::View<bool**, Kokkos::LayoutRight>;

constexpr int depth = 0;
constexpr int channel_count = 3;
// The basin's side, its depth at rest and gravity are all 1, so waves travel at about 1.
constexpr double duration = 0.62;
constexpr double time_step_per_cell_width = 0.35;

/// The cells of one axis from `begin` up to `end`.
struct Range {
  int begin;
  int end;
};

/// One rank's part of the basin. Its arrays have one ghost on each side, so its cell 1 is the
/// basin's cell `first`.
struct Block {
  Block(MPI_Comm parent, int basin_cells) : cells(basin_cells) {
    int ranks = 0;
    int shape[2] = {0, 0};
    int periodic[2] = {0, 0};
    int place[2] = {0, 0};
    MPI_Comm_size(parent, &ranks);
    MPI_Dims_create(ranks, 2, shape);
    MPI_Cart_create(parent, 2, shape, periodic, 0, &grid);
    MPI_Cart_get(grid, 2, shape, periodic, place);
    for (const int axis : {0, 1}) {
      first[axis] = cells * place[axis] / shape[axis];
      count[axis] = cells * (place[axis] + 1) / shape[axis] - first[axis];
    }
  }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { MPI_Comm_free(&grid); }

  std::size_t extent(int axis) const { return static_cast<std::size_t>(count[axis]) + 2; }

  /// The square of the distance from a cell's centre to a point, in units of `radius`.
  double distance_squared(int i, int j, double y, double x, double radius) const {
    const double dy = (first[0] + i - 0.5) / cells - y;
    const double dx = (first[1] + j - 0.5) / cells - x;
    return (dy * dy + dx * dx) / (radius * radius);
  }

  MPI_Comm grid = MPI_COMM_NULL;
  int cells;
  int first[2] = {};
  int count[2] = {};
};

/// Still water with a hump in one corner, and the island.
void set_up(const Block& block, const State& water, const Mask& land) {
  const auto host_water = Kokkos::create_mirror_view(water);
  const auto host_land = Kokkos::create_mirror_view(land);
  for (int i = 1; i <= block.count[0]; ++i) {
    for (int j = 1; j <= block.count[1]; ++j) {
      const double hump = std::max(1 - block.distance_squared(i, j, 0.3, 0.25, 0.07), 0.0);
      host_water(i, j, depth) = 1 + 0.4 * hump * hump;
      host_land(i, j) = block.distance_squared(i, j, 0.55, 0.58, 0.11) < 1;
    }
  }
  Kokkos::deep_copy(water, host_water);
  Kokkos::deep_copy(land, host_land);
  sf::masked_fill(Space(), sf::channels(water), land, 0.0);
}

/// What a cell holds, or what flows through a face.
struct Amounts {
  double of[channel_count];
};

/// The flux along `axis` between two cells, `before` and `after`.
KOKKOS_INLINE_FUNCTION Amounts flux(const Amounts& before, const Amounts& after, int axis) {
  const int across = 1 + axis;
  const double velocity_before = before.of[across] / before.of[depth];
  const double velocity_after = after.of[across] / after.of[depth];
  const double fastest = fmax(fabs(velocity_before) + sqrt(before.of[depth]),
                              fabs(velocity_after) + sqrt(after.of[depth]));
  Amounts flow{};
  for (int c = 0; c < channel_count; ++c) {
    const double carried = c == depth
                               ? before.of[across] + after.of[across]
                               : before.of[c] * velocity_before + after.of[c] * velocity_after;
    flow.of[c] = (carried - fastest * (after.of[c] - before.of[c])) / 2;
  }
  flow.of[across] += (before.of[depth] * before.of[depth] + after.of[depth] * after.of[depth]) / 4;
  return flow;
}

/// One time step of a rectangle of cells.
struct Step {
  KOKKOS_FUNCTION Amounts at(int i, int j) const {
    return {{now(i, j, 0), now(i, j, 1), now(i, j, 2)}};
  }

  /// The next cell along an axis. The shore reflects as a wall does.
  KOKKOS_FUNCTION Amounts beside(int i, int j, int axis, int step) const {
    const int next_i = axis == 0 ? i + step : i;
    const int next_j = axis == 1 ? j + step : j;
    if (!land(next_i, next_j)) return at(next_i, next_j);
    Amounts image = at(i, j);
    image.of[1 + axis] = -image.of[1 + axis];
    return image;
  }

  KOKKOS_FUNCTION void operator()(int cell) const {
    const int i = rows.begin + cell / (columns.end - columns.begin);
    const int j = columns.begin + cell % (columns.end - columns.begin);
    if (land(i, j)) return;
    const Amounts own = at(i, j);
    Amounts result = own;
    for (int axis = 0; axis < 2; ++axis) {
      const Amounts in = flux(beside(i, j, axis, -1), own, axis);
      const Amounts out = flux(own, beside(i, j, axis, 1), axis);
      for (int c = 0; c < channel_count; ++c) {
        result.of[c] += time_step_per_cell_width * (in.of[c] - out.of[c]);
      }
    }
    for (int c = 0; c < channel_count; ++c) next(i, j, c) = result.of[c];
  }

  State now;
  State next;
  Mask land;
  Range rows;
  Range columns;
};

/// The whole basin, row by row and with its channels, on the block's first rank.
std::vector<double> gather(const Block& block, const State& water) {
  const auto cells = static_cast<std::size_t>(block.cells);
  std::vector<double> own(cells * cells * channel_count);
  sf::download(Space(),
               sf::view(own.data(), {cells, cells, channel_count})
                   .slice(0, block.first[0], block.first[0] + block.count[0])
                   .slice(1, block.first[1], block.first[1] + block.count[1]),
               sf::view(water).slice(0, 1, 1 + block.count[0]).slice(1, 1, 1 + block.count[1]));
  // Each rank has zeros outside its own block.
  std::vector<double> basin(own.size());
  MPI_Reduce(own.data(), basin.data(), static_cast<int>(own.size()), MPI_UINT64_T, MPI_BOR, 0,
             block.grid);
  return basin;
}

struct Solution {
  std::vector<double> first;
  std::vector<double> last;
};

Solution solve(MPI_Comm communicator, int cells) {
  const Space space;
  const Block block(communicator, cells);
  State now("water", block.extent(0), block.extent(1));
  State next("water", block.extent(0), block.extent(1));
  const Mask land("land", block.extent(0), block.extent(1));
  set_up(block, now, land);
  const std::vector<double> first = gather(block, now);

  // A wall mirrors the water, and turns round the momentum across it.
  const auto walls = sf::Boundary()
                         .both(0, sf::Side::mirror().negating({1}))
                         .both(1, sf::Side::mirror().negating({2}))
                         .without_corners();
  sf::HaloExchange exchange(space, block.grid);
  exchange.run(sf::Halo(land, {1, 1}, false));

  const auto advance = [&](Range rows, Range columns) {
    const int count = std::max(rows.end - rows.begin, 0) * std::max(columns.end - columns.begin, 0);
    Kokkos::parallel_for("step", Kokkos::RangePolicy<Space, int>(space, 0, count),
                         Step{now, next, land, rows, columns});
  };
  const int last_row = block.count[0];
  const int last_column = block.count[1];
  const auto steps = static_cast<int>(duration * cells / time_step_per_cell_width);
  for (int step = 0; step < steps; ++step) {
    exchange.start(sf::Halo(sf::channels(now), {1, 1}, walls));
    advance({2, last_row}, {2, last_column});  // These cells read no ghost.
    exchange.finish();
    for (const int row : {1, last_row}) advance({row, row + 1}, {1, last_column + 1});
    for (const int column : {1, last_column}) advance({2, last_row}, {column, column + 1});
    std::swap(now, next);
  }
  return {first, gather(block, now)};
}

double mass_of(const std::vector<double>& basin) {
  long double mass = 0;
  for (std::size_t at = depth; at < basin.size(); at += channel_count) mass += basin[at];
  return static_cast<double>(mass);
}

/// Writes a PPM image: troughs are dark blue, crests are white, and the island is sand.
bool draw(const std::vector<double>& basin, int cells, const std::string& path) {
  constexpr double trough[] = {8, 40, 100};
  constexpr double level[] = {40, 120, 190};
  constexpr double crest[] = {245, 252, 255};
  constexpr double sand[] = {214, 190, 130};
  constexpr double full_height = 0.015;
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << cells << ' ' << cells << "\n255\n";
  for (std::size_t at = depth; at < basin.size(); at += channel_count) {
    const double height = std::clamp((basin[at] - 1) / full_height, -1.0, 1.0);
    for (int c = 0; c < 3; ++c) {
      const double extreme = height < 0 ? trough[c] : crest[c];
      const double colour =
          basin[at] == 0 ? sand[c] : level[c] + (extreme - level[c]) * fabs(height);
      file.put(static_cast<char>(static_cast<unsigned char>(colour)));
    }
  }
  file.close();
  if (!file) std::cerr << "shallow_water: cannot write " << path << '\n';
  return file.good();
}

bool run(const std::vector<std::string>& arguments) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  char* rest = nullptr;
  const std::string given = arguments.empty() ? "256" : arguments[0];
  const long cells = std::strtol(given.c_str(), &rest, 10);
  if (*rest != '\0' || cells < std::max(16, ranks) || cells > 8192 || arguments.size() > 2) {
    if (rank == 0) {
      std::cerr << "usage: shallow_water [CELLS [PICTURE.ppm]], with " << std::max(16, ranks)
                << " to 8192 cells along a side\n";
    }
    return false;
  }
  const int side = static_cast<int>(cells);
  const auto [first, last] = solve(MPI_COMM_WORLD, side);
  if (rank != 0) return true;

  const std::vector<double> alone = ranks == 1 ? last : solve(MPI_COMM_SELF, side).last;
  const bool agrees = std::memcmp(last.data(), alone.data(), last.size() * sizeof(double)) == 0;
  const double drift = fabs(mass_of(last) / mass_of(first) - 1);
  std::cout << ranks << " ranks " << (agrees ? "agree" : "DISAGREE")
            << " with one; the mass has changed by " << drift << " of itself\n";
  const std::string picture = arguments.size() == 2 ? arguments[1] : "shallow_water.ppm";
  return draw(last, side, picture) && agrees && last != first && drift < 1e-13;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool succeeded = false;
  {
    const sf::ScopeGuard guard(argc, argv);
    succeeded = run({argv + 1, argv + argc});
  }
  MPI_Finalize();
  return succeeded ? 0 : 1;
}
