/// \file
/// Scalar loops over runs of up to `longest_short_run` bytes, compiled for each common size.
#pragma once

#include <cstdint>

#include "core/plan/plan.hpp"
#include "kernels/host/memory/bytes.hpp"

namespace stridefill::detail::host {

/// Does any work of `HostKernel::short_runs` on the runs from `first` to `end`.
void write_short_runs(const Plan& plan, std::int64_t first, std::int64_t end);

/// For each set bit `i`, moves `run` bytes from `src + i * src_stride` to `dst + i * dst_stride`.
using MoveSelected = void (*)(std::uint64_t bits, Byte* dst, std::int64_t dst_stride,
                              const Byte* src, std::int64_t src_stride, std::int64_t run);
MoveSelected move_selected_for(std::int64_t run) noexcept;

}  // namespace stridefill::detail::host
