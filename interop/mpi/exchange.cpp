#include <stridefill/mpi.hpp>

#include <algorithm>
#include <atomic>

#include "fields.hpp"
#include "runner.hpp"
#include "transports/gpu_support.hpp"
#include "transports/runtime.hpp"

namespace stridefill {

using mpi::refuse;
using std::size_t;
using Purpose = mpi::Communicator::Purpose;

namespace {

constexpr const char* preparing = "HaloExchange::prepare";
constexpr const char* connecting = "HaloExchange::connect";

std::atomic<std::uint64_t> exchanges_made{0};

const char* name_of_start(std::optional<Op> op) noexcept {
  return op ? "HaloExchange::start_reduce" : "HaloExchange::start";
}

}  // namespace

struct __attribute__((visibility("hidden"))) HaloExchange::State {
  State(const Queue& queue, MPI_Comm parent, const ExchangeOptions& options)
      : setting{queue, mpi::topology_of(parent), options.axes_, ++exchanges_made},
        communicator(parent, setting.topology,
                     options.shared_memory_ && detail::runs_on_host(queue)),
        fields(setting),
        runner(setting, communicator, choices_of(queue, options)) {}

  static mpi::Transport::Choices choices_of(const Queue& queue, const ExchangeOptions& options) {
    if (detail::runs_on_host(queue)) return {options.shared_memory_, false};
    return {false,
            mpi::sends_from_device(mpi::ask_mpi_about(queue.backend_name()), options.gpu_aware_)};
  }

  void check_sound(const char* operation) const {
    mpi::check_running(operation);
    if (!communicator.has_failed()) return;
    refuse(operation, "an earlier run has failed; make a new exchange");
  }

  void check_idle(const char* operation) const {
    check_sound(operation);
    if (runner.is_in_flight()) refuse(operation, "a run is in flight; call finish first");
  }

  void check_in_flight(const char* operation) const {
    check_sound(operation);
    if (!runner.is_in_flight()) refuse(operation, "no run is in flight; call start first");
  }

  void fail(const Error& error) noexcept {
    communicator.fail(error);
    runner.let_go();
  }

  /// Runs a step of a run. If that throws, the neighbours are told first.
  template <class Step>
  decltype(auto) or_fail(const char* operation, const Step& step) {
    try {
      return mpi::allocating(operation, step);
    } catch (const Error& error) {
      fail(error);
      throw;
    } catch (const std::exception& error) {
      fail(Error(error.what(), ErrorCode::device));
      throw;
    }
  }

  void list_all_fields(const char* operation) {
    listed.clear();
    for (size_t i = 0; i < fields.size(); ++i) listed.push_back(fields.listed(operation, i));
  }

  /// Starts the halos that `list` puts in `listed`.
  template <class List>
  void start(bool has_fields, std::optional<Op> op, const List& list) {
    const char* operation = name_of_start(op);
    check_idle(operation);
    if (has_fields) prepare();
    or_fail(operation, [&] {
      listed.clear();
      list(operation);
      if (has_fields) put_fields_first();
      runner.plan(operation, listed, op);
      runner.start(false);
    });
  }

  /// Sorts them by their numbers, and keeps each once.
  void put_fields_first() {
    const auto order = [](const mpi::Listed& halo) {
      return std::pair(!halo.name.is_field, halo.name.number);
    };
    std::sort(listed.begin(), listed.end(),
              [&](const mpi::Listed& a, const mpi::Listed& b) { return order(a) < order(b); });
    const auto is_same = [&](const mpi::Listed& a, const mpi::Listed& b) {
      return order(a) == order(b);
    };
    listed.erase(std::unique(listed.begin(), listed.end(), is_same), listed.end());
  }

  void prepare() {
    if (fields.is_prepared()) return;
    check_idle(preparing);
    fields.agree(communicator, runner);
    or_fail(preparing, [&] {
      list_all_fields(preparing);
      runner.plan(preparing, listed, std::nullopt);
      runner.start(true);
      runner.finish(preparing);
    });
  }

  /// Collective. `make` gives this rank's half, and `accept` checks it against the others' offers.
  template <class Make, class Offer, class Accept>
  std::shared_ptr<const detail::Connection> connect(Purpose purpose, const Make& make,
                                                    const Offer& offer, const Accept& accept) {
    check_idle(connecting);
    communicator.roll_call(connecting, purpose);
    std::shared_ptr<detail::Connection> connection;
    std::map<int, mpi::Bytes> ours;
    communicator.fail_together(connecting, [&] {
      runner.drop_stale_plans();
      connection = std::make_shared<detail::Connection>(make(communicator.channel().size()));
      ours = offer(*connection);
    });
    const std::map<int, mpi::Bytes> theirs = communicator.swap(ours);
    communicator.fail_together(connecting, [&] { accept(*connection, theirs); });
    for (const std::map<int, mpi::Bytes>* offers : {&std::as_const(ours), &theirs}) {
      for (const auto& [rank, unread] : *offers) {
        if (rank != setting.topology.rank) communicator.channel().neighbour(rank);
      }
    }
    connection->exchange = setting.serial;
    connection->number = connections++;
    return connection;
  }

  mpi::Setting setting;
  mpi::Communicator communicator;
  mpi::Fields fields;
  mpi::Runner runner;
  std::vector<mpi::Listed> listed;  ///< It keeps its room, so that a warm run allocates nothing.
  std::int64_t connections = 0;
};

HaloExchange::HaloExchange(const Queue& queue, MPI_Comm communicator,
                           const ExchangeOptions& options)
    : state_(mpi::allocating(
          "HaloExchange", [&] { return std::make_unique<State>(queue, communicator, options); })) {}

HaloExchange::HaloExchange(HaloExchange&& other) noexcept = default;
HaloExchange& HaloExchange::operator=(HaloExchange&& other) noexcept = default;
HaloExchange::~HaloExchange() = default;

HaloExchange::State& HaloExchange::state() const {
  if (state_ == nullptr) refuse("HaloExchange", "the exchange has been moved from");
  return *state_;
}

ConnectedLists HaloExchange::connect(const HaloLists& lists) {
  State& exchange = state();
  ConnectedLists connected;
  connected.connection_ = exchange.connect(
      Purpose::lists,
      [&](int ranks) {
        if (lists.wrong_) throw Error(*lists.wrong_);
        return mpi::connection_of(exchange.setting.queue, ranks, lists.sent_, lists.received_);
      },
      [](const detail::Connection& made) { return mpi::offers_of(made.lists); },
      [](detail::Connection& made, const auto& offers) { mpi::check_offers(made.lists, offers); });
  return connected;
}

Halo HaloExchange::connect(const HaloParts& parts) {
  State& exchange = state();
  Halo halo;
  halo.facts_.kind = detail::HaloKind::parts;
  halo.facts_.connection = exchange.connect(
      Purpose::parts,
      [&](int ranks) {
        if (parts.wrong_) throw Error(*parts.wrong_);
        return mpi::connection_of(exchange.setting.queue, ranks, parts.sent_, parts.received_);
      },
      [](const detail::Connection& made) { return mpi::offers_of(made.parts); },
      [&](detail::Connection& made, const auto& offers) {
        mpi::accept_offers(made.parts, offers);
        made.parts.may_copy_directly = mpi::may_copy_directly(
            exchange.setting.queue, exchange.setting.topology.rank, made.parts);
      });
  return halo;
}

void HaloExchange::begin(const Halo* halos, size_t count, std::optional<Op> op) {
  State& exchange = state();
  const auto is_field = [](const Halo& halo) {
    return halo.facts_.kind == detail::HaloKind::field;
  };
  exchange.start(std::any_of(halos, halos + count, is_field), op, [&](const char* operation) {
    for (size_t i = 0; i < count; ++i) {
      const detail::HaloFacts& facts = halos[i].facts_;
      exchange.listed.push_back(is_field(halos[i]) ? exchange.fields.listed(operation, facts.field)
                                                   : mpi::Listed{&facts, {false, i}, nullptr});
    }
  });
}

void HaloExchange::begin(const Field* fields, size_t count, std::optional<Op> op) {
  State& exchange = state();
  exchange.start(count > 0, op, [&](const char* operation) {
    for (size_t i = 0; i < count; ++i)
      exchange.listed.push_back(exchange.fields.listed(operation, fields[i].index));
  });
}

void HaloExchange::start() {
  State& exchange = state();
  exchange.start(exchange.fields.has_any(), std::nullopt,
                 [&](const char* operation) { exchange.list_all_fields(operation); });
}

bool HaloExchange::test() {
  constexpr const char* operation = "HaloExchange::test";
  State& exchange = state();
  exchange.check_in_flight(operation);
  return exchange.or_fail(operation, [&] { return exchange.runner.test(operation); });
}

void HaloExchange::finish() {
  constexpr const char* operation = "HaloExchange::finish";
  State& exchange = state();
  exchange.check_in_flight(operation);
  exchange.or_fail(operation, [&] { exchange.runner.finish(operation); });
}

HaloExchange::Costs HaloExchange::costs() {
  State& exchange = state();
  if (!exchange.runner.costs() && exchange.fields.has_any()) exchange.prepare();
  return exchange.runner.costs().value_or(Costs{});
}

HaloExchange::Field HaloExchange::add_field(const GivenArray& array, const IndexList& low,
                                            const IndexList& high, const Boundary& rules,
                                            const IndexList& axes) {
  constexpr const char* operation = "HaloExchange::add";
  mpi::Fields& fields = state().fields;
  if (fields.is_prepared()) {
    refuse(operation, "the exchange is prepared already; add every field before the first start");
  }
  mpi::allocating(operation, [&] {
    fields.add(Halo(View<void>(array.descriptor), low, high, rules).axes(axes).facts_,
               array.keep(array.array), array.is_owning);
  });
  return {fields.size() - 1};
}

void HaloExchange::rebind_field(Field field, const GivenArray& array) {
  constexpr const char* operation = "HaloExchange::rebind";
  State& exchange = state();
  const Queue& queue = exchange.setting.queue;
  if (exchange.runner.is_in_flight()) refuse(operation, "a run is in flight; call finish first");
  mpi::Fields::Field& bound = exchange.fields.at(operation, field.index);
  const Descriptor& given = array.descriptor;
  const auto rebind = [&] {
    bound.arrays.check_layout(given);
    const bool is_marked = given.read_only || given.negated || given.inverted || given.has_along ||
                           given.skipping || given.has_first_index || given.exclusive ||
                           given.converted || given.accumulating;
    if (is_marked || !bound.arrays.recall(given.memory)) {
      // Recording a call checks that the queue can write the array.
      Batch(queue).fill_halo(View<void>(given), std::vector<int>(static_cast<size_t>(given.rank)),
                             Boundary());
      if (bound.arrays.is_full()) detail::wait_for(queue);  // The oldest may still be in use.
      bound.arrays.remember(
          {given.memory, array.keep(array.array), mpi::retain(queue, given), array.is_owning});
    } else if (mpi::Bindings::Binding& known = bound.arrays.current();
               array.is_owning && !known.is_owning) {
      known.owner = array.keep(array.array);
      known.is_owning = true;
    }
    bound.halo.array.memory = given.memory;
  };
  mpi::naming(operation, {true, field.index}, [&] { mpi::allocating(operation, rebind); });
}

void HaloExchange::prepare() {
  mpi::check_running(preparing);
  state().prepare();
}

size_t HaloExchange::size() const { return state().fields.size(); }

void detail::note_wrong_field(HaloExchange& exchange, const Error& error) {
  mpi::Fields& fields = exchange.state().fields;
  fields.note_wrong(Error({"HaloExchange::add", message_of("field ", ordinal(fields.size()), ": ",
                                                           mpi::reason_of(error))},
                          error.code()));
}

void detail::note_wrong_run(HaloExchange& exchange, const Error& error) noexcept {
  HaloExchange::State* state = exchange.state_.get();
  if (state == nullptr || state->runner.is_in_flight()) return;
  if (mpi::is_running() && mpi::allows_this_thread()) state->fail(error);
}

}  // namespace stridefill
