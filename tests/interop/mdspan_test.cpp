// The adapter for mdspan, on a mock, since not every standard library or Kokkos has the real one.

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <vector>

#include <stridefill/mdspan.hpp>

namespace stridefill::test {
namespace {

/// Stands for the accessor of a device's memory, which aborts when the host calls it.
struct UntouchableAccessor {
  static int& access(int* pointer, std::size_t i) {
    ADD_FAILURE() << "an element was reached through the accessor";
    return pointer[i];
  }
};

/// Two rows of two, four apart, that begin at offset 1.
struct ShiftedMapping {
  int operator()(int row, int column) const { return 1 + 4 * row + column; }
};

template <class T, class Extents, class Mapping, class Accessor>
struct MockSpan {
  using element_type = T;
  using extents_type = Extents;
  using index_type = int;
  using data_handle_type = T*;
  using reference = T&;

  static constexpr std::size_t rank() { return 2; }
  static constexpr bool is_always_strided() { return true; }
  int extent(std::size_t /*axis*/) const { return 2; }
  int stride(std::size_t axis) const { return axis == 0 ? 4 : 1; }
  bool empty() const { return false; }
  T* data_handle() const { return pointer; }
  Mapping mapping() const { return {}; }
  T& operator[](const std::array<int, 2>& index) const {
    return Accessor::access(pointer, static_cast<std::size_t>(mapping()(index[0], index[1])));
  }

  T* pointer;
};

TEST(MockMdspan, FirstElementIsFoundWithoutTheAccessor) {
  std::vector<int> values(8, 9);
  const MockSpan<int, void, ShiftedMapping, UntouchableAccessor> span{values.data()};
  const Memory memory = mdspan_view(span, MemoryKind::device).descriptor().memory;
  EXPECT_EQ(memory.kind, MemoryKind::device);
  EXPECT_EQ(memory.handle, &values[1]);
  set_identity(host_queue(), span);
  EXPECT_EQ(values, (std::vector<int>{9, 1, 0, 9, 9, 0, 1, 9}));
}

}  // namespace
}  // namespace stridefill::test
