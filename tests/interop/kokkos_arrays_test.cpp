// Kokkos's other array types, in the default execution space's memory.

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <vector>

#include <stridefill/kokkos_dyn_rank_view.hpp>
#include <stridefill/kokkos_offset_view.hpp>
#include <stridefill/mdspan.hpp>
#include <stridefill/range.hpp>

#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Ints = std::vector<int>;

/// The `count` elements of memory from an array's first, gaps included.
template <class Array>
Ints memory_of(const Array& array, std::size_t count) {
  Ints values(count);
  Kokkos::deep_copy(Kokkos::View<int*, Kokkos::HostSpace>(values.data(), count),
                    Kokkos::View<int*>(array.data(), count));
  return values;
}

template <class Array>
void expect_batch_keeps_alive(const Array& array) {
  const int users = array.use_count();
  {
    Batch batch{Space()};
    batch.fill(array, 4);
    EXPECT_EQ(array.use_count(), users + 1);
    batch.run();
    EXPECT_EQ(memory_of(array, array.size()), Ints(array.size(), 4));
  }
  EXPECT_EQ(array.use_count(), users);
}

TEST(DynRankView, HasItsRunTimeRankInEitherLayout) {
  const Kokkos::DynRankView<int, Kokkos::LayoutRight> right("right", 2, 3);
  const Kokkos::DynRankView<int, Kokkos::LayoutLeft> left("left", 2, 3);
  const Kokkos::DynRankView<int> scalar("scalar");
  set_identity(Space(), right);
  fill(Space(), scalar, 7);
  masked_copy(Space(), left, inverted(right), scalar);
  EXPECT_EQ(memory_of(right, 6), (Ints{1, 0, 0, 0, 1, 0}));
  EXPECT_EQ(memory_of(left, 6), (Ints{0, 7, 7, 0, 7, 7}));
  fill(Space(), Kokkos::subdynrankview(right, Kokkos::ALL(), 2), 5);
  EXPECT_EQ(memory_of(right, 6), (Ints{1, 0, 5, 0, 1, 5}));
  expect_batch_keeps_alive(right);
}

TEST(OffsetView, IsAnArrayOfItsExtents) {
  const Kokkos::View<int**, Kokkos::LayoutRight> storage("storage", 3, 4);
  const Kokkos::Experimental::OffsetView<int**, Kokkos::LayoutRight> shifted(storage, {-1, 5});
  fill_halo(Space(), shifted, {1, 1}, 8);
  using namespace Kokkos;  // Kokkos 5 moved `subview` out of Experimental.
  using namespace Kokkos::Experimental;
  stridefill::fill(Space(), subview(shifted, Kokkos::ALL(), 6), 2);
  EXPECT_EQ(memory_of(storage, 12), (Ints{8, 2, 8, 8, 8, 2, 0, 8, 8, 2, 8, 8}));
  expect_batch_keeps_alive(shifted);
}

Kokkos::View<int*> on_device(Ints values) {
  Kokkos::View<int*> array("values", values.size());
  Kokkos::deep_copy(array, Kokkos::View<int*, Kokkos::HostSpace>(values.data(), values.size()));
  return array;
}

TEST(OffsetView, IsIndexedOnlyByAListThatSaysWhereItCountsFrom) {
  const Kokkos::View<int*> storage("storage", 5);
  const Kokkos::Experimental::OffsetView<int*> shifted(storage, {-2});
  const auto list = on_device({-2, 1});
  const auto pair = on_device({3, 4});
  EXPECT_REFUSED(fill_indexed(Space(), shifted, list, 9), "does not begin at 0",
                 "counting_from(indices, array.begin(0))");
  EXPECT_REFUSED(scatter(Space(), shifted, skipping(list), pair), "of the destination");
  EXPECT_REFUSED(gather(Space(), pair, shifted, list), "of the source");
  EXPECT_EQ(memory_of(storage, 5), Ints(5, 0));

  fill_indexed(Space(), shifted, counting_from(list, shifted.begin(0)), 9);
  EXPECT_EQ(memory_of(storage, 5), (Ints{9, 0, 0, 9, 0}));
  scatter(Space(), shifted, skipping(counting_from(list, 0)), pair);
  EXPECT_EQ(memory_of(storage, 5), (Ints{9, 4, 0, 9, 0}));
}

TEST(OffsetView, NeedsNoOriginOnAnAxisThatBeginsAtZero) {
  const Kokkos::View<int**, Kokkos::LayoutRight> storage("storage", 2, 2);
  const Kokkos::Experimental::OffsetView<int**, Kokkos::LayoutRight> shifted(storage, {0, 1});
  const auto list = on_device({1});
  fill_indexed(Space(), shifted, list, 9);
  EXPECT_REFUSED(fill_indexed(Space(), shifted, along(list, {1}), 7), "axis 1");
  EXPECT_REFUSED(fill_indexed(Space(), view(shifted).permute({1, 0}), list, 7), "axis 0");
  EXPECT_REFUSED(fill_indexed(Space(), view(shifted).at(0, 0), list, 7), "axis 0");
  EXPECT_EQ(memory_of(storage, 4), (Ints{0, 0, 9, 9}));
}

TEST(ViewOfKokkosArrays, HasThoseAsItsElements) {
  using Triple = Kokkos::Array<int, 3>;
  const Kokkos::View<Triple*, Kokkos::LayoutRight> triples("triples", 3);
  const Kokkos::View<int*> storage(reinterpret_cast<int*>(triples.data()), 9);
  Kokkos::deep_copy(storage, 7);
  fill(Space(), view(triples).slice(0, 0, 3, 2), Triple{{1, 2, 3}});
  EXPECT_EQ(memory_of(storage, 9), (Ints{1, 2, 3, 7, 7, 7, 1, 2, 3}));
}

TEST(PaddedView, PaddingIsNotWritten) {
  constexpr std::size_t width = 1001;
  const Kokkos::View<int**, Kokkos::LayoutRight> padded(
      Kokkos::view_alloc("padded", Kokkos::AllowPadding), 2, width);
  const std::size_t pitch = padded.stride(0);
  ASSERT_GT(pitch, width);
  fill(Space(), view(padded.data(), {pitch + width}, {}, view(padded).descriptor().memory.kind), 9);
  fill(Space(), padded, 1);
  Ints expected(pitch + width, 1);
  for (std::size_t i = width; i < pitch; ++i) expected[i] = 9;
  EXPECT_EQ(memory_of(padded, pitch + width), expected);
}

#ifdef KOKKOS_ENABLE_IMPL_MDSPAN
using Extents = Kokkos::dextents<int, 2>;

TEST(Mdspan, EveryStridedLayoutIsAnArray) {
  Ints values(8, 9);
  set_identity(host_queue(), Kokkos::mdspan<int, Kokkos::extents<int, 2, 3>>(values.data()));
  EXPECT_EQ(values, (Ints{1, 0, 0, 0, 1, 0, 9, 9}));
  set_identity(host_queue(),
               Kokkos::mdspan<int, Extents, Kokkos::layout_left>(values.data(), 2, 3));
  EXPECT_EQ(values, (Ints{1, 0, 0, 1, 0, 0, 9, 9}));
  const Kokkos::layout_stride::mapping<Extents> gaps(Extents(2, 2), std::array<int, 2>{2, 5});
  const bool selected = true;
  masked_fill(host_queue(),
              Kokkos::mdspan<int, Extents, Kokkos::layout_stride>(values.data(), gaps),
              Kokkos::mdspan<const bool, Kokkos::extents<int>>(&selected), 4);
  fill(host_queue(), Kokkos::mdspan<int, Extents>(nullptr, 0, 3), 5);
  EXPECT_EQ(values, (Ints{4, 0, 4, 1, 0, 4, 9, 4}));
}

TEST(Mdspan, CanNameItsMemoryKind) {
  const Kokkos::View<int*> storage("storage", 4);
  const Kokkos::mdspan<int, Extents> span(storage.data(), 2, 2);
  set_identity(Space(), mdspan_view(span, view(storage).descriptor().memory.kind));
  EXPECT_REFUSED(fill(host_queue(), mdspan_view(span, MemoryKind::device), 5), "memory");
  EXPECT_EQ(memory_of(storage, 4), (Ints{1, 0, 0, 1}));
}

TEST(Mdspan, OfAViewIsInThatViewsMemory) {
  const Kokkos::View<int**> storage("storage", 2, 2);
  const MemoryKind kind = view(storage).descriptor().memory.kind;
  set_identity(Space(), mdspan_view(storage.to_mdspan(), kind));
  EXPECT_EQ(memory_of(storage, 4), (Ints{1, 0, 0, 1}));
  EXPECT_EQ(view(storage.to_mdspan()).descriptor().memory.kind == MemoryKind::device,
            kind == MemoryKind::device);
}
#else
TEST(Mdspan, IsAnArray) { GTEST_SKIP() << "this Kokkos has no mdspan"; }
#endif

}  // namespace
}  // namespace stridefill::test
