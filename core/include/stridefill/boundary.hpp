/// \file
/// The rules by which `fill_halo` sets ghost cells.
#pragma once

#include <optional>
#include <utility>

#include <stridefill/side.hpp>

namespace stridefill {

/// A rule for each side of each axis. A side that is not named is skipped. The two ends of an axis
/// are independent, so one of them alone may be periodic. Axes are numbered with the channel axis
/// left out, so that one `Boundary` serves `channels(u)` and a plain field alike. Each setter
/// returns the object, so that calls chain, and throws `Error` for an axis outside 0 to 7.
///
///     const auto walls = sf::Boundary()
///                            .both(0, sf::Side::periodic())
///                            .low(1, sf::Side::mirror().negating({2}))
///                            .high(1, sf::Side::nearest());
class STRIDEFILL_EXPORT Boundary {
 public:
  /// Every side is skipped.
  // Not defaulted: `Boundary()` would then zero the room for every side's constant.
  Boundary() noexcept {}  // NOLINT(modernize-use-equals-default)

  /// Every side of every axis has this rule, until a setter gives it another.
  explicit Boundary(const Side& everywhere) : everywhere_(everywhere) {}

  /// Sets the rule before index 0 of the interior.
  Boundary& low(int axis, const Side& side) &;
  /// Sets the rule after the interior's last index.
  Boundary& high(int axis, const Side& side) &;
  /// Sets the rule on both sides of an axis.
  Boundary& both(int axis, const Side& side) & { return low(axis, side).high(axis, side); }
  /// Says that the axis's end points lie on the boundary, as a staggered grid's do. They belong to
  /// the interior, are never written, and are shared with the periodic image or the neighbour.
  Boundary& on_nodes(int axis) &;
  /// Leaves alone every cell that is a ghost, skipped or not, on two or more axes.
  Boundary& without_corners() & noexcept {
    has_corners_ = false;
    return *this;
  }

  /// \name The same on a temporary
  /// These return a value, so that `const auto& walls = Boundary().both(...)` does not dangle.
  /// @{

  /// `low` on a temporary.
  Boundary low(int axis, const Side& side) && { return std::move(low(axis, side)); }
  /// `high` on a temporary.
  Boundary high(int axis, const Side& side) && { return std::move(high(axis, side)); }
  /// `both` on a temporary.
  Boundary both(int axis, const Side& side) && { return std::move(both(axis, side)); }
  /// `on_nodes` on a temporary.
  Boundary on_nodes(int axis) && { return std::move(on_nodes(axis)); }
  /// `without_corners` on a temporary.
  Boundary without_corners() && { return std::move(without_corners()); }
  /// @}

  /// The rule of an axis's low side.
  const Side& low_side(int axis) const { return or_default(low_[checked(axis)]); }
  /// The rule of an axis's high side.
  const Side& high_side(int axis) const { return or_default(high_[checked(axis)]); }
  /// Whether `on_nodes` has named the axis.
  bool is_on_nodes(int axis) const { return on_nodes_[checked(axis)]; }
  /// False after `without_corners`.
  bool has_corners() const noexcept { return has_corners_; }
  /// One more than the highest axis that a setter has named. An array needs that many axes.
  int named_axes() const noexcept { return named_axes_; }

 private:
  [[noreturn]] static void refuse_axis(int axis);
  static int checked(int axis) {
    if (axis < 0 || axis >= max_rank) refuse_axis(axis);
    return axis;
  }
  int name_axis(int axis);

  /// A side that no setter has named costs nothing to make or to copy.
  struct Slot {
    // GCC would zero all 10 KB of an array of plain optionals.
    Slot() noexcept {}  // NOLINT(modernize-use-equals-default)
    std::optional<Side> side;
  };

  static const Side& skipped() noexcept;
  const Side& or_default(const Slot& slot) const noexcept {
    if (slot.side) return *slot.side;
    return everywhere_ ? *everywhere_ : skipped();
  }

  std::optional<Side> everywhere_;
  Slot low_[max_rank];
  Slot high_[max_rank];
  bool on_nodes_[max_rank] = {};
  bool has_corners_ = true;
  int named_axes_ = 0;
};

}  // namespace stridefill
