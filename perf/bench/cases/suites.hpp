/// \file
/// The built-in cases and their targets.
#pragma once

#include "cases/case.hpp"
#include "run/device.hpp"

namespace perf {

inline const std::vector<std::string> suite_names = {
    "main",          "hard",   "sizes", "growth",     "random",       "copies",
    "random_copies", "ghosts", "real",  "one_thread", "random_ghosts"};

inline constexpr unsigned default_seed = 1;

/// Chooses the layouts of the random suites. Fewer layouts are the first of more.
struct Sweep {
  static constexpr std::size_t quick_layouts = 12;

  unsigned seed = default_seed;  ///< Also chooses the shapes of "one_thread".
  std::size_t layouts = 300;
};

/// Whether the suite "one_thread" runs on `backend`.
inline bool has_one_thread(const std::string& backend) {
  return backend == "host" || backend == "serial";
}

/// A suite's cases at the sizes that suit `device`.
std::vector<Case> suite_of(const std::string& suite, const Device& device, const Sweep& sweep);

// The suites "random", "random_copies" and "random_ghosts".
std::vector<Case> random_cases(const Sweep& sweep);
std::vector<Case> random_copies(const Sweep& sweep, const Device& device);
std::vector<Case> random_ghosts(const Sweep& sweep, const Device& device);

/// What `c` is held to on `device`. Besides an implementation's name, a reference can be "limit",
/// "best peer", "cuda" for stridefill's own time there, or "case NAME" for its time in that case.
std::vector<Target> targets_of(const Case& c, const Device& device, bool has_avx512);

}  // namespace perf
