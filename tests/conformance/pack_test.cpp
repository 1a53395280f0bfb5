// `pack` and `unpack` in both orders, against the oracle.

#include <numeric>

#include "sweep.hpp"

namespace stridefill::test {
namespace {

using Ints = std::vector<int>;

STRIDEFILL_BACKEND_SUITE(Pack);

/// Packs one face and unpacks another, in this order and through a buffer of this stride.
void add_both_ways(Scene& scene, std::int64_t size, const Layout& face, Order order,
                   std::int64_t stride = 1) {
  const Layout buffer = {{count_of(face.extents)}, {stride}};
  Step& packing = add_step(scene, Operation::pack, size, buffer);
  packing.source = add_shifted(scene, element_of_size(size), face);
  packing.order = order;
  Step& unpacking = add_step(scene, Operation::unpack, size, face);
  unpacking.source = add_shifted(scene, element_of_size(size), buffer);
  unpacking.order = order;
}

TEST_P(Pack, OrdersByTheFacesIndicesWhateverItsLayout) {
  const auto memory = buffer_of(Ints{0, 1, 2, 3, 4, 5});
  const auto face = view_as<int>(memory, {2, 3}, {1, 2});
  const auto buffer = buffer_of(Ints(6, 9));
  pack(queue, buffer, face);
  EXPECT_EQ(contents(buffer), (Ints{0, 2, 4, 1, 3, 5}));
  unpack(queue, face, buffer, Order::column_major);
  EXPECT_EQ(contents(memory), (Ints{0, 2, 4, 1, 3, 5}));
  pack(queue, buffer, face.reversed(0), Order::column_major);
  EXPECT_EQ(contents(buffer), (Ints{2, 0, 1, 4, 5, 3}));
}

TEST_P(Pack, TakesEveryLayoutInBothOrders) {
  for (const std::int64_t size : common_sizes) {
    Scene scene(static_cast<std::uint64_t>(size));
    for (const Layout& layout : all_layouts()) {
      const Order order = scene.random.pick({Order::row_major, Order::column_major});
      add_both_ways(scene, size, layout, order, scene.random.pick({1, 1, 1, 1, 2, -1}));
    }
    add_both_ways(scene, size, row_major({4, 0, 3}), Order::row_major);
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Pack, TakesTheFacesEdgesAndCornersOfABox) {
  constexpr std::int64_t n = 20;
  for (const std::int64_t size : {4, 8}) {
    Scene scene(1);
    for (const std::int64_t width : {1, 2, 3, 4}) {
      // Bit i of `thin` says whether the piece is thin along axis i.
      for (unsigned thin = 1; thin < 8; ++thin) {
        Layout piece = row_major({n + 4, n + 4, n + 4});
        for (std::size_t axis = 0; axis < 3; ++axis) {
          piece.extents[axis] = (thin >> axis & 1U) != 0 ? width : n;
        }
        add_both_ways(scene, size, piece, Order::row_major);
        add_both_ways(scene, size, piece, Order::column_major);
      }
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Pack, TakesFacesLargeEnoughForTiles) {
  for (const std::int64_t size : integer_sizes) {
    Scene scene(1);
    const std::int64_t n = tiled_bytes / size / 250;
    for (const Order order : {Order::row_major, Order::column_major}) {
      add_both_ways(scene, size, {{2, n, 131}, {140 * (n + 1), 140, 1}}, order);
      add_both_ways(scene, size, {{n, 131, 2}, {675, 5, 1}}, order);
    }
    ASSERT_TRUE(conforms(scene));
  }
}

TEST_P(Pack, AThousandFacesTakeOneLaunchEachWay) {
  constexpr int blocks = 500;
  constexpr int face = 4 * 4;
  Ints cells(std::size_t{blocks} * 4 * face);
  std::iota(cells.begin(), cells.end(), 0);
  const auto mesh = buffer_of(cells);
  const Buffer<int> messages(queue, {2 * blocks, face});
  Batch packing(queue);
  Batch unpacking(queue);
  for (int i = 0; i < 2 * blocks; ++i) {
    // Each block sends its two inner planes, and receives them as its outer ones.
    const auto block = view_as<int>(mesh, {blocks, 4, 4, 4}).at(0, i / 2);
    packing.pack(messages.view().at(0, i), block.at(2, 1 + i % 2));
    unpacking.unpack(block.at(2, i % 2 == 0 ? 0 : 3), messages.view().at(0, i));
  }
  EXPECT_EQ(packing.launches(), 1U);
  EXPECT_EQ(unpacking.launches(), 1U);
  packing.run();
  unpacking.run();
  for (std::size_t row = 0; row < cells.size(); row += 4) {
    cells[row] = cells[row + 1];
    cells[row + 3] = cells[row + 2];
  }
  EXPECT_TRUE(contents(mesh) == cells);
}

}  // namespace
}  // namespace stridefill::test
