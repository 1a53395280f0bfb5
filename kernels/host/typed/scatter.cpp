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

/// The whole scatter of single numbers, for a thread that owns all and so has nothing to choose.
template <int N, int How>
struct ScatteringNumbers {
  [[gnu::flatten]] static void run(const Plan& plan, Axis list, uint64_t sign,
                                   bool prefetches) noexcept {
    using Bits = BitsOf<N>;
    const IndexReader reader(plan);
    const int64_t dst = plan.dst.address();
    int64_t src = plan.src.address();
    int64_t listed = plan.selector.address();
    for (int64_t left = list.extent; left > 0; --left, listed += list.selector, src += list.src) {
      if (prefetches && left > indices_ahead) {
        prefetch<for_writing>(
            reader.move(dst, reader.read(listed + indices_ahead * list.selector)));
      }
      const uint64_t index = reader.read(listed);
      if (reader.skips(index)) continue;
      Byte* const to = at(reader.move(dst, index));
      const Bits other = load<Bits>(at(src)) ^ static_cast<Bits>(sign);
      store(to, static_cast<Bits>(combined(load<Bits>(to), other, N, How)));
    }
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
  int64_t count = 0;
  int64_t i = listed.first;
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
    chosen.dst[k] = reader.move(0, reader.read<Size>(address + positions[k] * list.selector));
    chosen.src[k] = positions[k] * list.src;
    if (dst != nullptr) prefetch<for_later>(address_of(dst) + chosen.dst[k]);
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
  const uint64_t sign = sign_in(plan.negated_channels, 0, plan.numbers.src);
  const bool is_cached =
      (own.end - own.first) * std::abs(plan.index_stride) <= second_level_budget();
  const bool has_slices = plan.bytes() > list.extent << size_shift_of(plan.numbers.dst);
  if (!has_slices && own.end - own.first == plan.index_limit) {
    return combining_loop<ScatteringNumbers>(plan.numbers)(plan, list, sign, !is_cached);
  }
  const auto loop = combining_loop<Scattering>(plan.numbers);
  const auto choose = plan.selector_size == 4 ? choose_indices<4> : choose_indices<8>;
  Chosen chosen;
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
