/// \file
/// Reading and moving a few bytes at any alignment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace stridefill::detail::host {

using Byte = unsigned char;

inline Byte* at(std::int64_t address) noexcept {
  return reinterpret_cast<Byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline std::int64_t address_of(const void* pointer) noexcept {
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

/// `pick ? a : b` that no compiler turns into a branch.
[[gnu::always_inline]] inline std::int64_t choose(bool pick, std::int64_t a,
                                                  std::int64_t b) noexcept {
  return b ^ ((a ^ b) & -static_cast<std::int64_t>(pick));
}

/// A mask element or an index of 1, 2, 4 or 8 bytes.
[[gnu::always_inline]] inline std::uint64_t load_unsigned(const Byte* from, int size) noexcept {
  if (size == 1) return *from;
  if (size == 4) return load<std::uint32_t>(from);
  return size == 8 ? load<std::uint64_t>(from) : load<std::uint16_t>(from);
}

/// Moves `Size` bytes. `to` may equal `from`.
template <std::size_t Size>
[[gnu::always_inline]] inline void move_bytes(Byte* to, const Byte* from) noexcept {
  constexpr std::size_t part = Size >= 16 ? 16 : std::size_t{1} << (31 - __builtin_clz(Size));
  std::memmove(to, from, part);
  if constexpr (Size > part) move_bytes<Size - part>(to + part, from + part);
}

/// Moves `Half` to twice `Half` bytes, as two moves that overlap.
template <std::size_t Half>
[[gnu::always_inline]] inline void move_ends(Byte* to, const Byte* from, std::int64_t n) noexcept {
  move_bytes<Half>(to, from);
  move_bytes<Half>(to + n - Half, from + n - Half);
}

/// Moves 0 to 64 bytes, and touches no other.
[[gnu::always_inline]] inline void move_few(Byte* to, const Byte* from, std::int64_t n) noexcept {
  if (n >= 16) return n >= 32 ? move_ends<32>(to, from, n) : move_ends<16>(to, from, n);
  if (n >= 4) return n >= 8 ? move_ends<8>(to, from, n) : move_ends<4>(to, from, n);
  if (n >= 2) return move_ends<2>(to, from, n);
  if (n == 1) *to = *from;
}

}  // namespace stridefill::detail::host
