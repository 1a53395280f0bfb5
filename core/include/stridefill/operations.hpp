/// \file
/// The operations. `queue` is a `Queue`, a Kokkos execution space instance or a
/// `cl_command_queue`; an array is a `View`, a `Buffer` or any type with an `ArrayAdapter`.
/// A call is ordered on its queue and may return before the work is done, so arrays must outlive
/// the work. Bad input throws `Error` before anything is written.
#pragma once

#include <stridefill/detail/call.hpp>
#include <stridefill/queue.hpp>

namespace stridefill {
namespace detail {

template <class... Arrays, class Q>
void submit_on(Q& queue, const Call& call) {
  using Adapter = QueueAdapter<Plain<Q>>;
  static_assert((Adapter::template reaches<OwnerOf<Arrays>> && ...),
                "stridefill: the execution space cannot reach an array's memory space");
  Adapter::submit(queue, call);
}

}  // namespace detail

/// Writes `value` into every element of `dst`.
template <class Q, class Dst, class V>
void fill(Q&& queue, Dst&& dst, const V& value) {
  detail::submit_on<Dst>(queue, detail::fill_call<V>(detail::borrow(dst), value));
}

/// Writes `value` where `mask` is not zero. Other elements are not written at all.
/// The mask has rank 0 or the destination's rank, with or without its channel axis, and its
/// extents of 1 broadcast. Any other mask needs `along`.
template <class Q, class Dst, class Mask, class V>
void masked_fill(Q&& queue, Dst&& dst, Mask&& mask, const V& value) {
  detail::submit_on<Dst, Mask>(
      queue, detail::masked_fill_call<V>(detail::borrow(dst), detail::borrow(mask), value));
}

/// Copies `src` into `dst` where `mask` is not zero. The source broadcasts as a mask does.
template <class Q, class Dst, class Mask, class Src>
void masked_copy(Q&& queue, Dst&& dst, Mask&& mask, Src&& src,
                 Unselected unselected = Unselected::keep) {
  detail::submit_on<Dst, Mask, Src>(
      queue, detail::masked_copy_call(detail::borrow(dst), detail::borrow(mask),
                                      detail::borrow(src), unselected));
}

/// Writes one value on the diagonal and another off it, in every matrix of `dst`.
template <class Q, class Dst>
void set_identity(Q&& queue, Dst&& dst, const Identity& identity) {
  detail::submit_on<Dst>(queue, detail::identity_call(detail::borrow(dst), identity));
}

/// Makes the last two axes that are not channels the identity. The other axes are a batch.
template <class Q, class Dst>
void set_identity(Q&& queue, Dst&& dst) {
  detail::check_has_one_and_zero<detail::ElementOf<Dst>>();
  set_identity(queue, dst, Identity());
}

/// Writes the first `low[i]` and the last `high[i]` indices of each axis `i`, and leaves the
/// interior alone. Widths that meet cover the axis. The lists may leave out a channel axis.
template <class Q, class Dst, class V>
void fill_halo(Q&& queue, Dst&& dst, const IndexList& low, const IndexList& high, const V& value) {
  detail::submit_on<Dst>(queue, detail::halo_call<V>(detail::borrow(dst), low, high, value));
}

/// The same with one width for both sides of each axis.
template <class Q, class Dst, class V>
void fill_halo(Q&& queue, Dst&& dst, const IndexList& widths, const V& value) {
  fill_halo(queue, dst, widths, widths, value);
}

/// Fills `dst(indices(i), ...)` for every `i`; `along(indices, {axis})` picks another axis.
/// Repeats are fine. An index out of range is skipped.
template <class Q, class Dst, class Indices, class V>
void fill_indexed(Q&& queue, Dst&& dst, Indices&& indices, const V& value) {
  detail::submit_on<Dst, Indices>(
      queue, detail::indexed_call<V>(detail::borrow(dst), detail::borrow(indices), value));
}

/// The same, and sets the rank-0 integer array `skipped` to the number of indices skipped.
template <class Q, class Dst, class Indices, class V, class Count>
void fill_indexed(Q&& queue, Dst&& dst, Indices&& indices, const V& value, Count&& skipped) {
  detail::submit_on<Dst, Indices, Count>(
      queue, detail::counting_into(
                 detail::borrow(skipped),
                 detail::indexed_call<V>(detail::borrow(dst), detail::borrow(indices), value)));
}

}  // namespace stridefill
