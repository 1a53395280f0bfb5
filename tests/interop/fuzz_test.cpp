// Feeds the fuzz target seeded random inputs, so that it runs with every compiler.

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
extern std::array<long, 3> fuzz_outcomes;
extern std::vector<long> fuzz_operations;

TEST(CInterface, RandomDescriptorsAreRefusedOrHonoured) {
  std::mt19937 random(1);
  std::array<std::uint8_t, 320> input{};
  for (int round = 0; round < 20000; ++round) {
    for (std::uint8_t& byte : input) byte = static_cast<std::uint8_t>(random());
    LLVMFuzzerTestOneInput(input.data(), input.size());
  }
  for (const long count : fuzz_outcomes) EXPECT_GT(count, 100);
  for (const long count : fuzz_operations) EXPECT_GT(count, 10);
}
