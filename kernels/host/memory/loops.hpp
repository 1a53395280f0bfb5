/// \file
/// The innermost loops. The kernels that walk a layout are compiled once, and call these through
/// pointers: a scalar loop for each class of lengths, and a vector loop for each instruction set.
#pragma once

#include "core/plan/plan.hpp"
#include "kernels/host/memory/signs.hpp"
#include "kernels/host/memory/unrolled_pattern.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {

/// Runs at equal distances, and the runs that they copy from.
struct StridedRuns {
  int64_t dst;
  int64_t src;
  int64_t dst_stride;
  int64_t src_stride;
  int64_t count;

  /// `n` of them, from number `first` on.
  StridedRuns part(int64_t first, int64_t n) const noexcept {
    return {dst + first * dst_stride, src + first * src_stride, dst_stride, src_stride, n};
  }
};

/// The bytes from a run to the one that is prefetched as it is written. A `dst` of 0 means none.
struct Lookahead {
  int64_t dst = 0;
  int64_t src = 0;
};

/// Rows of runs, each with a second run that is one step `across` further.
struct PairSheet {
  int64_t dst;
  int64_t src;
  Axis across;
  Axis row;
  Axis rows;
  Lookahead ahead;
};

/// These write runs of `run` bytes through the cache. A run may be its own source.
using FillRuns = void (*)(const StridedRuns& runs, int64_t run, Lookahead ahead,
                          const UnrolledPattern& pattern);
using CopyRuns = void (*)(const StridedRuns& runs, int64_t run, Lookahead ahead, Signs signs);
/// Copies one row of a plan with an index list. A fill's source is one run of its value.
using CopyListed = void (*)(const Plan& plan, const Rows& row, bool prefetches);
using CopyPairs = void (*)(const PairSheet& sheet, int64_t run);
/// Copies `n` contiguous bytes and flips their signs. `to` may equal `from`.
using CopyBytes = void (*)(Byte* to, const Byte* from, int64_t n, Signs signs);

struct VectorLoops {
  /// Writes `n` contiguous bytes of a pattern. Only a long run is streamed.
  void (*fill)(Byte* to, int64_t n, const UnrolledPattern& pattern, bool streaming);
  CopyBytes copy;
  CopyBytes stream;    ///< Streams every cache line that it writes whole.
  FillRuns fill_runs;  ///< This and the next three need runs of a cache line or more.
  CopyRuns copy_runs;
  CopyPairs copy_pairs;
  CopyListed copy_listed;
  /// `fill` from a plain value, and `fill_runs` with `visit_with_lookahead`. They unroll the
  /// value with the vectors that then load it, which saves a small call a tenth of its time.
  void (*fill_value)(Byte* to, int64_t n, const Byte* value, int period, bool streaming);
  void (*fill_rows)(const Plan& plan, int64_t first, int64_t end, int64_t lead);
  bool has_masked_stores;
  int64_t (*width)();
  const char* (*target)();  ///< The name of the instruction set.
};

/// The loops with the best vectors of this CPU, of at most `store_bytes` but at least 16.
const VectorLoops& vector_loops(int store_bytes) noexcept;

/// The scalar or the vector loop, whichever suits the length.
FillRuns fill_runs_for(int64_t run, const VectorLoops& vectors) noexcept;
CopyRuns copy_runs_for(int64_t run, const VectorLoops& vectors) noexcept;
CopyPairs copy_pairs_for(int64_t run, const VectorLoops& vectors) noexcept;

/// For each set bit `i`, moves a short run from `src + i * src_stride` to `dst + i * dst_stride`.
using MoveSelected = void (*)(uint64_t bits, Byte* dst, int64_t dst_stride, const Byte* src,
                              int64_t src_stride, int64_t run);
MoveSelected move_selected_for(int64_t run) noexcept;

}  // namespace stridefill::detail::host
