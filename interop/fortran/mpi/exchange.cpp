// The procedures of stridefill_mpi.f90.

#include <string>
#include <vector>

#include <stridefill/mpi.hpp>

#include "interop/fortran/binding/handles.hpp"
#include "interop/fortran/binding/options.hpp"
#include "interop/fortran/binding/sides.hpp"

namespace stridefill::fortran {

/// What the module's `sf_exchange` points at.
struct Exchange {
  HaloExchange exchange;
  /// Of each field, since an array that is bound to it later does not say.
  std::vector<int> channel_axes;
  /// The latest list of fields. It keeps its room, so that a warm run allocates nothing.
  std::vector<HaloExchange::Field> listed;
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

IndexList to_axes(const Argument& dims) {
  if (!dims.is_present()) return {};
  const IndexList dimensions = to_integers("dims", dims);
  std::int64_t axes[max_rank] = {};
  for (int i = 0; i < static_cast<int>(dimensions.size()); ++i) {
    if (dimensions[i] < 1 || dimensions[i] > max_rank) {
      refuse("dims", "names dimension " + std::to_string(dimensions[i]) + ", which no array has");
    }
    axes[i] = dimensions[i] - 1;
  }
  return {axes, dimensions.size()};
}

HaloExchange::Field to_field(const Exchange& handle, std::int64_t number) {
  const std::size_t count = handle.exchange.size();
  if (number < 1 || static_cast<std::size_t>(number) > count) {
    refuse("the exchange", "has no field " + std::to_string(number) + "; its " +
                               std::to_string(count) + " fields are counted from 1");
  }
  return {static_cast<std::size_t>(number - 1)};
}

void start(Exchange& handle, const Argument& fields) {
  if (!fields.is_present()) return handle.exchange.start();
  const Operand numbers = to_operand("fields", fields);
  const std::int64_t count = length_on_host("fields", numbers);
  if (!numbers.type.is_integer()) refuse("fields", "must be integers");
  handle.listed.clear();
  for (std::int64_t i = 0; i < count; ++i) {
    handle.listed.push_back(to_field(handle, integer_at(numbers, i)));
  }
  handle.exchange.start(handle.listed);
}

}  // namespace

extern "C" {

STRIDEFILL_API int stridefill_fortran_exchange_create(Exchange** exchange, std::int64_t comm,
                                                      const Argument& dims,
                                                      const Argument& gpu_aware,
                                                      QueueArgument queue) {
  *exchange = nullptr;
  return guarded("exchange_create", [&] {
    const ExchangeOptions options =
        ExchangeOptions().axes(to_axes(dims)).gpu_aware(to_flag("gpu_aware", gpu_aware));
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
      if (boundary.is_present() && !is_rule(boundary)) {
        refuse(
            "boundary",
            "must be an sf_side or an sf_boundary; for a constant, pass sf_side_constant(value)");
      }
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

STRIDEFILL_API int stridefill_fortran_exchange_start(ExchangeArgument exchange,
                                                     const Argument& fields) {
  return guarded("exchange_start", [&] { start(to_exchange(exchange), fields); });
}

STRIDEFILL_API int stridefill_fortran_exchange_finish(ExchangeArgument exchange) {
  return guarded("exchange_finish", [&] { to_exchange(exchange).exchange.finish(); });
}

STRIDEFILL_API int stridefill_fortran_exchange_run(ExchangeArgument exchange,
                                                   const Argument& fields) {
  return guarded("exchange_run", [&] {
    Exchange& handle = to_exchange(exchange);
    start(handle, fields);
    handle.exchange.finish();
  });
}

STRIDEFILL_API void stridefill_fortran_exchange_destroy(Exchange** exchange) {
  delete *exchange;
  *exchange = nullptr;
}

}  // extern "C"
}  // namespace stridefill::fortran
