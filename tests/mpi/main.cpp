// usage: mpiexec -n RANKS PROGRAM BACKEND [RANDOM_PROBLEMS [gpu-aware]] [GoogleTest's options]

#include <iostream>

#include "harness/refusal.hpp"
#include "ranks.hpp"

namespace stridefill::test {
namespace {

/// Stands in for GoogleTest's printer on all ranks but the first.
class FailurePrinter : public testing::EmptyTestEventListener {
 public:
  explicit FailurePrinter(int rank) : rank_(rank) {}

 private:
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (!result.failed()) return;
    const char* file = result.file_name() != nullptr ? result.file_name() : "";
    std::cout << "rank " << rank_ << ": " << file << ':' << result.line_number() << ": "
              << result.message() << std::endl;
  }

  int rank_;
};

/// Makes the queue, or says why there is none.
bool open_queue() {
  try {
    settings().queue = make_queue(settings().backend);
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unavailable) throw;
    std::cout << "Skipped: " << error.what() << std::endl;
    return false;
  }
}

bool passes(const testing::AssertionResult& result) {
  if (!result) std::cout << "Outside MPI's lifetime: " << result.message() << std::endl;
  return result;
}

bool refuses_without_mpi(const std::function<void()>& call) {
  return passes(refuses(call, {"MPI is not running"}, ErrorCode::unavailable));
}

/// Stops MPI under an exchange that is in flight, which must refuse to go on and then be destroyed.
bool exchange_outlives_mpi() {
  std::vector<int> array(3);
  std::optional<HaloExchange> exchange;
  {
    const Grid ring({size_of(MPI_COMM_WORLD)}, {1});
    exchange.emplace(host_queue(), ring);
  }
  exchange->add(view(array.data(), {3}), {1});
  exchange->start();
  MPI_Finalize();
  return refuses_without_mpi([&] { exchange->start(); }) &&
         refuses_without_mpi([&] { exchange->finish(); });
}

int run(int argc, char** argv) {
  if (!refuses_without_mpi([] { const HaloExchange early(host_queue(), MPI_COMM_WORLD); }))
    return 1;
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  if (const int rank = rank_in(MPI_COMM_WORLD); rank != 0) {
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new FailurePrinter(rank));
  }
  int status = 1;
  {
    const ScopeGuard guard(argc, argv);
    settings().backend = argc > 1 ? argv[1] : "host";
    if (argc > 2) settings().random_problems = std::stoi(argv[2]);
    settings().gpu_aware = argc > 3 && std::string(argv[3]) == "gpu-aware";
    if (open_queue()) status = RUN_ALL_TESTS();
    settings().queue.reset();
  }
  MPI_Allreduce(MPI_IN_PLACE, &status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return exchange_outlives_mpi() ? status : 1;
}

}  // namespace
}  // namespace stridefill::test

int main(int argc, char** argv) { return stridefill::test::run(argc, argv); }
