#include "runner.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include <stridefill/version.hpp>

#include "plain_write.hpp"
#include "verifier.hpp"

namespace perf {
namespace {

/// The version of the names, counters and context keys in a saved run.
constexpr char format_version[] = "1";
/// A sample repeats a short call for this long, so that the clock and the fence vanish in it.
constexpr double least_sample_seconds = 1e-3;
constexpr std::size_t least_samples = 3;

struct Timing {
  double seconds;  ///< The median for one call.
  double spread;   ///< The median distance of a sample from it, as a share of it.
  std::size_t samples;
};

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Expects that `work` has run once, as its warm-up.
Timing time_work(const Work& work, double budget) {
  Index calls = 1;
  double spent = 0;
  std::vector<double> samples;
  while (samples.size() < least_samples || spent < budget) {
    const auto start = std::chrono::steady_clock::now();
    for (Index i = 0; i < calls; ++i) work.call();
    work.fence();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (elapsed.count() < least_sample_seconds) {
      calls *= 2;
      samples.clear();
    } else {
      samples.push_back(elapsed.count() / static_cast<double>(calls));
      spent += elapsed.count();
    }
  }
  const double seconds = median(samples);
  for (double& sample : samples) sample = std::abs(sample / seconds - 1);
  return {seconds, median(samples), samples.size()};
}

/// Keeps one device's memory and one case's expected bytes from one measurement to the next.
class Runner {
 public:
  explicit Runner(const RunSettings& settings) : settings_(settings) {}

  Timing measure(const DeviceSchedule& device, const Case& c, const Implementation& which) {
    if (&device != device_) {
      workspace_.reset();
      workspace_ = std::make_unique<Workspace>(device.device.queue, device.footprint);
      device_ = &device;
    }
    if (&c != case_) {
      workspace_->load(c);
      verifier_ = std::make_unique<Verifier>(c, settings_.verify_everything);
      case_ = &c;
    }
    Work work = which.prepare(workspace_->handles());
    if (!work.fence) work.fence = [&] { device.device.queue.fence(); };
    verifier_->check(workspace_->destination(), [&] {
      work.call();
      work.fence();
    });
    return time_work(work, settings_.seconds);
  }

 private:
  RunSettings settings_;
  const DeviceSchedule* device_ = nullptr;
  const Case* case_ = nullptr;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<Verifier> verifier_;
};

void record(benchmark::State& state, const Timing& timing, Index bytes) {
  while (state.KeepRunning()) state.SetIterationTime(timing.seconds);
  state.SetBytesProcessed(bytes);
  state.counters["bytes"] = static_cast<double>(bytes);
  state.counters["spread"] = timing.spread;
  state.counters["samples"] = static_cast<double>(timing.samples);
}

void record_context(const Schedule& schedule) {
  benchmark::AddCustomContext("stridefill_format", format_version);
  benchmark::AddCustomContext("stridefill", stridefill::version());
  benchmark::AddCustomContext("compiler", PERF_COMPILER);
  benchmark::AddCustomContext("simd", simd_target());
#ifdef PERF_HAS_OPENCV
  benchmark::AddCustomContext("opencv", opencv_version());
#endif
  for (const DeviceSchedule& entry : schedule.devices) {
    const Device& device = entry.device;
    std::string words = device.queue.device_name();
    if (device.is_opencl() && !device.is_gpu) {
      words += ", " + std::to_string(device.threads) + " compute units";
    }
    if (!device.software.empty()) words += "; " + device.software;
    benchmark::AddCustomContext("device:" + device.backend, words);
    benchmark::AddCustomContext("threads:" + device.backend,
                                device.is_gpu ? "GPU" : std::to_string(device.threads));
    benchmark::AddCustomContext("policy:" + device.backend, to_string(device.queue.policy()));
  }
  for (std::size_t i = 0; i < schedule.left_out.size(); ++i) {
    benchmark::AddCustomContext("left_out:" + std::to_string(i), schedule.left_out[i]);
  }
}

}  // namespace

bool run_schedule(const Schedule& schedule, const RunSettings& settings) {
  Runner runner(settings);
  bool correct = true;
  const auto run = [&](benchmark::State& state, const DeviceSchedule* device,
                       const ScheduledCase* scheduled, const Measurement* measurement) {
    const Implementation& which = measurement->implementation;
    const Case& c = measurement->is_limit ? scheduled->plain : scheduled->c;
    state.SetLabel(measurement->label);
    try {
      record(state, runner.measure(*device, c, which), bytes_of(c));
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
      if (which.name == own_name || which.name.rfind("policy: ", 0) == 0) correct = false;
    }
    if (which.name != own_name) return;
    for (const Target& target : scheduled->targets) {
      state.counters["target:" + target.reference] = target.speedup;
    }
  };

  for (const DeviceSchedule& device : schedule.devices) {
    for (const ScheduledCase& scheduled : device.cases) {
      for (const Measurement& measurement : scheduled.measurements) {
        const std::string name = scheduled.key + "/" + measurement.implementation.name;
        benchmark::RegisterBenchmark(name.c_str(), run, &device, &scheduled, &measurement)
            ->Iterations(1)
            ->UseManualTime()
            ->Unit(benchmark::kMicrosecond);
      }
    }
  }
  record_context(schedule);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
  return correct;
}

}  // namespace perf
