#pragma once

#include "kernels/host/memory/bytes.hpp"

namespace stridefill::detail::host {

/// The bits that a copy flips in each 16 bytes. No real number is longer, so they repeat after
/// that. Flipping none costs as little as flipping some, so one loop serves copies and negations.
struct Signs {
  static constexpr int period = 16;

  /// The first and the second eight bytes, each with its first byte lowest.
  uint64_t low = 0;
  uint64_t high = 0;

  /// The signs of elements of `size` bytes, given those of one. Null gives none.
  static Signs of(const Byte* element_signs, int size) noexcept {
    if (element_signs == nullptr) return {};
    if (size >= period) return {load<uint64_t>(element_signs), load<uint64_t>(element_signs + 8)};
    uint64_t eight_bytes = load_unsigned(element_signs, size);
    for (int bits = 8 * size; bits < 64; bits *= 2) eight_bytes |= eight_bytes << bits;
    return {eight_bytes, eight_bytes};
  }

  bool any() const noexcept { return (low | high) != 0; }

  /// The signs of the bytes that start `offset` further on.
  Signs from(int64_t offset) const noexcept {
    const uint64_t first = (offset & 8) == 0 ? low : high;
    const uint64_t second = (offset & 8) == 0 ? high : low;
    const int shift = 8 * static_cast<int>(offset & 7);
    if (shift == 0) return {first, second};
    return {first >> shift | second << (64 - shift), second >> shift | first << (64 - shift)};
  }
};

}  // namespace stridefill::detail::host
