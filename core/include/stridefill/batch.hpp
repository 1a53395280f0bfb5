#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>

#include <stridefill/detail/call.hpp>
#include <stridefill/queue.hpp>

namespace stridefill {

/// Calls that are recorded once and run many times, with the result of making them in order.
/// Independent entries share a launch. Masks, sources and indices are read at each run.
/// A batch keeps the Kokkos Views, `Buffer`s and `cl_mem`s that it was given alive.
/// One thread uses it at a time.
class STRIDEFILL_EXPORT Batch {
 public:
  /// Names a recorded call: they count from 0.
  struct Entry {
    std::size_t index;
  };

  /// Takes what an operation takes as its queue.
  template <class Q>
  explicit Batch(const Q& queue) : Batch(Queue(queue)) {}
  explicit Batch(const Queue& queue);

  Batch(Batch&& other) noexcept;
  Batch& operator=(Batch&& other) noexcept;
  ~Batch();

  // Each records the operation of its name. A bad call throws here, and is not recorded.

  template <class Dst, class V>
  Entry fill(Dst&& dst, const V& value) {
    return record(detail::fill_call<V>(detail::borrow(dst), value), {keep(dst)});
  }

  template <class Dst, class Mask, class V>
  Entry masked_fill(Dst&& dst, Mask&& mask, const V& value) {
    return record(detail::masked_fill_call<V>(detail::borrow(dst), detail::borrow(mask), value),
                  {keep(dst), keep(mask)});
  }

  template <class Dst, class Mask, class Src>
  Entry masked_copy(Dst&& dst, Mask&& mask, Src&& src, Unselected unselected = Unselected::keep) {
    return record(detail::masked_copy_call(detail::borrow(dst), detail::borrow(mask),
                                           detail::borrow(src), unselected),
                  {keep(dst), keep(mask), keep(src)});
  }

  template <class Dst>
  Entry set_identity(Dst&& dst, const Identity& identity) {
    return record(detail::identity_call(detail::borrow(dst), identity), {keep(dst)});
  }

  template <class Dst>
  Entry set_identity(Dst&& dst) {
    detail::check_has_one_and_zero<detail::ElementOf<Dst>>();
    return set_identity(dst, Identity());
  }

  template <class Dst, class V>
  Entry fill_halo(Dst&& dst, const IndexList& low, const IndexList& high, const V& value) {
    return record(detail::halo_call<V>(detail::borrow(dst), low, high, value), {keep(dst)});
  }

  template <class Dst, class V>
  Entry fill_halo(Dst&& dst, const IndexList& widths, const V& value) {
    return fill_halo(dst, widths, widths, value);
  }

  template <class Dst, class Indices, class V>
  Entry fill_indexed(Dst&& dst, Indices&& indices, const V& value) {
    return record(detail::indexed_call<V>(detail::borrow(dst), detail::borrow(indices), value),
                  {keep(dst), keep(indices)});
  }

  /// Changes an entry's value, or an identity's diagonal, for later runs, without planning again.
  /// A `per_channel` value can replace only a `per_channel` value.
  void set_value(Entry entry, const Value& value);
  /// Likewise for the value off an identity's diagonal.
  void set_off_diagonal(Entry entry, const Value& value);

  /// Plans and uploads the table, which may allocate and block. `run` and `launches` do this when
  /// an entry is new; call it yourself before you capture `run` into a graph.
  void prepare();

  /// Enqueues every entry. Once prepared, it allocates and copies nothing.
  void run();

  /// How many kernels one `run` launches.
  std::size_t launches();
  /// How many entries are recorded.
  std::size_t size() const;

 private:
  struct State;

  template <class A>
  static std::shared_ptr<const void> keep(const A& array) {
    return detail::Keeper<detail::OwnerOf<const A>>::keep(detail::Ownership<A>::of(array));
  }

  Entry record(const detail::Call& call, std::initializer_list<std::shared_ptr<const void>> owners);
  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace stridefill
