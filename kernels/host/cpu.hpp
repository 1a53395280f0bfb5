/// \file
/// The facts about the CPU on which the kernels and their thresholds depend.
#pragma once

#include <cstdint>

namespace stridefill::detail::host {

using std::int64_t;
using std::uint64_t;

/// What the caches move at once. The kernels are compiled for it; a longer line costs only speed.
inline constexpr std::int64_t cache_line = 64;

struct Cpu {
  /// The data caches of one core. The defaults stand where the system does not tell.
  std::int64_t first_level_bytes = 32 << 10;
  std::int64_t second_level_bytes = 512 << 10;
  /// The cache that all cores share, or 0 if the system does not tell.
  std::int64_t last_level_bytes = 0;
  /// Whether one core streams more slowly than it writes through the cache, as on Skylake servers.
  bool streams_slowly = false;
  /// Whether a loop that stores little in each line waits for memory despite the usual prefetches,
  /// as on AMD's cores. On Intel's, earlier and denser prefetches only move more memory.
  bool needs_eager_prefetches = false;
};

Cpu examine_cpu() noexcept;

/// The CPU that this process runs on.
inline const Cpu& this_cpu() noexcept {
  static const Cpu cpu = examine_cpu();
  return cpu;
}

}  // namespace stridefill::detail::host
