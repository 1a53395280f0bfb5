/// \file
/// Rows of short runs, under a mask or with gaps, cut into blocks.

// Highway includes this file once for each instruction set.
#if defined(STRIDEFILL_MASKED_BLOCKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEFILL_MASKED_BLOCKS_INL
#undef STRIDEFILL_MASKED_BLOCKS_INL
#else
#define STRIDEFILL_MASKED_BLOCKS_INL
#endif

#include <optional>

#include "kernels/host/mask/block_writer-inl.hpp"
#include "kernels/host/runs/row_lookahead.hpp"
#include "kernels/host/runs/rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

HWY_NOINLINE inline void masked_blocks(const Plan& plan, int64_t first, int64_t end,
                                       Stores stores) {
  BlockWriter writer(plan, stores);
  std::optional<RowLookahead> lookahead;
  if (!stores.small && RowLookahead::is_needed(plan)) lookahead.emplace(plan, first, end);
  for (Rows row(plan, first, end); row.count > 0; row.next()) {
    if (lookahead) writer.look_ahead(lookahead->next(row));
    const Axis& step = row.step;
    int64_t i = 0;
    int64_t full = 0;  // Whole blocks before `i` that are all selected, and not yet written.
    // A long row's first block is cut short, so that the others start on a cache line.
    int64_t n = block_runs;
    if (row.count > 4 * block_runs && (step.dst & (step.dst - 1)) == 0 && step.dst > 0) {
      n -= (row.dst & (cache_line - 1)) >> __builtin_ctzll(static_cast<uint64_t>(step.dst));
    }
    for (; i < row.count; i += n, n = block_runs) {
      n = std::min(n, row.count - i);
      const Byte* mask = at(row.selector + i * step.selector);

      const uint64_t bits =
          plan.reads_selector() ? selected_bits(plan, mask, step.selector, n) : low_bits(n);
      if (bits == ~uint64_t{0} && writer.dense()) {
        full += block_runs;
        continue;
      }
      if (full > 0)
        writer.write_all(row.dst + (i - full) * step.dst, row.src + (i - full) * step.src, full);
      full = 0;

      writer.write(bits, row.dst + i * step.dst, row.src + i * step.src, n);
      const int64_t next = i + n;
      if (row.count - next < block_runs) continue;
      i += writer.write_under_dense_mask(
          plan, {row.dst + next * step.dst, row.selector + next * step.selector,
                 row.src + next * step.src, row.count - next});
    }
    if (full > 0)
      writer.write_all(row.dst + (i - full) * step.dst, row.src + (i - full) * step.src, full);
  }
}

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
