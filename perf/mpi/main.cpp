// Times the halo exchange against its peers, for the suite `exchange` of stridefill-compare.
// The first rank prints a line for each contender of each case:
//
//     result;exchange;CASE;CONTENDER;MICROSECONDS;GHOST BYTES;LABEL[;SHARE OF THE TIME INSIDE MPI]

#include <CLI/CLI.hpp>

#include <algorithm>
#include <iostream>

#include <stridefill/stridefill.hpp>

#include "contender.hpp"
#include "mpi_clock.hpp"

namespace perf::exchange {
namespace {

namespace sf = stridefill;

/// A sample repeats the exchange for about this long, so that the barrier before it does not count.
constexpr double sample_seconds = 0.01;
constexpr std::size_t least_samples = 3;

struct Options {
  std::string backend = "host";
  double seconds = 0.5;
  std::vector<int> sizes{32, 128};
  bool quick = false;
  bool gpu_aware = false;
};

bool is_first_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 0;
}

double over_ranks(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

/// The seconds that this rank takes for so many runs.
double seconds_for(const Contender& contender, int runs) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int run = 0; run < runs; ++run) contender.run();
  return MPI_Wtime() - start;
}

/// The seconds for one run, on the slowest rank.
double sample(const Contender& contender, int runs) {
  return over_ranks(seconds_for(contender, runs), MPI_MAX) / runs;
}

double share_inside_mpi(const Contender& contender, int runs) {
  double whole = 0;
  const double inside = seconds_inside_mpi([&] { whole = seconds_for(contender, runs); });
  return over_ranks(inside, MPI_SUM) / over_ranks(whole, MPI_SUM);
}

/// Ours is the first.
std::vector<Contender> contenders_for(const Case& problem, const Options& options,
                                      const sf::Queue& queue) {
  std::vector<Contender> all{own_exchange(problem, queue, options.gpu_aware)};
  if (sf::Buffer<char>(queue, {1}).view().descriptor().memory.kind == sf::MemoryKind::host) {
    all.push_back(subarray_peer(problem));
#ifdef PERF_HAS_PETSC
    all.push_back(petsc_peer(problem));
#endif
  }
#ifdef PERF_HAS_KOKKOS
  if (auto peer = kokkos_peer(problem, options.backend, options.gpu_aware)) all.push_back(*peer);
#endif
  return all;
}

bool all_are_right(const Case& problem, const std::vector<Contender>& contenders) {
  const std::vector<double> expected = problem.after();
  return std::all_of(contenders.begin(), contenders.end(), [&](const Contender& contender) {
    contender.run();
    const bool is_right = over_ranks(contender.array() == expected ? 1 : 0, MPI_MIN) == 1;
    if (!is_right && is_first_rank()) {
      std::cerr << contender.name << " leaves wrong values in " << problem.name() << '\n';
    }
    return is_right;
  });
}

/// Times the contenders in alternation, and prints the median of each.
void measure(const Case& problem, const std::vector<Contender>& contenders, double seconds) {
  struct Timing {
    int runs;
    std::vector<double> samples;
  };
  std::vector<Timing> timings;
  timings.reserve(contenders.size());
  for (const Contender& contender : contenders) {
    const double runs = std::min(seconds, sample_seconds) / sample(contender, 2);
    timings.push_back({static_cast<int>(std::clamp(runs, 2.0, 10000.0)), {}});
  }
  const double end = MPI_Wtime() + seconds * static_cast<double>(contenders.size());
  while (timings[0].samples.size() < least_samples || over_ranks(end - MPI_Wtime(), MPI_MIN) > 0) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      timings[i].samples.push_back(sample(contenders[i], timings[i].runs));
    }
  }
  const double share = share_inside_mpi(contenders[0], 5 * timings[0].runs);

  if (!is_first_rank()) return;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    std::vector<double>& samples = timings[i].samples;
    std::sort(samples.begin(), samples.end());
    std::cout << "result;exchange;" << problem.name() << ';' << contenders[i].name << ';'
              << samples[samples.size() / 2] * 1e6 << ';' << problem.ghost_bytes() << ';'
              << problem.label();
    if (i == 0) std::cout << ';' << share;
    std::cout << std::endl;
  }
}

void print_library() {
  char text[MPI_MAX_LIBRARY_VERSION_STRING] = {};
  int length = 0;
  MPI_Get_library_version(text, &length);
  const std::string version = text;
  std::cout << "context;mpi;" << version.substr(0, version.find_first_of(",\n")) << std::endl;
}

bool run_cases(const Options& options) {
  if (is_first_rank()) print_library();
  const sf::ScopeGuard guard;
#ifdef PERF_HAS_PETSC
  const PetscSession petsc;
#endif
  const sf::Queue queue = sf::make_queue(options.backend);
  Case problem{};
  int ranks = 0;
  const Triple periodic{1, 1, 1};
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 3, problem.ranks.data());
  MPI_Cart_create(MPI_COMM_WORLD, 3, problem.ranks.data(), periodic.data(), 0, &problem.grid);
  Triple unused{};
  MPI_Cart_get(problem.grid, 3, problem.ranks.data(), unused.data(), problem.coordinates.data());

  for (const int size : options.quick ? std::vector<int>{8} : options.sizes) {
    for (const bool interleaved : {false, true}) {
      problem.interior = size;
      problem.interleaved = interleaved;
      const std::vector<Contender> contenders = contenders_for(problem, options, queue);
      if (!all_are_right(problem, contenders)) return false;
      measure(problem, contenders, options.seconds);
    }
  }
  MPI_Comm_free(&problem.grid);
  return true;
}

int run(int argc, char** argv) {
  Options options;
  CLI::App app("Times stridefill's halo exchange against its peers. Start it with mpirun.");
  app.add_option("--backend", options.backend, "as make_queue takes it")->capture_default_str();
  app.add_option("--seconds", options.seconds, "for each contender of each case")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  app.add_option("--sizes", options.sizes, "each rank's interior along an axis")
      ->delimiter(',')
      ->check(CLI::Range(width + 1, 512))
      ->capture_default_str();
  app.add_flag("--quick", options.quick, "one small size");
  app.add_flag("--gpu-aware", options.gpu_aware, "pass device pointers to MPI");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return is_first_rank() ? app.exit(error) : error.get_exit_code();
  }
  return run_cases(options) ? 0 : 1;
}

}  // namespace
}  // namespace perf::exchange

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int status = 1;
  try {
    status = perf::exchange::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << std::endl;
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return status;
}
