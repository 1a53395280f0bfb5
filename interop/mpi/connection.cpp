#include "connection.hpp"

#include <algorithm>

#include <stridefill/batch.hpp>
#include <stridefill/buffer.hpp>

#include "errors.hpp"
#include "manifest.hpp"

namespace stridefill::mpi {
namespace {

template <class Index>
void upload_table(const Queue& queue, const std::vector<Index>& table, Connection& connection) {
  const Buffer<Index> buffer(queue, {table.size()});
  buffer.upload(table);
  connection.lists.table = buffer.view().descriptor();
  connection.owners.push_back(buffer.view().owner());
}

/// What stands in for the message of some cells: memory for one element.
Descriptor stand_in(const Memory& element, const Descriptor& cells) noexcept {
  Descriptor message;
  message.memory = element;
  message.element = cells.element;
  return message;
}

/// Lets a copy check the part.
void check_part(const Queue& queue, const detail::GivenPart& part, bool is_received,
                const Memory& element) {
  const Descriptor& cells = part.cells;
  if (cells.has_along) refuse_halo("it is marked with along; ", Term::permute);
  Descriptor message = stand_in(element, cells);
  if (is_received) {
    Batch(queue).copy(View<void>(cells), View<void>(message));
    return;
  }
  Descriptor corner = cells;
  message.rank = cells.rank;
  for (int axis = 0; axis < std::min(cells.rank, max_rank); ++axis) {
    corner.extents[axis] = std::min<std::int64_t>(cells.extents[axis], 1);
    message.extents[axis] = corner.extents[axis] == 1 ? 1 : 0;
  }
  Batch(queue).copy(View<void>(message), View<void>(corner));
  locate(queue, cells, "part", false);
}

}  // namespace

Connection connection_of(const Queue& queue, int ranks, const std::vector<detail::GivenList>& sent,
                         const std::vector<detail::GivenList>& received) {
  Connection connection;
  std::vector<std::int64_t> table;
  connection.lists = plan_lists(sent, received, ranks, table);
  if (table.empty()) return connection;
  if (*std::max_element(table.begin(), table.end()) > INT32_MAX) {
    upload_table(queue, table, connection);
  } else {
    upload_table(queue, std::vector<std::int32_t>(table.begin(), table.end()), connection);
  }
  return connection;
}

Connection connection_of(const Queue& queue, int ranks, const std::vector<detail::GivenPart>& sent,
                         const std::vector<detail::GivenPart>& received) {
  Connection connection;
  const Buffer<unsigned char> element(queue, {max_element_size});
  for (const bool is_received : {false, true}) {
    for (const detail::GivenPart& part : is_received ? received : sent) {
      try {
        check_part(queue, part, is_received, element.view().descriptor().memory);
      } catch (const Error& error) {
        fail(error.code(), "HaloExchange", "the part with key ", part.key,
             is_received ? " from rank " : " for rank ", part.rank, ": ", reason_of(error));
      }
      auto owner = part.owner != nullptr ? part.owner : retain(queue, part.cells);
      if (owner != nullptr) connection.owners.push_back(std::move(owner));
    }
  }
  connection.parts = plan_parts(sent, received, ranks);
  return connection;
}

bool may_copy_directly(const Queue& queue, int own_rank, const Parts& parts) {
  const auto is_own = [&](const Parts::Part& part) { return part.rank == own_rank; };
  if (std::none_of(parts.received.begin(), parts.received.end(), is_own)) return false;
  const Buffer<unsigned char> element(queue, {max_element_size});
  detail::RecordedCalls trial(queue);
  try {
    for (const Parts::Part& part : parts.received) {
      const Descriptor& cells = part.place.cells;
      const Descriptor source = is_own(part) ? source_of(parts, part).place.cells
                                             : stand_in(element.view().descriptor().memory, cells);
      trial.record(
          detail::copy_call(detail::Operation::copy, View<void>(cells), View<void>(source)), {});
    }
  } catch (const Error&) {
    return false;  // A part overlaps its own source.
  }
  return trial.are_independent();
}

}  // namespace stridefill::mpi
