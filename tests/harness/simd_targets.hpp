#pragma once

#include <hwy/targets.h>

#include <cstdint>
#include <functional>
#include <string>

namespace stridefill::test {

/// Runs `check` with the host kernels held to each Highway target that this CPU has. It returns
/// what is wrong, and so does this, for the first target on which anything is.
inline std::string on_every_simd_target(const std::function<std::string()>& check) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const std::string wrong = check();
    if (!wrong.empty()) return "on " + std::string(hwy::TargetName(target)) + ", " + wrong;
  }
  return {};
}

}  // namespace stridefill::test
