/// \file
/// Cuts a nest of loops into blocks, and shares those among a CPU's threads.
#pragma once

#include "peers/implementation.hpp"

namespace perf {

/// One loop: its count, and its step in the destination, the mask and the source.
struct Run {
  Index count = 1;
  Index steps[3] = {};
};

/// A part of the innermost three loops.
struct Block {
  Index offsets[3] = {};
  Run runs[3];
};

struct BlockedNest {
  Layouts loops;
  std::function<void(const Block&)> work;
  bool keeps_rows_whole = false;  ///< `work` does not look at the innermost count.
};

/// Runs all of `nests` in one parallel region, or with one thread in none. A nest whose second loop
/// runs along the memory of a transposed operand is cut into square tiles.
Work run_in_blocks(const Device& device, int threads, const std::vector<BlockedNest>& nests);

}  // namespace perf
