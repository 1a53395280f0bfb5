/// \file
/// Lists or parts that the ranks have agreed on.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <stridefill/queue.hpp>

#include "patterns/lists.hpp"
#include "patterns/parts.hpp"

namespace stridefill::detail {

struct Connection {
  std::uint64_t exchange = 0;  ///< The serial number of its exchange in this process.
  std::int64_t number = 0;     ///< Its place among that exchange's, which is the same on all ranks.
  mpi::Lists lists;
  mpi::Parts parts;
  std::vector<std::shared_ptr<const void>> owners;  ///< Of the table of lists, or of the parts.
};

}  // namespace stridefill::detail

namespace stridefill::mpi {

using detail::Connection;

/// This rank's half of a connection: it checks what it can alone, and puts the lists on the queue's
/// device. The communicator has so many `ranks`.
Connection connection_of(const Queue& queue, int ranks, const std::vector<detail::GivenList>& sent,
                         const std::vector<detail::GivenList>& received);
Connection connection_of(const Queue& queue, int ranks, const std::vector<detail::GivenPart>& sent,
                         const std::vector<detail::GivenPart>& received);

/// Whether this rank sends itself parts, and no received part overlaps one of those or another
/// received one. The parts have been paired.
bool may_copy_directly(const Queue& queue, int own_rank, const Parts& parts);

}  // namespace stridefill::mpi
