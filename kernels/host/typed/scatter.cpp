// An accumulating scatter. Each thread reads the whole list, and takes the indices that fall in its
// own part of the destination. That needs no atomics, and keeps the list's order for every element.
#include "kernels/host/kernels.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/runs/index_reader.hpp"
#include "kernels/host/typed/blocks.hpp"
#include "kernels/host/typed/numbers.hpp"

namespace stridefill::detail::host {
namespace {

/// A thread's indices among some of the list, as the offsets that they give both operands.
struct Chosen {
  static constexpr int room = 512;
  int count;
  int64_t dst[room];
  int64_t src[room];
};

template <int N, int How>
struct Scattering {
  using Bits = BitsOf<N>;

  /// Combines a line of numbers for each chosen index.
  [[gnu::flatten]] static void run(const Chosen& chosen, Byte* dst, const Byte* src, Axis line,
                                   uint64_t sign) noexcept {
    const auto flip = static_cast<Bits>(sign);
    const auto lines_of = [&, count = chosen.count](int64_t length, int64_t dst_step,
                                                    int64_t src_step) {
      for (int k = 0; k < count; ++k) {
        Byte* const to = dst + chosen.dst[k];
        const Byte* const from = src + chosen.src[k];
        for (int64_t i = 0; i < length; ++i) {
          const Bits other = load<Bits>(from + i * src_step) ^ flip;
          store(to + i * dst_step,
                static_cast<Bits>(combined(load<Bits>(to + i * dst_step), other, N, How)));
        }
      }
    };
    if (line.extent == 1) return lines_of(1, 0, 0);
    if (line.extent >= fewest_iterations && line.dst == sizeof(Bits) && line.src == sizeof(Bits)) {
      return lines_of(line.extent, sizeof(Bits), sizeof(Bits));
    }
    lines_of(line.extent, line.dst, line.src);
  }
};

/// Chooses the next of the listed indices that are a thread's `own`, and moves `listed` past them.
/// `Size` is that of an index. It prefetches `dst` at each, unless that is null.
template <int Size>
void choose_indices(const Plan& plan, Axis list, Range own, const Byte* dst, Range& listed,
                    Chosen& chosen) noexcept {
  const IndexReader reader(plan);
  const int64_t address = plan.selector.address();
  const auto first = static_cast<uint64_t>(own.first);
  const auto span = static_cast<uint64_t>(own.end - own.first);
  const auto add = [&](int64_t k, int64_t position, uint64_t index) {
    chosen.dst[k] = reader.move(0, index);
    chosen.src[k] = position * list.src;
    if (dst != nullptr) prefetch<for_later>(address_of(dst) + chosen.dst[k]);
  };
  int64_t count = 0;
  int64_t i = listed.first;
  if (own.end - own.first == plan.index_limit) {
    // A thread that owns all skips few indices, so a branch costs less than a second pass.
    for (const int64_t end = std::min(listed.end, i + Chosen::room); i < end; ++i) {
      const uint64_t index = reader.read<Size>(address + i * list.selector);
      if (index < span) add(count++, i, index);
    }
    listed.first = i;
    chosen.count = static_cast<int>(count);
    return;
  }
  // The list of positions grows with no branch: an entry is kept only if it counts.
  int64_t* const positions = chosen.src;
  while (i < listed.end && count < Chosen::room / 2) {
    const int64_t end = std::min(listed.end, i + Chosen::room / 2);
#pragma GCC unroll 4
    for (; i < end; ++i) {
      positions[count] = i;
      count += reader.read<Size>(address + i * list.selector) - first < span ? 1 : 0;
    }
  }
  listed.first = i;
  chosen.count = static_cast<int>(count);
  for (int64_t k = 0; k < count; ++k) {
    add(k, positions[k], reader.read<Size>(address + positions[k] * list.selector));
  }
}

}  // namespace

void scatter_combining(const Piece& piece, Stores /*stores*/) noexcept {
  const Plan& plan = piece.plan;
  const Range own = piece.portion_of(plan.index_limit);
  if (own.first == own.end) return;
  // The list's axis is the one that does not move the destination.
  Block slice(plan);
  slice.origin.selector = 0;
  Axis list{1, 0, 0, 0};
  for (int i = 1; i < slice.rank; ++i) {
    if (slice.axes[i].dst == 0) std::swap(list, slice.axes[i]);
  }
  const auto loop = combining_loop<Scattering>(plan.numbers);
  const uint64_t sign = sign_in(plan.negated_channels, 0, plan.numbers.src);
  const auto choose = plan.selector_size == 4 ? choose_indices<4> : choose_indices<8>;
  Chosen chosen;
  const bool is_cached =
      (own.end - own.first) * std::abs(plan.index_stride) <= second_level_budget();
  for (Range listed{0, list.extent}; listed.first < listed.end;) {
    choose(plan, list, own, is_cached ? nullptr : at(slice.origin.dst), listed, chosen);
    if (chosen.count == 0) continue;
    for_each_sheet(slice, -1, [&](const Sheet& sheet) {
      for (int64_t line = 0; line < sheet.lines.extent; ++line) {
        loop(chosen, at(sheet.origin.dst + line * sheet.lines.dst),
             at(sheet.origin.src + line * sheet.lines.src), sheet.line, sign);
      }
    });
  }
}

}  // namespace stridefill::detail::host
