/// \file
/// From the text of arrays and rules to a case that can run. Each function throws
/// `std::invalid_argument` if its input does not suit the operation.
#pragma once

#include "cases/case.hpp"

namespace perf {

/// Reads `ARRAY`, or `DESTINATION = SOURCE`, into `c`.
void read_arrays(const std::string& text, Case& c);

/// Checks a case whose options are all set, and reads its boundary. A case that names only the
/// array that is packed or downloaded gets that as its source, and a dense destination.
void complete_case(Case& c);

}  // namespace perf
