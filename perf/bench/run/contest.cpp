#include "run/contest.hpp"

#include <algorithm>
#include <limits>

#include "verify/verifier.hpp"

namespace perf {
namespace {

constexpr double usual_seconds = 0.02;
/// A sweep has hundreds of cases, and its losses are timed again anyway.
constexpr double sweep_seconds = 0.005;
constexpr std::size_t least_samples = 3;
/// How much longer the second timing of an apparent loss is.
constexpr std::size_t second_timing_factor = 5;
/// A peer that is this many times slower than stridefill is left out of the second timing.
constexpr double out_of_reach = 1.5;
/// Times this close count as equal.
constexpr double gpu_noise = 0.03;
constexpr double cpu_noise = 0.05;

/// Prepares and checks the wanted measurements of the case itself, or else those of its limit.
void enter(const Device& device, Workspace& workspace, const ScheduledCase& scheduled, bool limits,
           const std::vector<bool>& wanted, bool everything, std::vector<Contender>& contenders) {
  if (limits && !scheduled.plain) return;
  const Case& c = limits ? *scheduled.plain : scheduled.c;
  std::optional<Verifier> verifier;
  bool is_loaded = false;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const Measurement& measurement = scheduled.measurements[i];
    if (!wanted[i] || (measurement.role == Role::limit) != limits) continue;
    Work& work = contenders[i].work;
    try {
      if (!verifier) verifier.emplace(c, everything);
      if (!is_loaded) workspace.load(c);
      is_loaded = true;
      work = measurement.implementation.prepare(workspace.handles(c));
      if (!work.fence) work.fence = [&device] { device.queue.fence(); };
      verifier->check(workspace.destination(c), [&] {
        work.call();
        work.fence();
      });
    } catch (const std::exception& error) {
      contenders[i].error = error.what();
      is_loaded = false;  // It may have spoilt what the next one reads.
    }
  }
}

}  // namespace

double RunSettings::seconds_for(const Case& c) const {
  return seconds.value_or(c.is_in_sweep() ? sweep_seconds : usual_seconds);
}

bool appears_to_lose(const Contender& own, const std::vector<Contender*>& peers, double noise) {
  return std::any_of(peers.begin(), peers.end(), [&](const Contender* peer) {
    return peer->seconds() < (1 - noise) * own.seconds();
  });
}

std::vector<Contender> run_contest(const Device& device, Workspace& workspace,
                                   const ScheduledCase& scheduled, const std::vector<bool>& wanted,
                                   const RunSettings& settings) {
  std::vector<Contender> contenders(scheduled.measurements.size());
  // The limits come last, since they overwrite a destination that is also the source.
  for (const bool limits : {false, true}) {
    enter(device, workspace, scheduled, limits, wanted, settings.verify_everything, contenders);
  }
  const auto running = [&](const auto& is_chosen) {
    std::vector<Contender*> chosen;
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      if (wanted[i] && contenders[i].error.empty() &&
          is_chosen(scheduled.measurements[i].role, contenders[i])) {
        chosen.push_back(&contenders[i]);
      }
    }
    return chosen;
  };
  const double seconds = settings.seconds_for(scheduled.c);
  time_in_turn(running([](Role, const Contender&) { return true; }), seconds, least_samples);

  const Contender& own = contenders.front();
  const auto peers = running([](Role role, const Contender&) { return role == Role::peer; });
  if (settings.trusts_losses || !wanted.front() || !own.error.empty() ||
      !appears_to_lose(own, peers, device.is_gpu ? gpu_noise : cpu_noise)) {
    return contenders;
  }
  double limit = std::numeric_limits<double>::infinity();
  for (const Contender* way :
       running([](Role role, const Contender&) { return role == Role::limit; })) {
    limit = std::min(limit, way->seconds());
  }
  const auto close = running([&](Role role, const Contender& contender) {
    if (role == Role::limit) return contender.seconds() <= limit;
    return role != Role::peer || contender.seconds() < out_of_reach * own.seconds();
  });
  time_in_turn(close, seconds * second_timing_factor, least_samples * second_timing_factor);
  for (Contender* contender : close) contender->was_timed_again = true;
  return contenders;
}

}  // namespace perf
