#include "core/plan/plan.hpp"

#include <algorithm>
#include <cassert>
#include <cstdlib>

#include "core/interface/message.hpp"

namespace stridefill::detail {
namespace {

const char* text_of(Which which) noexcept {
  switch (which) {
    case which_all:
      return "every position";
    case which_masked:
      return "masked positions";
    case which_matrix:
      return "a matrix's positions";
    case which_skipped:
      return "skipped indices";
  }
  return "";
}

const char* text_of(What what) noexcept {
  switch (what) {
    case what_pattern:
      return "a pattern";
    case what_source:
      return "a source";
    case what_count:
      return "a count";
    case what_combined:
      return "a source's numbers";
    case what_wall:
      return "a wall's formula";
    case what_ghosts:
      return "their ghosts' numbers";
  }
  return "";
}

const char* text_of(Where where) noexcept {
  switch (where) {
    case where_strides:
      return "at strides";
    case where_indexed_destination:
      return "at an indexed destination";
    case where_indexed_source:
      return "from an indexed source";
    case where_folded:
      return "folded by boundary rules";
  }
  return "";
}

std::string text_of(const Work& work) {
  return concatenate(text_of(work.which), ", ", text_of(work.what), ", ", text_of(work.where));
}

}  // namespace

void assert_invariants([[maybe_unused]] const Plan& plan) noexcept {
#ifndef NDEBUG
  const Work work = plan.work;
  const bool folded = work.where == where_folded;
  const bool indexed =
      work.where == where_indexed_destination || work.where == where_indexed_source;
  assert(plan.dst.handle != nullptr && plan.value != nullptr);
  assert(plan.period > 0 && plan.run > 0 && plan.run % plan.period == 0);
  assert(plan.rank >= 0 && plan.rank <= max_rank);
  assert(plan.reads_selector() ==
         (indexed || work.which == which_masked || work.which == which_skipped));
  assert(plan.signs == nullptr || work.what == what_source);
  assert(!plan.zero_unselected || work == works::masked_copy);
  assert(plan.part == Part::full || work.which == which_matrix);
  assert(plan.index_stride == 0 || indexed);
  assert(folded == (plan.face.rules != nullptr));
  assert(!folded || plan.face.axis_of[plan.face.own] >= 0);
  for (int i = 0; i < plan.rank; ++i) {
    const Axis& axis = plan.axes[i];
    assert(plan.rules_of(i) >= 0 ? axis.extent > 0 : axis.extent > 1 && axis.dst >= 0);
    assert(axis.src == 0 || plan.reads_source());
  }
#endif
}

int crossing_axis(const Plan& plan, std::int64_t sector_bytes) noexcept {
  // Tiles pay once neighbours along axis 0 lie in different sectors of the operand, and both axes
  // are long enough to fill a part of one.
  constexpr std::int64_t shortest = 8;
  const bool reads_arrays =
      plan.work.where == where_strides && (plan.work.which == which_masked || plan.reads_source());
  if (!reads_arrays || plan.rank < 2 || plan.axes[0].extent < shortest ||
      plan.run >= sector_bytes) {
    return 0;
  }
  for (const auto stride : {&Axis::src, &Axis::selector}) {
    if (std::abs(plan.axes[0].*stride) < sector_bytes) continue;
    int best = 0;
    for (int i = 1; i < plan.rank; ++i) {
      const std::int64_t step = std::abs(plan.axes[i].*stride);
      if (step != 0 && step < std::abs(plan.axes[best].*stride) &&
          plan.axes[i].extent >= shortest) {
        best = i;
      }
    }
    if (std::abs(plan.axes[best].*stride) < 2 * sector_bytes && best != 0) return best;
  }
  return 0;
}

int typed_crossing_axis(const Plan& plan, std::int64_t sector_bytes) noexcept {
  const bool counts_channels =
      plan.selector.offset != 0 || std::any_of(plan.axes, plan.axes + plan.rank,
                                               [](const Axis& axis) { return axis.selector != 0; });
  const bool has_single_numbers = plan.run == std::int64_t{1} << size_shift_of(plan.numbers.dst);
  return plan.work == works::combine && has_single_numbers && !counts_channels
             ? crossing_axis(plan, sector_bytes)
             : 0;
}

Plan hull_of(const Plan& face) noexcept {
  Plan hull = face;
  for (int k = 0; k < most_folded_axes; ++k) {
    if (face.face.axis_of[k] < 0) continue;
    Axis& axis = hull.axes[face.face.axis_of[k]];
    const BoundaryRules& rules = *face.face.rules;
    const auto ghosts = [&](int side) {
      return face.work.what == what_ghosts ? rules.ghosts[k][side] : 0;
    };
    const std::int64_t lowest = std::min(face.face.index_at(k, 0), -ghosts(0));
    const std::int64_t highest =
        std::max(face.face.index_at(k, axis.extent - 1), rules.axes[k].interior - 1 + ghosts(1));
    hull.advance(axis, lowest - face.face.first[k]);
    axis.extent = highest - lowest + 1;
  }
  hull.work = works::fill;
  hull.signs = nullptr;
  hull.face = Face{};
  return hull;
}

std::string to_text(const Plan& plan) {
  const auto column = [&](std::int64_t Axis::*field) {
    std::int64_t values[max_rank];
    for (int i = 0; i < plan.rank; ++i) values[i] = plan.axes[plan.rank - 1 - i].*field;
    return concatenate(Tuple{values, plan.rank});
  };
  std::string text = concatenate(text_of(plan.work), plan.signs != nullptr ? ", with signs" : "",
                                 ": ", plan.bytes(), " bytes; merged shape ", column(&Axis::extent),
                                 " of ", plan.run, "-byte runs");
  if (plan.rank == 0) return text;
  text += "; byte strides " + column(&Axis::dst);
  if (plan.reads_selector()) text += ", selector " + column(&Axis::selector);
  if (plan.reads_source()) text += ", source " + column(&Axis::src);
  return text;
}

void refuse_work(const Plan& plan, const char* kernels) {
  fail(ErrorCode::unavailable, name_of(plan.operation), "the ", kernels, " kernels have none for ",
       text_of(plan.work));
}

}  // namespace stridefill::detail
