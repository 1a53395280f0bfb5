/// \file
/// A backend and what it runs on.
#pragma once

#include <functional>
#include <string>

#include <stridefill/queue.hpp>

#include "cases/array_syntax.hpp"

namespace perf {

/// Does the items from `begin` up to `end`.
using RangeWork = std::function<void(Index begin, Index end)>;

struct Device {
  stridefill::Queue queue;
  std::string backend;
  std::string software;  ///< The versions of the driver and of Kokkos, in words.
  bool is_gpu = false;
  bool has_kokkos_peers = false;
  int threads = 1;  ///< Of a CPU.
  Index free_bytes = 0;
  Index largest_allocation = INT64_MAX;
  /// Gives each of a host backend's threads an equal range of `count` items, as a `RangePolicy`
  /// does. Empty for the other backends.
  std::function<void(Index count, const RangeWork& work)> share_out = nullptr;

  bool is_opencl() const { return backend == "opencl"; }
  bool takes_host_pointers() const { return !is_gpu && !is_opencl(); }
};

/// Whether `backend` is one of Kokkos's device spaces.
inline bool is_gpu_backend(const std::string& backend) {
  return backend == "cuda" || backend == "hip" || backend == "sycl";
}

/// Throws `stridefill::Error` if the backend is unknown or has no device.
Device open_device(const std::string& backend);

// Each completes a device of its own family, and leaves any other alone.
void inspect_kokkos(Device& device);
void inspect_opencl(Device& device);

}  // namespace perf
