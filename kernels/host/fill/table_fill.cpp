// Fills the blocks of an offset table. Each store is paired with a prefetch for a later block,
// since taking turns keeps the memory busy, and a burst does not.
#include "kernels/host/fill/diagonal.hpp"
#include "kernels/host/kernels.hpp"
#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/memory/unrolled_pattern.hpp"
#include "kernels/host/runs/offset_table.hpp"

namespace stridefill::detail::host {
namespace {

/// Those runs of a block that get one value.
struct RunList {
  UnrolledPattern value;
  int64_t offsets[block_runs] = {};
  int64_t before[block_runs + 1] = {};  ///< How many of them are among the first so many runs.

  void note(int64_t run, int64_t offset, bool listed) noexcept {
    offsets[before[run]] = offset;
    before[run + 1] = before[run] + (listed ? 1 : 0);
  }
};

template <class Copier>
void fill_listed(const RunList& list, int64_t dst, int64_t count, int64_t coming, int64_t run) {
  const Copier copier{run};
  const auto value = copier.load(list.value.bytes);
  const int64_t* next = list.offsets;
  const int64_t* const end = next + list.before[count];
  const auto write = [&](int64_t offset) {
    prefetch<for_writing>(coming + offset);
    if (Copier::moves > 2) prefetch<for_writing>(coming + offset + run - 1);
    copier.store(at(dst + offset), value);
  };
  // Four offsets are loaded together, since a load may have to wait for earlier stores.
  for (; end - next >= 4; next += 4) {
    const int64_t offsets[] = {next[0], next[1], next[2], next[3]};
    for (const int64_t offset : offsets) write(offset);
  }
  for (; next != end; ++next) write(*next);
}

}  // namespace

void fill_by_table(const Piece& piece, Stores /*stores*/) noexcept {
  const Plan& plan = piece.plan;
  const OffsetTable table(plan);
  const bool identity = plan.work == works::identity;
  RunList most{{plan.value, plan.period}};
  RunList diagonal{{identity ? plan.diagonal : plan.value, plan.period}};
  for (int64_t i = 0; i < table.count; ++i) {
    const int64_t distance = plan.selector.offset + table.selector[i];
    const bool on_diagonal = identity && distance == 0;
    most.note(i, table.dst[i], !on_diagonal && is_written(plan.part, distance));
    diagonal.note(i, table.dst[i], on_diagonal);
  }
  const auto fill =
      with_copier(plan.run, [](auto copier) { return &fill_listed<decltype(copier)>; });
  Delay<Block> delay;
  const auto add = [&](const Block& coming) {
    const Block block = delay.exchange(coming);
    const int64_t ahead = coming.count > 0 ? coming.dst : block.dst;
    fill(most, block.dst, block.count, ahead, plan.run);
    if (identity) fill(diagonal, block.dst, block.count, ahead, plan.run);
  };
  const Range runs = piece.runs();
  table.for_each_block(runs.first, runs.end, add);
  for (unsigned i = 0; i < blocks_ahead; ++i) add({});
}

}  // namespace stridefill::detail::host
