#pragma once

#include <cstdint>

namespace stridefill::detail::grid {

/// What a policy cannot change about a device. Each backend asks its own.
struct Device {
  int widest_store;
  /// 2 to this power threads store together: a warp or wavefront, or one thread on a CPU.
  int warp_shift;
  /// Whether a job's origins are addresses, rather than offsets into buffers.
  bool takes_addresses;
  /// What the cache reads or writes at once. A sector that is written in part must be read first.
  int sector_bytes;
  /// Sectors are kept in lines of this many bytes, at most 128.
  int line_bytes;
  /// The last-level cache.
  std::int64_t cache_bytes;
  int multiprocessors;
  /// Whether a launch of a batch may hold the jobs of only one kernel.
  bool one_kernel_per_launch = false;

  constexpr bool is_gpu() const noexcept { return warp_shift > 0; }
  constexpr std::int64_t warp() const noexcept { return std::int64_t{1} << warp_shift; }
};

}  // namespace stridefill::detail::grid
