/// \file
/// Verifies the contenders of one case, and times them in alternation.
#pragma once

#include "contender.hpp"

namespace perf::exchange {

struct Contest {
  /// A contender, and the case under which its time is printed.
  struct Entry {
    std::string operation;
    std::string name;
    Contender contender;
  };

  std::string label;
  long long ghost_bytes;
  std::vector<double> expected;  ///< After one run. A NaN stands for any number.
  std::vector<Entry> entries;
};

/// Collective. Gives each contender so many seconds, and prints its median on the first rank.
/// Returns false, and times nothing, if one leaves wrong values.
bool hold(const Contest& contest, double seconds);

bool is_first_rank();

}  // namespace perf::exchange
