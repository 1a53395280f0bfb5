#pragma once

#include "core/plan/plan.hpp"
#include "kernels/host/memory/bytes.hpp"

namespace stridefill::detail::host {

/// Reads a plan's indices. As a local, it stays in registers whatever the stores alias.
class IndexReader {
 public:
  explicit IndexReader(const Plan& plan) noexcept
      : size_(plan.selector_size),
        first_(static_cast<uint64_t>(plan.first_index)),
        limit_(static_cast<uint64_t>(plan.index_limit)),
        stride_(static_cast<uint64_t>(plan.index_stride)) {}

  /// The index at an address, counted from 0. `Size` is its size, or 0 where that is no constant.
  template <int Size = 0>
  [[gnu::always_inline]] uint64_t read(int64_t address) const noexcept {
    if ((Size > 0 ? Size : size_) == 8) return load<uint64_t>(at(address)) - first_;
    return load<std::uint32_t>(at(address)) - static_cast<std::uint32_t>(first_);
  }

  bool skips(uint64_t index) const noexcept { return index >= limit_; }

  /// An operand's address, moved by an index. It means nothing if the index is skipped.
  int64_t move(int64_t address, uint64_t index) const noexcept {
    return static_cast<int64_t>(static_cast<uint64_t>(address) + index * stride_);
  }

  /// The same reader. Given its own stride as a constant, it moves without a multiplication.
  IndexReader with_stride(int64_t stride) const noexcept {
    IndexReader reader = *this;
    reader.stride_ = static_cast<uint64_t>(stride);
    return reader;
  }

 private:
  int size_;
  uint64_t first_;
  uint64_t limit_;
  uint64_t stride_;
};

}  // namespace stridefill::detail::host
