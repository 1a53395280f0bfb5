// `converted` and `accumulating` at plain strides, and `reduce_halo`, which is made of those.
#include <utility>

#include "core/plan/ghost_boxes.hpp"
#include "kernels/host/kernels.hpp"
#include "kernels/host/memory/loops.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/typed/blocks.hpp"
#include "kernels/host/typed/numbers.hpp"

namespace stridefill::detail::host {
namespace {

/// Each point of the sheet has `run` neighbouring numbers. `sign` is flipped in the source's.
using SheetLoop = void (*)(const Sheet& sheet, int64_t run, uint64_t sign) noexcept;

/// Stores `becomes(address, source's bits)` at each address of the sheet.
template <class Dst, class Src, class Becomes>
[[gnu::always_inline]] inline void for_each_number(const Sheet& given, int64_t run,
                                                   const Becomes& becomes) noexcept {
  const Sheet sheet = given;
  const auto walk = [&](int64_t dst_step, int64_t src_step, const auto& write) {
    for (int64_t line = 0; line < sheet.lines.extent; ++line) {
      Byte* const dst = at(sheet.origin.dst + line * sheet.lines.dst);
      const Byte* const src = at(sheet.origin.src + line * sheet.lines.src);
      for (int64_t i = 0; i < sheet.line.extent; ++i) write(dst + i * dst_step, src + i * src_step);
    }
  };
  const auto result = [&](const Byte* to, const Byte* from) {
    return static_cast<Dst>(becomes(to, load<Src>(from)));
  };
  const auto one = [&](Byte* to, const Byte* from) { store(to, result(to, from)); };
  // Both are read before either is stored, so the compiler makes them one vector.
  const auto two = [&](Byte* to, const Byte* from) {
    const Dst first = result(to, from);
    const Dst second = result(to + sizeof(Dst), from + sizeof(Src));
    store(to, first);
    store(to + sizeof(Dst), second);
  };
  const auto several = [&](Byte* to, const Byte* from) {
    int64_t left = run;
    for (; left >= 2; left -= 2, to += 2 * sizeof(Dst), from += 2 * sizeof(Src)) two(to, from);
    if (left != 0) one(to, from);
  };
  if (run == 2) return walk(sheet.line.dst, sheet.line.src, two);
  if (run > 2) return walk(sheet.line.dst, sheet.line.src, several);
  // With constant steps, the compiler uses vectors.
  if (sheet.line.dst == sizeof(Dst) && sheet.line.src == sizeof(Src))
    return walk(sizeof(Dst), sizeof(Src), one);
  walk(sheet.line.dst, sheet.line.src, one);
}

template <int To, int From>
[[gnu::flatten]] void convert(const Sheet& sheet, int64_t run, uint64_t sign) noexcept {
  using Src = BitsOf<From>;
  for_each_number<BitsOf<To>, Src>(
      sheet, run, [flip = static_cast<Src>(sign)](const Byte* /*to*/, Src bits) {
        const auto with_sign = static_cast<Src>(bits ^ flip);
        return To == From ? with_sign : from_single(to_single(with_sign, From, To), To);
      });
}

template <int N, int How>
struct Combining {
  [[gnu::flatten]] static void run(const Sheet& sheet, int64_t length, uint64_t sign) noexcept {
    using Bits = BitsOf<N>;
    for_each_number<Bits, Bits>(sheet, length,
                                [flip = static_cast<Bits>(sign)](const Byte* to, Bits bits) {
                                  return combined(load<Bits>(to), bits ^ flip, N, How);
                                });
  }
};

SheetLoop converting_loop(Numbers numbers) noexcept {
  if (numbers.dst == numbers.src) {
    return size_shift_of(numbers.dst) == 2 ? convert<number_f32, number_f32>
                                           : convert<number_f64, number_f64>;
  }
  return with_constant<number_f16, number_f64>(numbers.dst, [&](auto to) {
    return with_constant<number_f16, number_f64>(numbers.src, [](auto from) -> SheetLoop {
      if constexpr (decltype(to)::value == decltype(from)::value) {
        return nullptr;
      } else {
        return convert<decltype(to)::value, decltype(from)::value>;
      }
    });
  });
}

/// Does a plan's arithmetic on sheets.
class Combiner {
 public:
  Combiner(Numbers numbers, Stores stores) noexcept
      : source_(numbers.src), size_(int64_t{1} << size_shift_of(numbers.dst)) {
    const bool replaces = numbers.combine == combine_replace;
    if (replaces || numbers.src != numbers.dst) convert_ = converting_loop(numbers);
    if (!replaces) combine_ = combining_loop<Combining>(numbers);
    if (replaces && stores.streaming) stream_ = vector_loops(stores.bytes).stream;
  }

  void operator()(Block block, uint64_t negated_channels) const noexcept {
    // A run that is too short to be a line goes whole at each point of a sheet.
    const bool has_one_pass = convert_ == nullptr || combine_ == nullptr;
    int64_t& extent = block.axes[0].extent;
    const int64_t run = has_one_pass && extent < shortest_typed_line ? std::exchange(extent, 1) : 1;
    for_each_sheet(block, -1, [&](const Sheet& sheet) { write(sheet, run, negated_channels); });
  }

 private:
  void write(const Sheet& sheet, int64_t run, uint64_t negated_channels) const noexcept {
    const uint64_t sign = sign_in(negated_channels, sheet.origin.selector, source_);
    const bool streams = stream_ != nullptr && run == 1 && sheet.line.dst == size_ &&
                         sheet.line.extent * size_ >= 4 * cache_line;
    if (convert_ == nullptr) return combine_(sheet, run, sign);
    if (combine_ == nullptr && !streams) return convert_(sheet, run, sign);
    for (int64_t line = 0; line < sheet.lines.extent; ++line) {
      in_two_passes(sheet.origin.dst + line * sheet.lines.dst,
                    sheet.origin.src + line * sheet.lines.src, sheet.line, sign);
    }
  }

  /// Converts a line into a buffer, and combines or streams that.
  void in_two_passes(int64_t dst, int64_t src, const Axis& line, uint64_t sign) const noexcept {
    alignas(cache_line) Byte buffer[converted_bytes];
    const Axis one{1, 0, 0, 0};
    for (int64_t left = line.extent; left > 0;) {
      // Stretches meet at the destination's cache lines, which can then be streamed whole.
      const int64_t count = std::min(left, (converted_bytes - dst % cache_line) / size_);
      convert_({{0, address_of(buffer), 0, src}, {count, size_, 0, line.src}, one}, 1, sign);
      if (combine_ != nullptr) {
        combine_({{0, dst, 0, address_of(buffer)}, {count, line.dst, 0, size_}, one}, 1, 0);
      } else {
        stream_(at(dst), buffer, count * size_, Signs{});
      }
      dst += count * line.dst;
      src += count * line.src;
      left -= count;
    }
  }

  int source_;
  int64_t size_;
  SheetLoop convert_ = nullptr;
  SheetLoop combine_ = nullptr;
  CopyBytes stream_ = nullptr;
};

/// Prefetches so many lines of `count` numbers each.
void prefetch_lines(int64_t first, int64_t count, int64_t step, int64_t lines,
                    int64_t pitch) noexcept {
  const int64_t bytes = (count - 1) * std::abs(step);
  if (step < 0) first -= bytes;
  for (int64_t line = 0; line < lines && std::abs(step) <= cache_line; ++line) {
    prefetch_run<for_later>(first + line * pitch, bytes + 1);
  }
}

}  // namespace

void combine_lines(const Piece& piece, Stores stores) noexcept {
  const Combiner combiner(piece.plan.numbers, stores);
  for_each_block(piece, INT64_MAX,
                 [&](const Block& block) { combiner(block, piece.plan.negated_channels); });
}

void combine_tiles(const Piece& piece, Stores stores) noexcept {
  const Plan& plan = piece.plan;
  stores.streaming = false;
  const Combiner combiner(plan.numbers, stores);
  const Block whole(plan);
  const int across = crossing_axis(plan, cache_line) + 1;
  const auto side_of = [&](int axis) { return axis == 1 || axis == across ? typed_tile_side : 1; };
  const auto tiles_on = [&](int axis) { return (whole.axes[axis].extent - 1) / side_of(axis) + 1; };
  int64_t tiles = 1;
  for (int axis = 1; axis < whole.rank; ++axis) tiles *= tiles_on(axis);
  const Range own = piece.portion_of(tiles);
  for (int64_t number = own.first; number < own.end; ++number) {
    Block tile = whole;
    for (int64_t axis = 1, rest = number; axis < whole.rank;
         rest /= tiles_on(static_cast<int>(axis++))) {
      const int i = static_cast<int>(axis);
      const int64_t first = rest % tiles_on(i) * side_of(i);
      tile.narrow(i, first, std::min(side_of(i), whole.axes[i].extent - first));
    }
    const Axis& x = tile.axes[1];
    const Axis& y = tile.axes[across];
    if (!stores.small) {
      prefetch_lines(tile.origin.src, y.extent, y.src, x.extent, x.src);
      prefetch_lines(tile.origin.dst, x.extent, x.dst, y.extent, y.dst);
    }
    combiner(tile, plan.negated_channels);
  }
}

void gather_ghosts(const Piece& piece, Stores stores) noexcept {
  const Face& face = piece.plan.face;
  const BoundaryRules& rules = *face.rules;
  const Combiner combiner(piece.plan.numbers, stores);
  // The owners of a block lie on one side of the face's gap.
  const auto gather = [&](const Block& owners) {
    ReducedAxis axes[most_folded_axes];
    int axis_of[most_folded_axes];
    int count = 0;
    for (int k = 0; k < most_folded_axes; ++k) {
      const int axis = face.axis_of[k] + 1;
      if (axis == 0) continue;
      const int64_t first = face.index_at(k, owners.first[axis]);
      axes[count] = {rules.axes[k],
                     {rules.ghosts[k][0], rules.ghosts[k][1]},
                     first,
                     first + owners.axes[axis].extent};
      axis_of[count++] = axis;
    }
    Block box = owners;
    for (int i = 0; i < box.rank; ++i) box.axes[i].src = box.axes[i].dst;
    for_each_ghost_box(axes, axes + count, rules.has_corners, [&](uint64_t negated_channels) {
      box.origin.dst = box.origin.src = owners.origin.dst;
      for (int k = 0; k < count; ++k) {
        Axis& axis = box.axes[axis_of[k]];
        box.origin.dst += (axes[k].owner - axes[k].begin) * axis.dst;
        box.origin.src += (axes[k].from - axes[k].begin) * axis.dst;
        axis.extent = axes[k].count;
        axis.src = axes[k].step * axis.dst;
      }
      combiner(box, negated_channels);
    });
  };
  const int own = face.axis_of[face.own] + 1;
  for_each_block(piece, owners_at_once, [&](const Block& block) {
    const int64_t extent = block.axes[own].extent;
    const int64_t low = std::clamp<int64_t>(face.gap_at - block.first[own], 0, extent);
    Block part = block;
    part.narrow(own, 0, low);
    if (low > 0) gather(part);
    part.narrow(own, low, extent - low);
    part.origin.dst += face.gap * part.axes[own].dst;
    if (low < extent) gather(part);
  });
}

}  // namespace stridefill::detail::host
