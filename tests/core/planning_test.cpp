// Planning a batch takes work nearly in proportion to its entries, whatever they share.

#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include <stridefill/stridefill.hpp>

#include "core/batch/schedule.hpp"

namespace stridefill::test {
namespace {

class Planning : public testing::Test {
 protected:
  static constexpr int few = 256;
  static constexpr int many = 16 * few;

  using Recorder = std::function<void(Batch&, int entry)>;

  /// Sixteen times the entries must not take twice the work for each, where comparing them in pairs
  /// would take sixteen times. Every `stage` entries must make one launch.
  static void expect_near_linear(const Recorder& record, int stage = many) {
    const auto work_for = [&](int entries) {
      Batch batch(host_queue());
      for (int entry = 0; entry < entries; ++entry) record(batch, entry);
      const std::size_t before = detail::scheduling_work();
      EXPECT_EQ(batch.launches(), static_cast<std::size_t>((entries + stage - 1) / stage));
      return detail::scheduling_work() - before;
    };
    const std::size_t work_for_few = work_for(few);
    EXPECT_GE(work_for_few, std::size_t{few});
    EXPECT_LT(work_for(many), work_for_few * 2 * (many / few));
  }

  View<int> row(int i) const { return matrix.at(0, i); }
  View<int> column(int i) const { return matrix.reshape({4, -1}).at(1, i); }

  std::vector<int> cells = std::vector<int>(std::size_t{4} * (many + 1));
  View<int> matrix = view(cells.data(), {many + 1, 4});
  int four[4] = {};
  View<int> shared = view(four, {4});
};

TEST_F(Planning, IsNearLinearForRowsAndColumns) {
  expect_near_linear([&](Batch& batch, int i) { batch.fill(row(i), 1); });
  expect_near_linear([&](Batch& batch, int i) { batch.fill(column(i), 1); });
  expect_near_linear([&](Batch& batch, int i) { batch.fill_halo(row(i), {1}, Side::periodic()); });
}

TEST_F(Planning, IsNearLinearWithASharedMask) {
  expect_near_linear([&](Batch& batch, int i) { batch.masked_fill(row(i), shared, 1); });
}

TEST_F(Planning, IsNearLinearWithASharedSource) {
  expect_near_linear([&](Batch& batch, int i) { batch.copy(row(i), shared); });
  expect_near_linear([&](Batch& batch, int i) { batch.masked_copy(column(i), shared, shared); });
}

TEST_F(Planning, IsNearLinearWithASharedIndexList) {
  expect_near_linear([&](Batch& batch, int i) { batch.fill_indexed(row(i), shared, 1); });
  expect_near_linear([&](Batch& batch, int i) { batch.gather(row(i), row(many), shared); });
  expect_near_linear([&](Batch& batch, int i) { batch.scatter(column(i), shared, shared); });
}

TEST_F(Planning, IsNearLinearWhereTheSharedInputLiesAmongTheDestinations) {
  expect_near_linear([&](Batch& batch, int i) { batch.masked_fill(column(i + 1), column(0), 1); });
}

// Elements 1, 4, 7 and 10 are written, and 0 and 5 are read: no one stride parts them.
TEST_F(Planning, IsNearLinearWhereNoStridePartsAWriteFromManyReads) {
  int tangle[16] = {};
  expect_near_linear([&](Batch& batch, int i) {
    if (i == 0) {
      batch.fill(view(tangle + 1, {4}, {3}), 1);
    } else {
      batch.copy(row(i).slice(0, 0, 2), view(tangle, {2}, {5}));
    }
  });
}

TEST_F(Planning, IsNearLinearForManyShortStages) {
  expect_near_linear([&](Batch& batch, int i) { batch.masked_fill(row(i % 8), shared, 1); }, 8);
}

}  // namespace
}  // namespace stridefill::test
