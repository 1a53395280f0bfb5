/// \file
/// The operations that move data between arrays. The rules in `operations.hpp` hold for them too.
/// Source and destination have one element type, unless the source is `converted`. Every source may
/// be `negated`.
#pragma once

#include <type_traits>

#include <stridefill/detail/submit.hpp>

namespace stridefill {

namespace without_adl {

/// Marks a source whose sign bits are to be flipped on the way, so that 0 becomes -0 and a NaN
/// keeps its payload. Both parts of a complex are flipped. Twice is the same as not at all.
/// \param source An array of floating or complex elements.
template <class A>
auto negated(A&& source) {
  using T = detail::ElementOf<A>;
  static_assert(std::is_void_v<T> || detail::is_floating_or_complex(detail::element_type<T>),
                "stridefill: only floating and complex elements can be negated");
  Descriptor descriptor = detail::borrow(source).descriptor();
  descriptor.negated = !descriptor.negated;
  return detail::with_descriptor<A>(source, descriptor);
}

/// Marks a source of `copy`, `pack`, `unpack`, `upload` or `download` that is to be converted to
/// the destination's type: among `float16`, `bfloat16`, `float` and `double`, or between the
/// complexes of the last two. It is rounded once, to nearest even. Overflow gives infinity, and a
/// NaN stays a NaN. Between equal types the mark changes nothing, and the call refuses any other
/// pair.
template <class A>
auto converted(A&& source) {
  using Untyped = std::conditional_t<std::is_const_v<detail::ElementOf<A>>, const void, void>;
  Descriptor descriptor = detail::borrow(source).descriptor();
  descriptor.converted = true;
  return View<Untyped, detail::OwnerOf<A>>(descriptor, detail::owner_of<A>(source));
}

/// Marks a destination of `copy`, `unpack` or `scatter` that becomes `op(dst, src)`, after any
/// conversion and negation. Every repeat of a scatter's index counts. On a device the repeats come
/// in any order, so their sum may round differently from run to run, and a GPU's atomics may flush
/// a subnormal `float`. An OpenCL device that lacks doubles, subnormals or 64-bit atomics refuses
/// the calls that need them.
/// \param destination Aligned `float`, `double` or integers of 32 or 64 bits; for sums, complexes
///   too.
/// \param op How the two are combined.
template <class A>
auto accumulating(A&& destination, Op op = Op::sum) {
  Descriptor descriptor = detail::borrow(destination).descriptor();
  descriptor.accumulating = true;
  descriptor.op = op;
  return detail::with_descriptor<A>(destination, descriptor);
}

/// Marks an index list whose indices may be out of range, as -1 for "no neighbour" is. Such an
/// index is skipped. Without this mark, or a count of skipped indices, it is an error.
/// \param indices The list of `fill_indexed`, `gather` or `scatter`.
template <class A>
auto skipping(A&& indices) {
  Descriptor descriptor = detail::borrow(indices).descriptor();
  descriptor.skipping = true;
  return detail::with_descriptor<A>(indices, descriptor);
}

/// Marks an index list whose numbers count from `first`, and not from 0. An `OffsetView` whose
/// indexed axis does not begin at 0 needs it: `counting_from(indices, a.begin(0))`.
/// \param indices The list of `fill_indexed`, `gather` or `scatter`.
/// \param first The index that names the first element of the indexed axis.
/// \throws Error if `first` does not fit in an `int`.
template <class A>
auto counting_from(A&& indices, std::int64_t first) {
  return detail::with_descriptor<A>(
      indices, detail::mark_first_index(detail::borrow(indices).descriptor(), first));
}

/// Copies one array into another, whatever their layouts.
/// \param queue Where the work runs.
/// \param dst The destination.
/// \param src The source. It has rank 0 or the rank of `dst`, with or without its channel axis, and
///   its extents of 1 broadcast. Any other source needs `along`. An array that is copied onto
///   itself is left as it is, or negated in place.
/// \throws Error if the shapes or the types do not match, or `src` overlaps `dst` in any other way.
// The condition keeps it from competing with `std::copy(first, last, out)`.
template <class Q, class Dst, class Src,
          std::enable_if_t<!std::is_same_v<std::decay_t<Q>, std::decay_t<Dst>>, int> = 0>
void copy(Q&& queue, Dst&& dst, Src&& src) {
  detail::submit_on<Dst, Src>(
      queue, detail::copy_call(detail::Operation::copy, detail::borrow(dst), detail::borrow(src)));
}

/// Copies an array into a flat buffer, as for a message.
/// \param queue Where the work runs.
/// \param buffer Rank 1, with exactly as many elements as `array`.
/// \param array The source, of any layout.
/// \param order The order of the array's indices in the buffer. Its layout does not matter.
/// \throws Error if the buffer has another length or type, or overlaps the array.
template <class Q, class Flat, class Src>
void pack(Q&& queue, Flat&& buffer, Src&& array, Order order = Order::row_major) {
  detail::submit_on<Flat, Src>(queue,
                               detail::copy_call(detail::Operation::pack, detail::borrow(buffer),
                                                 detail::borrow(array), order));
}

/// Copies a flat buffer into an array: the reverse of `pack`.
/// \param queue Where the work runs.
/// \param array The destination, of any layout.
/// \param buffer Rank 1, with exactly as many elements as `array`.
/// \param order The order of the array's indices in the buffer.
/// \throws Error if the buffer has another length or type, or overlaps the array.
template <class Q, class Dst, class Flat>
void unpack(Q&& queue, Dst&& array, Flat&& buffer, Order order = Order::row_major) {
  detail::submit_on<Dst, Flat>(queue,
                               detail::copy_call(detail::Operation::unpack, detail::borrow(array),
                                                 detail::borrow(buffer), order));
}

/// Sets `dst(i, ...) = src(indices(i), ...)` for every `i`.
/// \param queue Where the work runs.
/// \param dst The destination, with one slice for each index.
/// \param src The source. Its other axes broadcast as for `copy`.
/// \param indices Rank 1, of 32- or 64-bit integers. `along(indices, {axis})` picks another axis
///   than the first. An index out of range is treated as in `fill_indexed`. If it is skipped, its
///   slice of `dst` is not written.
/// \throws Error if the shapes or the types do not match, or an input overlaps `dst`.
template <class Q, class Dst, class Src, class Indices>
void gather(Q&& queue, Dst&& dst, Src&& src, Indices&& indices) {
  detail::submit_on<Dst, Src, Indices>(
      queue, detail::indexed_copy_call(detail::Operation::gather, detail::borrow(dst),
                                       detail::borrow(src), detail::borrow(indices)));
}

/// As the other `gather`, but skips the indices that are out of range, and sets `skipped` to their
/// number. `skipped` is a 32- or 64-bit integer array of rank 0, in memory that the queue reaches.
template <class Q, class Dst, class Src, class Indices, class Count>
void gather(Q&& queue, Dst&& dst, Src&& src, Indices&& indices, Count&& skipped) {
  detail::submit_on<Dst, Src, Indices, Count>(
      queue, detail::counting_into(
                 detail::borrow(skipped),
                 detail::indexed_copy_call(detail::Operation::gather, detail::borrow(dst),
                                           detail::borrow(src), detail::borrow(indices))));
}

/// Sets `dst(indices(i), ...) = src(i, ...)` for every `i`.
/// \param queue Where the work runs.
/// \param dst The destination.
/// \param indices As for `gather`. Where an index repeats, each aligned element of up to 8 bytes
///   comes whole from one of the candidates, but not always from the same one.
/// \param src The source, with one slice for each index. It broadcasts as for `copy`.
/// \throws Error if the shapes or the types do not match, or an input overlaps `dst`.
template <class Q, class Dst, class Indices, class Src>
void scatter(Q&& queue, Dst&& dst, Indices&& indices, Src&& src) {
  detail::submit_on<Dst, Indices, Src>(
      queue, detail::indexed_copy_call(detail::Operation::scatter, detail::borrow(dst),
                                       detail::borrow(src), detail::borrow(indices)));
}

/// As the other `scatter`, but skips the indices that are out of range, and sets `skipped` to their
/// number. `skipped` is a 32- or 64-bit integer array of rank 0, in memory that the queue reaches.
template <class Q, class Dst, class Indices, class Src, class Count>
void scatter(Q&& queue, Dst&& dst, Indices&& indices, Src&& src, Count&& skipped) {
  detail::submit_on<Dst, Indices, Src, Count>(
      queue, detail::counting_into(
                 detail::borrow(skipped),
                 detail::indexed_copy_call(detail::Operation::scatter, detail::borrow(dst),
                                           detail::borrow(src), detail::borrow(indices))));
}

/// Copies a host array to the queue's device, whatever their layouts. It comes after the queue's
/// earlier work, and blocks until the data has arrived. On a host queue it is `copy`.
///
/// A strided array passes through staging buffers of 24 MiB in all, which are allocated at first
/// use. So does a dense one of 1 MiB or more if several OpenMP threads can fill them, which outruns
/// the driver: on CUDA if it is in ordinary host memory, and on a GPU's OpenCL even if pinned.
/// A `Queue` keeps its own buffers. Raw Kokkos instances share one set for each device, under a
/// lock, until `Kokkos::finalize`. Raw OpenCL queues share one for each context.
/// \param queue The device's queue.
/// \param device_array The destination, in memory that the queue reaches.
/// \param host_array The source, in host memory. It broadcasts as for `copy`.
/// \throws Error as `copy` does, or if the staging cannot be allocated.
template <class Q, class Dst, class Src>
void upload(Q&& queue, Dst&& device_array, Src&& host_array) {
  detail::submit_on<Dst>(queue,
                         detail::copy_call(detail::Operation::upload, detail::borrow(device_array),
                                           detail::borrow(host_array)));
}

/// Copies an array from the queue's device to the host: the reverse of `upload`. It blocks too.
/// \param queue The device's queue.
/// \param host_array The destination, in host memory.
/// \param device_array The source, in memory that the queue reaches. It broadcasts as for `copy`.
/// \throws Error as `upload` does.
template <class Q, class Dst, class Src>
void download(Q&& queue, Dst&& host_array, Src&& device_array) {
  detail::submit_on<Src>(queue,
                         detail::copy_call(detail::Operation::download, detail::borrow(host_array),
                                           detail::borrow(device_array)));
}

}  // namespace without_adl

}  // namespace stridefill
