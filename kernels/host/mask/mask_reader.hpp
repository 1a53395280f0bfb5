#pragma once

#include "core/plan/plan.hpp"
#include "kernels/host/memory/bytes.hpp"

namespace stridefill::detail::host {

/// `selected_bits` of mask_bits-inl.hpp, for a kernel that is not compiled for each instruction
/// set.
using ReadMask = uint64_t (*)(const Plan& plan, const Byte* mask, int64_t stride, int64_t n);
ReadMask mask_reader() noexcept;

}  // namespace stridefill::detail::host
