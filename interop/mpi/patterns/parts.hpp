/// \file
/// The pattern of many blocks: views of particular arrays, which pair by their ranks and a key.
#pragma once

#include <map>
#include <vector>

#include <stridefill/detail/mpi_halo.hpp>

#include "script.hpp"

namespace stridefill::mpi {

struct Parts {
  struct Part {
    int rank;
    std::int64_t key;
    Place place;
    MemoryOrder order;  ///< The sender's, in which the part travels.
    std::size_t call;   ///< The number of the `send` or `receive` that gave it.
  };

  /// Each is sorted by rank and then by key, as the messages are.
  std::vector<Part> sent;
  std::vector<Part> received;
  /// Whether what this rank sends itself can be read as late as it is received.
  bool may_copy_directly = false;
};

/// Checks the ranks and the keys of parts whose arrays are sound. The communicator has so many
/// `ranks`.
Parts plan_parts(const std::vector<detail::GivenPart>& sent,
                 const std::vector<detail::GivenPart>& received, int ranks);

/// What each linked rank is told: the key, type, shape and order of each part that it is sent.
std::map<int, Bytes> offers_of(const Parts& parts);
/// Throws unless `offers` are what this rank receives, and takes their orders.
void accept_offers(Parts& parts, const std::map<int, Bytes>& offers);

/// The part that this rank sends itself for one that it receives from itself.
const Parts::Part& source_of(const Parts& parts, const Parts::Part& received) noexcept;

/// The parts between `direct_rank`, which is this rank or -1, and itself are in no message.
void pack_parts(const Parts& parts, int direct_rank, Script& script);
void unpack_parts(const Parts& parts, int direct_rank, Script& script);

}  // namespace stridefill::mpi
