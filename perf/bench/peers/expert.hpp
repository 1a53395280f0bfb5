/// \file
/// The loop that an expert writes for one case: its compiler knows the element, the short extents,
/// the inner strides, and the widths and rules of ghost cells.
#pragma once

#include "peers/implementation.hpp"

namespace perf {

/// What one iteration does.
enum class Walk {
  elements,  ///< One element, in the order of the destination's memory.
  cells      ///< A record, a small matrix, or all the channels of a cell.
};

/// A cell has at most this many elements along its axis.
inline constexpr int longest_cell = 16;

/// The loops of `c`, innermost first: one nest, or one for each message. With `Walk::cells` the
/// first loop is over a cell. Empty if `c` has no such cell, or is more than a loop over elements.
std::vector<Layouts> nests_of(const Case& c, Walk walk);

/// The loop along which the mask or the source lies in memory, if that is not the first. Else 0.
std::size_t transposed_loop(const Layouts& nest);

/// `nest` with its loop `from` moved inwards to the place `to`.
Layouts with_loop_moved(Layouts nest, std::size_t from, std::size_t to);

/// An empty `prepare` says that nothing is compiled for the case.
using Prepare = std::function<Work(const Handles&)>;

// On `threads` of a CPU's threads: all, or one. The case and the device must outlive the result.
Prepare expert_loop(const Device& device, int threads, const Case& c, Walk walk);
Prepare expert_ghost_loop(const Device& device, int threads, const Case& c);

// On a GPU. In a build without one they run on the CPU, which is how they are tested there.
Prepare expert_lambda(const Device& device, const Case& c, Walk walk);
Prepare expert_ghost_lambda(const Device& device, const Case& c, Walk walk);

}  // namespace perf
