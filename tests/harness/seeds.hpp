#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>

namespace stridefill::test {

/// The seeds of one property's cases, from `STRIDEFILL_TEST_SEED` and `STRIDEFILL_TEST_CASES`.
struct Seeds {
  /// A property whose cases each cost `cost` plain ones runs that many times fewer.
  explicit Seeds(std::uint64_t cost = 1)
      : first(setting("STRIDEFILL_TEST_SEED", 1)),
        end(first + std::max<std::uint64_t>(setting("STRIDEFILL_TEST_CASES", 5000) / cost, 1)) {}

  /// The settings that run this one case again.
  static std::string replay(std::uint64_t seed) {
    return "STRIDEFILL_TEST_SEED=" + std::to_string(seed) + " STRIDEFILL_TEST_CASES=1\n";
  }

  std::uint64_t first;
  std::uint64_t end;

 private:
  static std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const char* text = std::getenv(name);
    return text == nullptr ? otherwise : std::stoull(text);
  }
};

}  // namespace stridefill::test
