/// \file
/// What a Kokkos user writes today. Each part has its own file, so that they compile side by side.
#pragma once

#include <cstdint>
#include <cstring>

#include "peers/implementation.hpp"

namespace perf {

enum class LoopForm {
  flat,   ///< One range over the written elements.
  nested  ///< On a CPU: a range over tiles, with plain loops inside.
};

// The lambdas, by the kind of operation.
Work fill_lambda(const Device& device, LoopForm form, const Case& c, const Handles& handles);
Work masked_lambda(const Device& device, LoopForm form, const Case& c, const Handles& handles);
Work copy_lambdas(const Device& device, LoopForm form, const Case& c, const Handles& handles);
Work indexed_lambda(const Device& device, LoopForm form, const Case& c, const Handles& handles);
Work ghost_lambdas(const Device& device, LoopForm form, const Case& c, const Handles& handles);
/// For the built-in batch: blocks of doubles, with an axis of channels and then a cube.
Work fused_ghost_lambda(const Device& device, const Case& c, const Handles& handles);

/// Adds `deep_copy` of a value, if it is compiled for the case's type and rank.
void add_deep_copy_of_value(const Device& device, const Case& c, Implementations& list);
/// Adds `deep_copy` between Views, likewise.
void add_deep_copy_of_views(const Device& device, const Case& c, Implementations& list);
/// stridefill's contiguous fill of doubles, with the cost of adapting the View and the space.
Implementation own_fill_of_view(const Device& device, const Layout& run);

/// An element of several words. Those that can be are aligned for a GPU's 16-byte accesses.
template <class Word, int Channels>
struct alignas(sizeof(Word) * Channels % 16 == 0 ? 16 : sizeof(Word)) Pixel {
  Word channels[Channels];
};

/// Calls `visit` with an element of `size` bytes. Peers only move bits, so that is type enough.
template <class Visit>
void with_element(Index size, const Visit& visit) {
  if (size == 1) visit(std::uint8_t{});
  if (size == 2) visit(std::uint16_t{});
  if (size == 3) visit(Pixel<std::uint8_t, 3>{});
  if (size == 4) visit(std::uint32_t{});
  if (size == 6) visit(Pixel<std::uint16_t, 3>{});
  if (size == 8) visit(std::uint64_t{});
  if (size == 12) visit(Pixel<std::uint32_t, 3>{});
  if (size == 16) visit(Pixel<std::uint64_t, 2>{});
  if (size == 24) visit(Pixel<std::uint64_t, 3>{});
  if (size == 32) visit(Pixel<std::uint64_t, 4>{});
}

template <class T>
T from_bytes(const Bytes& bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof(T));
  return value;
}

}  // namespace perf
