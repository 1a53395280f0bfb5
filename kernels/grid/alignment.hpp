/// \file
/// The small sums that laying out any job needs.
#pragma once

#include <algorithm>
#include <cstring>

#include "core/plan/plan.hpp"
#include "kernels/grid/device.hpp"
#include "kernels/grid/shared/arithmetic.h"

namespace stridefill::detail::grid {

/// The largest power of two that divides every number that went into `bits` by "or".
constexpr int64_t lowest_bit(int64_t bits) noexcept { return bits & -bits; }
/// The shift that multiplies by a power of two.
constexpr int log2_of(int64_t power) noexcept {
  return __builtin_ctzll(static_cast<uint64_t>(power));
}
constexpr int64_t divide_up(int64_t a, int64_t b) noexcept { return (a + b - 1) / b; }

/// What `divide` needs to divide by `value`, which is from 1 to 2^31.
inline Divisor divisor_of(int64_t value) noexcept {
  const auto d = static_cast<uint64_t>(value);
  const int shift = bit_width(static_cast<uint32_t>(d - 1));
  const uint64_t excess = (uint64_t{1} << shift) - d;
  // Powers of two are common, and need no slow division here.
  return {static_cast<uint32_t>(d),
          static_cast<uint32_t>(excess == 0 ? 1 : (excess << 32) / d + 1)};
}

/// The largest power of two by which all of an operand's runs lie apart, as far as it is known.
inline int64_t pitch_alignment(const Plan& plan, const Operand& operand, int64_t Axis::*stride,
                               int first_axis = 0) noexcept {
  int64_t bits = operand.placement.alignment | plan.index_stride;
  for (int i = first_axis; i < plan.rank; ++i) bits |= plan.axes[i].*stride;
  return lowest_bit(bits);
}

/// The widest word that tiles every run exactly.
inline int64_t aligned_word(const Plan& plan) noexcept {
  int64_t bits = plan.run | plan.dst.address() | pitch_alignment(plan, plan.dst, &Axis::dst);
  if (plan.reads_source()) bits |= plan.src.address() | pitch_alignment(plan, plan.src, &Axis::src);
  return lowest_bit(bits);
}

/// An operand's first position, as the device's kernels take it.
inline int64_t origin_of(const Operand& operand, const Device& device) noexcept {
  return operand.offset +
         (device.takes_addresses ? reinterpret_cast<std::intptr_t>(operand.handle) : 0);
}

/// Repeats a pattern of `period` bytes through `count` four-byte parts.
inline void unroll(const unsigned char* pattern, int period, uint32_t* parts, int count) noexcept {
  auto* bytes = reinterpret_cast<unsigned char*>(parts);
  const int size = 4 * count;
  std::memcpy(bytes, pattern, static_cast<std::size_t>(std::min(period, size)));
  for (int done = period; done < size; done *= 2) {
    std::memcpy(bytes + done, bytes, static_cast<std::size_t>(std::min(done, size - done)));
  }
}

}  // namespace stridefill::detail::grid
