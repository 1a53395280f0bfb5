#pragma once

#include <algorithm>

#include "kernels/host/tuning.hpp"

namespace stridefill::detail::host {

/// The cache lines to prefetch for a table of runs: one offset in each line that the runs touch,
/// however the table is aligned.
///
/// Neighbours with less than a line between them form a stretch, which is listed at every 64th byte
/// and at its last. So runs of 8 bytes at 0, 40, 80 and 1000 give 0, 64, 87, 1000 and 1007.
class LineList {
 public:
  /// Lines beyond so many are left out.
  static constexpr int64_t capacity = 256;

  LineList() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the offsets unset.

  void add_runs(const int64_t* starts, int64_t count, int64_t run) noexcept {
    for (int64_t i = 0; i < count;) {
      int64_t low = starts[i];
      int64_t high = low + run - 1;
      for (++i; i < count; ++i) {
        if (starts[i] > high + cache_line || starts[i] + run <= low - cache_line) break;
        low = std::min(low, starts[i]);
        high = std::max(high, starts[i] + run - 1);
      }
      for (int64_t offset = low; offset < high; offset += cache_line) add(offset);
      add(high);
    }
  }

  const int64_t* begin() const noexcept { return offsets_; }
  const int64_t* end() const noexcept { return offsets_ + count_; }
  int64_t size() const noexcept { return count_; }

 private:
  void add(int64_t offset) noexcept {
    if (count_ < capacity) offsets_[count_++] = offset;
  }

  int64_t offsets_[capacity];
  int64_t count_ = 0;
};

}  // namespace stridefill::detail::host
