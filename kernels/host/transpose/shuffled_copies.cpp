#include "kernels/host/transpose/shuffled_copies.hpp"

#include <algorithm>
#include <type_traits>

#include "kernels/host/copy/short_copies.hpp"
#include "kernels/host/kernel_choice.hpp"
#include "kernels/host/memory/copier.hpp"
#include "kernels/host/memory/owned_lines.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/memory/vector_copy.hpp"
#include "kernels/host/runs/rows.hpp"
#include "kernels/host/transpose/shuffle_choice.hpp"

namespace stridefill::detail::host {
namespace {

using std::int64_t;

/// A row that is streamed or negated is made in a buffer, this many bytes of each plane at a time.
/// Fields are collected in such stretches too, so that their records stay in the nearest cache.
/// Longer stretches make fewer bytes twice; shorter ones keep reads and writes under way together.
constexpr int64_t stretch_bytes = 1024;
constexpr int64_t buffer_pitch = stretch_bytes + 2 * cache_line;

/// Lays one field of `count` records side by side. The caller has asked for their lines.
using CollectField = void (*)(Byte* to, const Byte* from, int64_t record_bytes, int64_t count,
                              int64_t run);

template <class Copier>
void collect_field(Byte* to, const Byte* from, int64_t record_bytes, int64_t count, int64_t run) {
  const Copier copier{run};
  if constexpr (std::is_empty_v<Copier>) run = Copier::bytes;
#pragma GCC unroll 8
  for (int64_t i = 0; i < count; ++i) copier(to + i * run, from + i * record_bytes, Signs{});
}

CollectField collect_field_for(int64_t run) noexcept {
  return with_copier(run,
                     [](auto copier) -> CollectField { return collect_field<decltype(copier)>; });
}

/// Copies rows whose *units* lie next to each other in the destination. A unit is one run, or one
/// of each plane where planes are joined.
class DenseRowCopier {
 public:
  /// `planes` is the axis that numbers them, with an extent of 1 if there is none.
  DenseRowCopier(const Plan& plan, Shuffle order, ShuffleRow shuffle, const Axis& planes,
                 Stores stores) noexcept
      : shuffle_(shuffle),
        collect_(order == Shuffle::fields ? collect_field_for(plan.run) : nullptr),
        strided_(copy_strided_for(plan.run)),
        step_(plan.axes[0]),
        planes_(planes),
        run_(plan.run),
        splits_(order == Shuffle::to_planes || order == Shuffle::fields),
        streams_(stores.streaming && step_.extent * step_.dst >= shortest_streamed_run),
        prefetches_(outgrows_nearest_caches(plan)),
        signs_(Signs::of(plan.signs, plan.period)),
        write_(copy_bytes_for({stores.bytes, streams_})) {}

  void copy(int64_t dst, int64_t src, int64_t count) const noexcept {
    const int64_t unit = step_.dst;
    const int64_t stretch = stretch_bytes / unit;
    const bool buffered = streams_ || signs_.any();
    if (!buffered && !prefetches_ && collect_ == nullptr)
      return make(at(dst), planes_.dst, src, count);
    const int64_t extra = streams_ ? units_to_end_line(unit) : 0;
    const int64_t written_planes = splits_ ? planes_.extent : 1;
    alignas(cache_line) Byte buffer[std::max(most_planes, most_fields) * buffer_pitch];
    for (int64_t i = 0; i < count; i += stretch) {
      const int64_t own = std::min(stretch, count - i);
      if (prefetches_) prefetch(dst, src, i + 2 * stretch, std::min(i + 3 * stretch, count));
      if (!buffered) {
        make(at(dst + i * unit), planes_.dst, src + i * step_.src, own);
        continue;
      }
      make(buffer, buffer_pitch, src + i * step_.src, std::min(own + extra, count - i));
      for (int64_t k = 0; k < written_planes; ++k) {
        const int64_t to = dst + k * planes_.dst + i * unit;
        const Range bytes = streams_ ? owned_lines(to, own * unit, (count - i) * unit, i == 0)
                                     : Range{0, own * unit};
        write_(at(to + bytes.first), buffer + k * buffer_pitch + bytes.first,
               bytes.end - bytes.first, signs_.from(bytes.first));
      }
    }
  }

  /// Asks for what `copy` needs before its own prefetches take over.
  void prefetch_start(int64_t dst, int64_t src, int64_t count) const noexcept {
    if (!prefetches_) return;
    prefetch(dst, src, 0, std::min(2 * stretch_bytes / step_.dst, count));
    if (streams_) prefetch_partial_lines(dst, dst + count * step_.dst);
  }

 private:
  void make(Byte* to, int64_t to_pitch, int64_t src, int64_t count) const noexcept {
    if (collect_ != nullptr) {
      for (int64_t k = 0; k < planes_.extent; ++k) {
        collect_(to + k * to_pitch, at(src + k * planes_.src), step_.src, count, run_);
      }
      return;
    }
    if (shuffle_ == nullptr) return strided_(address_of(to), src, step_, count, run_, Signs{});
    shuffle_(to, at(src), splits_ ? to_pitch : planes_.src, count);
  }

  /// Asks for a row's units from `first` to `end`. The strided loop asks for its own.
  void prefetch(int64_t dst, int64_t src, int64_t first, int64_t end) const noexcept {
    if (shuffle_ == nullptr && collect_ == nullptr) return;
    const auto ask = [&](int64_t start, int64_t stride) {
      const int64_t units_in_line = std::max<int64_t>(cache_line / std::abs(stride), 1);
      for (int64_t i = first; i < end; i += units_in_line) prefetch_for_later(start + i * stride);
    };
    for (int64_t k = 0; k < planes_.extent; ++k) {
      if (step_.src != 0 && (k == 0 || !splits_)) ask(src + k * planes_.src, step_.src);
      if (!streams_ && (k == 0 || splits_)) ask(dst + k * planes_.dst, step_.dst);
    }
  }

  ShuffleRow shuffle_;
  CollectField collect_;
  CopyStrided strided_;
  Axis step_;
  Axis planes_;
  int64_t run_;
  bool splits_;
  bool streams_;
  bool prefetches_;
  Signs signs_;
  CopyBytes write_;
};

/// Takes an axis out of the plan, and returns it turned so that the source runs forwards.
Axis take_plane_axis(Plan& plan, ShuffleChoice layout) noexcept {
  if (layout.plane_axis < 0) return {1, 0, 0, 0};
  Axis axis = plan.axes[layout.plane_axis];
  if (layout.order != Shuffle::from_planes && axis.src < 0) {
    plan.advance(axis, axis.extent - 1);
    axis = {axis.extent, -axis.dst, 0, -axis.src};
  }
  std::copy(plan.axes + layout.plane_axis + 1, plan.axes + plan.rank,
            plan.axes + layout.plane_axis);
  --plan.rank;
  return axis;
}

void copy_dense_rows(const Piece& piece, ShuffleChoice layout, ShuffleRow shuffle,
                     Stores stores) noexcept {
  Plan plan = piece.plan;
  const Axis planes = take_plane_axis(plan, layout);
  const DenseRowCopier copier(plan, layout.order, shuffle, planes, stores);
  const Range units = piece.portion_of(plan.runs());
  for (Rows row(plan, units.first, units.end); row.count > 0;) {
    const int64_t dst = row.dst;
    const int64_t src = row.src;
    const int64_t count = row.count;
    row.next();
    if (row.count > 0) copier.prefetch_start(row.dst, row.src, row.count);
    copier.copy(dst, src, count);
  }
}

}  // namespace

void copy_rows(const Piece& piece, Stores stores) noexcept {
  const Plan& plan = piece.plan;
  if (const ShuffleChoice layout = choose_shuffle(plan); layout.order != Shuffle::strided) {
    const int64_t planes = layout.plane_axis < 0 ? 1 : plan.axes[layout.plane_axis].extent;
    const ShuffleRow shuffle = shuffle_for(layout.order, plan.run, planes);
    if (shuffle != nullptr || layout.order == Shuffle::fields) {
      return copy_dense_rows(piece, layout, shuffle, stores);
    }
  }
  if (stores.streaming && plan.rank > 0 && plan.axes[0].dst == plan.run) {
    return copy_dense_rows(piece, ShuffleChoice{}, nullptr, stores);
  }
  const CopyStrided copy = copy_strided_for(plan.run);
  const Signs signs = Signs::of(plan.signs, plan.period);
  const Range runs = piece.runs();
  for (Rows row(plan, runs.first, runs.end); row.count > 0; row.next()) {
    copy(row.dst, row.src, row.step, row.count, plan.run, signs);
  }
}

}  // namespace stridefill::detail::host
