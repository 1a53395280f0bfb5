#include <stridefill_mpi.h>

#include <optional>
#include <variant>
#include <vector>

#include <stridefill/mpi.hpp>

#include "interop/c/arguments.hpp"
#include "interop/c/handles.hpp"
#include "interop/c/structs.hpp"
#include "transports/communicator.hpp"

namespace sf = stridefill;

// NOLINTNEXTLINE(readability-identifier-naming): the C header names it.
struct stridefill_exchange {
  sf::HaloExchange exchange;
  std::size_t dimensions = 0;  ///< The length of a list of axes.
  /// The latest lists of a run. They keep their room, so that a warm run allocates nothing.
  std::vector<sf::HaloExchange::Field> listed{};
  std::vector<sf::Halo> halos{};
};

// NOLINTNEXTLINE(readability-identifier-naming): the C header names it.
struct stridefill_connection {
  std::variant<sf::ConnectedLists, sf::Halo> connected;
};

namespace {

template <class Call>
stridefill_status on(const char* operation, stridefill_exchange* handle,
                     const Call& call) noexcept {
  return sf::c::guarded(operation, [&] { call(sf::c::required("exchange", handle)); });
}

/// Reads some arguments. If they are wrong, `tell` sees to it that no other rank waits for this
/// one.
template <class Tell, class Read>
void read_or_tell(stridefill_exchange& handle, const Tell& tell, const Read& read) {
  try {
    read();
  } catch (const sf::Error& error) {
    tell(handle.exchange, error);
    throw;
  } catch (const std::exception& error) {
    tell(handle.exchange, sf::Error(error.what()));
    throw;
  }
}

const std::vector<sf::HaloExchange::Field>& to_fields(stridefill_exchange& handle, size_t count,
                                                      const size_t* fields) {
  read_or_tell(handle, sf::detail::note_wrong_run, [&] {
    if (count > 0) sf::c::required("fields", fields);
    handle.listed.clear();
    for (size_t i = 0; i < count; ++i) handle.listed.push_back({fields[i]});
  });
  return handle.listed;
}

sf::IndexList to_axes(const int32_t* axes, size_t dimensions) {
  return axes == nullptr ? sf::IndexList() : sf::IndexList(axes, dimensions);
}

sf::Halo to_halo(const stridefill_halo& given, size_t dimensions) {
  if (given.connection == nullptr) {
    return sf::Halo(sf::c::to_view("array", given.array), sf::c::to_widths(given.low, given.count),
                    sf::c::to_widths(given.high == nullptr ? given.low : given.high, given.count),
                    sf::c::to_boundary(given.boundary))
        .axes(to_axes(given.axes, dimensions));
  }
  if (given.count > 0 || given.boundary != nullptr) {
    sf::c::refuse("halo", "has a connection, so it takes no widths and no boundary");
  }
  if (const auto* lists = std::get_if<sf::ConnectedLists>(&given.connection->connected)) {
    return {sf::c::to_view("array", given.array), *lists, given.axis};
  }
  if (given.array != nullptr)
    sf::c::refuse("halo", "has parts, which know their arrays; leave array null");
  return std::get<sf::Halo>(given.connection->connected);
}

/// With an `op` it reduces.
void start(stridefill_exchange& handle, size_t count, const stridefill_halo* halos,
           std::optional<int32_t> op) {
  read_or_tell(handle, sf::detail::note_wrong_run, [&] {
    if (op && (*op < STRIDEFILL_OP_SUM || *op > STRIDEFILL_OP_MAX)) {
      sf::c::refuse("op", "is " + std::to_string(*op) + "; pass a STRIDEFILL_OP_ constant");
    }
    if (count > 0) sf::c::required("halos", halos);
    handle.halos.clear();
    for (size_t i = 0; i < count; ++i) {
      handle.halos.push_back(to_halo(sf::c::read_struct("halo", halos + i), handle.dimensions));
    }
  });
  op ? handle.exchange.start_reduce(handle.halos, static_cast<sf::Op>(*op))
     : handle.exchange.start(handle.halos);
  handle.halos.clear();
}

void add(sf::HaloLists& lists, const stridefill_list& list, bool is_sent) {
  const auto take = [&](const auto* indices) {
    is_sent ? lists.send(list.rank, indices, list.count)
            : lists.receive(list.rank, indices, list.count);
  };
  if (list.indices != nullptr || list.count == 0) return take(list.indices);
  take(&sf::c::required("a list's indices", list.indices64));
}

void add(sf::HaloParts& parts, const stridefill_part& part, bool is_sent) {
  const sf::View<void> cells = sf::c::to_view("a part's array", &part.array);
  is_sent ? parts.send(part.rank, part.key, cells) : parts.receive(part.rank, part.key, cells);
}

/// A rank whose arguments are wrong still takes its part, so that all the ranks fail together.
template <class Links, class Link>
stridefill_status connect(const char* operation, stridefill_exchange* exchange, size_t sent_count,
                          const Link* sent, size_t received_count, const Link* received,
                          stridefill_connection** connection) noexcept {
  return on(operation, exchange, [&](stridefill_exchange& handle) {
    Links links;
    try {
      sf::c::required("the place for the new handle", connection) = nullptr;
      for (size_t i = 0; i < sent_count; ++i) add(links, (&sf::c::required("sent", sent))[i], true);
      for (size_t i = 0; i < received_count; ++i)
        add(links, (&sf::c::required("received", received))[i], false);
    } catch (const std::exception& error) {
      links.note_wrong(sf::Error(error.what()));
    }
    stridefill_connection made{handle.exchange.connect(links)};
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `on` handles it.
    *connection = new stridefill_connection(std::move(made));
  });
}

}  // namespace

stridefill_status stridefill_exchange_create(const stridefill_queue* queue, MPI_Comm communicator,
                                             const stridefill_exchange_options* options,
                                             stridefill_exchange** exchange) {
  return sf::c::create("exchange_create", exchange, [&] {
    const stridefill_exchange_options given =
        options == nullptr ? stridefill_exchange_options{} : sf::c::read_struct("options", options);
    const sf::Queue& real_queue = sf::c::real_queue(queue);
    const size_t dimensions = sf::mpi::topology_of(communicator).dimensions.size();
    sf::ExchangeOptions chosen;
    chosen.axes(to_axes(given.axes, dimensions)).shared_memory(given.no_shared_memory == 0);
    if (given.gpu_aware != 0 || given.through_host != 0) chosen.gpu_aware(given.through_host == 0);
    return stridefill_exchange{sf::HaloExchange(real_queue, communicator, chosen), dimensions};
  });
}

stridefill_status stridefill_exchange_connect_lists(stridefill_exchange* exchange,
                                                    size_t sent_count, const stridefill_list* sent,
                                                    size_t received_count,
                                                    const stridefill_list* received,
                                                    stridefill_connection** connection) {
  return connect<sf::HaloLists>("exchange_connect_lists", exchange, sent_count, sent,
                                received_count, received, connection);
}

stridefill_status stridefill_exchange_connect_parts(stridefill_exchange* exchange,
                                                    size_t sent_count, const stridefill_part* sent,
                                                    size_t received_count,
                                                    const stridefill_part* received,
                                                    stridefill_connection** connection) {
  return connect<sf::HaloParts>("exchange_connect_parts", exchange, sent_count, sent,
                                received_count, received, connection);
}

void stridefill_connection_destroy(stridefill_connection* connection) { delete connection; }

stridefill_status stridefill_exchange_start_halos(stridefill_exchange* exchange, size_t count,
                                                  const stridefill_halo* halos) {
  return on("exchange_start_halos", exchange,
            [&](stridefill_exchange& handle) { start(handle, count, halos, std::nullopt); });
}

stridefill_status stridefill_exchange_run_halos(stridefill_exchange* exchange, size_t count,
                                                const stridefill_halo* halos) {
  return on("exchange_run_halos", exchange, [&](stridefill_exchange& handle) {
    start(handle, count, halos, std::nullopt);
    handle.exchange.finish();
  });
}

stridefill_status stridefill_exchange_start_reduce(stridefill_exchange* exchange, size_t count,
                                                   const stridefill_halo* halos, int32_t op) {
  return on("exchange_start_reduce", exchange,
            [&](stridefill_exchange& handle) { start(handle, count, halos, op); });
}

stridefill_status stridefill_exchange_reduce(stridefill_exchange* exchange, size_t count,
                                             const stridefill_halo* halos, int32_t op) {
  return on("exchange_reduce", exchange, [&](stridefill_exchange& handle) {
    start(handle, count, halos, op);
    handle.exchange.finish();
  });
}

stridefill_status stridefill_exchange_test(stridefill_exchange* exchange, int32_t* is_done) {
  return on("exchange_test", exchange, [&](stridefill_exchange& handle) {
    int32_t& answer = sf::c::required("is_done", is_done);
    answer = handle.exchange.test() ? 1 : 0;
  });
}

stridefill_status stridefill_exchange_get_costs(stridefill_exchange* exchange,
                                                stridefill_exchange_costs* costs) {
  return on("exchange_get_costs", exchange, [&](stridefill_exchange& handle) {
    stridefill_exchange_costs& answer = sf::c::required("costs", costs);
    const sf::HaloExchange::Costs own = handle.exchange.costs();
    answer = {own.messages,          own.bytes_sent,         own.bytes_received,
              own.launches_to_start, own.launches_to_finish, own.shared_messages,
              own.gpu_messages,      own.seconds_packing,    own.seconds_waiting,
              own.seconds_unpacking};
  });
}

stridefill_status stridefill_exchange_add(stridefill_exchange* exchange,
                                          const stridefill_array* array, size_t count,
                                          const int64_t* low, const int64_t* high,
                                          const stridefill_boundary* boundary, const int32_t* axes,
                                          size_t* field) {
  return on("exchange_add", exchange, [&](stridefill_exchange& handle) {
    read_or_tell(handle, sf::detail::note_wrong_field, [&] {
      const sf::HaloExchange::Field added =
          handle.exchange.add(sf::c::to_view("array", array), sf::c::to_widths(low, count),
                              sf::c::to_widths(high == nullptr ? low : high, count),
                              sf::c::to_boundary(boundary), to_axes(axes, handle.dimensions));
      if (field != nullptr) *field = added.index;
    });
  });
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
