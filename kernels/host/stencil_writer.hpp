/// \file
/// Writes the blocks of a stencil. A CPU fetches little ahead of its stores, so each store is
/// paired with a prefetch for a later block. Taking turns keeps the memory busy; a burst does not.
#pragma once

#include <cstdint>
#include <utility>

#include "kernels/host/sized_move.hpp"
#include "kernels/host/stencil.hpp"

namespace stridefill::detail::host {

/// Holds blocks back, so that each is written as a later one is asked for.
template <class Block>
class Delay {
 public:
  /// Returns the block that has waited longest, which at first is an empty one.
  Block exchange(const Block& coming) noexcept {
    return std::exchange(waiting_[added_++ % length], coming);
  }

  /// More would hide longer waits, and crowd the nearest cache.
  static constexpr unsigned length = 2;

 private:
  Block waiting_[length] = {};
  unsigned added_ = 0;
};

/// A masked fill or copy.
class MaskedStencilWriter {
 public:
  MaskedStencilWriter(const Plan& plan, const Stencil& stencil) noexcept;

  /// Bit `i` of `selected` is for the block's `i`th run.
  void add(const Stencil::Block& block, std::uint64_t selected) noexcept;
  /// Writes what is still waiting.
  void finish() noexcept;

 private:
  struct Block {
    std::int64_t dst;
    std::int64_t src;
    std::uint64_t selected;
    std::uint64_t written;
  };

  template <int Size, bool Copies>
  static void write(const MaskedStencilWriter& writer, Block block, Block coming) noexcept;

  const Stencil& stencil_;
  std::int64_t run_;
  bool zeroes_;
  Run value_;
  decltype(&write<0, false>) write_;
  Delay<Block> delay_;
};

/// A fill, or an identity whose matrices each lie within a block.
void write_stencil(const Plan& plan, std::int64_t first, std::int64_t end) noexcept;

}  // namespace stridefill::detail::host
