/// \file
/// A prefetch never faults and changes no byte, so its address may lie outside every operand.
#pragma once

#include <cstdint>

#include "kernels/host/cpu.hpp"
#include "kernels/host/memory/bytes.hpp"

namespace stridefill::detail::host {

/// Asks for a line as far as the second-level cache, where it pushes out nothing that is in use.
[[gnu::always_inline]] inline void prefetch_for_later(std::int64_t address) noexcept {
  __builtin_prefetch(at(address), 0, 2);
}

/// Asks for the lines at the two ends of streamed bytes, if they are written only in part. Those
/// are read first, and a store that waits for one holds up all later stores.
[[gnu::always_inline]] inline void prefetch_partial_lines(std::int64_t begin,
                                                          std::int64_t end) noexcept {
  if (begin % cache_line != 0) __builtin_prefetch(at(begin), 1);
  if (end % cache_line != 0) __builtin_prefetch(at(end), 1);
}

}  // namespace stridefill::detail::host
