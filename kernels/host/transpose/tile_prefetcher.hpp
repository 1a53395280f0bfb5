#pragma once

#include <algorithm>
#include <cstdlib>

#include "kernels/host/memory/line_list.hpp"
#include "kernels/host/memory/prefetch.hpp"

namespace stridefill::detail::host {

/// Prefetches one operand's lines of the next tile, a few at a time, while this tile is written.
/// It follows the operand's own order, which the memory serves fastest.
class TilePrefetcher {
 public:
  /// One edge's offsets in the operand.
  struct Offsets {
    const int64_t* table;
    int64_t count;
  };

  /// Prefetches nothing, until `lay_out` has been called.
  TilePrefetcher() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the table unset

  void lay_out(Offsets row, Offsets column, int64_t run) noexcept {
    along_row_ = first_stride(row) <= first_stride(column);
    const Offsets inner = along_row_ ? row : column;
    outer_ = along_row_ ? column : row;
    outer_step_ = std::max<int64_t>(cache_line / first_stride(outer_), 1);
    lines_.add_runs(inner.table, inner.count, run);
    inner_count_ = inner.count;
  }

  /// Starts on a tile of `width` by `height` runs, to be spread over `work` units of work.
  void start(int64_t address, int64_t width, int64_t height, int64_t work) noexcept {
    if (lines_.size() == 0) return;
    address_ = address;
    lines_used_ = ((along_row_ ? width : height) * lines_.size() - 1) / inner_count_ + 1;
    outer_end_ = along_row_ ? height : width;
    outer_at_ = 0;
    line_at_ = 0;
    owed_ = 0;
    rate_ = (lines_used_ * ((outer_end_ - 1) / outer_step_ + 1) << fraction_bits) / work + 1;
  }

  /// Prefetches as many lines as fall to so many units of work.
  [[gnu::always_inline]] void advance(int64_t work) noexcept {
    if (outer_at_ >= outer_end_) return;
    owed_ += work * rate_;
    int64_t lines = owed_ >> fraction_bits;
    owed_ -= lines << fraction_bits;
    while (lines > 0 && outer_at_ < outer_end_) {
      const int64_t start = address_ + outer_.table[outer_at_];
      const int64_t end = std::min(line_at_ + lines, lines_used_);
      for (int64_t i = line_at_; i < end; ++i) prefetch<for_later>(start + lines_.begin()[i]);
      lines -= end - line_at_;
      line_at_ = end == lines_used_ ? 0 : end;
      if (line_at_ == 0) outer_at_ += outer_step_;
    }
  }

 private:
  /// `rate_` and `owed_` count lines in fixed point, with so many bits after the point.
  static constexpr int fraction_bits = 16;

  /// An edge of one position, or a broadcast one, counts as far apart.
  static int64_t first_stride(Offsets edge) noexcept {
    return edge.count > 1 && edge.table[1] != 0 ? std::abs(edge.table[1]) : INT64_MAX;
  }

  // The operand's more compact edge, as an offset in each line that it touches; and its other edge.
  bool along_row_ = false;
  int64_t inner_count_ = 0;
  LineList lines_;
  Offsets outer_{};
  int64_t outer_step_ = 1;

  // The tile under way.
  int64_t address_ = 0;
  int64_t lines_used_ = 0;
  int64_t line_at_ = 0;
  int64_t outer_at_ = 0;
  int64_t outer_end_ = 0;
  int64_t rate_ = 0;
  int64_t owed_ = 0;
};

}  // namespace stridefill::detail::host
