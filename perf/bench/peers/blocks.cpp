#include "peers/blocks.hpp"

#include <algorithm>

#include "peers/expert.hpp"

namespace perf {
namespace {

/// A tile of each operand stays in the first-level cache.
constexpr Index tile_side = 32;
/// More blocks even out the threads' shares, and larger ones hide the cost of finding a block.
constexpr Index blocks_per_thread = 32;
constexpr Index least_block_elements = 512;

Index divided_up(Index number, Index divisor) { return (number + divisor - 1) / divisor; }

class Blocks {
 public:
  Blocks(const BlockedNest& nest, int threads)
      : work_(nest.work), rank_(std::max<std::size_t>(nest.loops[0].rank(), 3)) {
    sizes_.fill(1);
    for (std::size_t i = 0; i < 3; ++i) {
      offsets_[i] = nest.loops[i].offset;
      for (std::size_t loop = 0; loop < nest.loops[i].rank(); ++loop) {
        runs_[loop].count = nest.loops[i].extents[loop];
        runs_[loop].steps[i] = nest.loops[i].strides[loop];
      }
    }
    choose_sizes(nest, threads);
    for (std::size_t loop = 0; loop < rank_; ++loop) count_ *= blocks_along(loop);
  }

  Index count() const { return count_; }
  Work only_block() const {
    return {[work = work_, block = block_at({})] { work(block); }};
  }

  void run(Index begin, Index end) const {
    Position first{};
    Index rest = begin;
    for (std::size_t loop = 0; loop < rank_ && rest > 0; ++loop) {
      first[loop] = rest % blocks_along(loop) * sizes_[loop];
      rest /= blocks_along(loop);
    }
    for (Index block = begin; block < end; ++block) {
      work_(block_at(first));
      for (std::size_t loop = 0; loop < rank_; ++loop) {
        first[loop] += sizes_[loop];
        if (first[loop] < runs_[loop].count) break;
        first[loop] = 0;
      }
    }
  }

 private:
  using Position = std::array<Index, stridefill::max_rank>;

  void choose_sizes(const BlockedNest& nest, int threads) {
    const bool is_tiled = !nest.keeps_rows_whole && transposed_loop(nest.loops) == 1;
    const Index shares = threads == 1 || nest.loops[0].rank() == 1 ? 1 : blocks_per_thread;
    Index room = is_tiled ? tile_side * tile_side
                          : std::max(least_block_elements,
                                     divided_up(nest.loops[0].count(), shares * threads));
    for (std::size_t loop = 0; loop < 3; ++loop) {
      const Index count = runs_[loop].count;
      if (loop == 0 && is_tiled) {
        sizes_[0] = std::min(count, room / std::min(tile_side, runs_[1].count));
      } else if (loop == 0 && nest.keeps_rows_whole) {
        sizes_[0] = count;
      } else {
        sizes_[loop] =
            is_tiled ? std::min(count, room) : divided_up(count, divided_up(count, room));
      }
      room = std::max<Index>(1, room / sizes_[loop]);
    }
  }

  Index blocks_along(std::size_t loop) const { return divided_up(runs_[loop].count, sizes_[loop]); }

  Block block_at(const Position& first) const {
    Block block;
    for (std::size_t i = 0; i < 3; ++i) {
      block.offsets[i] = offsets_[i];
      for (std::size_t loop = 0; loop < rank_; ++loop) {
        block.offsets[i] += first[loop] * runs_[loop].steps[i];
      }
      block.runs[i] = runs_[i];
      block.runs[i].count = std::min(sizes_[i], runs_[i].count - first[i]);
    }
    return block;
  }

  std::function<void(const Block&)> work_;
  std::size_t rank_;
  Index offsets_[3] = {};
  std::array<Run, stridefill::max_rank> runs_;
  Position sizes_{};  ///< Of a block.
  Index count_ = 1;
};

}  // namespace

Work run_in_blocks(const Device& device, int threads, const std::vector<BlockedNest>& nests) {
  std::vector<Blocks> parts;
  parts.reserve(nests.size());
  for (const BlockedNest& nest : nests) parts.emplace_back(nest, threads);
  if (threads == 1 && parts.size() == 1 && parts[0].count() == 1) return parts[0].only_block();
  return shared_work(device, threads, threads, [parts, threads](Index begin, Index end) {
    for (const Blocks& part : parts) {
      part.run(part.count() * begin / threads, part.count() * end / threads);
    }
  });
}

}  // namespace perf
