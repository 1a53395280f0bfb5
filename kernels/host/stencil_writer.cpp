#include "kernels/host/stencil_writer.hpp"

#include "kernels/host/diagonal.hpp"

namespace stridefill::detail::host {
namespace {

using std::int64_t;
using std::uint64_t;

/// Runs whose offsets are loaded together, since a load may have to wait for earlier stores.
constexpr int group = 4;

/// The set bits of a word, lowest first. After the last it gives that one again.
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
  int64_t offsets[stencil_size];
  int64_t before[stencil_size + 1] = {};  ///< How many of them are among the first so many runs.

  void note(int64_t run, int64_t offset, bool listed) noexcept {
    offsets[before[run]] = offset;
    before[run + 1] = before[run] + (listed ? 1 : 0);
  }
};

template <int Size>
[[gnu::always_inline]] inline void fill_listed(const RunList& list, const Stencil::Block& block,
                                               int64_t coming, const RunOf<Size>& value,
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
  const Stencil stencil(plan);
  const bool identity = plan.work == works::identity;
  RunList most;
  RunList diagonal;
  for (int64_t i = 0; i < stencil.count; ++i) {
    const int64_t distance = plan.selector.offset + stencil.selector[i];
    const bool on_diagonal = identity && distance == 0;
    most.note(i, stencil.dst[i], !on_diagonal && is_written(plan.part, distance));
    diagonal.note(i, stencil.dst[i], on_diagonal);
  }
  const RunOf<Size> value(plan, plan.value);
  const RunOf<Size> diagonal_value(plan, identity ? plan.diagonal : plan.value);
  const int64_t run = plan.run;
  Delay<Stencil::Block> delay;
  const auto add = [&](const Stencil::Block& coming) {
    const Stencil::Block block = delay.exchange(coming);
    const int64_t ahead = coming.count > 0 ? coming.dst : block.dst;
    fill_listed<Size>(most, block, ahead, value, run);
    if (identity) fill_listed<Size>(diagonal, block, ahead, diagonal_value, run);
  };
  stencil.for_each_block(first, end, add);
  for (unsigned i = 0; i < Delay<Stencil::Block>::length; ++i) add({});
}

}  // namespace

template <int Size, bool Copies>
void MaskedStencilWriter::write(const MaskedStencilWriter& writer, Block block,
                                Block coming) noexcept {
  const Stencil& stencil = writer.stencil_;
  const int64_t run = writer.run_;
  const Run value = writer.value_;
  Bits wanted(coming.written);
  for (Bits selected(block.selected); selected.any();) {
    int64_t to[group];
    Byte held[group][longest_short_run];
    for (int k = 0; k < group; ++k) {
      const unsigned later = wanted.take();
      __builtin_prefetch(at(coming.dst + stencil.dst[later]), 1);
      if (Copies) __builtin_prefetch(at(coming.src + stencil.src[later]));
      const unsigned i = selected.take();
      to[k] = block.dst + stencil.dst[i];
      if (Copies) move_run<Size>(held[k], at(block.src + stencil.src[i]), run);
    }
    for (int k = 0; k < group; ++k) move_run<Size>(at(to[k]), Copies ? held[k] : value.bytes, run);
  }
  for (Bits zeroed(block.written & ~block.selected); Copies && zeroed.any();) {
    __builtin_prefetch(at(coming.dst + stencil.dst[wanted.take()]), 1);
    move_run<Size>(at(block.dst + stencil.dst[zeroed.take()]), value.bytes, run);
  }
}

MaskedStencilWriter::MaskedStencilWriter(const Plan& plan, const Stencil& stencil) noexcept
    : stencil_(stencil),
      run_(plan.run),
      zeroes_(plan.zero_unselected),
      value_(plan, plan.value),
      write_(with_size(plan.run, [&](auto size) {
        return plan.reads_source() ? &write<size, true> : &write<size, false>;
      })) {}

void MaskedStencilWriter::add(const Stencil::Block& block, uint64_t selected) noexcept {
  const uint64_t written = zeroes_ ? ~uint64_t{0} >> (stencil_size - block.count) : selected;
  if (written == 0) return;
  const Block coming{block.dst, block.src, selected, written};
  write_(*this, delay_.exchange(coming), coming);
}

void MaskedStencilWriter::finish() noexcept {
  for (unsigned i = 0; i < Delay<Block>::length; ++i) {
    const Block block = delay_.exchange({});
    write_(*this, block, block);
  }
}

void write_stencil(const Plan& plan, int64_t first, int64_t end) noexcept {
  if (plan.run > cache_line) return fill_blocks<longest_stencil_run>(plan, first, end);
  if (plan.run > longest_short_run) return fill_blocks<cache_line>(plan, first, end);
  with_size(plan.run, [&](auto size) { fill_blocks<size>(plan, first, end); });
}

}  // namespace stridefill::detail::host
