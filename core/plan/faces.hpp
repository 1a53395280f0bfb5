/// \file
/// Plans ghost cells under a boundary's rules.
#pragma once

#include "core/plan/plan.hpp"
#include "core/validate/checked_call.hpp"

namespace stridefill::detail {

/// Keeps `count` indices of an axis, from `first` on.
inline void narrow(Plan& plan, int axis, std::int64_t first, std::int64_t count) noexcept {
  plan.advance(plan.axes[axis], first);
  plan.axes[axis].extent = count;
}

/// Drops so many indices from the two ends of an axis.
inline void cut_ends(Plan& plan, int axis, std::int64_t low, std::int64_t high) noexcept {
  narrow(plan, axis, low, plan.axes[axis].extent - low - high);
}

/// How many channels one pass of a halo's steps can take. A list of them is a mask of 64 bits.
std::int64_t channels_in_block(const CheckedCall& call) noexcept;
std::int64_t channel_count(const CheckedCall& call) noexcept;

/// Whether a halo of one constant is within what one launch can fold.
bool folds_at_once(const CheckedCall& call) noexcept;

/// Walks the sides of a halo in the order of the sweep: low then high, axis after axis. Each step
/// takes as many sides as one launch can, which is all of them unless the call has more than three
/// haloed axes or 256 bytes of constants. If it negates a channel from 64 on, the sweep is made
/// once for each block of 64 channels.
///
/// An axis with a wall, which computes or has an array, gets a step to itself: that is typed work.
/// Only for elements that are not real, where a wall can only be an array, is it a plain copy.
class Sweep {
 public:
  explicit Sweep(const CheckedCall& call) noexcept;

  /// Gathers the rules of the next step. Returns false if there is none.
  bool next_step() noexcept;

  /// The step has a face for each of its axes, or for each of two sides that both have an array.
  int plan_count() const noexcept {
    return arrays_[0] != nullptr && arrays_[1] != nullptr ? 2 : rules_.axis_count;
  }

  /// Which of those has the edges and corners that it shares with the others.
  int outermost_face() const noexcept;

  /// Narrows `plan`, a copy of the call's `whole`, to the `k`th face. Returns false if it is
  /// empty.
  bool narrow_to_plan(int k, Plan& plan) const noexcept;

 private:
  /// Whether a side of a halo that has walls may come in the step so far.
  bool can_join(int axis, int side) const noexcept;
  void add_wall(const CheckedSide& given, int side) noexcept;
  void narrow_to_face(int k, Plan& plan) const noexcept;
  void narrow_to_wall(int k, Plan& plan) const noexcept;
  /// Keeps the low and the high ghosts of the `k`th axis, as far as they are asked for.
  void keep_ghosts(int k, bool low, bool high, Plan& plan) const noexcept;
  /// Adds a side to the step. Returns false if the step has no room for it.
  bool add_side(int axis, int side) noexcept;
  /// Returns where the constant starts among those of the step, or -1 if there is no room.
  int add_constant(const CheckedSide& given) noexcept;
  /// The cells that this step writes on one side of its `k`th axis.
  std::int64_t written(int k, int side) const noexcept;
  bool lies_outside(int k, int other) const noexcept;

  const CheckedCall& call_;
  std::int64_t first_channel_ = 0;
  std::int64_t channels_;  ///< In this block.
  int next_side_ = 0;      ///< Twice the axis, and one more for its high side.

  BoundaryRules rules_;
  int axis_of_[most_folded_axes] = {};  ///< The destination's axis for each of the rules'.
  bool per_channel_ = false;            ///< Whether any rule of the step tells channels apart.
  bool negates_ = false;
  bool has_wall_ = false;
  const WallArray* arrays_[2] = {};
};

}  // namespace stridefill::detail
