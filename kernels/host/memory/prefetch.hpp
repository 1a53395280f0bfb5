/// \file
/// A store that misses the cache holds up all later ones, so kernels prefetch what they will write.
/// A prefetch never faults and changes no byte, so its address may lie outside every operand.
#pragma once

#include "kernels/host/memory/bytes.hpp"
#include "kernels/host/tuning.hpp"

namespace stridefill::detail::host {

/// `for_later` stops at the second-level cache, where a line evicts nothing that is in use.
enum Purpose { for_reading, for_writing, for_later };

template <Purpose For>
[[gnu::always_inline]] inline void prefetch(int64_t address) noexcept {
  __builtin_prefetch(at(address), For == for_writing ? 1 : 0, For == for_later ? 2 : 3);
  // GCC takes a function that only prefetches for one without effect, and drops the calls of it.
  asm volatile("");
}

/// Prefetches every line of a run, however it is aligned.
template <Purpose For>
[[gnu::always_inline]] inline void prefetch_run(int64_t address, int64_t bytes) noexcept {
  for (int64_t i = 0; i < bytes - 1; i += cache_line) prefetch<For>(address + i);
  prefetch<For>(address + bytes - 1);
}

/// Prefetches the lines at the two ends of streamed bytes, if they are written only in part.
[[gnu::always_inline]] inline void prefetch_partial_lines(int64_t begin, int64_t end) noexcept {
  if (begin % cache_line != 0) prefetch<for_writing>(begin);
  if (end % cache_line != 0) prefetch<for_writing>(end);
}

}  // namespace stridefill::detail::host
