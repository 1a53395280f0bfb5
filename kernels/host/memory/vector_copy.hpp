/// \file
/// Contiguous bytes, copied or filled with the best vectors of this CPU. The kernels that walk a
/// copy's layout are compiled once, and call these through pointers.
#pragma once

#include <cstdint>

#include "kernels/host/memory/signs.hpp"
#include "kernels/host/memory/unrolled_pattern.hpp"
#include "kernels/host/runs/row_lookahead.hpp"
#include "kernels/host/runs/strided_runs.hpp"
#include "kernels/host/stores.hpp"

namespace stridefill::detail::host {

/// Copies `n` bytes and flips their signs. `to` may equal `from`.
using CopyBytes = void (*)(Byte* to, const Byte* from, std::int64_t n, Signs signs);

/// With `stores.streaming`, the function streams every cache line that it writes whole.
CopyBytes copy_bytes_for(Stores stores) noexcept;

/// Copies runs of more than a cache line through the cache. As each is copied, the lines of the one
/// that is so far `ahead` are asked for, unless that is 0 in the destination.
using CopyRuns = void (*)(const StridedRuns& runs, std::int64_t run, Lookahead ahead);

CopyRuns copy_runs_for(Stores stores) noexcept;

/// Writes `n` bytes of a pattern through the cache.
void repeat_pattern(Byte* to, std::int64_t n, const UnrolledPattern& pattern) noexcept;

}  // namespace stridefill::detail::host
