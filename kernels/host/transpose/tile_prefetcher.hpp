#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "kernels/host/cpu.hpp"
#include "kernels/host/memory/bytes.hpp"
#include "kernels/host/memory/prefetch.hpp"

namespace stridefill::detail::host {

/// Asks for one operand's lines of the next tile, a few at a time, while this tile is written.
/// It follows the operand's own order, which the memory serves fastest.
class TilePrefetcher {
 public:
  /// One edge's offsets in the operand.
  struct Offsets {
    const std::int64_t* table;
    std::int64_t count;
  };

  /// Asks for nothing, until `lay_out` has been called.
  TilePrefetcher() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the table unset

  void lay_out(Offsets row, Offsets column, std::int64_t run) noexcept {
    along_row_ = first_stride(row) <= first_stride(column);
    const Offsets inner = along_row_ ? row : column;
    outer_ = along_row_ ? column : row;
    outer_step_ = std::max<std::int64_t>(cache_line / first_stride(outer_), 1);
    // Neighbours less than a line apart are joined into one stretch.
    for (std::int64_t i = 0; i < inner.count;) {
      std::int64_t low = inner.table[i];
      std::int64_t high = low + run - 1;
      for (++i; i < inner.count; ++i) {
        const std::int64_t next = inner.table[i];
        if (next > high + cache_line || next + run < low - cache_line) break;
        low = std::min(low, next);
        high = std::max(high, next + run - 1);
      }
      for (std::int64_t offset = low; offset < high; offset += cache_line) note(offset);
      note(high);
    }
    inner_count_ = inner.count;
  }

  /// Starts on a tile of `width` by `height` runs, to be spread over `work` units of work.
  void start(std::int64_t address, std::int64_t width, std::int64_t height,
             std::int64_t work) noexcept {
    if (line_count_ == 0) return;
    address_ = address;
    lines_used_ = ((along_row_ ? width : height) * line_count_ - 1) / inner_count_ + 1;
    outer_end_ = along_row_ ? height : width;
    outer_at_ = 0;
    line_at_ = 0;
    owed_ = 0;
    rate_ = (lines_used_ * ((outer_end_ - 1) / outer_step_ + 1) << fraction_bits) / work + 1;
  }

  /// Asks for as many lines as fall to so many units of work.
  [[gnu::always_inline]] void advance(std::int64_t work) noexcept {
    if (outer_at_ >= outer_end_) return;
    owed_ += work * rate_;
    std::int64_t lines = owed_ >> fraction_bits;
    owed_ -= lines << fraction_bits;
    while (lines > 0 && outer_at_ < outer_end_) {
      const std::int64_t start = address_ + outer_.table[outer_at_];
      const std::int64_t end = std::min(line_at_ + lines, lines_used_);
      for (std::int64_t i = line_at_; i < end; ++i) prefetch_for_later(start + lines_[i]);
      lines -= end - line_at_;
      line_at_ = end == lines_used_ ? 0 : end;
      if (line_at_ == 0) outer_at_ += outer_step_;
    }
  }

 private:
  static constexpr std::int64_t capacity = 256;
  /// `rate_` and `owed_` count lines in fixed point, with so many bits after the point.
  static constexpr int fraction_bits = 16;

  /// An edge of one position, or a broadcast one, counts as far apart.
  static std::int64_t first_stride(Offsets edge) noexcept {
    return edge.count > 1 && edge.table[1] != 0 ? std::abs(edge.table[1]) : INT64_MAX;
  }

  void note(std::int64_t offset) noexcept {
    if (line_count_ == capacity) return;
    lines_[line_count_] = offset;
    ++line_count_;
  }

  // The operand's more compact edge, as an offset in each line that it touches; and its other edge.
  bool along_row_ = false;
  std::int64_t inner_count_ = 0;
  std::int64_t line_count_ = 0;
  std::int64_t lines_[capacity];
  Offsets outer_{};
  std::int64_t outer_step_ = 1;

  // The tile under way.
  std::int64_t address_ = 0;
  std::int64_t lines_used_ = 0;
  std::int64_t line_at_ = 0;
  std::int64_t outer_at_ = 0;
  std::int64_t outer_end_ = 0;
  std::int64_t rate_ = 0;
  std::int64_t owed_ = 0;
};

}  // namespace stridefill::detail::host
