/// \file
/// Plans ghost cells under a boundary's rules.
#pragma once

#include "core/plan/plan.hpp"
#include "core/validate/checked_call.hpp"

namespace stridefill::detail {

/// Whether a halo of one constant is within what one launch can fold.
bool folds_at_once(const CheckedCall& call) noexcept;

/// Walks the sides of a halo in the order of the sweep: low then high, axis after axis. Each step
/// takes as many sides as one launch can, which is all of them unless the call has more than three
/// haloed axes or 256 bytes of constants. If it negates a channel from 64 on, the sweep is made
/// once for each block of 64 channels.
class Sweep {
 public:
  explicit Sweep(const CheckedCall& call) noexcept;

  /// Gathers the rules of the next step. Returns false if there is none.
  bool next_step() noexcept;

  /// The step has a face for each of its axes.
  int face_count() const noexcept { return rules_.axis_count; }

  /// Narrows `plan`, a copy of the call's `whole`, to the `k`th face. Returns false if it is empty.
  bool narrow_to_face(int k, Plan& plan) const noexcept;

 private:
  /// Adds a side to the step. Returns false if the step has no room for it.
  bool add_side(int axis, int side) noexcept;
  bool add_constant(const CheckedSide& given, SideRule& rule) noexcept;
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
};

}  // namespace stridefill::detail
