#pragma once

#include <algorithm>
#include <cstring>

#include "kernels/host/memory/bytes.hpp"
#include "kernels/host/tuning.hpp"

namespace stridefill::detail::host {

/// A pattern written out several times over, so that a vector can be loaded from it at any phase.
class UnrolledPattern {
 public:
  /// So many bytes can be read from any phase below `period`.
  static constexpr int64_t reach = 2 * cache_line;

  [[gnu::always_inline]] UnrolledPattern(const Byte* value, int value_period) noexcept {
    if (value_period > 8 || (value_period & (value_period - 1)) != 0) {
      unroll(value, value_period);
      return;
    }
    // Small calls spend much of their time here, so the common sizes take a few wide stores.
    uint64_t eight_bytes = load_unsigned(value, value_period);
    for (int bits = 8 * value_period; bits < 64; bits *= 2) eight_bytes |= eight_bytes << bits;
    for (int64_t i = 0; i < cache_line + reach; i += 8) std::memcpy(bytes + i, &eight_bytes, 8);
  }

  /// `phase + n` brought below `period`, for `n` up to a cache line.
  int64_t advance(int64_t phase, int64_t n) const noexcept {
    return phase + n >= period ? phase + n - period : phase + n;
  }

  /// Whether all its bytes are the same, as those of a zero are.
  bool is_one_byte() const noexcept {
    return std::memcmp(bytes, bytes + 1, static_cast<std::size_t>(period)) == 0;
  }

  /// A multiple of the value's period, and at least a cache line.
  int64_t period = cache_line;
  /// The value's own period divides so large a power of two; or more than any vector.
  int64_t repeats_within = 8;
  /// The same for three times a power of two, as the period of an RGB pixel or a 3-D point is.
  int64_t repeats_within_three = 8;
  /// Unless the value repeats within a cache line, these also hold any run that is not aligned.
  alignas(cache_line) Byte bytes[longest_period + reach];

 private:
  void unroll(const Byte* value, int64_t n) noexcept {
    period = (cache_line + n - 1) / n * n;
    const auto if_power_of_two = [](int64_t m) { return (m & (m - 1)) == 0 ? m : reach; };
    repeats_within = if_power_of_two(n);
    repeats_within_three = if_power_of_two(n % 3 == 0 ? n / 3 : n);
    std::memcpy(bytes, value, static_cast<std::size_t>(n));
    const int64_t length = std::max(period + reach, shortest_aligned_run);
    for (; n < length; n *= 2) {
      std::memcpy(bytes + n, bytes, static_cast<std::size_t>(std::min(n, length - n)));
    }
  }
};

}  // namespace stridefill::detail::host
