/// \file
/// The rules by which `fill_halo` sets ghost cells.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include <stridefill/export.hpp>
#include <stridefill/index_list.hpp>
#include <stridefill/value.hpp>

namespace stridefill {
namespace detail {

/// The channels whose sign a side changes.
struct STRIDEFILL_EXPORT Negation {
  bool all = false;
  std::int64_t highest = -1;        ///< Of the listed channels.
  std::uint64_t first_listed = 0;   ///< A bit for each listed channel below 64.
  std::vector<std::int64_t> later;  ///< The others, sorted. A short list thus allocates nothing.

  /// Lists a channel. Throws if it is negative. Call `sort` after the last.
  void add(std::int64_t channel);
  void sort();
  /// A bit for each negated one of the 64 channels from `first` on, a multiple of 64.
  std::uint64_t channels_from(std::int64_t first) const noexcept;
};

}  // namespace detail

/// The rule for the ghost cells on one side of one axis. The comments show the two low ghosts of
/// the interior `a b c d`. A ghost layer wider than the interior folds again at its far end.
class STRIDEFILL_EXPORT Side {
 public:
  /// Which of the functions below made a rule.
  enum class Kind {
    skip,      ///< See `Side::skip`.
    constant,  ///< See `Side::constant`.
    nearest,   ///< See `Side::nearest`.
    mirror,    ///< See `Side::mirror`.
    reflect,   ///< See `Side::reflect`.
    periodic   ///< See `Side::periodic`.
  };

  /// The same as `skip()`.
  // Not defaulted: `Side()` would then zero the room for a constant.
  Side() noexcept {}  // NOLINT(modernize-use-equals-default)

  /// The ghosts are not written. Other axes' rules treat them as data.
  static Side skip() noexcept { return {}; }
  /// The ghosts are `v v`, a constant. The value is converted as for `fill`, and may be
  /// `per_channel`.
  static Side constant(const Value& value) noexcept {
    Side side(Kind::constant);
    side.value_.emplace(value);
    return side;
  }
  /// The ghosts are `a a`, as at an outflow. NumPy calls it `edge`.
  static Side nearest() noexcept { return Side(Kind::nearest); }
  /// The ghosts are `b a`, as at a wall between two cells. NumPy calls it `symmetric`. On an axis
  /// on nodes it is the same as `reflect()`.
  static Side mirror() noexcept { return Side(Kind::mirror); }
  /// The ghosts are `c b`, as at a wall through the end point. NumPy calls it `reflect` too.
  static Side reflect() noexcept { return Side(Kind::reflect); }
  /// The ghosts are `c d`, from the far end. NumPy calls it `wrap`. On an axis on nodes, where `d`
  /// is `a` again, they are `b c`.
  static Side periodic() noexcept { return Side(Kind::periodic); }

  /// This rule, with the sign of every channel changed at each fold. The elements must be floating
  /// or complex.
  /// \throws Error if the rule is `skip` or `constant`, which copy nothing.
  [[nodiscard]] Side negating() const;

  /// This rule, with the sign of the listed channels changed, as a wall does to the momentum across
  /// it. The destination must be marked with `channels`.
  /// \throws Error if the rule is `skip` or `constant`, or a channel is negative.
  [[nodiscard]] Side negating(std::initializer_list<IndexList::Entry> channels) const {
    return negating<std::initializer_list<IndexList::Entry>>(channels);
  }

  /// This rule, with the sign changed of the channels that a container of integers lists.
  template <class Container, class = decltype(std::begin(std::declval<const Container&>()))>
  [[nodiscard]] Side negating(const Container& channels) const {
    check_copies();
    Side side = *this;
    for (const IndexList::Entry channel : channels) side.negation_.add(channel.value);
    side.negation_.sort();
    return side;
  }

  /// Which rule this is.
  Kind kind() const noexcept { return kind_; }
  /// Whether it changes the sign of any channel.
  bool negates() const noexcept { return negation_.all || negation_.highest >= 0; }
  /// The value of a `constant`; null for any other rule.
  const Value* value() const noexcept { return value_ ? &*value_ : nullptr; }
  /// For the library: the channels that it negates.
  const detail::Negation& negation() const noexcept { return negation_; }

 private:
  explicit Side(Kind kind) noexcept : kind_(kind) {}
  void check_copies() const;

  Kind kind_ = Kind::skip;
  detail::Negation negation_;
  std::optional<Value> value_;
};

/// A rule for each side of each axis. A side that is not named is skipped. Axes are numbered with
/// the channel axis left out, so that one `Boundary` serves `channels(u)` and a plain field alike.
/// Each setter returns the object, so that calls chain, and throws `Error` for an axis outside 0
/// to 7.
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
  explicit Boundary(const Side& everywhere);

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
  const Side& low_side(int axis) const;
  /// The rule of an axis's high side.
  const Side& high_side(int axis) const;
  /// Whether `on_nodes` has named the axis.
  bool is_on_nodes(int axis) const;
  /// False after `without_corners`.
  bool has_corners() const noexcept { return has_corners_; }
  /// One more than the highest axis that a setter has named. An array needs that many axes.
  int named_axes() const noexcept { return named_axes_; }

 private:
  int name_axis(int axis);

  Side low_[max_rank];
  Side high_[max_rank];
  bool on_nodes_[max_rank] = {};
  bool has_corners_ = true;
  int named_axes_ = 0;
};

}  // namespace stridefill
