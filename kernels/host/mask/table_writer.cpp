#include "kernels/host/mask/table_writer.hpp"

#include "kernels/host/fill/diagonal.hpp"
#include "kernels/host/memory/prefetch.hpp"

namespace stridefill::detail::host {
namespace {

using std::int64_t;
using std::uint64_t;

/// Runs whose offsets are loaded together, since a load may have to wait for earlier stores.
constexpr int group = 4;

/// The places of the set bits, lowest first. After the last it gives that one again.
class Bits {
 public:
  explicit Bits(uint64_t bits) noexcept
      : bits_(bits), last_(uint64_t{1} << (63 - __builtin_clzll(bits | 1))) {}

  bool any() const noexcept { return bits_ != 0; }
  unsigned take() noexcept {
    const auto lowest = static_cast<unsigned>(__builtin_ctzll(bits_ | last_));
    bits_ &= bits_ - 1;
    return lowest;
  }

 private:
  uint64_t bits_;
  uint64_t last_;
};

/// The offsets of those runs of a block that get one value.
struct RunList {
  int64_t offsets[block_runs];
  int64_t before[block_runs + 1] = {};  ///< How many of them are among the first so many runs.

  void note(int64_t run, int64_t offset, bool listed) noexcept {
    offsets[before[run]] = offset;
    before[run + 1] = before[run] + (listed ? 1 : 0);
  }
};

template <int Size>
[[gnu::always_inline]] inline void fill_listed(const RunList& list, const Block& block,
                                               int64_t coming, const RunValueOf<Size>& value,
                                               int64_t run) noexcept {
  const int64_t dst = block.dst;
  const int64_t* next = list.offsets;
  const int64_t* const end = next + list.before[block.count];
  const auto write = [&](int64_t offset) {
    __builtin_prefetch(at(coming + offset), 1);
    if (Size > cache_line) __builtin_prefetch(at(coming + offset + cache_line), 1);
    if (Size > longest_short_run) __builtin_prefetch(at(coming + offset + run - 1), 1);
    move_run<Size>(at(dst + offset), value.bytes, run);
  };
  for (; end - next >= group; next += group) {
    const int64_t offsets[group] = {next[0], next[1], next[2], next[3]};
    for (const int64_t offset : offsets) write(offset);
  }
  for (; next != end; ++next) write(*next);
}

template <int Size>
void fill_blocks(const Plan& plan, int64_t first, int64_t end) noexcept {
  const OffsetTable table(plan);
  const bool identity = plan.work == works::identity;
  RunList most;
  RunList diagonal;
  for (int64_t i = 0; i < table.count; ++i) {
    const int64_t distance = plan.selector.offset + table.selector[i];
    const bool on_diagonal = identity && distance == 0;
    most.note(i, table.dst[i], !on_diagonal && is_written(plan.part, distance));
    diagonal.note(i, table.dst[i], on_diagonal);
  }
  const RunValueOf<Size> value(plan, plan.value);
  const RunValueOf<Size> diagonal_value(plan, identity ? plan.diagonal : plan.value);
  const int64_t run = plan.run;
  Delay<Block> delay;
  const auto add = [&](const Block& coming) {
    const Block block = delay.exchange(coming);
    const int64_t ahead = coming.count > 0 ? coming.dst : block.dst;
    fill_listed<Size>(most, block, ahead, value, run);
    if (identity) fill_listed<Size>(diagonal, block, ahead, diagonal_value, run);
  };
  table.for_each_block(first, end, add);
  for (unsigned i = 0; i < Delay<Block>::length; ++i) add({});
}

}  // namespace

template <int Size, bool Copies>
void MaskedTableWriter::write(const MaskedTableWriter& writer, MaskedBlock block,
                              MaskedBlock coming) noexcept {
  const OffsetTable& table = writer.table_;
  const int64_t run = writer.run_;
  Byte value[longest_short_run];
  move_bytes<longest_short_run>(value, writer.value_.bytes);
  Bits wanted(coming.written);
  for (Bits selected(block.selected); selected.any();) {
    int64_t to[group];
    Byte held[group][longest_short_run];
    for (int k = 0; k < group; ++k) {
      const unsigned later = wanted.take();
      __builtin_prefetch(at(coming.dst + table.dst[later]), 1);
      if (Copies) __builtin_prefetch(at(coming.src + table.src[later]));
      const unsigned i = selected.take();
      to[k] = block.dst + table.dst[i];
      if (Copies) move_run<Size>(held[k], at(block.src + table.src[i]), run);
    }
    for (int k = 0; k < group; ++k) move_run<Size>(at(to[k]), Copies ? held[k] : value, run);
  }
  for (Bits zeroed(block.written & ~block.selected); Copies && zeroed.any();) {
    __builtin_prefetch(at(coming.dst + table.dst[wanted.take()]), 1);
    move_run<Size>(at(block.dst + table.dst[zeroed.take()]), value, run);
  }
}

template <int Size, bool Copies>
void MaskedTableWriter::write_alone(const MaskedTableWriter& writer, MaskedBlock block) noexcept {
  const OffsetTable& table = writer.table_;
  const int64_t run = writer.run_;
  Byte value[longest_short_run];
  move_bytes<longest_short_run>(value, writer.value_.bytes);
  // `Bits` can go on past its last bit, which is not needed here, and slows this loop.
  for (uint64_t bits = block.selected; bits != 0; bits &= bits - 1) {
    const int i = __builtin_ctzll(bits);
    move_run<Size>(at(block.dst + table.dst[i]), Copies ? at(block.src + table.src[i]) : value,
                   run);
  }
  for (uint64_t bits = block.written & ~block.selected; Copies && bits != 0; bits &= bits - 1) {
    move_run<Size>(at(block.dst + table.dst[__builtin_ctzll(bits)]), value, run);
  }
}

void MaskedTableWriter::write_long(const MaskedTableWriter& writer, MaskedBlock block,
                                   MaskedBlock coming) noexcept {
  const OffsetTable& table = writer.table_;
  const int64_t run = writer.run_;
  const bool copies = writer.copies_;
  const auto ask_for = [&](unsigned i) {
    const int64_t dst = coming.dst + table.dst[i];
    const int64_t src = coming.src + table.src[i];
    for (int64_t offset = 0; offset < run - 1; offset += cache_line) {
      prefetch_for_later(dst + offset);
      if (copies) prefetch_for_later(src + offset);
    }
    prefetch_for_later(dst + run - 1);
    if (copies) prefetch_for_later(src + run - 1);
  };
  Bits wanted(writer.prefetches_ ? coming.written : 0);
  for (Bits written(block.written); written.any();) {
    if (wanted.any()) ask_for(wanted.take());
    const unsigned i = written.take();
    Byte* const to = at(block.dst + table.dst[i]);
    const bool from_source = copies && (block.selected >> i & 1) != 0;
    const Byte* const from = from_source ? at(block.src + table.src[i]) : writer.value_.bytes;
    if (run <= cache_line) {
      move_ends<cache_line / 2>(to, from, run);
    } else if (run <= 2 * cache_line) {
      move_ends<cache_line>(to, from, run);
    } else {
      writer.copy_bytes_(to, from, run, Signs{});
    }
  }
  while (wanted.any()) ask_for(wanted.take());
}

MaskedTableWriter::MaskedTableWriter(const Plan& plan, const OffsetTable& table,
                                     Stores stores) noexcept
    : table_(table),
      run_(plan.run),
      zeroes_(plan.zero_unselected),
      copies_(plan.reads_source()),
      prefetches_(outgrows_nearest_caches(plan)),
      is_eager_(this_cpu().needs_eager_prefetches),
      copy_bytes_(copy_bytes_for({stores.bytes, false})),
      value_(plan, plan.value) {
  if (run_ > longest_short_run) return;
  with_size(run_, [&](auto size) {
    write_ = copies_ ? &write<size, true> : &write<size, false>;
    write_alone_ = copies_ ? &write_alone<size, true> : &write_alone<size, false>;
  });
  if (!prefetches_) return;  // A small call does not repay listing the lines.
  dst_lines_.list(table.dst, table.count, run_);
  if (copies_) src_lines_.list(table.src, table.count, run_);
}

bool MaskedTableWriter::ask_for_lines(const MaskedBlock& coming) const noexcept {
  // An eager core gains even if most of the lines are not needed, short of a sparse mask.
  constexpr int64_t eager_lines_for_a_run = 8;
  const int64_t lines = dst_lines_.size() + src_lines_.size();
  const int64_t runs = int64_t{__builtin_popcountll(coming.written)} * (copies_ ? 2 : 1);
  if (lines == 0 || lines > runs * (is_eager_ ? eager_lines_for_a_run : 1)) return false;
  for (const int64_t line : src_lines_) prefetch_for_later(coming.src + line);
  for (const int64_t line : dst_lines_) prefetch_for_later(coming.dst + line);
  return true;
}

void MaskedTableWriter::add(const Block& block, uint64_t selected) noexcept {
  const uint64_t written = zeroes_ ? ~uint64_t{0} >> (block_runs - block.count) : selected;
  if (written == 0) return;
  const MaskedBlock coming{block.dst, block.src, selected, written};
  const MaskedBlock due = delay_.exchange(coming);
  if (ask_for_lines(coming)) return write_alone_(*this, due);
  write_(*this, due, coming);
}

void MaskedTableWriter::finish() noexcept {
  for (unsigned i = 0; i < Delay<MaskedBlock>::length; ++i) {
    const MaskedBlock block = delay_.exchange({});
    write_(*this, block, block);
  }
}

void fill_by_table(const Plan& plan, int64_t first, int64_t end) noexcept {
  if (plan.run > cache_line) return fill_blocks<longest_table_run>(plan, first, end);
  if (plan.run > longest_short_run) return fill_blocks<cache_line>(plan, first, end);
  with_size(plan.run, [&](auto size) { fill_blocks<size>(plan, first, end); });
}

}  // namespace stridefill::detail::host
