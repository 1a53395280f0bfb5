/// \file
/// A `Halo` with its types erased.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

#include <stridefill/boundary.hpp>

namespace stridefill::detail {

/// What `HaloExchange::connect` has found.
struct Connection;

/// A copy of any array's owner. A Kokkos View or a `Buffer` fits without an allocation.
class AnyOwner {
 public:
  AnyOwner() noexcept {}  // NOLINT(modernize-use-equals-default): that would zero the room.

  template <class Owner>
  explicit AnyOwner(const Owner& owner) {
    static_assert(!std::is_same_v<Owner, Temporary>,
                  "stridefill: a batch or an exchange uses its arrays later, when a temporary "
                  "container is gone; put the container in a variable that outlives it");
    constexpr bool is_aligned = alignof(Owner) <= alignof(std::max_align_t);
    if constexpr (sizeof(Owner) > sizeof room_ || !is_aligned) {
      hold(Keeper<Owner>::keep(owner));
    } else if constexpr (!std::is_same_v<Owner, NoOwner>) {
      hold(owner);
    }
  }

  AnyOwner(const AnyOwner& other) { *this = other; }
  AnyOwner& operator=(const AnyOwner& other) {
    if (this == &other) return *this;
    reset();
    if (other.copy_ != nullptr) other.copy_(*this, other);
    return *this;
  }
  ~AnyOwner() { reset(); }

  bool is_empty() const noexcept { return copy_ == nullptr; }

 private:
  template <class Owner>
  void hold(const Owner& owner) {
    new (room_) Owner(owner);
    copy_ = [](AnyOwner& to, const AnyOwner& from) {
      to.hold(*std::launder(reinterpret_cast<const Owner*>(from.room_)));
    };
    destroy_ = [](void* room) { std::launder(static_cast<Owner*>(room))->~Owner(); };
  }

  void reset() noexcept {
    if (copy_ != nullptr) destroy_(room_);
    copy_ = nullptr;
  }

  alignas(std::max_align_t) unsigned char room_[192];
  void (*copy_)(AnyOwner& to, const AnyOwner& from) = nullptr;
  void (*destroy_)(void* room) = nullptr;
};

enum class HaloKind : std::uint8_t { none, grid, lists, parts, field };

struct HaloFacts {
  // An aggregate would be zeroed first, with the room of all its rules.
  HaloFacts() noexcept {}  // NOLINT(modernize-use-equals-default)
  /// `make_rules()` returns the `Boundary`, which is then not copied.
  template <class Owner, class MakeRules>
  HaloFacts(const Descriptor& cells, const Owner& keeper, const IndexList& lows,
            const IndexList& highs, const MakeRules& make_rules)
      : kind(HaloKind::grid),
        array(cells),
        owner(keeper),
        low(lows),
        high(highs),
        rules(make_rules()) {}

  HaloKind kind = HaloKind::none;
  Descriptor array;
  AnyOwner owner;
  IndexList low;
  IndexList high;
  IndexList axes;
  Boundary rules;
  std::shared_ptr<const Connection> connection;
  std::int64_t listed_axis = 0;
  std::size_t field = 0;
};

/// One call of `HaloLists::send` or `receive`.
struct GivenList {
  int rank;
  std::vector<std::int64_t> indices;
};

/// One call of `HaloParts::send` or `receive`.
struct GivenPart {
  int rank;
  std::int64_t key;
  Descriptor cells;
  std::shared_ptr<const void> owner;
};

/// Whether this handle keeps its memory alive. An unmanaged Kokkos View does not.
template <class Owner>
auto is_owning(const Owner& owner, int /*preferred*/) -> decltype(owner.use_count() > 0) {
  return owner.use_count() > 0;
}
template <class Owner>
bool is_owning(const Owner& /*owner*/, long /*otherwise*/) {
  return !std::is_same_v<Owner, NoOwner>;
}

}  // namespace stridefill::detail
