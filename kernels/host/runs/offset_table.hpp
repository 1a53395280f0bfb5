#pragma once

#include <utility>

#include "kernels/host/runs/rows.hpp"
#include "kernels/host/tuning.hpp"

namespace stridefill::detail::host {

/// The most runs in a *block*, whose mask is held as the bits of one 64-bit integer.
inline constexpr int64_t block_runs = 64;

/// Some runs, and each operand's address at the first.
struct Block {
  int64_t dst;
  int64_t selector;
  int64_t src;
  int64_t count;
};

/// How many of the innermost axes fit whole in a block, which leaves at least one out.
inline int axes_within_block(const Plan& plan) noexcept {
  int axes = 0;
  for (int64_t size = 1; axes + 1 < plan.rank; ++axes) {
    if (plan.axes[axes].extent > block_runs / size) break;
    size *= plan.axes[axes].extent;
  }
  return axes;
}

/// A plan cut into blocks that all lie alike: its innermost axes, and a few steps of the next. One
/// table of offsets then stands for the loops over those axes, however short.
class OffsetTable {
 public:
  explicit OffsetTable(const Plan& plan) noexcept : outer_(plan) {
    const int folded = axes_within_block(plan);
    for (int i = 0; i < folded; ++i) size_ = repeat(plan.axes[i], plan.axes[i].extent);
    outer_.rank -= folded;
    std::copy_n(plan.axes + folded, outer_.rank, outer_.axes);
    steps_ = std::min(block_runs / size_, outer_.axes[0].extent);
    count = repeat(outer_.axes[0], steps_);
  }

  /// Calls `use` for each block from run `first` to run `end`. Both are moved down to whole steps.
  template <class Use>
  [[gnu::always_inline]] void for_each_block(int64_t first, int64_t end, Use&& use) const {
    for (Rows row(outer_, first / size_, end / size_); row.count > 0; row.next()) {
      for (int64_t i = 0; i < row.count; i += steps_) {
        use(Block{row.dst + i * row.step.dst, row.selector + i * row.step.selector,
                  row.src + i * row.step.src, std::min(steps_, row.count - i) * size_});
      }
    }
  }

  /// The runs in a whole block, and each one's offsets from the first.
  int64_t count;
  int64_t dst[block_runs] = {};
  int64_t selector[block_runs] = {};
  int64_t src[block_runs] = {};

 private:
  /// Repeats the table so far along one more axis. Returns its new length.
  int64_t repeat(const Axis& axis, int64_t times) noexcept {
    for (int64_t i = size_; i < size_ * times; ++i) {
      dst[i] = dst[i - size_] + axis.dst;
      selector[i] = selector[i - size_] + axis.selector;
      src[i] = src[i - size_] + axis.src;
    }
    return size_ * times;
  }

  Plan outer_;        ///< Without the innermost axes.
  int64_t size_ = 1;  ///< The runs in those.
  int64_t steps_;     ///< Along the next axis, in one block.
};

/// Holds blocks back, so that each is written as a later one is prefetched.
template <class Held>
class Delay {
 public:
  /// Returns the block that has waited longest, which at first is an empty one.
  Held exchange(const Held& coming) noexcept {
    ++added_;
    return std::exchange(waiting_[added_ % blocks_ahead], coming);
  }

 private:
  Held waiting_[blocks_ahead] = {};
  unsigned added_ = 0;
};

}  // namespace stridefill::detail::host
