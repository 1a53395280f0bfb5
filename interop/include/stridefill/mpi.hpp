/// \file
/// Ghost cells across MPI ranks. Link `stridefill::mpi`, or `stridefill::mpi_host`.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <stridefill/mpi_halo.hpp>

namespace stridefill {
namespace detail {

/// For bindings, whose own checks of a field have failed: makes `prepare` throw `error` on every
/// rank.
STRIDEFILL_EXPORT void note_wrong_field(HaloExchange& exchange, const Error& error);
/// For bindings, whose own checks of a run's arguments have failed: tells the neighbours.
STRIDEFILL_EXPORT void note_wrong_run(HaloExchange& exchange, const Error& error) noexcept;

/// Tells a contiguous container of `Halo`s or fields from one of them.
template <class Container>
using IfHalos = decltype(std::data(std::declval<const Container&>()));

}  // namespace detail

/// Choices of a `HaloExchange`. Each setter returns the object, so that calls chain.
class ExchangeOptions {
 public:
  /// Says that the communicator's dimension `i` divides the arrays' axis `list[i]`, rather than
  /// axis `i`. Axes are numbered as rules number them, with the channel axis left out. A dimension
  /// of one rank may have -1, for no axis.
  ExchangeOptions& axes(const IndexList& list) & noexcept {
    axes_ = list;
    return *this;
  }

  /// By default, messages lie in a GPU's memory if MPI says that it takes such pointers. `true`
  /// says so for an MPI that cannot be asked, and `false` sends them through the host in any case.
  /// It changes nothing on a host queue or an OpenCL queue.
  ExchangeOptions& gpu_aware(bool is_aware = true) & noexcept {
    gpu_aware_ = is_aware;
    return *this;
  }

  /// By default, a rank on a host queue packs into memory that its node shares, and the neighbours
  /// there unpack straight from it. With `false`, this rank sends everything as messages.
  ExchangeOptions& shared_memory(bool is_used) & noexcept {
    shared_memory_ = is_used;
    return *this;
  }

  /// The same on a temporary.
  ExchangeOptions axes(const IndexList& list) && noexcept { return axes(list); }
  /// The same on a temporary.
  ExchangeOptions gpu_aware(bool is_aware = true) && noexcept { return gpu_aware(is_aware); }
  /// The same on a temporary.
  ExchangeOptions shared_memory(bool is_used) && noexcept { return shared_memory(is_used); }

 private:
  friend class HaloExchange;
  IndexList axes_;
  std::optional<bool> gpu_aware_;
  bool shared_memory_ = true;
};

/// Updates the ghosts of arrays that are divided among ranks, with one message for each neighbour.
///
///     sf::HaloExchange halos(queue, cartesian);
///     halos.start(sf::Halo(sf::channels(u), {2, 2}, walls));
///     // Work on the interior.
///     halos.finish();
///
/// Every rank makes the same runs, with the same halos in the same order. If they differ, or a halo
/// is wrong, the run throws and writes nothing. The exchange then tells its neighbours, which throw
/// in turn, and refuses further runs. One thread uses it at a time. After `MPI_Finalize` it can
/// still be destroyed, and any call that needs MPI throws.
class STRIDEFILL_EXPORT HaloExchange {
 public:
  /// Names an added field, and converts to a `Halo`.
  using Field = HaloField;

  /// What a run has cost this rank.
  struct Costs {
    std::size_t messages;            ///< How many neighbours it has sent to.
    std::size_t bytes_sent;          ///< The size of the cells that they got.
    std::size_t bytes_received;      ///< The size of those that came from them.
    std::size_t launches_to_start;   ///< How many kernels `start` has launched.
    std::size_t launches_to_finish;  ///< How many kernels `finish` has launched.
    std::size_t shared_messages;     ///< How many of the messages went through shared memory.
    std::size_t gpu_messages;        ///< How many MPI took straight from a GPU's memory.
    double seconds_packing;          ///< In `start`, with the wait for the queue's earlier work.
    double seconds_waiting;          ///< In `finish`, until all the messages had ended.
    double seconds_unpacking;        ///< The rest of `finish`. On a device that only enqueues.
  };

  /// Makes an exchange among the ranks of a communicator. This is collective: it works on a
  /// duplicate, so that its messages never meet the program's.
  /// \param queue Where packing and unpacking run.
  /// \param communicator Any intracommunicator, which may be freed afterwards. Halos with widths
  ///   need one from `MPI_Cart_create` or `MPI_Cart_sub`, which also says what is periodic.
  /// \param options Which axes are divided, and how messages travel.
  /// \throws Error if MPI is not running, or does not allow this thread to call it.
  HaloExchange(const Queue& queue, MPI_Comm communicator, const ExchangeOptions& options = {});
  /// The same with whatever an operation takes as its queue.
  template <class Q>
  HaloExchange(const Q& queue, MPI_Comm communicator, const ExchangeOptions& options = {})
      : HaloExchange(Queue(queue), communicator, options) {}

  /// Takes over the fields, and a run that is in flight. Any further use of `other` throws.
  HaloExchange(HaloExchange&& other) noexcept;
  /// Likewise.
  HaloExchange& operator=(HaloExchange&& other) noexcept;
  /// Drops the exchange on this rank alone. If a run is in flight, it writes no ghost, and waits up
  /// to two seconds for its own messages to leave. The neighbours can still finish that run.
  ~HaloExchange();

  /// Checks lists against those of the ranks that they name. This is collective.
  /// \throws Error on every rank, if anything is unmatched or wrong on any of them.
  ConnectedLists connect(const HaloLists& lists);
  /// The same for parts. The result keeps their arrays alive, and any rank may drop it at any time.
  Halo connect(const HaloParts& parts);

  /// \name Filling the ghosts
  /// Each takes one halo, a braced list, or a contiguous container of `Halo`s or `Field`s. Fields
  /// may be listed in any order, and come before other halos.
  /// @{

  /// Packs after the queue's earlier work, waits for that, and starts the messages. Until `finish`
  /// you may read the interior, and write those of its cells that are neither sent nor copied by a
  /// rule. Ghosts are off limits, and the arrays of walls may not change.
  /// \throws Error if a halo is wrong, or a run is in flight.
  void start(const Halo& halo) { begin(&halo, 1, std::nullopt); }
  /// The same for several halos.
  void start(std::initializer_list<Halo> halos) {
    begin(halos.begin(), halos.size(), std::nullopt);
  }
  /// The same from a container.
  template <class Container, class = detail::IfHalos<Container>>
  void start(const Container& halos) {
    begin(std::data(halos), std::size(halos), std::nullopt);
  }

  /// Lets MPI move the messages. Returns whether `finish` would return without waiting for them.
  /// \throws Error as `finish` does.
  bool test();

  /// Waits for the messages, and enqueues their unpacking and the rules.
  /// \throws Error if no run is in flight; or, with nothing written, if a neighbour has started
  ///   another run, has failed, or has dropped its exchange.
  void finish();

  /// `start`, then `finish`.
  void run(const Halo& halo) {
    start(halo);
    finish();
  }
  /// The same for several halos.
  void run(std::initializer_list<Halo> halos) {
    start(halos);
    finish();
  }
  /// The same from a container.
  template <class Container, class = detail::IfHalos<Container>>
  void run(const Container& halos) {
    start(halos);
    finish();
  }

  /// @}
  /// \name Ghosts back into their owners
  /// @{

  /// `start`, backwards: `finish` will combine each ghost into the cell that it would be a copy of,
  /// as `reduce_halo` does. The ghosts stay as they are. Parts are refused.
  void start_reduce(const Halo& halo, Op op = Op::sum) { begin(&halo, 1, op); }
  /// The same for several halos.
  void start_reduce(std::initializer_list<Halo> halos, Op op = Op::sum) {
    begin(halos.begin(), halos.size(), op);
  }
  /// The same from a container.
  template <class Container, class = detail::IfHalos<Container>>
  void start_reduce(const Container& halos, Op op = Op::sum) {
    begin(std::data(halos), std::size(halos), op);
  }

  /// `start_reduce`, then `finish`.
  void reduce(const Halo& halo, Op op = Op::sum) {
    start_reduce(halo, op);
    finish();
  }
  /// The same for several halos.
  void reduce(std::initializer_list<Halo> halos, Op op = Op::sum) {
    start_reduce(halos, op);
    finish();
  }
  /// The same from a container.
  template <class Container, class = detail::IfHalos<Container>>
  void reduce(const Container& halos, Op op = Op::sum) {
    start_reduce(halos, op);
    finish();
  }

  /// @}

  /// What the latest finished run has cost this rank. Before the first, it calls `prepare` if there
  /// are fields, and describes a run of them all.
  Costs costs();

  /// \name Fields
  /// A field is a Cartesian halo that the exchange keeps. Every rank adds the same ones in the same
  /// order, and they are checked on all ranks together.
  /// @{

  /// Adds a field, from the arguments of a `Halo` and of `Halo::axes`. Whatever is wrong with it is
  /// thrown by `prepare`, on every rank.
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
  /// first run with a field calls it, and a second call does nothing.
  /// \throws Error on every rank, with nothing written, if a field is wrong on any of them, if
  ///   neighbours disagree, or if a ghost layer is wider than the neighbour's interior.
  void prepare();

  /// Starts all the fields.
  void start();
  /// Runs all the fields.
  void run() {
    start();
    finish();
  }

  /// How many fields have been added.
  std::size_t size() const;

  /// @}

 private:
  struct State;
  friend void detail::note_wrong_field(HaloExchange& exchange, const Error& error);
  friend void detail::note_wrong_run(HaloExchange& exchange, const Error& error) noexcept;

  /// An array with its type erased. `keep(array)` allocates, so it is called only for a new one.
  struct GivenArray {
    const Descriptor& descriptor;
    bool is_owning;
    const void* array;
    std::shared_ptr<const void> (*keep)(const void* array);
  };

  template <class A, class T, class Owner>
  static GivenArray given(const View<T, Owner>& borrowed, const detail::Plain<A>& array) {
    static_assert(!std::is_const_v<T>, "stridefill: a field's elements are const");
    return {borrowed.descriptor(), detail::is_owning(detail::owner_of<A>(array), 0),
            std::addressof(array), [](const void* erased) {
              return detail::keep<A>(*static_cast<const detail::Plain<A>*>(erased));
            }};
  }

  Field add_field(const GivenArray& array, const IndexList& low, const IndexList& high,
                  const Boundary& rules, const IndexList& axes);
  void rebind_field(Field field, const GivenArray& array);
  /// With an operator, it starts a reduction.
  void begin(const Halo* halos, std::size_t count, std::optional<Op> op);
  void begin(const Field* fields, std::size_t count, std::optional<Op> op);
  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace stridefill
