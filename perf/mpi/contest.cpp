#include "contest.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>

namespace perf::exchange {
namespace {

using std::size_t;

/// A sample repeats the exchange for about this long, so that the barrier before it does not count.
constexpr double sample_seconds = 0.01;
constexpr size_t least_samples = 3;

double over_ranks(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

/// The seconds for one of so many runs, on the slowest rank. One more run comes first, since the
/// last contender has filled the caches with its own array.
double sample(const Contender& contender, int runs) {
  contender.run();
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int run = 0; run < runs; ++run) contender.run();
  return over_ranks(MPI_Wtime() - start, MPI_MAX) / runs;
}

double share_of_waiting(const Contender& contender, int runs) {
  contender.run();
  double waiting = 0;
  const double start = MPI_Wtime();
  for (int run = 0; run < runs; ++run) {
    contender.run();
    waiting += contender.seconds_waiting();
  }
  const double whole = MPI_Wtime() - start;
  return over_ranks(waiting, MPI_SUM) / over_ranks(whole, MPI_SUM);
}

bool is_right(const Contest::Entry& entry, const std::vector<double>& expected) {
  entry.contender.run();
  const std::vector<double> found = entry.contender.array();
  const auto agrees = [](double wanted, double got) { return std::isnan(wanted) || wanted == got; };
  const bool is_right_here =
      std::equal(expected.begin(), expected.end(), found.begin(), found.end(), agrees);
  if (over_ranks(is_right_here ? 1 : 0, MPI_MIN) == 1) return true;
  if (is_first_rank()) {
    std::cerr << entry.contender.name << " leaves wrong values in " << entry.operation << '/'
              << entry.name << '\n';
  }
  return false;
}

struct Timing {
  const Contest::Entry& entry;
  int runs;
  std::vector<double> samples;
};

void print(const Contest& contest, Timing& timing) {
  const Contender& contender = timing.entry.contender;
  const double share = contender.seconds_waiting ? share_of_waiting(contender, timing.runs) : 0;
  if (!is_first_rank()) return;
  std::sort(timing.samples.begin(), timing.samples.end());
  std::cout << "result;" << timing.entry.operation << ';' << timing.entry.name << ';'
            << contender.name << ';' << timing.samples[timing.samples.size() / 2] * 1e6 << ';'
            << contest.ghost_bytes << ';' << contest.label;
  if (contender.seconds_waiting) std::cout << ';' << share;
  std::cout << std::endl;
}

}  // namespace

bool is_first_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 0;
}

bool hold(const Contest& contest, double seconds) {
  std::vector<Timing> timings;
  timings.reserve(contest.entries.size());
  for (const Contest::Entry& entry : contest.entries) {
    if (!is_right(entry, contest.expected)) return false;
    const double runs = std::min(seconds, sample_seconds) / sample(entry.contender, 1);
    timings.push_back({entry, static_cast<int>(std::clamp(runs, 1.0, 10000.0)), {}});
  }
  const double end = MPI_Wtime() + seconds * static_cast<double>(timings.size());
  for (size_t round = 0; round < least_samples || over_ranks(end - MPI_Wtime(), MPI_MIN) > 0;
       ++round) {
    for (Timing& timing : timings)
      timing.samples.push_back(sample(timing.entry.contender, timing.runs));
  }
  for (Timing& timing : timings) print(contest, timing);
  return true;
}

}  // namespace perf::exchange
