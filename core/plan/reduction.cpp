#include "core/plan/reduction.hpp"

#include <cstdlib>
#include <utility>

#include "core/plan/faces.hpp"
#include "core/plan/ghost_boxes.hpp"
#include "core/plan/simplify.hpp"

namespace stridefill::detail {
namespace {

using std::int64_t;

/// How many indices at the two ends of an axis hold all the owners of its ghosts.
struct Bands {
  int64_t low;
  int64_t high;
};

Bands bands_of(const ReducedAxis& axis) noexcept {
  const int64_t interior = axis.rules.interior;
  int64_t cells[2] = {};
  for (int side = 0; side < 2; ++side) {
    const SideRule rule = axis.rules.sides[side];
    if (axis.ghosts[side] == 0) continue;
    int64_t& band = cells[rule.rule == rule_periodic ? 1 - side : side];
    band = std::max(band, rule.rule == rule_nearest ? 1 : axis.ghosts[side] + rule.shares_end);
  }
  // A band starts with the axis's data, and so takes in the ghosts of a skipped side.
  const int64_t owners = axis.end - axis.begin;
  const int64_t low = cells[0] > 0 ? cells[0] - axis.begin : 0;
  const int64_t high = cells[1] > 0 ? cells[1] + axis.end - interior : 0;
  return cells[0] + cells[1] >= interior ? Bands{owners, 0} : Bands{low, high};
}

class Reduction {
 public:
  Reduction(const CheckedCall& call, const PlanSink& sink) noexcept
      : call_(call), sink_(sink), data_(call.whole) {
    for (int axis = 0; axis < data_.rank; ++axis) {
      cut_ends(data_, axis, not_data(axis, 0, call.has_corners()),
               not_data(axis, 1, call.has_corners()));
    }
  }

  /// Takes the ghosts of so many channels, from `first` on, into their owners.
  void gather(int64_t first, int64_t channels) {
    Plan owners = data_;
    describe_axes(first);
    if (call_.channel_axis >= 0) {
      narrow(owners, call_.channel_axis, first, channels);
      owners.axes[call_.channel_axis].selector = call_.highest_listed_channel >= 0 ? 1 : 0;
    }
    if (count_ == 0 || owners.runs() == 0) return;
    count_ <= most_folded_axes ? gather_by_faces(owners) : gather_by_boxes(owners);
  }

  void join_ends(int axis) const {
    const int64_t interior =
        call_.whole.axes[axis].extent - call_.widths[axis][0] - call_.widths[axis][1];
    if (interior < 2) return;
    for (const bool spreads : {false, true}) {
      const auto take = [&](Plan ends) {
        narrow(ends, axis, 0, 1);
        ends.src = ends.dst;
        for (int i = 0; i < ends.rank; ++i) ends.axes[i].src = ends.axes[i].dst;
        (spreads ? ends.dst : ends.src).offset += (interior - 1) * ends.axes[axis].dst;
        if (spreads) ends.numbers.combine = combine_replace;
        take_plan(ends);
      };
      take(data_);
      // Without corners, a skipped side's ghosts still count where no other axis makes them ghosts.
      for (int other = 0; other < data_.rank && !call_.has_corners(); ++other) {
        for (int side = 0; side < 2; ++side) {
          const int64_t width = call_.widths[other][side] - not_data(other, side, true);
          if (width == 0) continue;
          Plan slab = data_;
          narrow(slab, other, side == 0 ? -width : slab.axes[other].extent, width);
          take(slab);
        }
      }
      sink_.end_step();
    }
  }

 private:
  /// The indices at one end of an axis that do not count as data.
  int64_t not_data(int axis, int side, bool counts_skipped) const noexcept {
    const int64_t width = call_.widths[axis][side];
    return width == 0 || (counts_skipped && call_.side(axis, side).rule == rule_none) ? 0 : width;
  }

  void take_plan(Plan& plan) const {
    if (plan.runs() == 0) return;
    simplify(plan);
    sink_.take(plan);
  }

  /// Lists the axes that have a side that copies.
  void describe_axes(int64_t first_channel) noexcept {
    count_ = 0;
    for (int axis = 0; axis < data_.rank; ++axis) {
      const int64_t* widths = call_.widths[axis];
      ReducedAxis& reduced = axes_[count_];
      reduced = {{call_.whole.axes[axis].extent - widths[0] - widths[1], {}, {}}, {}, 0, 0};
      for (int side = 0; side < 2; ++side) {
        if (widths[side] == 0) continue;
        const CheckedSide& given = call_.side(axis, side);
        if (given.rule == rule_none || given.rule == rule_constant) continue;
        reduced.ghosts[side] = widths[side];
        reduced.rules.sides[side] = {static_cast<uint8_t>(given.rule), given.shares_end, 0, 0};
        if (given.negation != nullptr)
          reduced.rules.negated_channels[side] = given.negation->channels_from(first_channel);
      }
      reduced.begin = not_data(axis, 0, call_.has_corners()) - widths[0];
      reduced.end = reduced.begin + data_.axes[axis].extent;
      if (reduced.ghosts[0] + reduced.ghosts[1] > 0) axis_of_[count_++] = axis;
    }
  }

  void gather_by_faces(const Plan& owners) const {
    BoundaryRules rules;
    rules.axis_count = count_;
    rules.has_corners = call_.has_corners();
    for (int k = 0; k < count_; ++k) {
      rules.axes[k] = axes_[k].rules;
      std::copy_n(axes_[k].ghosts, 2, rules.ghosts[k]);
    }
    const auto order = [&](int k) { return std::pair(std::abs(owners.axes[axis_of_[k]].dst), k); };
    for (int k = 0; k < count_; ++k) {
      Plan face = owners;
      face.work = works::ghosts_into_owners;
      face.face.rules = &rules;
      face.face.own = k;
      for (int other = 0; other < count_; ++other) {
        const Bands bands = bands_of(axes_[other]);
        // An owner near the ends of several axes goes to the face of the outermost.
        if (order(other) > order(k)) {
          cut_ends(face, axis_of_[other], bands.low, bands.high);
          continue;
        }
        face.face.axis_of[other] = axis_of_[other];
        face.face.first[other] = axes_[other].begin;
        if (other != k) continue;
        face.face.gap_at = bands.low;
        face.face.gap = face.axes[axis_of_[k]].extent - bands.low - bands.high;
        face.axes[axis_of_[k]].extent = bands.low + bands.high;
      }
      take_plan(face);
    }
    sink_.end_step();
  }

  void gather_by_boxes(const Plan& owners) {
    for_each_ghost_box(axes_, axes_ + count_, call_.has_corners(), [&](std::uint64_t negated) {
      Plan box = owners;
      box.negated_channels = negated;
      box.src = box.dst;
      for (int i = 0; i < box.rank; ++i) box.axes[i].src = box.axes[i].dst;
      for (int k = 0; k < count_; ++k) {
        const ReducedAxis& reduced = axes_[k];
        Axis& axis = box.axes[axis_of_[k]];
        box.dst.offset += (reduced.owner - reduced.begin) * axis.dst;
        box.src.offset += (reduced.from - reduced.begin) * axis.dst;
        axis = {reduced.count, axis.dst, 0, reduced.step * axis.dst};
      }
      take_plan(box);
      sink_.end_step();
    });
  }

  const CheckedCall& call_;
  const PlanSink& sink_;
  Plan data_;  ///< The cells that may be owners.
  int count_ = 0;
  ReducedAxis axes_[max_rank];
  int axis_of_[max_rank] = {};
};

}  // namespace

void plan_reduction(const CheckedCall& call, const PlanSink& sink) {
  Reduction reduction(call, sink);
  const int64_t block = channels_in_block(call);
  for (int64_t first = 0; first < channel_count(call); first += block) {
    reduction.gather(first, std::min(block, channel_count(call) - first));
  }
  for (int axis = 0; axis < call.whole.rank; ++axis) {
    if (call.joins_ends(axis)) reduction.join_ends(axis);
  }
}

}  // namespace stridefill::detail
