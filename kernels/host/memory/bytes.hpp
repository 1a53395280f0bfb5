/// \file
/// Reading and moving a few bytes at any alignment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels/host/cpu.hpp"

namespace stridefill::detail::host {

using Byte = unsigned char;

inline Byte* at(int64_t address) noexcept {
  return reinterpret_cast<Byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline int64_t address_of(const void* pointer) noexcept {
  return reinterpret_cast<std::intptr_t>(pointer);
}

template <class T>
[[gnu::always_inline]] inline T load(const Byte* from) noexcept {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
[[gnu::always_inline]] inline void store(Byte* to, T value) noexcept {
  std::memcpy(to, &value, sizeof value);
}

/// The lowest `n` bits, for `n` from 1 to 64.
inline uint64_t low_bits(int64_t n) noexcept { return ~uint64_t{0} >> (64 - n); }

/// The place of the lowest set bit, of which there is one. `bits &= bits - 1` clears it.
inline int64_t lowest_bit(uint64_t bits) noexcept {
  return static_cast<unsigned>(__builtin_ctzll(bits));
}

/// A mask element or an index of 1, 2, 4 or 8 bytes.
[[gnu::always_inline]] inline uint64_t load_unsigned(const Byte* from, int size) noexcept {
  if (size == 1) return *from;
  if (size == 4) return load<std::uint32_t>(from);
  return size == 8 ? load<uint64_t>(from) : load<std::uint16_t>(from);
}

/// Moves `Half` to twice `Half` bytes, as two moves that overlap. `to` may equal `from`.
template <int64_t Half>
[[gnu::always_inline]] inline void move_ends(Byte* to, const Byte* from, int64_t n) noexcept {
  constexpr std::size_t part = Half < 16 ? Half : 16;  // Compilers call the library for more.
  for (int64_t i = 0; i < Half; i += part) {
    std::memmove(to + i, from + i, part);
    std::memmove(to + n - Half + i, from + n - Half + i, part);
  }
}

/// Moves 0 to 64 bytes, and touches no other.
[[gnu::always_inline]] inline void move_few(Byte* to, const Byte* from, int64_t n) noexcept {
  if (n >= 16) return n >= 32 ? move_ends<32>(to, from, n) : move_ends<16>(to, from, n);
  if (n >= 4) return n >= 8 ? move_ends<8>(to, from, n) : move_ends<4>(to, from, n);
  if (n >= 2) return move_ends<2>(to, from, n);
  if (n == 1) *to = *from;
}

}  // namespace stridefill::detail::host
