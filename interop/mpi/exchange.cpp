#include <stridefill/mpi.hpp>

#include <algorithm>
#include <list>
#include <optional>

#include "agreement.hpp"
#include "bindings.hpp"
#include "communicator.hpp"
#include "core/launch/backend.hpp"
#include "run.hpp"
#include "runtime.hpp"

namespace stridefill {

using mpi::refuse;
using std::size_t;

namespace {

/// How many runs stay planned. Each holds two batches and its requests, but no buffer.
constexpr size_t most_planned_runs = 256;

constexpr const char* preparing = "HaloExchange::prepare";
constexpr const char* starting = "HaloExchange::start";

/// For each field, the number of the array that it is bound to, or 0 if it takes no part.
using Choice = std::vector<std::uint64_t>;

struct PlannedRun {
  PlannedRun(const Choice& planned_for, const Queue& queue, MPI_Comm communicator,
             const mpi::Buffers& buffers, const std::vector<mpi::RunField>& fields)
      : choice(planned_for), run(queue, communicator, buffers, fields) {}

  Choice choice;
  mpi::Run run;
};

struct AddedField {
  mpi::Bindings arrays;
  mpi::Route route;
};

}  // namespace

struct HaloExchange::State {
  enum class Phase { adding, idle, in_flight, failed };

  State(const Queue& given_queue, MPI_Comm cartesian, const ExchangeOptions& given_options)
      : queue(given_queue), options(given_options), communicator(cartesian) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();

  void check_idle(const char* operation) const;
  void check_field(const char* operation, Field field) const;
  std::shared_ptr<const void> retain(const Descriptor& array) const;
  void prepare();
  void check_neighbours(const std::map<int, std::vector<mpi::Block>>& theirs) const;
  void plan_routes(const std::map<int, std::vector<mpi::Block>>& theirs);
  void choose_all() noexcept;
  std::vector<mpi::RunField> chosen_fields() const;
  mpi::Run& chosen_run();
  void start_chosen();

  Queue queue;
  ExchangeOptions options;
  mpi::Communicator communicator;
  Phase phase = Phase::adding;
  std::vector<AddedField> fields;
  std::vector<mpi::Block> blocks;    ///< One for each field, unless one is wrong.
  std::optional<Error> wrong_field;  ///< The first, which `prepare` will throw.
  mpi::Buffers buffers;
  Choice choice;
  std::list<PlannedRun> runs;  ///< The latest one first.
};

HaloExchange::State::~State() {
  try {
    detail::wait_for(queue);  // The last unpacking may still be reading its buffer.
  } catch (const std::exception&) {
    // The backend has stopped, and its work with it.
  }
}

void HaloExchange::State::check_idle(const char* operation) const {
  if (phase == Phase::in_flight) refuse(operation, "a run is in flight; call finish first");
  if (phase == Phase::failed) {
    refuse(operation, "the messages of an earlier run have failed; make a new exchange");
  }
}

void HaloExchange::State::check_field(const char* operation, Field field) const {
  if (field.index < fields.size()) return;
  refuse(operation, "there is no field ", mpi::ordinal(field.index), " in an exchange of ",
         fields.size());
}

/// Keeps a checked array's handle valid, where the backend counts them.
std::shared_ptr<const void> HaloExchange::State::retain(const Descriptor& array) const {
  const bool is_counted = array.memory.kind == MemoryKind::opencl && array.memory.handle != nullptr;
  return is_counted ? queue.backend()->retain(array.memory.handle) : nullptr;
}

/// Every rank takes the same steps, and a step that fails on one stops them all.
void HaloExchange::State::prepare() {
  if (phase != Phase::adding) return;
  std::vector<std::int64_t> words;
  communicator.fail_together(preparing, [&] {
    if (wrong_field) throw Error(*wrong_field);
    queue.backend()->check_running(preparing);
    words = mpi::to_words(blocks);
  });
  const auto their_words = communicator.swap_with_neighbours(words);
  std::map<int, std::vector<mpi::Block>> theirs;
  communicator.fail_together(preparing, [&] {
    for (const auto& [rank, received] : their_words) theirs[rank] = mpi::from_words(received);
    check_neighbours(theirs);
  });
  communicator.fail_together(preparing, [&] {
    runs.clear();
    plan_routes(theirs);
    choice.resize(fields.size());
    choose_all();
    const std::vector<mpi::RunField> all = chosen_fields();
    const auto buffer_for = [&](std::vector<mpi::Parcel> mpi::Route::*direction) {
      return mpi::MessageBuffer(queue, mpi::BufferLayout(all, direction).bytes, options.gpu_aware_);
    };
    buffers = {buffer_for(&mpi::Route::sent), buffer_for(&mpi::Route::received)};
    chosen_run();
  });
  phase = Phase::idle;
}

void HaloExchange::State::check_neighbours(
    const std::map<int, std::vector<mpi::Block>>& theirs) const {
  for (const auto& neighbour : communicator.topology().neighbours) {
    const int rank = neighbour.second;
    const std::vector<mpi::Block>& their_blocks = theirs.at(rank);
    if (their_blocks.size() != blocks.size()) {
      refuse(preparing, "the count of fields is ", blocks.size(), ", but it is ",
             their_blocks.size(), " on rank ", rank, "; every rank must add the same fields");
    }
    for (size_t i = 0; i < blocks.size(); ++i) {
      mpi::for_field(preparing, i, [&] {
        mpi::check_agreement(blocks[i], their_blocks[i], neighbour.first, rank);
      });
    }
  }
}

void HaloExchange::State::plan_routes(const std::map<int, std::vector<mpi::Block>>& theirs) {
  const mpi::Topology& topology = communicator.topology();
  for (size_t i = 0; i < fields.size(); ++i) {
    mpi::Neighbourhood around{{mpi::here, &blocks[i]}};
    for (const auto& [direction, rank] : topology.neighbours) {
      around[direction] = &theirs.at(rank)[i];
    }
    mpi::for_field(preparing, i, [&] {
      fields[i].route = mpi::route_of(around, topology, fields[i].arrays.current_array().element);
    });
  }
}

void HaloExchange::State::choose_all() noexcept {
  for (size_t i = 0; i < fields.size(); ++i) choice[i] = fields[i].arrays.current().number;
}

std::vector<mpi::RunField> HaloExchange::State::chosen_fields() const {
  std::vector<mpi::RunField> chosen;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (choice[i] == 0) continue;
    chosen.push_back(
        {i, mpi::with_channels_last(fields[i].arrays.current_array()), &fields[i].route});
  }
  return chosen;
}

/// The run for `choice`, which is planned unless it has been. It becomes the first of `runs`.
mpi::Run& HaloExchange::State::chosen_run() {
  const auto found = std::find_if(runs.begin(), runs.end(), [&](const PlannedRun& planned) {
    return planned.choice == choice;
  });
  if (found != runs.end()) {
    runs.splice(runs.begin(), runs, found);
    return runs.front().run;
  }
  mpi::allocating(starting, [&] {
    runs.emplace_front(choice, queue, communicator.handle(), buffers, chosen_fields());
  });
  if (runs.size() > most_planned_runs) runs.pop_back();
  return runs.front().run;
}

void HaloExchange::State::start_chosen() {
  mpi::Run& run = chosen_run();
  run.pack();
  phase = Phase::failed;  // Unless the next call returns.
  communicator.link().start(run.requests());
  phase = Phase::in_flight;
}

HaloExchange::HaloExchange(const Queue& queue, MPI_Comm cartesian, const ExchangeOptions& options)
    : state_(mpi::allocating("HaloExchange",
                             [&] { return std::make_unique<State>(queue, cartesian, options); })) {}

HaloExchange::HaloExchange(HaloExchange&& other) noexcept = default;
HaloExchange& HaloExchange::operator=(HaloExchange&& other) noexcept = default;
HaloExchange::~HaloExchange() = default;

HaloExchange::State& HaloExchange::state() const {
  if (state_ == nullptr) refuse("HaloExchange", "the exchange has been moved from");
  return *state_;
}

HaloExchange::Field HaloExchange::add_field(const GivenArray& array, const IndexList& low,
                                            const IndexList& high, const Boundary& rules,
                                            const IndexList& axes) {
  constexpr const char* operation = "HaloExchange::add";
  State& exchange = state();
  if (exchange.phase != State::Phase::adding) {
    refuse(operation, "the exchange is prepared already; add every field before the first start");
  }
  const Field field{exchange.fields.size()};
  mpi::allocating(operation, [&] {
    exchange.fields.push_back({mpi::Bindings(array.descriptor, array.keep(array.array)), {}});
  });
  try {
    mpi::for_field(operation, field.index, [&] {
      mpi::allocating(operation, [&] {
        // Recording the call checks the array, its widths and its rules.
        Batch(exchange.queue).fill_halo(View<void>(array.descriptor), low, high, rules);
        exchange.fields.back().arrays.current().retained = exchange.retain(array.descriptor);
        const IndexList& divided = axes.size() > 0 ? axes : exchange.options.axes_;
        exchange.blocks.push_back(mpi::describe_block(array.descriptor, {low, high, rules, divided},
                                                      exchange.communicator.topology()));
      });
    });
  } catch (const Error& error) {
    if (!exchange.wrong_field) exchange.wrong_field = error;
  }
  return field;
}

void detail::note_wrong_field(HaloExchange& exchange, const Error& error) {
  HaloExchange::State& state = exchange.state();
  if (state.phase != HaloExchange::State::Phase::adding || state.wrong_field) return;
  state.wrong_field = Error({"HaloExchange::add", message_of("field ", ordinal(state.fields.size()),
                                                             ": ", mpi::reason_of(error))},
                            error.code());
}

void HaloExchange::rebind_field(Field field, const GivenArray& array) {
  constexpr const char* operation = "HaloExchange::rebind";
  State& exchange = state();
  exchange.check_idle(operation);
  exchange.check_field(operation, field);
  mpi::Bindings& arrays = exchange.fields[field.index].arrays;
  const Descriptor& given = array.descriptor;
  mpi::for_field(operation, field.index, [&] {
    mpi::allocating(operation, [&] {
      arrays.check_layout(given);
      const bool is_marked = given.read_only || given.negated || given.inverted ||
                             given.has_along || given.skipping || given.has_first_index ||
                             given.exclusive || given.converted || given.accumulating;
      if (!is_marked && arrays.recall(given.memory)) {
        if (arrays.current().owner == nullptr) arrays.current().owner = array.keep(array.array);
        return;
      }
      // Recording a call checks that the queue can write the array.
      const std::vector<int> no_widths(static_cast<size_t>(given.rank));
      Batch(exchange.queue).fill_halo(View<void>(given), no_widths, Boundary());
      if (arrays.is_full())
        detail::wait_for(exchange.queue);  // The oldest array may still be in use.
      const std::uint64_t forgotten =
          arrays.remember(given.memory, array.keep(array.array), exchange.retain(given));
      if (forgotten == 0) return;
      exchange.runs.remove_if([&](const PlannedRun& planned) {
        return field.index < planned.choice.size() && planned.choice[field.index] == forgotten;
      });
    });
  });
}

void HaloExchange::prepare() {
  mpi::check_running(preparing);
  state().prepare();
}

void HaloExchange::start() {
  mpi::check_running(starting);
  State& exchange = state();
  exchange.check_idle(starting);
  exchange.prepare();
  exchange.choose_all();
  exchange.start_chosen();
}

void HaloExchange::start_some(const Field* fields, size_t count) {
  mpi::check_running(starting);
  State& exchange = state();
  exchange.check_idle(starting);
  exchange.prepare();
  std::fill(exchange.choice.begin(), exchange.choice.end(), 0);
  for (const Field* field = fields; field != fields + count; ++field) {
    exchange.check_field(starting, *field);
    exchange.choice[field->index] = exchange.fields[field->index].arrays.current().number;
  }
  exchange.start_chosen();
}

void HaloExchange::finish() {
  constexpr const char* operation = "HaloExchange::finish";
  mpi::check_running(operation);
  State& exchange = state();
  if (exchange.phase != State::Phase::in_flight) {
    exchange.check_idle(operation);
    refuse(operation, "no run is in flight; call start first");
  }
  exchange.queue.backend()->check_running(operation);
  mpi::Run& run = exchange.runs.front().run;
  exchange.phase = State::Phase::failed;  // Unless the next call returns.
  run.requests()->wait();
  exchange.phase = State::Phase::idle;
  run.unpack();
}

size_t HaloExchange::size() const { return state().fields.size(); }

HaloExchange::Costs HaloExchange::costs() {
  constexpr const char* operation = "HaloExchange::costs";
  mpi::check_running(operation);
  State& exchange = state();
  exchange.check_idle(operation);
  exchange.prepare();
  exchange.choose_all();
  return exchange.chosen_run().costs();
}

}  // namespace stridefill
