/// \file
/// How typed work goes through a plan: in *blocks*, which are boxes of its positions, and through
/// each block in *sheets*, which have two axes and are what an inner loop takes.
#pragma once

#include <algorithm>

#include "kernels/host/piece.hpp"
#include "kernels/host/tuning.hpp"

namespace stridefill::detail::host {

struct Block {
  /// All of a plan. Axis 0 runs along the numbers of one run, so the plan's axis `i` is `i + 1`.
  explicit Block(const Plan& plan) noexcept : rank(plan.rank + 1) {
    const int shift = size_shift_of(plan.numbers.dst);
    const std::int64_t size = std::int64_t{1} << shift;
    axes[0] = {plan.run >> shift, size, 0, plan.reads_source() ? plan.source_bytes(size) : 0};
    std::copy_n(plan.axes, plan.rank, axes + 1);
    std::fill_n(first, rank, 0);
    origin = {0, plan.dst.address(), plan.selector.address(), plan.src.address()};
  }

  /// Keeps `count` positions of an axis, after so many.
  void narrow(int axis, std::int64_t skipped, std::int64_t count) noexcept {
    origin.dst += skipped * axes[axis].dst;
    origin.selector += skipped * axes[axis].selector;
    origin.src += skipped * axes[axis].src;
    first[axis] += skipped;
    axes[axis].extent = count;
  }

  int rank;
  Axis origin;  ///< Each operand's address. Its `extent` is not used.
  Axis axes[max_rank + 1];
  std::int64_t first[max_rank + 1];  ///< The plan's position at which each axis starts.
};

/// Calls `visit(block)` with the few blocks that make up a piece. Each has at most `most` numbers.
template <class Visit>
void for_each_block(const Piece& piece, std::int64_t most, const Visit& visit) {
  const Block whole(piece.plan);
  const int shift = size_shift_of(piece.plan.numbers.dst);
  std::int64_t sizes[max_rank + 2] = {1};  // The numbers in one step of each axis.
  for (int i = 0; i < whole.rank; ++i) sizes[i + 1] = sizes[i] * whole.axes[i].extent;
  const std::int64_t end = piece.end >> shift;
  std::int64_t at = piece.begin >> shift;
  if (at == 0 && end == sizes[whole.rank] && end <= most) return visit(whole);
  while (at < end) {
    const std::int64_t room = std::min(end - at, most);
    int axis = 0;
    while (axis + 1 < whole.rank && sizes[axis + 1] <= room && at % sizes[axis + 1] == 0) ++axis;
    Block block = whole;
    for (int i = axis; i < whole.rank; ++i) {
      const std::int64_t position = at / sizes[i] % whole.axes[i].extent;
      block.narrow(i, position,
                   i > axis ? 1 : std::min(whole.axes[i].extent - position, room / sizes[i]));
    }
    visit(block);
    at += block.axes[axis].extent * sizes[axis];
  }
}

/// Lines of numbers, all of one channel.
struct Sheet {
  Axis origin;  ///< Each operand's address; its `extent` is the position along the *fixed* axis.
  Axis line;
  Axis lines;
};

/// Calls `visit(sheet)` with sheets that make up the block. None runs along the axis `fixed`, or
/// along the channels.
template <class Visit>
void for_each_sheet(const Block& block, int fixed, const Visit& visit) {
  const auto is_free = [&](int i) { return i != fixed && block.axes[i].selector == 0; };
  int line = 0;
  for (int i = 1; i < block.rank && block.axes[line].extent < shortest_typed_line; ++i) {
    if (is_free(i) && block.axes[i].extent > block.axes[line].extent) line = i;
  }
  const bool takes_turns =
      std::any_of(block.axes, block.axes + line, [](const Axis& axis) { return axis.extent > 1; });
  int lines = takes_turns ? line + 1 : 0;
  while (lines < block.rank &&
         (lines == line || !is_free(lines) || block.axes[lines].extent == 1)) {
    ++lines;
  }
  // Sheets that take turns share cache lines, so they are cut into stretches: of their line if that
  // is long, and otherwise of their lines.
  const std::int64_t length = block.axes[line].extent;
  const bool cuts_line = takes_turns && length > longest_typed_stretch / 2;
  if (cuts_line) lines = block.rank;
  const int cut = !takes_turns ? -1 : cuts_line ? line : lines;
  const std::int64_t stretch =
      cuts_line || !takes_turns ? longest_typed_stretch : longest_typed_stretch / length;

  Sheet sheet{block.origin, block.axes[line],
              lines < block.rank ? block.axes[lines] : Axis{1, 0, 0, 0}};
  sheet.origin.extent = fixed >= 0 ? block.first[fixed] : 0;
  // The other axes turn like an odometer's wheels, and so do the stretches.
  struct Wheel {
    Axis axis;
    std::int64_t at;
    bool is_fixed;
  };
  Wheel wheels[max_rank + 1];
  int count = 0;
  const Wheel* stretches = nullptr;
  for (int i = 0; i < block.rank; ++i) {
    Axis axis = block.axes[i];
    if (i == cut && stretch < axis.extent) {
      axis = {(axis.extent - 1) / stretch + 1, axis.dst * stretch, 0, axis.src * stretch};
      stretches = &wheels[count];
    } else if (i == line || i == lines || axis.extent == 1) {
      continue;
    }
    wheels[count++] = {axis, 0, i == fixed};
  }
  const auto turn = [&](Wheel& wheel, std::int64_t steps) {
    wheel.at += steps;
    sheet.origin.extent += wheel.is_fixed ? steps : 0;
    sheet.origin.dst += steps * wheel.axis.dst;
    sheet.origin.selector += steps * wheel.axis.selector;
    sheet.origin.src += steps * wheel.axis.src;
  };
  for (;;) {
    if (stretches != nullptr) {
      (cuts_line ? sheet.line : sheet.lines).extent =
          std::min(stretch, block.axes[cut].extent - stretches->at * stretch);
    }
    visit(sheet);
    int i = 0;
    for (; i < count && wheels[i].at + 1 == wheels[i].axis.extent; ++i)
      turn(wheels[i], -wheels[i].at);
    if (i == count) return;
    turn(wheels[i], 1);
  }
}

}  // namespace stridefill::detail::host
