#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

namespace stridefill::test {

/// SplitMix64. The standard distributions differ between libraries, and a seed must name the same
/// case on every machine.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31U);
  }

  /// From `low` to `high`, both included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }

  /// From 1 to `high`, with every order of magnitude about as likely.
  std::int64_t magnitude(std::int64_t high) {
    return between(1, ((high - 1) >> between(0, std::ilogb(static_cast<double>(high)))) + 1);
  }

  std::size_t index(std::size_t count) { return bits() % count; }
  bool one_in(std::size_t count) { return index(count) == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[index(choices.size())];
  }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[index(choices.size())];
  }

  template <class T>
  void shuffle(std::vector<T>& list) {
    for (std::size_t n = list.size(); n > 1; --n) std::swap(list[n - 1], list[index(n)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace stridefill::test
