/// \file
/// How other array types become arrays, and the marks `channels`, `inverted`, `exclusive` and
/// `along`.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <stridefill/view.hpp>

namespace stridefill {

/// Specialise this to pass an array type of your own to the operations. It needs
/// `static View<T> view(const A&)`. If copies of some handle share the memory, also give
/// `static Handle owner(const A&)`: marked views and batches then keep that handle.
template <class A, class = void>
struct ArrayAdapter {
  static_assert(
      !std::is_same_v<A, A>,
      "stridefill: this type is not an array; include its adapter's header if it has one, "
      "such as <stridefill/range.hpp>, or pass stridefill::view(pointer, extents)");
};

/// A `View` is an array as it is.
template <class T, class Owner>
struct ArrayAdapter<View<T, Owner>> {
  /// The view itself.
  static const View<T, Owner>& view(const View<T, Owner>& array) noexcept { return array; }
  /// The handle that keeps its memory alive.
  static const Owner& owner(const View<T, Owner>& array) noexcept { return array.owner(); }
};

namespace detail {

template <class A>
using Plain = std::remove_cv_t<std::remove_reference_t<A>>;

/// `array` as a View, without touching a reference count.
template <class A>
decltype(auto) borrow(A& array) {
  return ArrayAdapter<Plain<A>>::view(array);
}

template <class A>
using ElementOf = typename Plain<decltype(borrow(std::declval<A&>()))>::value_type;

template <class A, class = void>
struct Ownership {
  static NoOwner of(const A& /*array*/) noexcept { return {}; }
};

template <class A>
struct Ownership<A, std::void_t<decltype(ArrayAdapter<A>::owner(std::declval<const A&>()))>> {
  static auto of(const A& array) { return ArrayAdapter<A>::owner(array); }
};

/// The owner of a view of a temporary container, whose elements go when the statement ends.
struct Temporary {};

/// Whether an `A` takes its elements with it when it goes, and no handle can keep them. An adapter
/// says so with `holds_elements`.
template <class A, class = void>
inline constexpr bool holds_elements = false;
template <class A>
inline constexpr bool holds_elements<A, std::enable_if_t<ArrayAdapter<A>::holds_elements>> = true;

/// The owner of an argument of the type `A&&`.
template <class A>
auto owner_of(const Plain<A>& array) {
  if constexpr (!std::is_lvalue_reference_v<A> && holds_elements<Plain<A>>) {
    return Temporary{};
  } else {
    return Ownership<Plain<A>>::of(array);
  }
}

template <class A>
using OwnerOf = decltype(owner_of<A>(std::declval<const Plain<A>&>()));

/// Puts an owner on the heap, for a batch to keep.
template <class Owner, class = void>
struct Keeper {
  static std::shared_ptr<const void> keep(const Owner& owner) {
    return std::make_shared<Owner>(owner);
  }
};

template <>
struct Keeper<NoOwner> {
  static std::shared_ptr<const void> keep(NoOwner /*owner*/) noexcept { return nullptr; }
};

/// What keeps an argument of the type `A&&` alive beyond the call. It is null for borrowed memory.
template <class A>
std::shared_ptr<const void> keep(const Plain<A>& array) {
  static_assert(!std::is_same_v<OwnerOf<A>, Temporary>,
                "stridefill: a batch or an exchange uses its arrays later, when a temporary "
                "container is gone; put the container in a variable that outlives it");
  return Keeper<OwnerOf<A>>::keep(owner_of<A>(array));
}

/// An argument of the type `A&&` with another descriptor, and the same owner.
template <class A>
auto with_descriptor(const Plain<A>& array, const Descriptor& descriptor) {
  return View<ElementOf<A>, OwnerOf<A>>(descriptor, owner_of<A>(array));
}

}  // namespace detail

namespace without_adl {

/// Any adapted array as a `View`, to slice or permute it.
template <class A>
auto view(A&& array) {
  return detail::with_descriptor<A>(array, detail::borrow(array).descriptor());
}

/// Marks `axis` as the channels: the colours of a pixel, or the variables of a cell. A value may
/// then be `per_channel`, and a mask, a source or a halo's widths may leave that axis out.
/// \throws Error if the array has no such axis.
template <class A>
auto channels(A&& array, int axis) {
  return detail::with_descriptor<A>(
      array, detail::mark_channels(detail::borrow(array).descriptor(), axis));
}

/// Marks the last axis as the channels.
template <class A>
auto channels(A&& array) {
  return channels(std::forward<A>(array), detail::borrow(array).rank() - 1);
}

/// A mask that selects where `mask` is zero.
template <class A>
auto inverted(A&& mask) {
  Descriptor descriptor = detail::borrow(mask).descriptor();
  descriptor.inverted = !descriptor.inverted;
  return detail::with_descriptor<A>(mask, descriptor);
}

/// Says that nothing else reads or writes the destination of `masked_fill` or `masked_copy` during
/// the call. The call may then load, blend and store, which on a CPU is faster for narrow elements.
/// The result is the same, and gaps between the elements are still never touched.
template <class A>
auto exclusive(A&& destination) {
  Descriptor descriptor = detail::borrow(destination).descriptor();
  descriptor.exclusive = true;
  return detail::with_descriptor<A>(destination, descriptor);
}

/// Says that axis `i` of a mask, source or index list is axis `axes[i]` of the destination.
/// So `along(mask, {0})` applies a mask of rank 1 to a matrix's rows.
/// \throws Error unless `axes` has one number from 0 to 7 for each axis of `array`.
template <class A>
auto along(A&& array, const IndexList& axes) {
  return detail::with_descriptor<A>(array,
                                    detail::mark_along(detail::borrow(array).descriptor(), axes));
}

}  // namespace without_adl

}  // namespace stridefill
