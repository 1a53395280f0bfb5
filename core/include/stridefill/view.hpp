/// \file
/// Strided arrays in memory that you already have.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <stridefill/descriptor.hpp>
#include <stridefill/detail/reshape.hpp>

namespace stridefill {

/// The owner of a view that keeps nothing alive.
struct NoOwner {};

namespace detail {
struct MadeBy {};
}  // namespace detail

/// A strided array of rank 0 to 8. `View<void>` has its element type at run time.
/// `Owner` is a handle that keeps the memory alive, such as the Kokkos View this was made from.
template <class T, class Owner = NoOwner>
class View {
 public:
  /// The type of an element.
  using value_type = T;

  /// Takes a descriptor whose element is `T`.
  explicit View(const Descriptor& descriptor, Owner owner = {})
      : descriptor_(descriptor), owner_(std::move(owner)) {}

  /// For the library's adapters: takes the descriptor that `make` returns, without a copy.
  template <class Make>
  View(detail::MadeBy /*tag*/, const Make& make) : descriptor_(make()), owner_() {}

  /// Adds const, erases the element type, or drops the owner.
  template <class U, class OtherOwner,
            std::enable_if_t<std::is_same_v<Owner, NoOwner> && std::is_convertible_v<U*, T*> &&
                                 (std::is_void_v<T> || std::is_same_v<const U, const T>),
                             int> = 0>
  View(const View<U, OtherOwner>& other) : descriptor_(other.descriptor()) {}

  /// The array with its type erased.
  const Descriptor& descriptor() const noexcept { return descriptor_; }
  /// The handle that keeps the memory alive.
  const Owner& owner() const noexcept { return owner_; }
  /// The number of axes.
  int rank() const noexcept { return descriptor_.rank; }
  /// The number of indices of one axis.
  std::int64_t extent(int axis) const noexcept { return descriptor_.extents[axis]; }
  /// The distance in bytes from one index of an axis to the next.
  std::int64_t byte_stride(int axis) const noexcept { return descriptor_.byte_strides[axis]; }

  /// The indices `begin`, `begin + step`, ... before `end` of one axis. Nothing wraps or is
  /// clamped: with a negative step, an `end` of -1 runs down to index 0.
  View slice(int axis, std::int64_t begin, std::int64_t end, std::int64_t step = 1) const {
    return View(detail::slice(descriptor_, axis, begin, end, step), owner_);
  }

  /// One axis, last index first.
  View reversed(int axis) const { return View(detail::reverse(descriptor_, axis), owner_); }

  /// Fixes one axis at `index`, and so has one axis fewer.
  View at(int axis, std::int64_t index) const {
    return View(detail::select(descriptor_, axis, index), owner_);
  }

  /// Axis `i` of the result is axis `axes[i]` of this view.
  View permute(const IndexList& axes) const {
    return View(detail::permute(descriptor_, axes), owner_);
  }

  /// The same elements, in the same row-major order, with other extents. One extent may be -1,
  /// which stands for whatever is left. Nothing is copied, so this throws `Error` unless strides
  /// can express the new shape. It also throws if the count of elements differs, if a channel axis
  /// would be split or merged, or if the view is marked with `along`.
  View reshape(const IndexList& extents) const {
    return View(detail::reshape(descriptor_, extents), owner_);
  }

  /// The elements with index `i` on `axis1` and `i + offset` on `axis2`. Those two axes go, and the
  /// diagonal becomes the last axis. An offset outside the matrix gives an empty view. Throws
  /// `Error` unless the axes are two different ones, neither of them the channel axis, or if the
  /// view is marked with `along`.
  View diagonal(int axis1, int axis2, std::int64_t offset = 0) const {
    return View(detail::diagonal(descriptor_, axis1, axis2, offset), owner_);
  }

 private:
  Descriptor descriptor_;
  Owner owner_;
};

namespace without_adl {

/// A view of host memory. Strides are in elements and may be negative; the default is row-major.
template <class T>
View<T> view(T* pointer, const IndexList& extents, const Strides& strides = {},
             MemoryKind kind = MemoryKind::host) {
  void* handle = const_cast<std::remove_cv_t<T>*>(pointer);
  return View<T>(detail::describe({kind, handle}, element_of<T>(), extents, strides));
}

/// A view of CUDA, HIP or SYCL device memory.
template <class T>
View<T> device_view(T* pointer, const IndexList& extents, const Strides& strides = {}) {
  return view(pointer, extents, strides, MemoryKind::device);
}

/// A view of any memory, whose element type is known only at run time.
inline View<void> untyped_view(const Memory& memory, const Element& element,
                               const IndexList& extents, const Strides& strides = {}) {
  return View<void>(detail::describe(memory, element, extents, strides));
}

}  // namespace without_adl

}  // namespace stridefill
