/// \file
/// Calls that are recorded once and run many times.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <new>
#include <utility>

#include <stridefill/detail/call.hpp>
#include <stridefill/queue.hpp>

namespace stridefill {

/// Calls that are recorded once and run many times, with the result of making them in order.
/// Independent entries share a launch. Masks, sources, indices and wall arrays are read at each
/// run. A batch keeps the Kokkos Views, `Buffer`s and `cl_mem`s that it was given alive, though
/// Views no longer than `Kokkos::finalize`. A temporary container, which it could not keep, does
/// not compile. One thread uses it at a time.
class STRIDEFILL_EXPORT Batch {
 public:
  /// Names a recorded call: they count from 0.
  struct Entry {
    std::size_t index;  ///< Its place in the order of recording.
  };

  /// An empty batch on a Kokkos execution space instance or a `cl_command_queue`.
  template <class Q>
  explicit Batch(const Q& queue) : Batch(Queue(queue)) {}
  /// An empty batch on this queue.
  explicit Batch(const Queue& queue);

  /// Takes over the entries. Any further use of `other` throws.
  Batch(Batch&& other) noexcept;
  /// Drops this batch's entries and takes over those of `other`, whose further use throws.
  Batch& operator=(Batch&& other) noexcept;
  /// Releases the arrays that the batch kept alive.
  ~Batch();

  /// \name Recording
  /// Each records the operation of its name, and takes what that takes after its queue. A bad call
  /// throws `Error` here, and is not recorded.
  /// @{

  /// Records a `stridefill::fill`.
  template <class Dst, class V = detail::Braced<Dst>>
  Entry fill(Dst&& dst, const V& value) {
    return record<Dst>(
        detail::fill_call(detail::borrow(dst), detail::value_for<detail::ElementOf<Dst>>(value)),
        dst);
  }

  /// Records a `stridefill::masked_fill`.
  template <class Dst, class Mask, class V = detail::Braced<Dst>>
  Entry masked_fill(Dst&& dst, Mask&& mask, const V& value) {
    return record<Dst, Mask>(
        detail::masked_fill_call(detail::borrow(dst), detail::borrow(mask),
                                 detail::value_for<detail::ElementOf<Dst>>(value)),
        dst, mask);
  }

  /// Records a `stridefill::masked_copy`.
  template <class Dst, class Mask, class Src>
  Entry masked_copy(Dst&& dst, Mask&& mask, Src&& src, Unselected unselected = Unselected::keep) {
    return record<Dst, Mask, Src>(
        detail::masked_copy_call(detail::borrow(dst), detail::borrow(mask), detail::borrow(src),
                                 unselected),
        dst, mask, src);
  }

  /// Records a `stridefill::set_identity`.
  template <class Dst>
  Entry set_identity(Dst&& dst, const Identity& identity) {
    return record<Dst>(detail::identity_call(detail::borrow(dst), identity), dst);
  }

  /// Records a `stridefill::set_identity` with 1 on the diagonal and 0 off it.
  template <class Dst>
  Entry set_identity(Dst&& dst) {
    detail::check_has_one_and_zero<detail::ElementOf<Dst>>();
    return set_identity(std::forward<Dst>(dst), Identity());
  }

  /// Records a `stridefill::fill_halo`. One with rules has no value for `set_value` to change.
  template <class Dst, class V = detail::Braced<Dst>>
  Entry fill_halo(Dst&& dst, const IndexList& low, const IndexList& high, const V& filling) {
    return record<Dst>(detail::halo_call(detail::borrow(dst), low, high,
                                         detail::halo_filling_for<detail::ElementOf<Dst>>(filling)),
                       dst);
  }

  /// Records a `stridefill::fill_halo` with one width for both sides of each axis.
  template <class Dst, class V = detail::Braced<Dst>>
  Entry fill_halo(Dst&& dst, const IndexList& widths, const V& filling) {
    return fill_halo(std::forward<Dst>(dst), widths, widths, filling);
  }

  /// Records a `stridefill::reduce_halo`.
  template <class Dst, class Rules, class = detail::IfRules<Rules>>
  Entry reduce_halo(Dst&& dst, const IndexList& low, const IndexList& high, const Rules& rules,
                    Op op = Op::sum) {
    return record<Dst>(detail::reduction_call(detail::borrow(dst), low, high, rules, op), dst);
  }

  /// Records a `stridefill::reduce_halo` with one width for both sides of each axis.
  template <class Dst, class Rules, class = detail::IfRules<Rules>>
  Entry reduce_halo(Dst&& dst, const IndexList& widths, const Rules& rules, Op op = Op::sum) {
    return reduce_halo(std::forward<Dst>(dst), widths, widths, rules, op);
  }

  /// Records a `stridefill::fill_indexed`. A batch takes `skipping`, but no count.
  template <class Dst, class Indices, class V = detail::Braced<Dst>>
  Entry fill_indexed(Dst&& dst, Indices&& indices, const V& value) {
    return record<Dst, Indices>(
        detail::indexed_call(detail::borrow(dst), detail::borrow(indices),
                             detail::value_for<detail::ElementOf<Dst>>(value)),
        dst, indices);
  }

  /// Records a `stridefill::copy`.
  template <class Dst, class Src>
  Entry copy(Dst&& dst, Src&& src) {
    return record<Dst, Src>(
        detail::copy_call(detail::Operation::copy, detail::borrow(dst), detail::borrow(src)), dst,
        src);
  }

  /// Records a `stridefill::pack`.
  template <class Flat, class Src>
  Entry pack(Flat&& buffer, Src&& array, Order order = Order::row_major) {
    return record<Flat, Src>(detail::copy_call(detail::Operation::pack, detail::borrow(buffer),
                                               detail::borrow(array), order),
                             buffer, array);
  }

  /// Records a `stridefill::unpack`.
  template <class Dst, class Flat>
  Entry unpack(Dst&& array, Flat&& buffer, Order order = Order::row_major) {
    return record<Dst, Flat>(detail::copy_call(detail::Operation::unpack, detail::borrow(array),
                                               detail::borrow(buffer), order),
                             array, buffer);
  }

  /// Records a `stridefill::gather`. A batch takes `skipping`, but no count.
  template <class Dst, class Src, class Indices>
  Entry gather(Dst&& dst, Src&& src, Indices&& indices) {
    return record<Dst, Src, Indices>(
        detail::indexed_copy_call(detail::Operation::gather, detail::borrow(dst),
                                  detail::borrow(src), detail::borrow(indices)),
        dst, src, indices);
  }

  /// Records a `stridefill::scatter`. A batch takes `skipping`, but no count.
  template <class Dst, class Indices, class Src>
  Entry scatter(Dst&& dst, Indices&& indices, Src&& src) {
    return record<Dst, Indices, Src>(
        detail::indexed_copy_call(detail::Operation::scatter, detail::borrow(dst),
                                  detail::borrow(src), detail::borrow(indices)),
        dst, indices, src);
  }

  /// @}

  /// Changes an entry's value, or an identity's diagonal, for later runs, without planning again.
  /// On a device it enqueues a small write to the batch's table.
  /// \param entry What recording the call returned.
  /// \param value Converted as `fill` converts it. A `per_channel` value can replace only a
  ///   `per_channel` value.
  /// \throws Error if the entry has no value, as a copy has none, or its element cannot hold this.
  void set_value(Entry entry, const Value& value);
  /// Changes the value off an identity's diagonal, by the rules of `set_value`.
  void set_off_diagonal(Entry entry, const Value& value);

  /// Groups the entries into launches, and uploads a table of them to the device. This may allocate
  /// and block. `run` and `launches` do it when an entry is new. Call it yourself before you
  /// capture `run` into a graph.
  /// \throws Error if memory runs out. The batch is then as it was before.
  void prepare();

  /// Enqueues every entry. Once prepared, it allocates and copies nothing.
  /// \throws Error on a host queue if an index is out of range, unless its list is `skipping`.
  ///   Nothing is then written. But if the batch writes one of its own lists, each list is checked
  ///   just before its launch, when the earlier launches have run. A device reports such an index
  ///   as it does for a direct call.
  void run();

  /// How many kernels one `run` launches. An entry starts a new launch if it may write what an
  /// earlier entry of the launch reads or writes, or read what one writes.
  /// - Ghost cells under a rule count as writing the interior cells that they read. An accumulating
  ///   entry reads its destination, and a rule reads its array.
  /// - More than 48 interleaved destinations that no common stride separates are taken to conflict.
  /// - On a device, each kind of arithmetic takes a launch of its own: conversions and sums,
  ///   scatters, walls, and reductions. Successive halos share theirs axis by axis, so five arrays
  ///   cost the launches of one.
  /// - On a GPU, a transpose of 2 MiB or more takes a launch of its own, at a direct call's speed.
  /// - OpenCL 1.2 has no tables of pointers, so each `cl_mem` is an argument of the kernel. One
  ///   launch takes at most 251 buffers, or fewer if the device allows fewer arguments.
  /// - SYCL would take minutes to compile one kernel for every kind of entry. So there, entries
  ///   share a launch only if they have the same kind of work and width of store.
  std::size_t launches();
  /// How many entries are recorded.
  std::size_t size() const;

  /// For the library's bindings: records a call whose arrays have no owners.
  Entry record_erased(const detail::Call& call) { return record<>(call); }

 private:
  struct State;

  template <class... Arrays>
  Entry record(const detail::Call& call, const detail::Plain<Arrays>&... arrays) {
    try {
      return record_kept(call, {detail::keep<Arrays>(arrays)...});
    } catch (const std::bad_alloc&) {
      refuse_for_memory();
    }
  }

  Entry record_kept(const detail::Call& call,
                    std::initializer_list<std::shared_ptr<const void>> owners);
  [[noreturn]] static void refuse_for_memory();
  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace stridefill
