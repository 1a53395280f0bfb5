#include <gtest/gtest.h>

#include <vector>

#include <stridefill/stridefill.hpp>

namespace stridefill::test {
namespace {

// If each group of 64 channels searched the whole list, this would take many minutes.
TEST(ManyChannels, HalfOfMillionsAreNegatedWhateverTheOrderOfTheirList) {
  constexpr std::size_t count = 4'000'000;
  std::vector<int> odd;
  for (std::size_t channel = count; channel > 0; channel -= 2)
    odd.push_back(static_cast<int>(channel - 1));
  std::vector<float> cells(2 * count, 1);
  fill_halo(host_queue(), channels(view(cells.data(), {2, count})), {1}, {0},
            Side::mirror().negating(odd));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    ASSERT_EQ(cells[i], i < count && i % 2 == 1 ? -1 : 1) << "at " << i;
  }
}

}  // namespace
}  // namespace stridefill::test
