/// \file
/// What a kernel gets that writes several runs in one call.
#pragma once

#include <cstdint>

namespace stridefill::detail::host {

/// Runs at equal distances, and the runs that they copy from.
struct StridedRuns {
  std::int64_t dst;
  std::int64_t src;
  std::int64_t dst_stride;
  std::int64_t src_stride;
  std::int64_t count;
};

}  // namespace stridefill::detail::host
