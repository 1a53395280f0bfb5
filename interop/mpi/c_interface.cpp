#include <stridefill_mpi.h>

#include <vector>

#include <stridefill/mpi.hpp>

#include "interop/c/arguments.hpp"
#include "interop/c/handles.hpp"
#include "interop/c/structs.hpp"

namespace sf = stridefill;

// NOLINTNEXTLINE(readability-identifier-naming): the C header names it.
struct stridefill_exchange {
  sf::HaloExchange exchange;
  std::size_t dimensions = 0;  ///< The length of a list of axes.
  sf::IndexList axes{};        ///< The options'.
  /// The latest list of fields. It keeps its room, so that a warm run allocates nothing.
  std::vector<sf::HaloExchange::Field> listed{};
};

namespace {

template <class Call>
stridefill_status on(const char* operation, stridefill_exchange* handle,
                     const Call& call) noexcept {
  return sf::c::guarded(operation, [&] { call(sf::c::required("exchange", handle)); });
}

const std::vector<sf::HaloExchange::Field>& to_fields(stridefill_exchange& handle, size_t count,
                                                      const size_t* fields) {
  if (count > 0) sf::c::required("fields", fields);
  handle.listed.clear();
  for (size_t i = 0; i < count; ++i) handle.listed.push_back({fields[i]});
  return handle.listed;
}

}  // namespace

stridefill_status stridefill_exchange_create(const stridefill_queue* queue, MPI_Comm cartesian,
                                             const stridefill_exchange_options* options,
                                             stridefill_exchange** exchange) {
  return sf::c::create("exchange_create", exchange, [&] {
    const stridefill_exchange_options given =
        options == nullptr ? stridefill_exchange_options{} : sf::c::read_struct("options", options);
    stridefill_exchange made{
        sf::HaloExchange(sf::c::real_queue(queue), cartesian,
                         sf::ExchangeOptions().gpu_aware(given.gpu_aware != 0))};
    // Only now is the communicator known to be Cartesian.
    int dimensions = 0;
    MPI_Cartdim_get(cartesian, &dimensions);
    made.dimensions = static_cast<std::size_t>(dimensions);
    if (given.axes != nullptr) made.axes = sf::IndexList(given.axes, made.dimensions);
    return made;
  });
}

stridefill_status stridefill_exchange_add(stridefill_exchange* exchange,
                                          const stridefill_array* array, size_t count,
                                          const int64_t* low, const int64_t* high,
                                          const stridefill_boundary* boundary, const int32_t* axes,
                                          size_t* field) {
  const stridefill_status status = on("exchange_add", exchange, [&](stridefill_exchange& handle) {
    const sf::HaloExchange::Field added = handle.exchange.add(
        sf::c::to_view("array", array), sf::c::to_widths(low, count),
        sf::c::to_widths(high == nullptr ? low : high, count), sf::c::to_boundary(boundary),
        axes == nullptr ? handle.axes : sf::IndexList(axes, handle.dimensions));
    if (field != nullptr) *field = added.index;
  });
  if (status == STRIDEFILL_SUCCESS || exchange == nullptr) return status;
  on("exchange_add", exchange, [](stridefill_exchange& handle) {
    sf::detail::note_wrong_field(handle.exchange, sf::Error(stridefill_last_error()));
  });
  return status;
}

stridefill_status stridefill_exchange_rebind(stridefill_exchange* exchange, size_t field,
                                             const stridefill_array* array) {
  return on("exchange_rebind", exchange, [&](stridefill_exchange& handle) {
    handle.exchange.rebind({field}, sf::c::to_view("array", array));
  });
}

stridefill_status stridefill_exchange_prepare(stridefill_exchange* exchange) {
  return on("exchange_prepare", exchange,
            [](stridefill_exchange& handle) { handle.exchange.prepare(); });
}

stridefill_status stridefill_exchange_start(stridefill_exchange* exchange) {
  return on("exchange_start", exchange,
            [](stridefill_exchange& handle) { handle.exchange.start(); });
}

stridefill_status stridefill_exchange_start_fields(stridefill_exchange* exchange, size_t count,
                                                   const size_t* fields) {
  return on("exchange_start_fields", exchange, [&](stridefill_exchange& handle) {
    handle.exchange.start(to_fields(handle, count, fields));
  });
}

stridefill_status stridefill_exchange_finish(stridefill_exchange* exchange) {
  return on("exchange_finish", exchange,
            [](stridefill_exchange& handle) { handle.exchange.finish(); });
}

stridefill_status stridefill_exchange_run(stridefill_exchange* exchange) {
  return on("exchange_run", exchange, [](stridefill_exchange& handle) { handle.exchange.run(); });
}

stridefill_status stridefill_exchange_run_fields(stridefill_exchange* exchange, size_t count,
                                                 const size_t* fields) {
  return on("exchange_run_fields", exchange, [&](stridefill_exchange& handle) {
    handle.exchange.run(to_fields(handle, count, fields));
  });
}

void stridefill_exchange_destroy(stridefill_exchange* exchange) { delete exchange; }
