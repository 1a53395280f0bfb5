/// \file
/// What tests need to know of the backends that run the grid kernels.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "backend_test.hpp"

namespace stridefill::test {

/// Whether the backend is a GPU, real or simulated, or OpenCL.
inline bool is_device(const std::string& backend) {
  return !runs_on_host(backend) || backend == "grid32" || backend == "grid64";
}

/// Those of `tested_backends()` that are.
inline std::vector<std::string> tested_devices() {
  std::vector<std::string> names;
  for (const std::string& name : tested_backends()) {
    if (is_device(name)) names.push_back(name);
  }
  return names;
}

/// Whether a batch gives each kernel of a stage a launch of its own there, as on SYCL.
inline bool launches_each_kernel(const std::string& backend) {
  return backend == "sycl" || backend == "grid32";
}

}  // namespace stridefill::test

/// Runs the `TEST_P`s of a fixture on every device, of which a build may have none.
#define STRIDEFILL_ON_EVERY_DEVICE(Fixture)               \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Fixture); \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(tested_devices()), name_of_backend)
