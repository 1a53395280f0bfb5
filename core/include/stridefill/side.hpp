/// \file
/// The rule for the ghost cells on one side of one axis.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include <stridefill/export.hpp>
#include <stridefill/index_list.hpp>
#include <stridefill/side_value.hpp>

namespace stridefill {
namespace detail {

/// The channels that a side negates, or keeps outward.
struct STRIDEFILL_EXPORT ChannelSet {
  bool all = false;
  std::int64_t highest = -1;        ///< Of the listed channels.
  std::uint64_t first_listed = 0;   ///< A bit for each listed channel below 64.
  std::vector<std::int64_t> later;  ///< The others, sorted. A short list thus allocates nothing.

  bool is_empty() const noexcept { return !all && highest < 0; }
  /// A bit for each of the 64 channels from `first` on, a multiple of 64, that is in the set.
  std::uint64_t channels_from(std::int64_t first) const noexcept;

  /// Lists more channels. Throws if one is negative.
  template <class Container>
  void add_all(const char* operation, const Container& channels) {
    for (const IndexList::Entry channel : channels) add(operation, channel.value);
    sort();
  }

 private:
  void add(const char* operation, std::int64_t channel);
  void sort();
};

template <class Container>
using IfChannelList = decltype(std::begin(std::declval<const Container&>()));

}  // namespace detail

/// The rule for the ghost cells on one side of one axis. The comments show the two low ghosts of
/// the interior `a b c d`. A ghost layer wider than the interior folds again at its far end. With
/// an interior of one cell, every rule that copies gives that cell.
///
/// `dirichlet`, `neumann`, `plus` and `outward` compute, in the element's type, which is `float` or
/// `double`. Each operation is rounded on its own. Below, `x` is the cell that the rule copies.
class STRIDEFILL_EXPORT Side {
 public:
  /// Which of the functions below made a rule.
  enum class Kind {
    skip,       ///< See `Side::skip`.
    constant,   ///< See `Side::constant`.
    nearest,    ///< See `Side::nearest`.
    mirror,     ///< See `Side::mirror`.
    reflect,    ///< See `Side::reflect`.
    periodic,   ///< See `Side::periodic`.
    dirichlet,  ///< See `Side::dirichlet`.
    neumann     ///< See `Side::neumann`.
  };

  /// The same as `skip()`.
  // Not defaulted: `Side()` would then zero the room for a constant.
  Side() noexcept {}  // NOLINT(modernize-use-equals-default)

  /// The ghosts are not written. Other axes' rules treat them as data.
  static Side skip() noexcept { return {}; }
  /// The ghosts are `v v`: a constant, or the elements of an array.
  static Side constant(const SideValue& value) noexcept { return {Kind::constant, value}; }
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
  /// The ghosts are `2 * value - x`, with the `x` of `mirror()`, so that the wall has this value.
  static Side dirichlet(const SideValue& value) noexcept { return {Kind::dirichlet, value}; }
  /// Ghost layer `k` = 1, 2, ... is `x + ((2k - 1) * h) * slope`, with the `x` of `mirror()`. On an
  /// axis on nodes, `2k` takes the place of `2k - 1`.
  /// \param slope The derivative at the wall, in the direction out of the domain.
  /// \param h The size of a cell. It is first rounded to the element's type.
  static Side neumann(const SideValue& slope, double h = 1) noexcept {
    Side side(Kind::neumann, slope);
    side.cell_size_ = h;
    return side;
  }

  /// This rule, with the sign of every channel changed at each fold. The elements must be floating
  /// or complex.
  /// \throws Error unless the rule is `nearest`, `mirror`, `reflect` or `periodic`.
  [[nodiscard]] Side negating() const;

  /// This rule, with the sign of the listed channels changed, as a wall does to the momentum across
  /// it. The destination must be marked with `channels`.
  /// \throws Error as the other `negating` does, or if a channel is negative.
  [[nodiscard]] Side negating(std::initializer_list<IndexList::Entry> channels) const {
    return negating<std::initializer_list<IndexList::Entry>>(channels);
  }

  /// This rule, with the sign changed of the channels that a container of integers lists.
  template <class Container, class = detail::IfChannelList<Container>>
  [[nodiscard]] Side negating(const Container& channels) const {
    check_can_negate();
    Side side = *this;
    side.negated_.add_all("negating", channels);
    return side;
  }

  /// This rule with `x + value` in place of `x`, which is first negated if the rule says so.
  /// \throws Error unless the rule is `nearest`, `mirror` or `reflect`, and has no `plus` yet.
  [[nodiscard]] Side plus(const SideValue& value) const;

  /// This rule, letting nothing in: a ghost is +0 where it would be at least 0 on a low side, or at
  /// most 0 on a high one.
  /// \throws Error if the rule is `skip` or `constant`.
  [[nodiscard]] Side outward() const;

  /// The same for the listed channels only, such as the momentum across the side.
  /// \throws Error as the other `outward` does, or if a channel is negative.
  [[nodiscard]] Side outward(std::initializer_list<IndexList::Entry> channels) const {
    return outward<std::initializer_list<IndexList::Entry>>(channels);
  }

  /// The same for the channels that a container of integers lists.
  template <class Container, class = detail::IfChannelList<Container>>
  [[nodiscard]] Side outward(const Container& channels) const {
    check_reads_interior("outward");
    Side side = *this;
    side.outward_.add_all("outward", channels);
    return side;
  }

  /// Which rule this is.
  Kind kind() const noexcept { return kind_; }
  /// Whether it changes the sign of any channel.
  bool negates() const noexcept { return !negated_.is_empty(); }
  /// Whether it does arithmetic.
  bool computes() const noexcept {
    return (value_ && kind_ != Kind::constant) || !outward_.is_empty();
  }
  /// What `constant`, `dirichlet`, `neumann` or `plus` was given; null for any other rule.
  const SideValue* value() const noexcept { return value_ ? &*value_ : nullptr; }
  /// The `h` of `neumann`.
  double cell_size() const noexcept { return cell_size_; }
  /// For the library: the channels that it negates.
  const detail::ChannelSet& negated_channels() const noexcept { return negated_; }
  /// For the library: the channels that it keeps outward.
  const detail::ChannelSet& outward_channels() const noexcept { return outward_; }

 private:
  explicit Side(Kind kind) noexcept : kind_(kind) {}
  Side(Kind kind, const SideValue& value) noexcept : kind_(kind), value_(value) {}
  void check_reads_interior(const char* operation) const;
  void check_can_negate() const;

  Kind kind_ = Kind::skip;
  double cell_size_ = 1;
  detail::ChannelSet negated_;
  detail::ChannelSet outward_;
  std::optional<SideValue> value_;
};

}  // namespace stridefill
