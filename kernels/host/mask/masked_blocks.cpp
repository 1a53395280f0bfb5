// Rows of short runs, under a mask or with gaps, cut into blocks. A block's mask becomes the bits
// of one integer, and full blocks may be joined into one run. A mixed block gets masked stores on
// AVX-512. Elsewhere it gets a store for each set bit, or is blended if the plan allows that.
#include <optional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/host/mask/masked_blocks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/host/mask/block_writer-inl.hpp"
#include "kernels/host/mask/mask_reader.hpp"
#include "kernels/host/runs/row_lookahead.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridefill::detail::host::HWY_NAMESPACE {

void masked_blocks(const Piece& piece, Stores stores) {
  const Plan& plan = piece.plan;
  const Axis step = plan.axes[0];
  const Range runs = piece.runs();
  BlockWriter writer(plan, stores);
  std::optional<RowLookahead> lookahead;
  const int64_t span = step.extent * step.dst;
  if (!stores.small && plan.rank > 1 && span >= shortest_row_ahead && span < longest_row_ahead) {
    lookahead.emplace(plan, runs.first, runs.end, prefetch_distance / step.dst);
  }
  for (Rows row(plan, runs.first, runs.end); row.count > 0; row.next()) {
    if (lookahead) writer.look_ahead(lookahead->next(row));
    int64_t i = 0;
    int64_t full =
        0;  // The runs of the whole blocks before `i` that are all selected and still due.
    const auto write_full = [&]() HWY_ATTR {
      if (full == 0) return;
      writer.write_all(row.dst + (i - full) * step.dst, row.src + (i - full) * step.src, full);
      full = 0;
    };
    // A long row's first block is cut short, so that the others start on a cache line.
    int64_t n = block_runs;
    if (row.count > 4 * block_runs && (step.dst & (step.dst - 1)) == 0 && step.dst > 0) {
      n -= (row.dst & (cache_line - 1)) >> lowest_bit(static_cast<uint64_t>(step.dst));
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
      write_full();
      writer.write(bits, row.dst + i * step.dst, row.src + i * step.src, n);
      const int64_t next = i + n;
      if (row.count - next < block_runs) continue;
      i += writer.write_under_dense_mask(
          plan, {row.dst + next * step.dst, row.selector + next * step.selector,
                 row.src + next * step.src, row.count - next});
    }
    write_full();
  }
}

uint64_t read_mask(const Plan& plan, const Byte* mask, int64_t stride, int64_t n) {
  return selected_bits(plan, mask, stride, n);
}
ReadMask mask_reader_on_target() { return read_mask; }

}  // namespace stridefill::detail::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridefill::detail::host {

HWY_EXPORT(masked_blocks);
HWY_EXPORT(mask_reader_on_target);

void write_masked_blocks(const Piece& piece, Stores stores) noexcept {
  HWY_DYNAMIC_DISPATCH(masked_blocks)(piece, stores);
}

ReadMask mask_reader() noexcept { return HWY_DYNAMIC_DISPATCH(mask_reader_on_target)(); }

}  // namespace stridefill::detail::host
#endif
