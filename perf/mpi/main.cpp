// Times the halo exchange against its peers, for the suite `exchange` of stridefill-compare.
// The first rank prints a line for each contender of each case:
//
//     result;OPERATION;CASE;CONTENDER;MICROSECONDS;GHOST BYTES;LABEL[;SHARE OF THE TIME WAITING]

#include <CLI/CLI.hpp>

#include <algorithm>
#include <iostream>

#include <stridefill/stridefill.hpp>

#include "contest.hpp"

namespace perf::exchange {
namespace {

namespace sf = stridefill;

const std::vector<std::string> all_operations{"exchange",     "messages", "reduce", "lists",
                                              "reduce_lists", "parts",    "connect"};

struct Options {
  std::string backend = "host";
  double seconds = 0.5;
  std::vector<std::string> operations = all_operations;
  std::vector<int> sizes{16, 32, 64, 128};
  std::vector<int> mesh_sizes{8, 32};
  Triple grid{};
  bool quick = false;
  bool gpu_aware = false;
};

/// Makes the contests that the options ask for.
class Suite {
 public:
  Suite(const Options& options, const Ranks& ranks)
      : options_(options),
        ranks_(ranks),
        setup_{sf::make_queue(options.backend), options.gpu_aware, true},
        is_host_(sf::Buffer<char>(setup_.queue, {1}).view().descriptor().memory.kind ==
                 sf::MemoryKind::host) {}

  /// Returns whether all the results were right.
  bool run() {
    for (const int size : options_.quick ? std::vector<int>{8} : options_.sizes) {
      for (const bool is_interleaved : {false, true}) {
        const Grid filled{{size}, ranks_, is_interleaved, false};
        if (wants("exchange")) hold(fills_of(filled));
        if (wants("messages") && is_host_) hold(messages_of(filled));
        if (wants("reduce")) hold(reductions_of({{size}, ranks_, is_interleaved, true}));
      }
    }
    for (const int size : options_.quick ? std::vector<int>{6} : options_.mesh_sizes) {
      for (const int values : {1, 60}) {
        if (wants("lists")) hold(lists_of({ranks_, size, values, false}));
        if (wants("reduce_lists")) hold(lists_of({ranks_, size, values, true}));
      }
    }
    if (wants("parts") || wants("connect"))
      hold(parts_of(options_.quick ? Blocks(ranks_, 3, 4) : Blocks(ranks_, 8, 16)));
    return are_right_;
  }

 private:
  bool wants(const std::string& operation) const {
    return std::count(options_.operations.begin(), options_.operations.end(), operation) > 0;
  }

  void hold(const Contest& contest) {
    are_right_ = exchange::hold(contest, options_.seconds) && are_right_;
  }

  template <class Problem>
  static Contest contest_of(const char* operation, const Problem& problem,
                            const std::vector<Contender>& contenders) {
    Contest contest{problem.label(), problem.ghost_bytes(), problem.after(), {}};
    for (const Contender& contender : contenders)
      contest.entries.push_back({operation, problem.name(), contender});
    return contest;
  }

  /// Ours, and on the host the hand-packed peer and PETSc's.
  template <class Problem>
  std::vector<Contender> beside_peers(const Contender& own, const Problem& problem) const {
    if (!is_host_) return {own};
    std::vector<Contender> all{own, hand_packed_peer(problem)};
#ifdef PERF_HAS_PETSC
    all.push_back(petsc_peer(problem));
#endif
    return all;
  }

  Contest fills_of(const Grid& grid) const {
    std::vector<Contender> all = beside_peers(own_halo(grid, setup_), grid);
    if (is_host_) all.push_back(subarray_peer(grid));
#ifdef PERF_HAS_KOKKOS
    if (auto peer = kokkos_peer(grid, options_.backend, options_.gpu_aware)) all.push_back(*peer);
#endif
    Contest contest = contest_of("exchange", grid, all);
    contest.entries.push_back({"exchange", "field-of-" + grid.name(), own_field(grid, setup_)});
    return contest;
  }

  /// As between nodes.
  Contest messages_of(const Grid& grid) const {
    return contest_of("messages", grid,
                      {own_halo(grid, {setup_.queue, false, false}), hand_packed_peer(grid)});
  }

  Contest reductions_of(const Grid& grid) const {
    return contest_of("reduce", grid, beside_peers(own_halo(grid, setup_), grid));
  }

  Contest lists_of(const Mesh& mesh) const {
    return contest_of(mesh.reduces ? "reduce_lists" : "lists", mesh,
                      beside_peers(own_lists(mesh, setup_), mesh));
  }

  Contest parts_of(const Blocks& blocks) const {
    std::vector<Contender> all{own_parts(blocks, setup_)};
    if (is_host_) all.push_back(hand_packed_peer(blocks));
    Contest contest = contest_of("parts", blocks, all);
    if (!wants("connect")) return contest;
    contest.entries.push_back(
        {"parts", "connect-of-" + blocks.name(), own_connect(blocks, setup_, false)});
    contest.entries.push_back(
        {"parts", "connect-and-first-run-of-" + blocks.name(), own_connect(blocks, setup_, true)});
    return contest;
  }

  const Options& options_;
  Ranks ranks_;
  Setup setup_;
  bool is_host_;
  bool are_right_ = true;
};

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
  Ranks ranks{MPI_COMM_NULL, 0, options.grid, {}};
  int count = 0;
  Triple periodic{1, 1, 1};
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  MPI_Dims_create(count, 3, ranks.counts.data());
  MPI_Cart_create(MPI_COMM_WORLD, 3, ranks.counts.data(), periodic.data(), 0, &ranks.grid);
  MPI_Cart_get(ranks.grid, 3, ranks.counts.data(), periodic.data(), ranks.coordinates.data());
  MPI_Comm_rank(ranks.grid, &ranks.own);
  const bool are_right = Suite(options, ranks).run();
  MPI_Comm_free(&ranks.grid);
  return are_right;
}

int run(int argc, char** argv) {
  Options options;
  CLI::App app("Times stridefill's halo exchange against its peers. Start it with mpirun.");
  app.add_option("--backend", options.backend, "as make_queue takes it")->capture_default_str();
  app.add_option("--seconds", options.seconds, "for each contender of each case")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  app.add_option("--operations", options.operations, "only these")
      ->delimiter(',')
      ->check(CLI::IsMember(all_operations));
  app.add_option("--sizes", options.sizes, "each rank's part of a grid, along an axis")
      ->delimiter(',')
      ->check(CLI::Range(width + 1, 512))
      ->capture_default_str();
  app.add_option("--mesh-sizes", options.mesh_sizes, "the same for a mesh with lists")
      ->delimiter(',')
      ->check(CLI::Range(2, 256))
      ->capture_default_str();
  app.add_option("--grid", options.grid, "the ranks along z, y and x; MPI chooses each 0")
      ->delimiter(',')
      ->check(CLI::NonNegativeNumber);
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
