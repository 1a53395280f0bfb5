/// \file
/// What a `HaloExchange` updates. `<stridefill/mpi.hpp>` includes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <stridefill/detail/mpi_halo.hpp>
#include <stridefill/stridefill.hpp>

namespace stridefill {

class HaloExchange;

/// Says which slices of an array go to which rank, on an unstructured mesh. The i-th index that one
/// rank sends goes to the i-th that the other receives. `HaloExchange::connect` checks the lists.
///
/// The indices are copied, and several calls for one rank are joined. A rank may name itself. Each
/// call returns the object, so that calls chain.
class HaloLists {
 public:
  /// Sends the slices at `count` indices to `rank`. An index may be sent any number of times.
  template <class I>
  HaloLists& send(int rank, const I* indices, std::size_t count) {
    return add(sent_, rank, indices, indices + count);
  }
  /// The same from a container of integers on the host.
  template <class Container = std::initializer_list<std::int64_t>>
  HaloLists& send(int rank, const Container& indices) {
    return add(sent_, rank, std::begin(indices), std::end(indices));
  }

  /// Receives the slices at `count` indices from `rank`. A ghost may be named only once.
  template <class I>
  HaloLists& receive(int rank, const I* indices, std::size_t count) {
    return add(received_, rank, indices, indices + count);
  }
  /// The same from a container of integers on the host.
  template <class Container = std::initializer_list<std::int64_t>>
  HaloLists& receive(int rank, const Container& indices) {
    return add(received_, rank, std::begin(indices), std::end(indices));
  }

  /// Receives into the indices from `begin` to before `end`, for a code whose ghosts lie together.
  HaloLists& receive_range(int rank, std::int64_t begin, std::int64_t end) {
    received_.push_back({rank, {}});
    for (std::int64_t index = begin; index < end; ++index)
      received_.back().indices.push_back(index);
    return *this;
  }

  /// For the library's bindings, whose own checks have failed: makes `connect` throw this.
  void note_wrong(const Error& error) {
    if (!wrong_) wrong_ = error;
  }

 private:
  friend class HaloExchange;

  template <class Iterator>
  HaloLists& add(std::vector<detail::GivenList>& lists, int rank, Iterator first, Iterator last) {
    static_assert(std::is_integral_v<detail::Plain<decltype(*first)>>,
                  "stridefill: a list of indices holds integers");
    lists.push_back({rank, std::vector<std::int64_t>(first, last)});
    return *this;
  }

  std::vector<detail::GivenList> sent_;
  std::vector<detail::GivenList> received_;
  std::optional<Error> wrong_;
};

/// Says which views go to which rank, for many blocks, a pole or a fold. A sent and a received part
/// pair by their two ranks and their key, and agree in shape and type. `HaloExchange::connect`
/// checks that. A rank may name itself. Each call returns the object, so that calls chain.
class HaloParts {
 public:
  /// Sends a view, which may be `negated`, to `rank`.
  template <class A>
  HaloParts& send(int rank, std::int64_t key, A&& part) {
    sent_.push_back({rank, key, detail::borrow(part).descriptor(), detail::keep<A>(part)});
    return *this;
  }

  /// Receives a view, which may be `accumulating`, from `rank`. Received parts may overlap, and
  /// take effect in the order of these calls.
  template <class A>
  HaloParts& receive(int rank, std::int64_t key, A&& part) {
    static_assert(!std::is_const_v<detail::ElementOf<A>>,
                  "stridefill: a received part's elements are const");
    received_.push_back({rank, key, detail::borrow(part).descriptor(), detail::keep<A>(part)});
    return *this;
  }

  /// For the library's bindings, whose own checks have failed: makes `connect` throw this.
  void note_wrong(const Error& error) {
    if (!wrong_) wrong_ = error;
  }

 private:
  friend class HaloExchange;
  std::vector<detail::GivenPart> sent_;
  std::vector<detail::GivenPart> received_;
  std::optional<Error> wrong_;
};

/// Lists that `HaloExchange::connect` has checked. They serve any number of arrays on that
/// exchange. Copies share them, and any rank may drop them at any time. A default one has no lists
/// yet.
class ConnectedLists {
 private:
  friend class Halo;
  friend class HaloExchange;
  std::shared_ptr<const detail::Connection> connection_;
};

/// Names a field that `HaloExchange::add` has taken: they count from 0.
struct HaloField {
  std::size_t index;  ///< Its place in the order of adding.
};

/// Says which ghosts of which array an exchange is to update. It is cheap to make, so make one at
/// each call. It keeps a Kokkos View or a `Buffer` alive. Whatever is wrong with it is thrown by
/// the run, which can tell the other ranks.
class Halo {
  template <class Filling>
  using IfFilling = std::enable_if_t<!std::is_convertible_v<const Filling&, IndexList>>;

 public:
  /// No halo yet. A run refuses it.
  Halo() noexcept {}  // NOLINT(modernize-use-equals-default): that would zero the rules' room.

  /// The ghost cells of this rank's block of a Cartesian grid.
  /// \param array The block, with its ghost cells. Blocks may differ in size and layout.
  /// \param low The width of the ghost layer before the interior, on each axis, as for `fill_halo`.
  ///   The ranks give the same widths, but a side with no neighbour may have its own.
  /// \param high The width of the layer after it.
  /// \param filling A `Boundary`, one `Side` or one value, for the sides with no neighbour. An axis
  ///   that is periodic across ranks takes only `skip` and `periodic`, and both wrap round. Any
  ///   other axis that has several ranks refuses `periodic`.
  template <class A, class Filling, class = IfFilling<Filling>>
  Halo(A&& array, const IndexList& low, const IndexList& high, const Filling& filling)
      : facts_(descriptor_of(array), detail::owner_of<A>(array), low, high,
               [&] { return rules_of<detail::ElementOf<A>>(filling); }) {}

  /// The same with one width for both sides of each axis.
  template <class A, class Filling, class = IfFilling<Filling>>
  Halo(A&& array, const IndexList& widths, const Filling& filling)
      : Halo(std::forward<A>(array), widths, widths, filling) {}

  /// The same with no rules: the sides with no neighbour are skipped.
  template <class A>
  explicit Halo(A&& array, const IndexList& low, const IndexList& high)
      : facts_(descriptor_of(array), detail::owner_of<A>(array), low, high,
               [] { return Boundary(); }) {}

  /// The same with no rules, and one width for both sides of each axis.
  template <class A>
  explicit Halo(A&& array, const IndexList& widths)
      : Halo(std::forward<A>(array), widths, widths) {}

  /// The slices of `array` that connected lists name along one axis. Axes are numbered with a
  /// marked channel axis left out.
  template <class A>
  Halo(A&& array, const ConnectedLists& lists, int axis = 0)
      : Halo(std::forward<A>(array), IndexList()) {
    facts_.kind = detail::HaloKind::lists;
    facts_.connection = lists.connection_;
    facts_.listed_axis = axis;
  }

  /// A field that was added to the exchange.
  Halo(HaloField field) noexcept {
    facts_.kind = detail::HaloKind::field;
    facts_.field = field.index;
  }

  /// For this Cartesian halo, takes the place of `ExchangeOptions::axes`.
  Halo& axes(const IndexList& list) & noexcept {
    facts_.axes = list;
    return *this;
  }
  /// The same on a temporary.
  Halo axes(const IndexList& list) && { return axes(list); }

  /// For the library: all that it was given.
  const detail::HaloFacts& facts() const noexcept { return facts_; }

 private:
  friend class HaloExchange;

  template <class A>
  static Descriptor descriptor_of(A& array) {
    static_assert(!std::is_const_v<detail::ElementOf<A>>,
                  "stridefill: a halo's elements are const");
    return detail::borrow(array).descriptor();
  }

  template <class T, class Filling>
  static Boundary rules_of(const Filling& filling) {
    if constexpr (std::is_same_v<Filling, Side> || std::is_same_v<Filling, Boundary>) {
      return Boundary(filling);
    } else {
      return Boundary(Side::constant(Value(detail::value_for<T>(filling))));
    }
  }

  detail::HaloFacts facts_;
};

}  // namespace stridefill
