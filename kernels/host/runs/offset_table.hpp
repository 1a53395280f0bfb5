#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/host/kernel_choice.hpp"
#include "kernels/host/memory/unrolled_pattern.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {

/// Up to `block_runs` runs, and each operand's address at the first.
struct Block {
  std::int64_t dst;
  std::int64_t selector;
  std::int64_t src;
  std::int64_t count;
};

/// A plan cut into blocks of up to 64 runs that all lie alike: its innermost axes, and a few steps
/// of the next. One table of offsets then stands for the loops over those axes, however short.
class OffsetTable {
 public:
  explicit OffsetTable(const Plan& plan) noexcept : outer_(plan) {
    const int folded = axes_within_block(plan);
    for (int i = 0; i < folded; ++i) size_ = repeat(plan.axes[i], plan.axes[i].extent);
    outer_.rank -= folded;
    std::copy_n(plan.axes + folded, outer_.rank, outer_.axes);
    steps_ = std::min(block_runs / size_, outer_.axes[0].extent);
    count = repeat(outer_.axes[0], steps_);
    for (std::int64_t i = 0; i < count; ++i) {
      selector_is_linear = selector_is_linear && selector[i] == i * selector[1];
    }
  }

  /// Calls `use` for each block from run `first` to run `end`. Both are moved down to whole steps.
  template <class Use>
  [[gnu::always_inline]] void for_each_block(std::int64_t first, std::int64_t end,
                                             Use&& use) const {
    for (Rows row(outer_, first / size_, end / size_); row.count > 0; row.next()) {
      for (std::int64_t i = 0; i < row.count; i += steps_) {
        use(Block{row.dst + i * row.step.dst, row.selector + i * row.step.selector,
                  row.src + i * row.step.src, std::min(steps_, row.count - i) * size_});
      }
    }
  }

  /// The runs in a whole block, and each one's offsets from the first.
  std::int64_t count;
  std::int64_t dst[block_runs] = {};
  std::int64_t selector[block_runs] = {};
  std::int64_t src[block_runs] = {};
  /// Whether the selector's offsets are the multiples of the second, as those of a dense mask are.
  bool selector_is_linear = true;

 private:
  /// Repeats the table so far along one more axis. Returns its new length.
  std::int64_t repeat(const Axis& axis, std::int64_t times) noexcept {
    for (std::int64_t i = size_; i < size_ * times; ++i) {
      dst[i] = dst[i - size_] + axis.dst;
      selector[i] = selector[i - size_] + axis.selector;
      src[i] = src[i - size_] + axis.src;
    }
    return size_ * times;
  }

  Plan outer_;             ///< Without the innermost axes.
  std::int64_t size_ = 1;  ///< The runs in those.
  std::int64_t steps_;     ///< Along the next axis, in one block.
};

}  // namespace stridefill::detail::host
