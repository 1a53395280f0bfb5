/// \file
/// A backend and what it runs on.
#pragma once

#include <string>

#include <stridefill/queue.hpp>

#include "array_syntax.hpp"

namespace perf {

struct Device {
  stridefill::Queue queue;
  std::string backend;
  std::string software;  ///< The versions of the driver and of Kokkos, in words.
  bool is_gpu = false;
  int threads = 1;  ///< Of a CPU.
  Index free_bytes = 0;
  Index largest_allocation = INT64_MAX;

  bool is_opencl() const { return backend == "opencl"; }
  bool takes_host_pointers() const { return !is_gpu && !is_opencl(); }
};

/// Throws `stridefill::Error` if the backend is unknown or has no device.
Device open_device(const std::string& backend);

// Each completes a device of its own family, and leaves any other alone.
void inspect_kokkos(Device& device);
void inspect_opencl(Device& device);

}  // namespace perf
