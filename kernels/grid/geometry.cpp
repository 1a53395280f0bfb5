#include "kernels/grid/geometry.hpp"

#include <cstdlib>
#include <cstring>
#include <iterator>

#include "core/interface/message.hpp"

namespace stridefill::detail::grid {
namespace {

using std::int64_t;
using std::uint32_t;
using std::uint8_t;

/// Words that overhang cost a branch and part stores at each end. They pay once a run is this many
/// of the words that its alignment allows; on a GPU, words of 4 bytes or more are cheap enough to
/// serve far longer runs.
constexpr int64_t fewest_words_to_overhang = 32;
constexpr int64_t longest_run_of_gpu_words = 1024;
/// In runs this long a warp's stores start on a boundary of `line` bytes, so that each covers whole
/// sectors. Shorter runs would leave too many threads idle.
constexpr int64_t shortest_run_on_lines = 2048;
constexpr int64_t line = 128;
/// A row of fewer vectors, or of fewer strips of them, is mostly ends, and is better taken element
/// by element.
constexpr int64_t fewest_vectors = 8;
constexpr int64_t fewest_strips = 2;
/// Elements that lie together for this many bytes have few sectors at their ends.
constexpr int64_t shortest_solid_stretch = 256;
/// A smaller array may well be in the cache, where a prefetch for each element only takes time.
constexpr int64_t cached_bytes = int64_t{44} << 20;

constexpr int64_t lowest_bit(int64_t bits) noexcept { return bits & -bits; }
constexpr int64_t divide_up(int64_t a, int64_t b) noexcept { return (a + b - 1) / b; }

Divisor divisor(int64_t value) noexcept {
  const auto d = static_cast<std::uint64_t>(value);
  const int shift = d > 1 ? 64 - __builtin_clzll(d - 1) : 0;
  return {static_cast<uint32_t>(d),
          static_cast<uint32_t>((((std::uint64_t{1} << shift) - d) << 32) / d + 1)};
}

/// The largest power of two by which all of an operand's runs lie apart, as far as it is known.
int64_t pitch_alignment(const Plan& plan, const Operand& operand, int64_t Axis::*stride,
                        int first_axis = 0) noexcept {
  int64_t bits = operand.placement.alignment | plan.index_stride;
  for (int i = first_axis; i < plan.rank; ++i) bits |= plan.axes[i].*stride;
  return lowest_bit(bits);
}

/// The widest word that tiles every run exactly.
int64_t aligned_word(const Plan& plan) noexcept {
  int64_t bits = plan.run | plan.dst.address() | pitch_alignment(plan, plan.dst, &Axis::dst);
  if (plan.reads_source()) bits |= plan.src.address() | pitch_alignment(plan, plan.src, &Axis::src);
  return lowest_bit(bits);
}

/// The items of a job, before they are dealt to threads.
struct Items {
  Shape shape;
  int64_t length;    ///< `Job::length`.
  int64_t boundary;  ///< Items start from a multiple of this below the run or row; 1 for none.
  const char* reason;
};

/// The lanes that the policy gives a masked or identity plan with contiguous rows, or 1.
int lanes_for(const Plan& plan, const Policy& policy, const Device& device) {
  const bool identity = plan.action == Action::identity;
  if (plan.rank == 0 || plan.run > 8 || aligned_word(plan) != plan.run) return 1;
  const Axis& row = plan.axes[0];
  if (row.dst != plan.run || (plan.reads_source() && row.src != plan.run)) return 1;
  if (!identity &&
      (plan.action == Action::indexed || plan.selector_size != 1 || row.selector != 1)) {
    return 1;
  }
  const std::size_t count = identity ? 1 : plan.reads_source() ? 3 : 2;
  int64_t lanes = 64;
  for (int i = 0; i < plan.rank; ++i) {
    const Axis pitch = i > 0 ? plan.axes[i] : Axis{};
    const LaneOperand operands[] = {{plan.run, plan.dst.address(), pitch.dst},
                                    {1, plan.selector.address(), pitch.selector},
                                    {plan.run, plan.src.address(), pitch.src}};
    lanes = std::min<int64_t>(lanes, choose_lanes(policy, operands, count));
  }
  const int64_t fewest = std::max(fewest_vectors, fewest_strips << device.warp_shift);
  lanes = std::min({lanes, row.extent / fewest, plan.dst.placement.alignment / plan.run});
  if (count > 1) lanes = std::min(lanes, plan.selector.placement.alignment);
  if (count > 2) lanes = std::min(lanes, plan.src.placement.alignment / plan.run);
  return static_cast<int>(lanes);
}

Items choose_items(const Plan& plan, const Policy& policy, const Device& device) {
  const auto words = [&](int64_t width, int64_t boundary, const char* reason) {
    return Items{{static_cast<uint8_t>(width), 1}, plan.run, boundary, reason};
  };
  if (plan.action == Action::count_skipped) return words(plan.run, 1, "one counter");
  int64_t widest = std::min(policy.store_bytes, device.widest_store);
  // Two long patterns leave a packet no room for wider words.
  if (plan.action == Action::identity && plan.period > line)
    widest = std::min<int64_t>(widest, ragged_width);

  const int lanes = lanes_for(plan, policy, device);
  Shape vector{0, 1};
  for (const Shape& shape : shapes) {
    if (shape.width == shape.lanes * plan.run && shape.width <= widest && shape.lanes <= lanes &&
        shape.lanes > vector.lanes) {
      vector = shape;
    }
  }
  if (vector.lanes > 1) {
    return {vector, plan.axes[0].extent, device.warp_shift > 0 ? sector : vector.width,
            "as many lanes as the policy, the row and the operands' alignments allow"};
  }

  // An element that may be its own mask is read and written by one thread.
  if (plan.selector_size == plan.run) widest = std::max(widest, plan.run);
  const int64_t aligned = aligned_word(plan);
  if (widest >= ragged_width && !plan.reads_source()) {
    if (plan.run >= shortest_run_on_lines && device.warp_shift > 0) {
      return words(widest, std::max(line, widest),
                   "the policy's widest, with the ends of each run peeled off");
    }
    while (widest > ragged_width && plan.run < 4 * widest && aligned < widest) widest /= 2;
    const bool cheap =
        device.warp_shift > 0 && aligned >= 4 && plan.run <= longest_run_of_gpu_words;
    if (aligned < widest && !cheap && plan.run >= fewest_words_to_overhang * aligned) {
      return words(widest, widest, "the ends of each run are peeled off");
    }
  }
  if (aligned >= widest) return words(widest, 1, "the policy's widest");
  return words(aligned, 1, "narrowed to what the runs' length and alignment allow");
}

/// The axes of the items. Returns their count.
int item_axes(const Plan& plan, const Items& items, Axis* axes, bool& has_columns) noexcept {
  const int first = items.shape.lanes > 1 ? 1 : 0;
  const int64_t width = items.shape.width;
  const int64_t known =
      std::min(items.boundary, pitch_alignment(plan, plan.dst, &Axis::dst, first));
  const int64_t longest_lead = items.boundary - known + (plan.dst.address() & (known - 1));
  const int64_t bytes = first == 1 ? items.length * plan.run : items.length;
  const int64_t columns = divide_up(bytes + longest_lead, width);
  int rank = 0;
  has_columns = columns > 1 || plan.rank == 0;
  if (has_columns) {
    axes[rank++] = {columns, width, first == 1 ? plan.axes[0].selector * items.shape.lanes : 0,
                    plan.reads_source() ? width : 0};
  }
  return static_cast<int>(std::copy(plan.axes + first, plan.axes + plan.rank, axes + rank) - axes);
}

struct Walk {
  int axis;
  int block_shift;
  int64_t per_thread;
};

/// The policy counts full-width stores that need little work to place. A thread needs this many
/// times more to hide its start, or to keep enough loads in flight. More than enough is slower,
/// since the threads that run together then spread over more memory.
int64_t items_for_each_store(const Plan& plan, const Shape& shape, const Device& device) noexcept {
  int64_t factor = std::max(ragged_width / shape.width, 1);
  if (device.warp_shift == 0) return factor;
  const bool wide = shape.width >= ragged_width;
  if (plan.rank >= (wide && plan.action == Action::fill ? 1 : 3)) factor *= 2;
  if (plan.action == Action::identity) factor *= 2;
  if (plan.reads_selector()) factor = std::max<int64_t>(factor, wide && shape.lanes <= 2 ? 4 : 2);
  return std::min<int64_t>(factor, 8);
}

/// Walks the innermost axis that is long enough for whole warps to stay on neighbouring items.
Walk choose_walk(const Axis* axes, int rank, int64_t factor, const Policy& policy,
                 const Device& device) noexcept {
  Walk longest{0, 0, 1};
  int64_t inner = 1;
  for (int i = 0; i < rank; inner *= axes[i++].extent) {
    Walk walk{i, 0, factor * (i == 0 ? policy.stores_per_thread : policy.rows_per_item)};
    if (inner < (8 << device.warp_shift)) {
      walk.block_shift =
          std::max(device.warp_shift - __builtin_ctzll(static_cast<unsigned>(inner)), 0);
    }
    const int64_t enough = std::min<int64_t>(walk.per_thread, 8);
    if (axes[i].extent >= enough << walk.block_shift) return walk;
    while (walk.block_shift > 0 && axes[i].extent < enough << walk.block_shift) --walk.block_shift;
    if (axes[i].extent >= axes[longest.axis].extent) longest = walk;
  }
  return longest;
}

/// Walks along an operand that is in another order, far enough to use whole sectors of it.
Walk walk_across(const Axis& axis, int index, int64_t per_thread) noexcept {
  for (const int64_t stride : {axis.selector, axis.src}) {
    if (stride != 0) per_thread = std::max(per_thread, sector / std::abs(stride));
  }
  return {index, 0, per_thread};
}

/// Whether it pays to prefetch the sectors in which runs start or end, which the cache is slow to
/// fill. Those of wholly written lines are better left to it.
bool ends_need_prefetch(const Plan& plan) noexcept {
  int64_t stretch = plan.run;  // Bytes that are written side by side.
  int axis = 0;
  const int solid_axes = plan.part == Part::full ? plan.rank : std::min(plan.rank, 1);
  for (; axis < solid_axes && plan.axes[axis].dst == stretch; ++axis)
    stretch *= plan.axes[axis].extent;
  const bool masked = plan.action == Action::masked_fill || plan.action == Action::masked_copy;
  if (masked && crossing_axis(plan) == 0) {
    if (plan.run % 4 != 0 || (axis > 0 && plan.run % 8 != 0)) return true;
  }
  if (stretch <= sector / 2) {
    return plan.action == Action::fill && axis < plan.rank &&
           plan.runs() * std::min<int64_t>(plan.axes[axis].dst, sector) > cached_bytes;
  }
  if (masked && plan.run > sector / 2 && plan.run % sector != 0) return true;
  if (axis == plan.rank || (axis > 0 && stretch >= shortest_solid_stretch)) return false;
  const int64_t bits =
      stretch | plan.dst.address() | pitch_alignment(plan, plan.dst, &Axis::dst, axis);
  return plan.part != Part::full || lowest_bit(bits) < sector;
}

void unroll(const unsigned char* value, int period, uint32_t* words, int count) noexcept {
  auto* bytes = reinterpret_cast<unsigned char*>(words);
  for (int i = 0, phase = 0; i < 4 * count; ++i, phase = phase + 1 == period ? 0 : phase + 1) {
    bytes[i] = value[phase];
  }
}

void set_patterns(const Plan& plan, int64_t width, Packet& packet) noexcept {
  Job& job = packet.job;
  job.period = divisor(plan.period);
  // A word is read from any phase as whole 4-byte words, shifted.
  job.pattern_words = static_cast<std::uint16_t>((plan.period - 1) / 4 + divide_up(width, 4) + 1);
  unroll(plan.value, plan.period, packet.pattern, job.pattern_words);
  if (plan.action == Action::identity) {
    unroll(plan.diagonal, plan.period, packet.pattern + job.pattern_words, job.pattern_words);
  }
  const int64_t along = job.column_step * width;
  const int64_t lead_step =
      lowest_bit((job.walk.dst - along) | plan.index_stride | (job.lead_mask + 1));
  job.phase_moves =
      along % plan.period != 0 || (lead_step <= job.lead_mask && lead_step % plan.period != 0);
}

void set_action(const Plan& plan, const Device& device, Job& job) noexcept {
  const auto origin = [&](const Operand& operand) {
    return operand.offset +
           (device.takes_addresses ? reinterpret_cast<std::intptr_t>(operand.handle) : 0);
  };
  job.origin = {origin(plan.dst), origin(plan.selector), origin(plan.src)};
  job.index_limit = static_cast<std::uint64_t>(plan.index_limit);
  job.index_stride = plan.index_stride;
  job.action = plan.action;
  job.selector_size = static_cast<uint8_t>(plan.selector_size);
  job.inverted = plan.inverted;
  job.zero_unselected = plan.zero_unselected;
  job.part = static_cast<uint8_t>(plan.part);
  job.diagonal_step = plan.rank > 0 && plan.axes[0].selector < 0 ? -1 : 1;
}

}  // namespace

void lay_out(const Plan& plan, const Policy& policy, const Device& device, Packet& packet) {
  Job& job = packet.job = Job{};
  set_action(plan, device, job);
  const Items items = choose_items(plan, policy, device);
  while (std::memcmp(&shapes[job.shape], &items.shape, sizeof(Shape)) != 0) ++job.shape;
  job.length = static_cast<uint32_t>(items.length);
  job.lead_mask = static_cast<uint32_t>(items.boundary - 1);

  Axis axes[max_rank + 1];
  bool has_columns = false;
  const int rank = item_axes(plan, items, axes, has_columns);
  const int64_t factor = items_for_each_store(plan, items.shape, device);
  const int crossing = device.warp_shift > 0 ? crossing_axis(plan) : 0;
  Walk walk{0, device.warp_shift, factor * policy.stores_per_thread};
  if (items.shape.lanes > 1) {
    // A warp takes whole strips, so that all its threads go the same way.
    axes[0].extent = divide_up(axes[0].extent, 1 << walk.block_shift) << walk.block_shift;
  } else if (crossing != 0) {
    walk = walk_across(plan.axes[crossing], crossing + rank - plan.rank,
                       factor * policy.rows_per_item);
  } else {
    walk = choose_walk(axes, rank, factor, policy, device);
  }
  Axis& walked = axes[walk.axis];
  const int64_t block = int64_t{1} << walk.block_shift;
  // Spreads the items evenly over the chunks, so that the last one's threads are not nearly idle.
  const int64_t blocks = divide_up(walked.extent, block);
  const int64_t per_thread = divide_up(blocks, divide_up(blocks, walk.per_thread));
  const int64_t chunk = block * per_thread;
  job.prefetches = device.warp_shift > 0 && items.shape.lanes == 1 && ends_need_prefetch(plan);

  job.rank = static_cast<uint8_t>(rank);
  job.has_columns = has_columns;
  job.walk_axis = static_cast<uint8_t>(walk.axis);
  job.block_shift = static_cast<uint8_t>(walk.block_shift);
  job.walk_extent = static_cast<uint32_t>(walked.extent);
  job.per_thread = static_cast<uint32_t>(per_thread);
  job.walk = {walked.dst * block, walked.selector * block, walked.src * block};
  job.column_step = has_columns && walk.axis == 0 ? static_cast<uint32_t>(block) : 0;
  walked.extent = divide_up(walked.extent, chunk) * block;

  job.threads = 1;
  for (int i = 0; i < rank; ++i) {
    packet.axes[i] = {{axes[i].dst, axes[i].selector, axes[i].src}, divisor(axes[i].extent)};
    job.threads *= static_cast<uint32_t>(axes[i].extent);
  }
  set_patterns(plan, items.shape.width, packet);
}

std::string explain(const Plan& plan, const Policy& policy, const Device& device) {
  std::string text;
  int64_t launches = 0;
  for_each_piece(plan, [&](const Plan& piece) {
    if (launches++ > 0) return;
    Packet packet;
    lay_out(piece, policy, device, packet);
    const Items items = choose_items(piece, policy, device);
    const int lanes = items.shape.lanes;
    text =
        concatenate("kernel: ", lanes > 1 ? concatenate("vectors of ", lanes, " lanes") : "words",
                    ", width ", int{items.shape.width}, " bytes (", items.reason, "); ",
                    packet.job.threads, " threads take up to ", packet.job.per_thread,
                    packet.job.walk_axis == 0 ? " each along a row" : " rows each");
  });
  return launches == 1 ? text : concatenate(text, ", in each of ", launches, " launches");
}

}  // namespace stridefill::detail::grid
