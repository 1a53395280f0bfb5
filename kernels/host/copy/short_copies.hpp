/// \file
/// Scalar loops that copy runs of up to a cache line, compiled for each class of lengths.
#pragma once

#include <cstdint>

#include "kernels/host/memory/signs.hpp"
#include "kernels/host/piece.hpp"

namespace stridefill::detail::host {

/// Copies `count` runs. `step` has the stride of each operand.
using CopyStrided = void (*)(std::int64_t dst, std::int64_t src, const Axis& step,
                             std::int64_t count, std::int64_t run, Signs signs);
CopyStrided copy_strided_for(std::int64_t run) noexcept;

/// A gather or a scatter.
void copy_indexed(const Piece& piece) noexcept;

/// A masked copy that changes signs.
void copy_masked_negated(const Piece& piece) noexcept;

}  // namespace stridefill::detail::host
