// The procedures of stridefill_mpi.f90.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <stridefill/mpi.hpp>

#include "halos.hpp"
#include "interop/fortran/binding/handles.hpp"
#include "interop/fortran/binding/options.hpp"
#include "interop/fortran/binding/sides.hpp"

namespace stridefill::fortran {

/// What the module's `sf_exchange` points at.
struct Exchange {
  HaloExchange exchange;
  /// Of each field, since an array that is bound to it later does not say.
  std::vector<int> channel_axes;
  /// The latest list of a run. It keeps its room, so that a warm run allocates nothing.
  std::vector<Halo> listed;
};

namespace {

using ExchangeArgument = Exchange* const*;

Exchange& to_exchange(ExchangeArgument exchange) {
  if (*exchange == nullptr) refuse("exchange", "is null; make it with sf_exchange_create");
  return **exchange;
}

/// While MPI is not running, converting a handle would abort. `HaloExchange` then says what is
/// wrong.
MPI_Comm to_communicator(std::int64_t handle) {
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  if (started == 0 || finished != 0) return MPI_COMM_NULL;
  return MPI_Comm_f2c(static_cast<MPI_Fint>(handle));
}

HaloExchange::Field to_field(const Exchange& handle, std::int64_t number) {
  const std::size_t count = handle.exchange.size();
  if (number < 1 || static_cast<std::size_t>(number) > count) {
    refuse("the exchange", "has no field " + std::to_string(number) + "; its " +
                               std::to_string(count) + " fields are counted from 1");
  }
  return {static_cast<std::size_t>(number - 1)};
}

void list(Exchange& handle, const Argument& given, bool are_halos) {
  if (are_halos) {
    for (std::int64_t i = 0; i < (given.rank == 0 ? 1 : given.extents[0]); ++i) {
      const auto* first = static_cast<const unsigned char*>(given.address);
      handle.listed.push_back(to_halo(i == 0 ? first : first + i * given.byte_strides[0]));
    }
    return;
  }
  if (given.category != Category::integer) {
    refuse("the list", "must be one sf_halo or an array of them, or the numbers of fields");
  }
  const Operand numbers = to_operand("fields", given);
  for (std::int64_t i = 0, count = length_on_host("fields", numbers); i < count; ++i) {
    handle.listed.emplace_back(to_field(handle, integer_at(numbers, i)));
  }
}

/// With an `op`, which may be absent, it reduces.
void start(Exchange& handle, const Argument& given, bool are_halos, const Argument* op) {
  if (!given.is_present()) return handle.exchange.start();
  std::optional<Op> chosen;
  handle.listed.clear();
  try {
    if (op != nullptr) chosen = to_op("op", *op);
    list(handle, given, are_halos);
  } catch (const std::exception& error) {
    detail::note_wrong_run(handle.exchange, Error(error.what()));  // The neighbours would wait.
    throw;
  }
  chosen ? handle.exchange.start_reduce(handle.listed, *chosen)
         : handle.exchange.start(handle.listed);
  handle.listed.clear();
}

template <class Links>
int connect(ExchangeArgument exchange, Links** links) noexcept {
  return guarded("exchange_connect", [&] {
    HaloExchange& connecting = to_exchange(exchange).exchange;
    Links& own = made(links);
    own.connected = connecting.connect(std::exchange(own.given, {}));
  });
}

}  // namespace

extern "C" {

STRIDEFILL_API int stridefill_fortran_exchange_create(Exchange** exchange, std::int64_t comm,
                                                      const Argument& dims,
                                                      const Argument& gpu_aware,
                                                      const Argument& shared_memory,
                                                      QueueArgument queue) {
  *exchange = nullptr;
  return guarded("exchange_create", [&] {
    ExchangeOptions options = ExchangeOptions().axes(to_axes(dims));
    if (gpu_aware.is_present()) options.gpu_aware(to_flag("gpu_aware", gpu_aware));
    if (shared_memory.is_present()) options.shared_memory(to_flag("shared_memory", shared_memory));
    const Queue& on = to_real_queue(queue);
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `guarded` handles it.
    *exchange = new Exchange{HaloExchange(on, to_communicator(comm), options), {}, {}};
  });
}

STRIDEFILL_API int stridefill_fortran_exchange_add(ExchangeArgument exchange, const Argument& a,
                                                   const Argument& widths, const Argument& boundary,
                                                   const Argument& high,
                                                   const Argument& channel_dim,
                                                   const Argument& dims, const Argument& field) {
  return guarded("exchange_add", [&] {
    Exchange& handle = to_exchange(exchange);
    try {
      Operand array = to_operand("a", a);
      take_channel_dim(channel_dim, array.array);
      const Widths ghosts = to_widths(widths, high, array.array);
      Boundary rules;
      check_is_rule(boundary);
      if (boundary.is_present()) take_rule(boundary, array, rules);
      const std::size_t index = handle.exchange.size();
      set_integer("field", field, static_cast<std::int64_t>(index) + 1);
      handle.channel_axes.resize(index + 1);
      handle.channel_axes[index] = array.array.channel_axis;
      handle.exchange.add(array.view(), ghosts.low, ghosts.high, rules, to_axes(dims));
    } catch (const BadArgument&) {
      // The other ranks must not wait for this field.
      detail::note_wrong_field(handle.exchange, Error("sf_exchange_add has refused its arguments"));
      throw;
    }
  });
}

STRIDEFILL_API int stridefill_fortran_exchange_rebind(ExchangeArgument exchange,
                                                      const Argument& field, const Argument& a) {
  return guarded("exchange_rebind", [&] {
    Exchange& handle = to_exchange(exchange);
    const HaloExchange::Field rebound = to_field(handle, to_integer("field", field));
    Operand array = to_operand("a", a);
    array.array.channel_axis = handle.channel_axes.at(rebound.index);
    handle.exchange.rebind(rebound, array.view());
  });
}

STRIDEFILL_API int stridefill_fortran_exchange_prepare(ExchangeArgument exchange) {
  return guarded("exchange_prepare", [&] { to_exchange(exchange).exchange.prepare(); });
}

STRIDEFILL_API int stridefill_fortran_exchange_connect_lists(ExchangeArgument exchange,
                                                             Lists** lists) {
  return connect(exchange, lists);
}

STRIDEFILL_API int stridefill_fortran_exchange_connect_parts(ExchangeArgument exchange,
                                                             Parts** parts) {
  return connect(exchange, parts);
}

/// `verb` has 1 added if it reduces, and 2 if it also finishes.
STRIDEFILL_API int stridefill_fortran_exchange_start(ExchangeArgument exchange, int verb,
                                                     const Argument& given, int are_halos,
                                                     const Argument& op) {
  constexpr const char* names[] = {"exchange_start", "exchange_start_reduce", "exchange_run",
                                   "exchange_reduce"};
  return guarded(names[verb], [&] {
    Exchange& handle = to_exchange(exchange);
    start(handle, given, are_halos != 0, verb % 2 == 1 ? &op : nullptr);
    if (verb >= 2) handle.exchange.finish();
  });
}

STRIDEFILL_API int stridefill_fortran_exchange_test(ExchangeArgument exchange, int* is_done) {
  *is_done = 1;  // So a loop over it ends at an error.
  return guarded("exchange_test",
                 [&] { *is_done = to_exchange(exchange).exchange.test() ? 1 : 0; });
}

STRIDEFILL_API int stridefill_fortran_exchange_finish(ExchangeArgument exchange) {
  return guarded("exchange_finish", [&] { to_exchange(exchange).exchange.finish(); });
}

STRIDEFILL_API int stridefill_fortran_exchange_costs(ExchangeArgument exchange,
                                                     HaloExchange::Costs* costs) {
  static_assert(sizeof *costs == 7 * sizeof(std::size_t) + 3 * sizeof(double),
                "change sf_costs too");
  return guarded("exchange_costs", [&] { *costs = to_exchange(exchange).exchange.costs(); });
}

STRIDEFILL_API void stridefill_fortran_exchange_destroy(Exchange** exchange) {
  delete *exchange;
  *exchange = nullptr;
}

}  // extern "C"
}  // namespace stridefill::fortran
