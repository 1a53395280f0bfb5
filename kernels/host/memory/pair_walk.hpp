/// \file
/// The walk through a sheet of pairs, for the scalar and the vector loops.
#pragma once

#include "kernels/host/memory/loops.hpp"
#include "kernels/host/memory/prefetch.hpp"

namespace stridefill::detail::host {

/// Calls `copy(to, from)` for each run. It prefetches so many `Ends` of a run: one for a run that
/// mostly lies in one cache line, and otherwise two.
template <int Ends, class Copy>
[[gnu::always_inline]] inline void for_each_paired_run(const PairSheet& sheet, int64_t run,
                                                       const Copy& copy) noexcept {
  // Locals stay in registers, whatever the stores alias.
  const int64_t across_dst = sheet.across.dst;
  const int64_t across_src = sheet.across.src;
  const int64_t dst_stride = sheet.row.dst;
  const int64_t src_stride = sheet.row.src;
  const int64_t ahead_dst = sheet.ahead.dst;
  const int64_t ahead_src = sheet.ahead.src;
  for (int64_t row = 0; row < sheet.rows.extent; ++row) {
    int64_t dst = sheet.dst + row * sheet.rows.dst;
    int64_t src = sheet.src + row * sheet.rows.src;
    for (int64_t left = sheet.row.extent; left > 0; --left, dst += dst_stride, src += src_stride) {
      for (int end = 0; end < Ends; ++end) {
        // With one, the bytes are the second run's first and the first run's last. Those are the
        // outermost where the end of one row of an array meets the start of the next.
        const int64_t first = end == 0 ? run - 1 : 0;
        const int64_t second = end == 0 ? 0 : run - 1;
        prefetch<for_reading>(src + ahead_src + first);
        prefetch<for_reading>(src + ahead_src + across_src + second);
        prefetch<for_writing>(dst + ahead_dst + first);
        prefetch<for_writing>(dst + ahead_dst + across_dst + second);
      }
      copy(at(dst), at(src));
      copy(at(dst + across_dst), at(src + across_src));
    }
  }
}

}  // namespace stridefill::detail::host
