#pragma once

#include <vector>

#include "region.hpp"

namespace stridefill::mpi {

/// One call of `fill_halo`, on a part of the array.
struct RuleCall {
  Box box;
  std::vector<std::int64_t> widths[2];
  Boundary rules;
};

/// The calls that fill this rank's remaining ghosts, once the neighbours' cells have arrived.
std::vector<RuleCall> rule_calls_of(const Neighbourhood& blocks, const Element& element);

}  // namespace stridefill::mpi
