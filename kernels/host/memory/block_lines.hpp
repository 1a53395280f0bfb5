/// \file
/// The cache lines that a block of an offset table touches in one operand.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/host/kernel_choice.hpp"

namespace stridefill::detail::host {

/// Offsets from a block's first run, of which one falls into each line that its runs touch, however
/// the block is aligned.
///
/// Runs with less than a line between them form a stretch, which is listed at every 64th byte and
/// at its last. So runs of 8 bytes at 0, 40, 80 and 1000 give 0, 64, 87, 1000 and 1007.
class BlockLines {
 public:
  /// Lists nothing.
  BlockLines() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the offsets unset.

  /// Lists 1 to `block_runs` runs of up to a line each. Their `offsets` may come in any order.
  void list(const std::int64_t* offsets, std::int64_t count, std::int64_t run) noexcept {
    std::int64_t starts[block_runs];
    std::sort(starts, std::copy_n(offsets, count, starts));
    count_ = 0;
    for (std::int64_t i = 0; i < count;) {
      const std::int64_t first = starts[i];
      std::int64_t last = first;
      for (; i < count && starts[i] - last <= cache_line; ++i) last = starts[i] + run - 1;
      for (std::int64_t offset = first; offset < last; offset += cache_line) add(offset);
      add(last);
    }
  }

  const std::int64_t* begin() const noexcept { return offsets_; }
  const std::int64_t* end() const noexcept { return offsets_ + count_; }
  std::int64_t size() const noexcept { return count_; }

 private:
  void add(std::int64_t offset) noexcept { offsets_[count_++] = offset; }

  /// A run and the gap before it are shorter than two lines, so they add two offsets at most.
  std::int64_t offsets_[2 * block_runs];
  std::int64_t count_ = 0;
};

}  // namespace stridefill::detail::host
