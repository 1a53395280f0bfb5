#pragma once

#include <cstdint>
#include <cstring>

#include "kernels/host/bytes.hpp"

namespace stridefill::detail::host {

/// The bits that a copy flips in each 16 bytes. No real number is longer, so they repeat after
/// that. Flipping none costs as little as flipping some, so one loop serves copies and negations.
struct Signs {
  static constexpr int period = 16;

  std::uint64_t low = 0;
  std::uint64_t high = 0;

  /// The signs of elements of `size` bytes, given those of one. Null gives none.
  static Signs of(const Byte* element_signs, int size) noexcept {
    if (element_signs == nullptr) return {};
    Byte bytes[period];
    for (int i = 0; i < period; ++i) bytes[i] = element_signs[i & (size - 1)];
    return {load<std::uint64_t>(bytes), load<std::uint64_t>(bytes + 8)};
  }

  bool any() const noexcept { return (low | high) != 0; }

  /// The signs of the bytes that start `offset` further on.
  Signs from(std::int64_t offset) const noexcept {
    if (!any()) return {};
    const std::uint64_t twice[] = {low, high, low, high};
    const Byte* const start = reinterpret_cast<const Byte*>(twice) + (offset & (period - 1));
    return {load<std::uint64_t>(start), load<std::uint64_t>(start + 8)};
  }
};

}  // namespace stridefill::detail::host
