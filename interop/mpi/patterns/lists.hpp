/// \file
/// The pattern of an unstructured mesh: lists of indices along one axis.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "block.hpp"
#include "script.hpp"

namespace stridefill::mpi {

/// A list of indices. It counts from its lowest, so that lists into separate parts of an array are
/// seen not to conflict, and share a launch.
struct Indices {
  static constexpr std::int64_t consecutive = -1;

  Range span{};  ///< From the lowest to the highest.
  std::int64_t count = 0;
  std::int64_t at = consecutive;  ///< Where the table has it, unless it is the whole span in order.
};

struct Lists {
  struct Link {
    Indices owned;
    Indices ghosts;
  };

  /// Some slices of one rank's message, of which no two go to the same owner. A reduction takes the
  /// rounds in order, and so gives the same bits on every backend.
  struct Round {
    int rank;
    Indices slices;
    Indices owners;
  };

  std::map<int, Link> links;
  std::vector<Round> rounds;
  std::int64_t least_extent = 0;
  /// Where the queue finds the table of all the lists.
  Descriptor table;
};

/// Checks what one rank can tell, and appends to `table`. The communicator has so many `ranks`.
Lists plan_lists(const std::vector<detail::GivenList>& sent,
                 const std::vector<detail::GivenList>& received, int ranks,
                 std::vector<std::int64_t>& table);

/// What each linked rank is told: how many slices it is sent.
std::map<int, Bytes> offers_of(const Lists& lists);
/// Throws unless `offers` are what this rank receives.
void check_offers(const Lists& lists, const std::map<int, Bytes>& offers);

/// Throws unless the lists can index this axis of a block.
void check_listed_axis(const Lists& lists, const Block& block, std::int64_t axis);
/// Throws unless two linked ranks' slices are alike.
void check_slices(const Block& ours, const Block& theirs, int axis, int rank);

void pack_lists(const Lists& lists, const Place& array, int axis, bool reduces, Script& script);
/// `senders` has the block of each linked rank. With an `op` it reduces.
void unpack_lists(const Lists& lists, const Place& array, int axis, std::optional<Op> op,
                  const std::map<int, const Block*>& senders, Script& script);

}  // namespace stridefill::mpi
