#include "run/timing.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>

namespace perf {
namespace {

/// A sample repeats a short call for this long, so that the clock and the fence vanish in it.
constexpr double least_sample_seconds = 1e-3;
/// A call shorter than this may live on the caches, which the last contender has filled its own
/// way. So each of its samples starts with a call that is not timed.
constexpr double cached_call_seconds = 5e-3;
/// More samples of a call that is this long, and loses by this factor, would only cost time.
constexpr double long_call_seconds = 0.03;
constexpr double clear_loss = 3;

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double seconds_for(const Work& work, Index calls) {
  const auto start = std::chrono::steady_clock::now();
  for (Index i = 0; i < calls; ++i) work.call();
  work.fence();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void take_sample(Contender& contender) {
  Index& calls = contender.calls_per_sample;
  if (!contender.samples.empty() && contender.samples.back() < cached_call_seconds) {
    seconds_for(contender.work, 1);
  }
  double elapsed = seconds_for(contender.work, calls);
  while (elapsed < least_sample_seconds) {
    const double factor = std::min(100.0, 1.2 * least_sample_seconds / elapsed);
    calls = static_cast<Index>(std::ceil(static_cast<double>(calls) * factor));
    elapsed = seconds_for(contender.work, calls);
  }
  contender.samples.push_back(elapsed / static_cast<double>(calls));
}

bool needs_sample(const Contender& contender, const Contender& first, double seconds,
                  std::size_t least_samples) {
  const std::vector<double>& samples = contender.samples;
  if (!contender.error.empty()) return false;
  if (samples.size() == 1 && !first.samples.empty() &&
      samples[0] > std::max({long_call_seconds, seconds, clear_loss * first.samples.back()})) {
    return false;
  }
  const double spent = std::accumulate(samples.begin(), samples.end(), 0.0) *
                       static_cast<double>(contender.calls_per_sample);
  return samples.size() < least_samples || spent < seconds;
}

}  // namespace

double Contender::seconds() const { return median(samples); }

double Contender::spread() const {
  const double middle = seconds();
  std::vector<double> distances = samples;
  for (double& distance : distances) distance = std::abs(distance / middle - 1);
  return median(distances);
}

void time_in_turn(const std::vector<Contender*>& contenders, double seconds,
                  std::size_t least_samples) {
  for (Contender* contender : contenders) contender->samples.clear();
  std::vector<Contender*> order = contenders;
  std::minstd_rand engine;  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run has the same orders.
  bool is_done = false;
  while (!is_done) {
    is_done = true;
    for (Contender* contender : order) {
      if (!needs_sample(*contender, *contenders.front(), seconds, least_samples)) continue;
      is_done = false;
      try {
        take_sample(*contender);
      } catch (const std::exception& error) {
        contender->error = error.what();
      }
    }
    // Whoever follows a streaming contender finds the caches empty, and one call does not refill
    // them. In a fixed order that would always be the same one.
    std::shuffle(order.begin(), order.end(), engine);
  }
}

}  // namespace perf
