/// \file
/// The operations that write values: fills, identities and ghost cells. Those that move data are in
/// `copies.hpp`, which this includes.
///
/// These rules hold for every operation:
/// - `queue` is a `Queue`, a Kokkos execution space instance or a `cl_command_queue`. An array is a
///   `View`, a `Buffer` or any type with an `ArrayAdapter`.
/// - A call is ordered on its queue, and may return before the work is done. Arrays must outlive
///   the work; values need not.
/// - A value is converted to the destination's element once. A number that an integer element
///   cannot hold exactly is refused, unless it is wrapped in `saturate`.
/// - Bad input throws `Error` before anything is written. That includes a destination that is
///   flagged read-only, or whose elements overlap each other.
/// - Memory that the queue cannot reach is refused. The library goes by the `MemoryKind` that a
///   view gives, and trusts it. An OpenCL view must lie within its `cl_mem`, belong to the queue's
///   context, and keep to the buffer's read-only or write-only flag.
/// - A mask, an index list and a count must be aligned to their element size. So must the source of
///   a destination that is its own mask, and an `accumulating` destination.
#pragma once

#include <stridefill/copies.hpp>
#include <stridefill/detail/submit.hpp>

namespace stridefill {

namespace without_adl {

/// Writes one value into every element of an array.
/// \param queue Where the work runs.
/// \param dst The destination, of any layout.
/// \param value Anything that converts to the element without loss, or a `per_channel` value if
///   `dst` is marked with `channels`.
/// \throws Error if the element cannot hold the value, or the elements of `dst` overlap.
template <class Q, class Dst, class V = detail::Braced<Dst>>
void fill(Q&& queue, Dst&& dst, const V& value) {
  detail::submit_on<Dst>(
      queue,
      detail::fill_call(detail::borrow(dst), detail::value_for<detail::ElementOf<Dst>>(value)));
}

/// Writes a value where a mask is not zero. The other elements are not written at all.
/// \param queue Where the work runs.
/// \param dst The destination.
/// \param mask Bool or integers, maybe `inverted`. It has rank 0 or the rank of `dst`, with or
///   without its channel axis, and its extents of 1 broadcast. Any other mask needs `along`.
/// \param value As for `fill`.
/// \throws Error if the shapes do not match, or the mask overlaps `dst` without being `dst` itself.
template <class Q, class Dst, class Mask, class V = detail::Braced<Dst>>
void masked_fill(Q&& queue, Dst&& dst, Mask&& mask, const V& value) {
  detail::submit_on<Dst, Mask>(
      queue, detail::masked_fill_call(detail::borrow(dst), detail::borrow(mask),
                                      detail::value_for<detail::ElementOf<Dst>>(value)));
}

/// Copies a source where a mask is not zero.
/// \param queue Where the work runs.
/// \param dst The destination.
/// \param mask As for `masked_fill`.
/// \param src Elements of the type of `dst`, maybe `negated`. It broadcasts as the mask does.
/// \param unselected Whether the other elements are left alone, or set to zero.
/// \throws Error if the shapes or the types do not match, or the mask or the source overlaps `dst`
///   without being `dst` itself.
template <class Q, class Dst, class Mask, class Src>
void masked_copy(Q&& queue, Dst&& dst, Mask&& mask, Src&& src,
                 Unselected unselected = Unselected::keep) {
  detail::submit_on<Dst, Mask, Src>(
      queue, detail::masked_copy_call(detail::borrow(dst), detail::borrow(mask),
                                      detail::borrow(src), unselected));
}

/// Writes one value on the diagonal and another off it, in every matrix of an array.
/// \param queue Where the work runs.
/// \param dst The destination. Its axes other than the matrix's are a batch.
/// \param identity The two values, the diagonal's offset, the triangle and the matrix's axes.
/// \throws Error if `dst` lacks two matrix axes, or its element cannot hold a value.
template <class Q, class Dst>
void set_identity(Q&& queue, Dst&& dst, const Identity& identity) {
  detail::submit_on<Dst>(queue, detail::identity_call(detail::borrow(dst), identity));
}

/// Makes the last two axes that are not channels the identity: 1 on the diagonal, and 0 off it.
template <class Q, class Dst>
void set_identity(Q&& queue, Dst&& dst) {
  detail::check_has_one_and_zero<detail::ElementOf<Dst>>();
  set_identity(queue, dst, Identity());
}

/// Sets an array's ghost cells, and leaves its interior alone.
///
/// Under rules, the result is that of filling the axes one after another, in ascending order, each
/// over the whole extent of the others. That settles edges and corners. On a GPU it is one launch
/// for up to three haloed axes, constants of 256 bytes in all, and negated channels below 64. Rules
/// that compute take a launch for each axis that has them.
/// \param queue Where the work runs.
/// \param dst The whole array, ghost cells included.
/// \param low How many of each axis's first indices are ghosts. It may leave out a channel axis.
/// \param high How many of its last.
/// \param filling A `Boundary`, one `Side` for all sides, or a value as for `fill`. Under a value,
///   widths that meet or cross cover the axis.
/// \throws Error if the lists do not suit the rank, a width is negative, or a channel axis has one.
///   Under rules, it also throws if the widths exceed an extent, a copying side has an empty
///   interior, a rule names an axis or a channel that `dst` lacks, or one negates elements that are
///   not floating or complex. A rule that computes needs `float` or `double`, and unless it is
///   `nearest`, a ghost layer no wider than the interior.
template <class Q, class Dst, class V = detail::Braced<Dst>>
void fill_halo(Q&& queue, Dst&& dst, const IndexList& low, const IndexList& high,
               const V& filling) {
  detail::submit_on<Dst>(
      queue, detail::halo_call(detail::borrow(dst), low, high,
                               detail::halo_filling_for<detail::ElementOf<Dst>>(filling)));
}

/// As the other `fill_halo`, with one width for both sides of each axis.
template <class Q, class Dst, class V = detail::Braced<Dst>>
void fill_halo(Q&& queue, Dst&& dst, const IndexList& widths, const V& filling) {
  fill_halo(queue, dst, widths, widths, filling);
}

/// Combines an array's ghost cells into the cells that they would be copies of: `fill_halo`
/// backwards, for what particles or elements have deposited in the ghosts.
///
/// Each such cell takes its own value, and then each of its ghosts, with its sign, in row-major
/// order of their indices. The ghosts of a skipped side count as data. All others stay as they are,
/// and those under a constant count for nothing. Last of all, the two end points of an axis on
/// nodes that is periodic on both sides both become `op(low, high)`.
/// \param queue Where the work runs.
/// \param dst The whole array, ghost cells included, of a type that `accumulating` takes.
/// \param low As for `fill_halo`.
/// \param high Likewise.
/// \param rules A `Boundary`, or one `Side` for all sides.
/// \param op How two numbers are combined.
/// \throws Error as `fill_halo` does, if a rule computes, or if one negates with `Op::min` or
///   `Op::max` or between two end points that are joined.
template <class Q, class Dst, class Rules, class = detail::IfRules<Rules>>
void reduce_halo(Q&& queue, Dst&& dst, const IndexList& low, const IndexList& high,
                 const Rules& rules, Op op = Op::sum) {
  detail::submit_on<Dst>(queue, detail::reduction_call(detail::borrow(dst), low, high, rules, op));
}

/// As the other `reduce_halo`, with one width for both sides of each axis.
template <class Q, class Dst, class Rules, class = detail::IfRules<Rules>>
void reduce_halo(Q&& queue, Dst&& dst, const IndexList& widths, const Rules& rules,
                 Op op = Op::sum) {
  reduce_halo(queue, dst, widths, widths, rules, op);
}

/// Fills `dst(indices(i), ...)` for every `i`.
/// \param queue Where the work runs.
/// \param dst The destination.
/// \param indices Rank 1, of 32- or 64-bit integers. `along(indices, {axis})` picks another axis
///   than the first. Repeats are fine.
/// \param value As for `fill`.
/// \throws Error if the list overlaps `dst`, or names an axis that it lacks. An index out of range
///   is an error too, unless the list is marked `skipping`. A host queue throws before it writes. A
///   device skips the index, and then `Queue::fence` or a later indexed call throws once.
template <class Q, class Dst, class Indices, class V = detail::Braced<Dst>>
void fill_indexed(Q&& queue, Dst&& dst, Indices&& indices, const V& value) {
  detail::submit_on<Dst, Indices>(
      queue, detail::indexed_call(detail::borrow(dst), detail::borrow(indices),
                                  detail::value_for<detail::ElementOf<Dst>>(value)));
}

/// As the other `fill_indexed`, but skips the indices that are out of range, and sets `skipped` to
/// their number. `skipped` is a 32- or 64-bit integer array of rank 0, in memory that the queue
/// reaches.
template <class Q, class Dst, class Indices, class V = detail::Braced<Dst>, class Count>
void fill_indexed(Q&& queue, Dst&& dst, Indices&& indices, const V& value, Count&& skipped) {
  detail::submit_on<Dst, Indices, Count>(
      queue, detail::counting_into(
                 detail::borrow(skipped),
                 detail::indexed_call(detail::borrow(dst), detail::borrow(indices),
                                      detail::value_for<detail::ElementOf<Dst>>(value))));
}

}  // namespace without_adl

}  // namespace stridefill
