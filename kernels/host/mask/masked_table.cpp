// Writes the blocks of an offset table under the bits of their mask, so that no branch depends on a
// single mask element. Each store is paired with a prefetch for a later block. Where many selected
// runs share a line, one prefetch for each line is cheaper, even as a burst.
#include "kernels/host/kernels.hpp"
#include "kernels/host/mask/mask_reader.hpp"
#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/line_list.hpp"
#include "kernels/host/memory/loops.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/runs/offset_table.hpp"

namespace stridefill::detail::host {
namespace {

/// A block with a bit for each run. A run that is written but not selected gets zeros.
struct MaskedBlock {
  int64_t dst;
  int64_t src;
  uint64_t selected;
  uint64_t written;
};

/// What all the blocks of a piece share.
struct MaskedTable : OffsetTable {
  using OffsetTable::OffsetTable;

  int64_t run;
  alignas(cache_line) Byte value[shortest_aligned_run];
};

/// Writes a block, and in turn with its stores prefetches the written runs of a coming one.
template <class Copier, bool Copies>
void write_block(const MaskedTable& table, MaskedBlock block, MaskedBlock coming) noexcept {
  const int64_t run = table.run;
  const auto prefetch_next = [&] {
    const int64_t i = lowest_bit(coming.written);
    coming.written &= coming.written - 1;
    if (run > longest_block_run) {
      prefetch_run<for_later>(coming.dst + table.dst[i], run);
      if (Copies) prefetch_run<for_later>(coming.src + table.src[i], run);
    } else {
      prefetch<for_writing>(coming.dst + table.dst[i]);
      if (Copies) prefetch<for_reading>(coming.src + table.src[i]);
    }
  };
  const auto write = [&](uint64_t bits, bool from_source) {
    const auto write_lowest = [&] {
      Byte* const to = at(block.dst + table.dst[lowest_bit(bits)]);
      const Byte* const from =
          from_source ? at(block.src + table.src[lowest_bit(bits)]) : table.value;
      Copier{run}(to, from);
      bits &= bits - 1;
    };
    while (bits != 0 && coming.written != 0) {
      prefetch_next();
      write_lowest();
    }
    while (bits != 0) write_lowest();
  };
  write(block.selected, Copies);
  if (Copies) write(block.written & ~block.selected, false);
  while (coming.written != 0) prefetch_next();
}

template <bool Copies>
auto* block_writer_for(int64_t run) noexcept {
  if (run > cache_line) return &write_block<LinesCopier, Copies>;
  return with_copier(run, [](auto copier) { return &write_block<decltype(copier), Copies>; });
}

/// Lists a block's lines in the order of their addresses, which the memory serves fastest.
void list_lines(const int64_t* offsets, const MaskedTable& table, LineList& lines) noexcept {
  int64_t sorted[block_runs];
  std::sort(sorted, std::copy_n(offsets, table.count, sorted));
  lines.add_runs(sorted, table.count, table.run);
}

/// Bit `i` says whether the plan's mask selects the `i`th run of the block.
uint64_t read_listed_mask(const Plan& plan, const OffsetTable& table, const Block& runs) noexcept {
  const int size = plan.selector_size;
  uint64_t bits = 0;
  for (int64_t i = runs.count - 1; i >= 0; --i) {
    bits = 2 * bits + (load_unsigned(at(runs.selector + table.selector[i]), size) != 0 ? 1 : 0);
  }
  return plan.inverted ? bits ^ low_bits(runs.count) : bits;
}

}  // namespace

void write_masked_table(const Piece& piece, Stores stores) noexcept {
  const Plan& plan = piece.plan;
  const bool copies = plan.reads_source();
  const VectorLoops& vectors = vector_loops(stores.bytes);
  MaskedTable table(plan);
  table.run = plan.run;
  vectors.fill_value(table.value, plan.run, plan.value, plan.period, false);
  const auto write = copies ? block_writer_for<true>(plan.run) : block_writer_for<false>(plan.run);

  ReadMask read_strided_mask = mask_reader();
  for (int64_t i = 0; i < table.count; ++i) {
    if (table.selector[i] != i * table.selector[1]) read_strided_mask = nullptr;
  }
  const int64_t spread = std::max(plan.run, std::min(plan.axes[0].dst, cache_line));
  const bool prefetches = plan.runs() * spread > second_level_budget();
  LineList dst_lines;
  LineList src_lines;
  if (prefetches && plan.run <= longest_block_run) {
    list_lines(table.dst, table, dst_lines);
    if (copies) list_lines(table.src, table, src_lines);
  }
  const int64_t lines = dst_lines.size() + src_lines.size();
  const int64_t lines_per_run =
      (copies ? 2 : 1) * (this_cpu().needs_eager_prefetches ? eager_lines_per_run : 1);

  Delay<MaskedBlock> delay;
  const Range runs = piece.runs();
  table.for_each_block(runs.first, runs.end, [&](const Block& block) {
    const uint64_t selected =
        read_strided_mask != nullptr
            ? read_strided_mask(plan, at(block.selector), table.selector[1], block.count)
            : read_listed_mask(plan, table, block);
    MaskedBlock coming{block.dst, block.src, selected,
                       plan.zero_unselected ? low_bits(block.count) : selected};
    if (coming.written == 0) return;
    const MaskedBlock due = delay.exchange(coming);
    if (lines > 0 && lines <= __builtin_popcountll(coming.written) * lines_per_run) {
      for (const int64_t line : src_lines) prefetch<for_later>(block.src + line);
      for (const int64_t line : dst_lines) prefetch<for_later>(block.dst + line);
      coming.written = 0;
    }
    write(table, due, prefetches ? coming : MaskedBlock{});
  });
  for (unsigned i = 0; i < blocks_ahead; ++i) write(table, delay.exchange({}), {});
}

}  // namespace stridefill::detail::host
