/// \file
/// The built-in cases and their targets.
#pragma once

#include "case.hpp"
#include "device.hpp"

namespace perf {

inline const std::vector<std::string> suite_names = {"main", "hard", "sizes", "growth", "random"};

/// A suite's cases at the sizes that suit `device`. `seed` chooses the random layouts.
std::vector<Case> suite_of(const std::string& suite, const Device& device, unsigned seed);

/// The 300 layouts of the suite "random".
std::vector<Case> random_cases(unsigned seed);

/// What `c` is held to on `device`. Besides an implementation's name, a reference can be "limit",
/// "best peer", or "cuda" for stridefill's own time there.
std::vector<Target> targets_of(const Case& c, const Device& device, bool has_avx512);

}  // namespace perf
