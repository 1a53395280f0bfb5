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

  /// The most arguments that a kernel has been given.
  std::atomic<int> most_arguments{0};
  /// How many kernels the latest program of a batch was to hold.
  std::atomic<int> kernels_in_last_build{0};
  /// A buffer, and how often it has been a kernel's argument.
  std::atomic<const void*> watched_buffer{nullptr};
  std::atomic<int> uses_of_watched_buffer{0};

  /// What every device says of itself, unless null.
  std::atomic<const char*> device_version{nullptr};
  std::atomic<const char*> device_profile{nullptr};
  std::atomic<const char*> device_extensions{nullptr};
  std::atomic<const char*> driver_version{nullptr};
  std::atomic<const char*> platform_name{nullptr};
  std::atomic<bool> flushes_subnormals{false};
  /// Whether each platform lists a made-up GPU of OpenCL 1.1 before its own devices.
  std::atomic<bool> lists_an_old_device_first{false};
};

inline DriverSpy driver;
inline constexpr const char* old_device_name = "A GPU of OpenCL 1.1";

}  // namespace stridefill::test
