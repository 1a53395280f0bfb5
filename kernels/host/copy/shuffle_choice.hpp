#pragma once

#include <cstdlib>

#include "core/plan/plan.hpp"
#include "kernels/host/memory/shuffles.hpp"
#include "kernels/host/stores.hpp"
#include "kernels/host/tuning.hpp"

namespace stridefill::detail::host {

/// How the rows of a copy can be shuffled.
struct ShuffleChoice {
  Shuffle order = Shuffle::none;
  int plane_axis = -1;  ///< The short axis that numbers the planes, if there are any.
};

/// The axis that numbers a few fields of the records along the source's rows, or -1. It must be the
/// only one within a record, or the source would be read again for each index of the other.
inline int field_axis_of(const Plan& plan) noexcept {
  const int64_t record = plan.axes[0].src;
  if (record > longest_record) return -1;
  int found = -1;
  for (int i = 1; i < plan.rank; ++i) {
    const Axis& axis = plan.axes[i];
    const int64_t step = std::abs(axis.src);
    if (step == 0 || step >= record) continue;
    if (found >= 0 || axis.extent > most_fields) return -1;
    found = i;
  }
  return found;
}

/// Whether so many neighbouring runs of each record can be split or joined in registers. No other
/// axis then fits within a record.
inline bool shuffles_planes(int64_t planes, int64_t run, int64_t record) noexcept {
  const int64_t fields = planes * run;
  if (planes <= most_planes && record == fields) return true;
  return planes <= most_transposed_planes && fields >= transposed_bytes && record >= fields &&
         record < 2 * fields;
}

/// Whether the first axis numbers planes, and the second the records that they become.
inline bool joins_planes(const Plan& plan, Stores stores) noexcept {
  const int64_t planes = plan.axes[0].extent;
  const Axis& records = plan.axes[1];
  if (records.src != plan.run || records.extent < shortest_shuffled_row ||
      !shuffles_planes(planes, plan.run, records.dst)) {
    return false;
  }
  // Signs are flipped on the way from a buffer, which would also write the gaps.
  if (records.dst != planes * plan.run) return plan.signs == nullptr;
  // A streamed row is made a few records at a time, which is too little of each of many planes.
  return !stores.streaming || planes <= most_planes;
}

inline ShuffleChoice shuffle_of_lanes(const Plan& plan, Stores stores) noexcept {
  const Axis& row = plan.axes[0];
  const int64_t run = plan.run;
  if (plan.rank == 0 || !fits_lane(run) || row.dst != run) return {};
  if (plan.rank > 1 && joins_planes(plan, stores)) return {Shuffle::from_planes, 0};
  if (row.extent < shortest_shuffled_row) return {};
  if (row.src == -run) return {Shuffle::reversed};
  if (row.src == 0) return {Shuffle::broadcast};
  for (int i = 1; i < plan.rank; ++i) {
    const Axis& axis = plan.axes[i];
    if (std::abs(axis.src) == run && shuffles_planes(axis.extent, run, row.src)) {
      return {Shuffle::to_planes, i};
    }
  }
  const int field_axis = field_axis_of(plan);
  return field_axis < 0 ? ShuffleChoice{} : ShuffleChoice{Shuffle::fields, field_axis};
}

/// The axis of extent 2 that is the innermost of either operand, if they have the other axes in one
/// order; or -1. So it is with the two ends of an array's rows, and with a ghost layer of width 2.
inline int pair_axis_of(const Plan& plan, Stores stores) noexcept {
  if (plan.rank < 2 || plan.run > 2 * cache_line || plan.signs != nullptr) return -1;
  const auto innermost_without = [&](int left_out) {
    int found = left_out == 0 ? 1 : 0;
    for (int i = found + 1; i < plan.rank; ++i) {
      const int64_t step = std::abs(plan.axes[i].src);
      if (i != left_out && step < std::abs(plan.axes[found].src)) found = i;
    }
    return found;
  };
  const int axis = innermost_without(-1);
  if (axis > 0 && plan.axes[axis].extent == 2 && innermost_without(axis) == 0) return axis;
  // Tiles can stream a destination that has no gaps.
  if (stores.streaming && plan.axes[0].dst == plan.run) return -1;
  return plan.axes[0].extent == 2 && innermost_without(0) == 1 ? 0 : -1;
}

inline ShuffleChoice choose_shuffle(const Plan& plan, Stores stores) noexcept {
  const ShuffleChoice choice = shuffle_of_lanes(plan, stores);
  const int pair_axis = choice.order == Shuffle::none ? pair_axis_of(plan, stores) : -1;
  return pair_axis < 0 ? choice : ShuffleChoice{Shuffle::pairs, pair_axis};
}

}  // namespace stridefill::detail::host
