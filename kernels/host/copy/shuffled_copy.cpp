// Copies rows of *units*. A unit is one run of a contiguous row, or a record where planes are
// joined. A row that is streamed or negated is made in a buffer.
// Shuffles split two to four planes, or join them. More planes are transposed in registers, and the
// fields of short records with gaps are collected one by one.
#include "kernels/host/copy/paired_runs.hpp"
#include "kernels/host/copy/shuffle_choice.hpp"
#include "kernels/host/kernels.hpp"
#include "kernels/host/memory/loops.hpp"
#include "kernels/host/memory/owned_lines.hpp"
#include "kernels/host/memory/prefetch.hpp"
#include "kernels/host/runs/rows.hpp"

namespace stridefill::detail::host {
namespace {

class ShuffledCopier {
 public:
  /// `planes` is the axis that numbers them, with an extent of 1 if there is none.
  ShuffledCopier(const Plan& plan, Shuffle order, const Axis& planes, Stores stores) noexcept
      : vectors_(vector_loops(stores.bytes)),
        step_(plan.axes[0]),
        planes_(planes),
        run_(plan.run),
        splits_(order == Shuffle::to_planes || order == Shuffle::fields),
        streams_(stores.streaming && step_.extent * step_.dst >= shortest_aligned_run &&
                 (splits_ || step_.dst == planes.extent * run_)),
        signs_(Signs::of(plan.signs, plan.period)),
        shuffle_(shuffle_for(order, run_, sides(planes.dst))) {}

  void copy(int64_t dst, int64_t src, int64_t count) const noexcept {
    const bool buffered = streams_ || signs_.any();
    if (!buffered && shuffle_ != nullptr) {
      return make(at(dst), planes_.dst, src, count);
    }
    const int64_t unit = step_.dst;
    const int64_t turn = turn_bytes / unit;
    const int64_t extra = streams_ ? units_to_end_line(unit) : 0;
    const CopyBytes write = streams_ ? vectors_.stream : vectors_.copy;
    constexpr int64_t pitch = turn_bytes + 2 * cache_line;
    alignas(cache_line) Byte buffer[std::max(most_transposed_planes, most_fields) * pitch];
    for (int64_t i = 0; i < count; i += turn) {
      const int64_t own = std::min(turn, count - i);

      if (!buffered) {
        make(at(dst + i * unit), planes_.dst, src + i * step_.src, own);
        continue;
      }
      make(buffer, pitch, src + i * step_.src, std::min(own + extra, count - i));
      for (int64_t k = 0; k < (splits_ ? planes_.extent : 1); ++k) {
        const int64_t to = dst + k * planes_.dst + i * unit;
        const Range bytes = streams_ ? owned_lines(to, own * unit, (count - i) * unit, i == 0)
                                     : Range{0, own * unit};
        write(at(to + bytes.first), buffer + k * pitch + bytes.first, bytes.end - bytes.first,
              signs_.from(bytes.first));
      }
    }
  }

  bool streams() const noexcept { return streams_; }

 private:
  Planes sides(int64_t to_pitch) const noexcept {
    return splits_ ? Planes{planes_.extent, to_pitch, step_.src}
                   : Planes{planes_.extent, planes_.src, step_.dst};
  }

  /// Without a shuffle each plane is a pass over the same units, which stay in the nearest cache.
  void make(Byte* to, int64_t to_pitch, int64_t src, int64_t count) const noexcept {
    if (shuffle_ != nullptr) return shuffle_(to, at(src), sides(to_pitch), count);
    const CopyRuns copy_runs = copy_runs_for(run_, vectors_);
    for (int64_t k = 0; k < planes_.extent; ++k) {
      const int64_t plane = address_of(to) + k * (splits_ ? to_pitch : run_);
      copy_runs({plane, src + k * planes_.src, step_.dst, step_.src, count}, run_, {}, {});
    }
  }

  const VectorLoops& vectors_;
  Axis step_;
  Axis planes_;
  int64_t run_;
  bool splits_;
  bool streams_;
  Signs signs_;
  ShuffleRow shuffle_;
};

/// Takes an axis out of the plan, and returns it turned so that the source runs forwards.
Axis take_plane_axis(Plan& plan, ShuffleChoice choice) noexcept {
  if (choice.plane_axis < 0) return {1, 0, 0, 0};
  Axis axis = plan.axes[choice.plane_axis];
  if (choice.order != Shuffle::from_planes && axis.src < 0) {
    plan.advance(axis, axis.extent - 1);
    axis = {axis.extent, -axis.dst, 0, -axis.src};
  }
  std::copy(plan.axes + choice.plane_axis + 1, plan.axes + plan.rank,
            plan.axes + choice.plane_axis);
  --plan.rank;
  return axis;
}

}  // namespace

void copy_shuffled(const Piece& piece, Stores stores) noexcept {
  const ShuffleChoice choice = choose_shuffle(piece.plan, stores);
  if (choice.order == Shuffle::pairs) return PairedRuns(piece, choice.plane_axis).copy(stores);
  Plan plan = piece.plan;
  const Axis planes = take_plane_axis(plan, choice);
  const ShuffledCopier copier(plan, choice.order, planes, stores);
  const Range units = piece.portion_of(plan.runs());
  for (Rows row(plan, units.first, units.end); row.count > 0;) {
    const int64_t dst = row.dst;
    const int64_t src = row.src;
    const int64_t count = row.count;
    row.next();
    if (copier.streams()) prefetch_partial_lines(row.dst, row.dst + row.count * row.step.dst);
    copier.copy(dst, src, count);
  }
}

}  // namespace stridefill::detail::host
