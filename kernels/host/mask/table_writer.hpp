/// \file
/// Writes the blocks of an offset table. A CPU fetches little ahead of its stores, so each store is
/// paired with a prefetch for a later block. Taking turns keeps the memory busy; a burst does not.
/// Where many selected runs share a line, one prefetch for each line is cheaper even as a burst.
#pragma once

#include <cstdint>
#include <utility>

#include "kernels/host/memory/block_lines.hpp"
#include "kernels/host/memory/sized_move.hpp"
#include "kernels/host/memory/vector_copy.hpp"
#include "kernels/host/runs/offset_table.hpp"

namespace stridefill::detail::host {

/// Holds blocks back, so that each is written as a later one is asked for.
template <class Held>
class Delay {
 public:
  /// Returns the block that has waited longest, which at first is an empty one.
  Held exchange(const Held& coming) noexcept {
    Held& oldest = waiting_[added_ % length];
    ++added_;
    return std::exchange(oldest, coming);
  }

  /// More would hide longer waits, and crowd the nearest cache.
  static constexpr unsigned length = 2;

 private:
  Held waiting_[length] = {};
  unsigned added_ = 0;
};

/// A block under a mask, with a bit for each run. A run that is written but not selected gets
/// zeros.
struct MaskedBlock {
  std::int64_t dst;
  std::int64_t src;
  std::uint64_t selected;
  std::uint64_t written;
};

/// A masked fill or copy of runs of up to `longest_masked_table_run` bytes.
class MaskedTableWriter {
 public:
  MaskedTableWriter(const Plan& plan, const OffsetTable& table, Stores stores) noexcept;

  /// Bit `i` of `selected` is for the block's `i`th run.
  void add(const Block& block, std::uint64_t selected) noexcept;
  /// Writes what is still waiting.
  void finish() noexcept;

 private:
  /// These two write a block, and ask for the runs of a coming one in turn with its stores.
  template <int Size, bool Copies>
  static void write(const MaskedTableWriter& writer, MaskedBlock block,
                    MaskedBlock coming) noexcept;
  static void write_long(const MaskedTableWriter& writer, MaskedBlock block,
                         MaskedBlock coming) noexcept;

  /// Writes a block of short runs, and asks for nothing.
  template <int Size, bool Copies>
  static void write_alone(const MaskedTableWriter& writer, MaskedBlock block) noexcept;

  /// Asks for all the lines of a block, if that is better than asking for its runs. Returns whether
  /// it has done so.
  bool ask_for_lines(const MaskedBlock& coming) const noexcept;

  const OffsetTable& table_;
  std::int64_t run_;
  bool zeroes_;
  bool copies_;
  bool prefetches_;
  bool is_eager_;
  CopyBytes copy_bytes_;
  RunValueOf<longest_masked_table_run> value_;
  decltype(&write<0, false>) write_ = &write_long;
  decltype(&write_alone<0, false>) write_alone_ = nullptr;  ///< Null for long runs.
  BlockLines dst_lines_;
  BlockLines src_lines_;
  Delay<MaskedBlock> delay_;
};

/// A fill, or an identity whose matrices each lie within a block.
void fill_by_table(const Plan& plan, std::int64_t first, std::int64_t end) noexcept;

}  // namespace stridefill::detail::host
