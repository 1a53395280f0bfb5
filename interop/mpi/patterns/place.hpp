/// \file
/// Cells whose memory is not known until a run starts.
#pragma once

#include <cstdint>

#include <stridefill/descriptor.hpp>

#include "by_axis.hpp"

namespace stridefill::mpi {

/// `count` indices of an axis, from `first` on.
struct Range {
  std::int64_t first;
  std::int64_t count;
};

/// A range for each axis of an array.
using Box = PerAxis<Range>;

/// An array's axes, from the largest stride to the smallest.
using MemoryOrder = PerAxis<int>;

/// Names memory that each run supplies.
struct Slot {
  enum class Kind {
    fixed,    ///< None: the cells know their own memory.
    array,    ///< The run's array of this number.
    message,  ///< The message to or from the rank of this number.
    scratch
  };

  Kind kind = Kind::fixed;
  int number = 0;
};

/// Cells whose `memory.byte_offset` counts from a slot.
struct Place {
  Slot slot;
  Descriptor cells;

  Box whole() const noexcept;
  bool is_empty() const noexcept;
  Place part(const Box& box) const noexcept;
  Place slice(int axis, Range range) const noexcept;
  /// The same cells with their last axis marked as the channels, if they have channels.
  Place marked(bool has_channels) const noexcept;
  Place negated(bool is_negated = true) const noexcept;
  Place accumulating(Op op) const noexcept;
};

/// An array whose channel axis, if it has one, is moved behind the others and loses its mark.
Descriptor with_channels_last(const Descriptor& array) noexcept;

MemoryOrder memory_order_of(const Descriptor& array) noexcept;

}  // namespace stridefill::mpi
