/// \file
/// Stands between the library and the OpenCL loader, to count calls and to make them fail.
#pragma once

#include <atomic>

namespace stridefill::test {

struct DriverSpy {
  std::atomic<int> launches{0};
  std::atomic<int> builds{0};
  std::atomic<int> buffers_and_writes{0};
  std::atomic<int> waits{0};
  std::atomic<int> live_programs{0};
  /// The next launch, or buffer, fails with this status unless it is 0.
  std::atomic<int> launch_failure{0};
  std::atomic<int> buffer_failure{0};
};

inline DriverSpy driver;

}  // namespace stridefill::test
