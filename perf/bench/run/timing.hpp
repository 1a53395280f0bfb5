/// \file
/// Times several implementations in alternation, so that a noisy host slows them all alike.
#pragma once

#include "peers/implementation.hpp"

namespace perf {

/// One implementation and its samples.
struct Contender {
  Work work;                    ///< Has its fence, and has run once.
  std::vector<double> samples;  ///< Seconds for one call.
  std::string error;            ///< Why it has dropped out. Empty if it has not.
  bool was_timed_again = false;
  Index calls_per_sample = 1;

  /// The median for one call.
  double seconds() const;
  /// The median distance of a sample from the median, as a share of it.
  double spread() const;
};

/// Replaces the contenders' samples. They take one sample each in turn, in a new order
/// each round, until each has spent `seconds` and has `least_samples`. One whose call is long, and
/// far slower than the first contender's, gets a single sample. One that throws drops out.
void time_in_turn(const std::vector<Contender*>& contenders, double seconds,
                  std::size_t least_samples);

}  // namespace perf
