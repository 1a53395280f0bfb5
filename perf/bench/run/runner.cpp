#include "run/runner.hpp"

#include <benchmark/benchmark.h>

#include <memory>

#include <stridefill/report.hpp>
#include <stridefill/version.hpp>

#include "configured.hpp"
#include "peers/plain_write.hpp"

namespace perf {
namespace {

/// The version of the names, counters and context keys in a saved run.
constexpr char format_version[] = "1";

std::string benchmark_name(const ScheduledCase& scheduled, std::size_t measurement) {
  return scheduled.key + "/" + scheduled.measurements[measurement].implementation.name;
}

/// Whether Google Benchmark's filter lets a benchmark run.
bool passes_filter(const std::string& name) {
  const std::string filter = benchmark::GetBenchmarkFilter();
  if (filter.empty() || filter == "all") return true;
  const bool excludes = filter.front() == '-';
  return matches(filter.substr(excludes ? 1 : 0), name + "/iterations:1/manual_time") != excludes;
}

/// Google Benchmark asks for one measurement at a time. The first request for a case runs its whole
/// contest, and the others take their results from that.
class Runner {
 public:
  explicit Runner(const RunSettings& settings) : settings_(settings) {}

  const Contender& result(const DeviceSchedule& device, const ScheduledCase& scheduled,
                          std::size_t measurement) {
    if (&scheduled != case_ || !is_waiting_[measurement]) run(device, scheduled, measurement);
    is_waiting_[measurement] = false;
    return contenders_[measurement];
  }

 private:
  void run(const DeviceSchedule& device, const ScheduledCase& scheduled, std::size_t asked) {
    case_ = nullptr;
    contenders_.clear();
    if (&device != device_) {
      device_ = nullptr;
      workspace_.reset();
      workspace_ = std::make_unique<Workspace>(device.device.queue, device.footprint);
      device_ = &device;
    }
    is_waiting_.clear();
    for (std::size_t i = 0; i < scheduled.measurements.size(); ++i) {
      is_waiting_.push_back(i == asked || passes_filter(benchmark_name(scheduled, i)));
    }
    contenders_ = run_contest(device.device, *workspace_, scheduled, is_waiting_, settings_);
    case_ = &scheduled;
  }

  RunSettings settings_;
  const DeviceSchedule* device_ = nullptr;
  const ScheduledCase* case_ = nullptr;
  std::unique_ptr<Workspace> workspace_;
  std::vector<Contender> contenders_;
  std::vector<bool> is_waiting_;  ///< For each contender: its result has not been asked for yet.
};

void record(benchmark::State& state, const Contender& contender, Index bytes) {
  if (!contender.error.empty()) throw std::runtime_error(contender.error);
  while (state.KeepRunning()) state.SetIterationTime(contender.seconds());
  state.SetBytesProcessed(bytes);
  state.counters["bytes"] = static_cast<double>(bytes);
  state.counters["spread"] = contender.spread();
  state.counters["samples"] = static_cast<double>(contender.samples.size());
  if (contender.was_timed_again) state.counters["timed_again"] = 1;
}

bool has_step(const Array& array) {
  return std::any_of(array.axes.begin(), array.axes.end(),
                     [](const Axis& axis) { return std::abs(axis.step) > 1; });
}

/// The counters that only stridefill's own entry has.
void record_case(benchmark::State& state, const ScheduledCase& scheduled) {
  for (const Target& target : scheduled.targets) {
    state.counters["target:" + target.reference] = target.speedup;
  }
  const Case& c = scheduled.c;
  if (has_step(c.array) || (c.source && has_step(*c.source))) state.counters["has_step"] = 1;
}

}  // namespace

std::map<std::string, std::string> context_of(const Schedule& schedule) {
  std::map<std::string, std::string> context = {
      {"stridefill_format", format_version},
      {"stridefill", stridefill::version()},
      {"compiler", std::string(stridefill::detail::configured::compiler) + ", " +
                       stridefill::detail::configured::build_type},
      {"simd", simd_target()}};
  context["report"] = stridefill::environment_report();
#ifdef PERF_HAS_OPENCV
  context["opencv"] = opencv_version();
#endif
  for (const DeviceSchedule& entry : schedule.devices) {
    const Device& device = entry.device;
    std::string words = device.queue.device_name();
    if (device.is_opencl() && !device.is_gpu) {
      words += ", " + std::to_string(device.threads) + " compute units";
    }
    if (!device.software.empty()) words += "; " + device.software;
    context["device:" + device.backend] = words;
    context["threads:" + device.backend] = device.is_gpu ? "GPU" : std::to_string(device.threads);
    context["policy:" + device.backend] = stridefill::to_string(device.queue.policy());
  }
  for (std::size_t i = 0; i < schedule.left_out.size(); ++i) {
    context["left_out:" + std::to_string(i)] = schedule.left_out[i];
  }
  return context;
}

bool run_schedule(const Schedule& schedule, const RunSettings& settings) {
  Runner runner(settings);
  bool correct = true;
  const auto run = [&](benchmark::State& state, const DeviceSchedule* device,
                       const ScheduledCase* scheduled, std::size_t index) {
    const Measurement& measurement = scheduled->measurements[index];
    const Role role = measurement.role;
    state.SetLabel(measurement.label);
    try {
      record(state, runner.result(*device, *scheduled, index),
             bytes_of(role == Role::limit ? *scheduled->plain : scheduled->c));
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
      if (role == Role::own || role == Role::candidate) correct = false;
    }
    if (role == Role::own) record_case(state, *scheduled);
  };

  for (const DeviceSchedule& device : schedule.devices) {
    for (const ScheduledCase& scheduled : device.cases) {
      for (std::size_t i = 0; i < scheduled.measurements.size(); ++i) {
        const std::string name = benchmark_name(scheduled, i);
        benchmark::RegisterBenchmark(name.c_str(), run, &device, &scheduled, i)
            ->Iterations(1)
            ->UseManualTime()
            ->Unit(benchmark::kMicrosecond);
      }
    }
  }
  for (const auto& [key, value] : context_of(schedule)) benchmark::AddCustomContext(key, value);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
  return correct;
}

}  // namespace perf
