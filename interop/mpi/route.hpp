/// \file
/// Which cells of one field a rank sends, which it receives, and which its rules fill.
///
/// The result is defined by a sweep: axis after axis, each side copies from its neighbour or
/// follows its rule. But each axis moves an index on its own, so the steps can be taken in another
/// order: first every neighbour's cells, diagonal ones too, and then the rules on what has arrived.
#pragma once

#include <vector>

#include "region.hpp"
#include "rule_calls.hpp"

namespace stridefill::mpi {

/// A part of the array that travels in a message. It lies there densely.
struct Parcel {
  int rank;  ///< The other end.
  Box box;
  std::vector<int> memory_order;  ///< The receiver's.
  Signs negated;                  ///< On unpacking. Empty if no sign changes.
  std::int64_t bytes;
};

/// The two ends of a message list its parcels in the same order.
struct Route {
  std::vector<Parcel> sent;
  std::vector<Parcel> received;
  std::vector<RuleCall> rule_calls;
};

/// Expects blocks that agree. `element` is the field's on this rank.
Route route_of(const Neighbourhood& blocks, const Topology& topology, const Element& element);

}  // namespace stridefill::mpi
