/// \file
/// The random numbers of the seeded suites.
#pragma once

#include <random>
#include <vector>

#include "cases/array_syntax.hpp"

namespace perf {

/// The standard fixes the engine's output but not a distribution's, so this gives the same layouts
/// with every compiler.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  Index between(Index least, Index most) {
    return least + static_cast<Index>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }
  bool one_in(Index sides) { return between(1, sides) == 1; }

  template <class T>
  T one_of(const std::vector<T>& items) {
    return items[engine_() % items.size()];
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[engine_() % i]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace perf
