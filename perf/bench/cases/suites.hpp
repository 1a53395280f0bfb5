/// \file
/// The built-in cases and their targets.
#pragma once

#include "cases/case.hpp"
#include "run/device.hpp"

namespace perf {

inline const std::vector<std::string> suite_names = {
    "main", "hard", "sizes", "growth", "random", "copies", "random_copies", "ghosts", "real"};

/// A suite's cases at the sizes that suit `device`. `seed` chooses the random layouts.
std::vector<Case> suite_of(const std::string& suite, const Device& device, unsigned seed);

/// The 300 layouts of the suite "random".
std::vector<Case> random_cases(unsigned seed);

/// The 300 pairs of layouts of the suite "random_copies".
std::vector<Case> random_copies(unsigned seed, const Device& device);

/// What `c` is held to on `device`. Besides an implementation's name, a reference can be "limit",
/// "best peer", "cuda" for stridefill's own time there, or "case NAME" for its time in that case.
std::vector<Target> targets_of(const Case& c, const Device& device, bool has_avx512);

}  // namespace perf
