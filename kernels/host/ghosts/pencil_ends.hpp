/// \file
/// The ghost cells across the contiguous axis: a few short runs at both ends of each pencil.
#pragma once

#include "kernels/host/memory/loops.hpp"

namespace stridefill::detail::host {

/// One run of a pencil's ends, with offsets from the pencil's start.
struct EndCopy {
  int64_t dst;
  int64_t src;
  Signs signs;
};

/// Makes all `count` copies, of `run` bytes each, in one pencil before it goes to the next. The
/// high end of a pencil and the low end of the next mostly lie in the same cache lines.
using CopyPencilEnds = void (*)(const StridedRuns& pencils, const EndCopy* copies, int count,
                                int64_t run);

/// For runs of up to a cache line.
CopyPencilEnds copy_pencil_ends_for(const EndCopy* copies, int count, int64_t run) noexcept;

}  // namespace stridefill::detail::host
