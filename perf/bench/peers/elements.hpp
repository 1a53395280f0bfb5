/// \file
/// The element types of the peers. They only move bits, so a size is type enough.
#pragma once

#include <cstdint>
#include <cstring>

#include "cases/case.hpp"

namespace perf {

/// An element of several words. Those that can be are aligned for a GPU's 16-byte accesses.
template <class Word, int Channels>
struct alignas(sizeof(Word) * Channels % 16 == 0 ? 16 : sizeof(Word)) Pixel {
  Word channels[Channels];
};

using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

/// Calls `visit` with an element of `size` bytes.
template <class Visit>
void with_element(Index size, const Visit& visit) {
  if (size == 1) visit(U8{});
  if (size == 2) visit(U16{});
  if (size == 3) visit(Pixel<U8, 3>{});
  if (size == 4) visit(U32{});
  if (size == 6) visit(Pixel<U16, 3>{});
  if (size == 8) visit(U64{});
  if (size == 12) visit(Pixel<U32, 3>{});
  if (size == 16) visit(Pixel<U64, 2>{});
  if (size == 24) visit(Pixel<U64, 3>{});
  if (size == 32) visit(Pixel<U64, 4>{});
}

template <class T>
bool has_element(const Case& c) {
  return c.array.element_size() == Index{sizeof(T)};
}

template <class T>
T from_bytes(const Bytes& bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof(T));
  return value;
}

}  // namespace perf
