/// \file
/// The memory that a case cannot avoid touching.
#pragma once

#include "cases/case.hpp"

namespace perf {

/// Bytes, in whole lines. A line that is both read and written counts as written.
struct Traffic {
  Index read = 0;
  Index written = 0;
};

/// For memory that moves in lines of `line_bytes`, and operands that start on one. For masks, index
/// lists and triangles it is an estimate that errs on the low side. Expects a case that fits in
/// memory, and is neither a transfer nor sparse rows.
Traffic traffic_of(const Case& c, Index line_bytes);

}  // namespace perf
