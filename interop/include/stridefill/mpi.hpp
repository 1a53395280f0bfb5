/// \file
/// Ghost cells across MPI ranks. Link `stridefill::mpi`.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

#include <stridefill/stridefill.hpp>

namespace stridefill {

class HaloExchange;

namespace detail {

/// For bindings, whose own checks of a field have failed: makes `prepare` throw `error` on every
/// rank.
STRIDEFILL_EXPORT void note_wrong_field(HaloExchange& exchange, const Error& error);

}  // namespace detail

/// Choices of a `HaloExchange`. Each setter returns the object, so that calls chain.
class ExchangeOptions {
 public:
  /// Says that the communicator's dimension `i` divides the arrays' axis `list[i]`, rather than
  /// axis `i`. Axes are numbered as rules number them, with the channel axis left out.
  ExchangeOptions& axes(const IndexList& list) & noexcept {
    axes_ = list;
    return *this;
  }

  /// Says that MPI takes CUDA or HIP device pointers, so that messages need not pass through the
  /// host. It changes nothing on a host queue or an OpenCL queue.
  ExchangeOptions& gpu_aware(bool is_aware = true) & noexcept {
    gpu_aware_ = is_aware;
    return *this;
  }

  /// The same on a temporary.
  ExchangeOptions axes(const IndexList& list) && noexcept { return axes(list); }
  /// The same on a temporary.
  ExchangeOptions gpu_aware(bool is_aware = true) && noexcept { return gpu_aware(is_aware); }

 private:
  friend class HaloExchange;
  IndexList axes_;
  bool gpu_aware_ = false;
};

/// Updates all the ghost cells of some arrays that are divided among the ranks of a Cartesian
/// communicator. A side with a neighbour copies from it, and any other side follows its rule. With
/// a rule on every side, the ranks then hold what `fill_halo` gives on the undivided array.
///
///     sf::HaloExchange exchange(queue, cartesian);
///     exchange.add(sf::channels(u), {2, 2}, walls);
///     exchange.start();
///     // Work on the interior.
///     exchange.finish();
///
/// Every rank adds the same fields in the same order, and runs the same ones. The exchange keeps
/// the Kokkos Views, `Buffer`s and `cl_mem`s that it was given alive. One thread uses it at a time.
/// After `MPI_Finalize` it can still be destroyed, and any call that needs MPI throws.
class STRIDEFILL_EXPORT HaloExchange {
 public:
  /// Names a field: they count from 0.
  struct Field {
    std::size_t index;  ///< Its place in the order of adding.
  };

  /// What one run of all the fields costs this rank.
  struct Costs {
    std::size_t messages;            ///< How many it sends: one for each neighbouring rank.
    std::size_t bytes_sent;          ///< Their size together.
    std::size_t bytes_received;      ///< The size of those that it receives.
    std::size_t launches_to_start;   ///< How many kernels `start` launches.
    std::size_t launches_to_finish;  ///< How many kernels `finish` launches.
  };

  /// An exchange with no field yet. This is collective: it duplicates the communicator, so that its
  /// messages never meet the program's.
  /// \param queue Where packing and unpacking run.
  /// \param cartesian A communicator from `MPI_Cart_create` or `MPI_Cart_sub`. It says which of the
  ///   divided axes are periodic, and may be freed afterwards.
  /// \param options Which axes are divided, and whether MPI takes device pointers.
  /// \throws Error if MPI is not running, or the communicator is not Cartesian.
  HaloExchange(const Queue& queue, MPI_Comm cartesian, const ExchangeOptions& options = {});
  /// The same with whatever an operation takes as its queue.
  template <class Q>
  HaloExchange(const Q& queue, MPI_Comm cartesian, const ExchangeOptions& options = {})
      : HaloExchange(Queue(queue), cartesian, options) {}

  /// Takes over the fields, and a run that is in flight. Any further use of `other` throws.
  HaloExchange(HaloExchange&& other) noexcept;
  /// Likewise.
  HaloExchange& operator=(HaloExchange&& other) noexcept;
  /// If a run is in flight, this writes no ghost cell, and waits up to two seconds for the
  /// messages. The neighbours can still finish that run.
  ~HaloExchange();

  /// Adds a field. Whatever is wrong with it is thrown by `prepare`, on every rank.
  /// \param array This rank's block, with its ghost cells. Blocks may differ in size and layout.
  /// \param low The width of the ghost layer before the interior, on each axis, as for `fill_halo`.
  ///   The ranks give the same widths, but a side with no neighbour may have 0.
  /// \param high The width of the layer after it.
  /// \param rules A `Boundary`, or one `Side` for all. They hold where there is no neighbour. A
  ///   divided axis that is periodic takes only `skip` and `periodic`, and both wrap round. Any
  ///   other divided axis refuses `periodic`.
  /// \param axes The axis that each of the communicator's dimensions divides. An empty list leaves
  ///   that to the exchange's options.
  /// \throws Error if the exchange is prepared already.
  template <class A, class Rules = Boundary, class = detail::IfRules<Rules>>
  Field add(A&& array, const IndexList& low, const IndexList& high, const Rules& rules = Rules(),
            const IndexList& axes = {}) {
    return add_field(given<A>(detail::borrow(array), array), low, high, Boundary(rules), axes);
  }

  /// The same with one width for both sides of each axis.
  template <class A, class Rules = Boundary, class = detail::IfRules<Rules>>
  Field add(A&& array, const IndexList& widths, const Rules& rules = Rules(),
            const IndexList& axes = {}) {
    return add(std::forward<A>(array), widths, widths, rules, axes);
  }

  /// Puts another array in a field's place, as double buffering needs. This is not collective. The
  /// exchange remembers a field's last eight arrays and keeps them alive, so that going back to one
  /// of them allocates nothing.
  /// \param field What `add` returned.
  /// \param array It has the element type, extents, strides and channel axis of the first array.
  /// \throws Error if it has not, if the queue cannot write it, or if a run is in flight.
  template <class A>
  void rebind(Field field, A&& array) {
    rebind_field(field, given<A>(detail::borrow(array), array));
  }

  /// Checks the fields against the neighbours', and allocates the buffers. This is collective. The
  /// first `start` calls it, and a second call does nothing.
  /// \throws Error on every rank, with nothing written, if a field is wrong on any of them, if
  ///   neighbours disagree, or if a ghost layer is wider than the neighbour's interior.
  void prepare();

  /// Packs all the fields after the queue's earlier work, waits for that, and starts the messages.
  /// Until `finish` you may read the interior, and write those of its cells that are neither sent
  /// nor copied by a rule. Ghost cells are off limits.
  /// \throws Error as `prepare` does, or if a run is in flight.
  void start();
  /// The same for some of the fields, in any order. Every rank lists the same ones.
  void start(std::initializer_list<Field> fields) { start_some(fields.begin(), fields.size()); }
  /// The same from a contiguous container of `Field`s.
  template <class Container, class = decltype(std::data(std::declval<const Container&>()))>
  void start(const Container& fields) {
    start_some(std::data(fields), std::size(fields));
  }

  /// Waits for the messages, and enqueues their unpacking and the rules.
  /// \throws Error if no run is in flight, or if a neighbour has started other fields or dropped
  ///   its exchange. In the last two cases nothing is written, and the exchange cannot run again.
  void finish();

  /// `start`, then `finish`.
  void run() {
    start();
    finish();
  }
  /// The same for some of the fields.
  void run(std::initializer_list<Field> fields) {
    start(fields);
    finish();
  }
  /// The same from a contiguous container of `Field`s.
  template <class Container, class = decltype(std::data(std::declval<const Container&>()))>
  void run(const Container& fields) {
    start(fields);
    finish();
  }

  /// How many fields have been added.
  std::size_t size() const;
  /// What one run of all the fields costs this rank. It calls `prepare`.
  /// \throws Error as `start` does.
  Costs costs();

 private:
  struct State;
  friend void detail::note_wrong_field(HaloExchange& exchange, const Error& error);

  /// An array with its type erased. `keep(array)` allocates, so it is called only for a new one.
  struct GivenArray {
    const Descriptor& descriptor;
    const void* array;
    std::shared_ptr<const void> (*keep)(const void* array);
  };

  template <class A, class T, class Owner>
  static GivenArray given(const View<T, Owner>& borrowed, const detail::Plain<A>& array) noexcept {
    static_assert(!std::is_const_v<T>, "stridefill: a field's elements are const");
    return {borrowed.descriptor(), std::addressof(array), [](const void* erased) {
              return detail::keep<A>(*static_cast<const detail::Plain<A>*>(erased));
            }};
  }

  Field add_field(const GivenArray& array, const IndexList& low, const IndexList& high,
                  const Boundary& rules, const IndexList& axes);
  void rebind_field(Field field, const GivenArray& array);
  void start_some(const Field* fields, std::size_t count);
  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace stridefill
