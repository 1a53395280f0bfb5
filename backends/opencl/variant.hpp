#pragma once

#include <string>

#include "backends/opencl/devices.hpp"
#include "kernels/grid/batch/job_table.hpp"

namespace stridefill::detail::opencl {

/// Which specialisation of the source: one kernel alone, or a batch's.
struct Variant {
  grid::KernelSet kernels;
  int buffers = 0;  ///< A batch's buffer arguments; 0 for one kernel alone.

  /// The kernel of this number, alone.
  static Variant alone(int kernel) noexcept;
  /// A batch's, with every kernel that a table can ask for but the typed ones.
  static Variant general(int buffers, const DeviceFacts& facts) noexcept;

  /// Whether a program built for this can stand in for one of `other`.
  bool covers(const Variant& other) const noexcept {
    return buffers == other.buffers && (other.kernels & ~kernels).none();
  }

  /// What `entry.cl` and `vendor.cl` expect the host to define.
  std::string definitions(const DeviceFacts& facts) const;
};

}  // namespace stridefill::detail::opencl
