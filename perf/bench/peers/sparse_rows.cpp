// Identity rows in a CrsMatrix: stridefill::sparse, and the lambda that it replaces.

#include <stridefill/sparse.hpp>

#include "peers/kokkos_spaces.hpp"

namespace perf {

/// Gives each row `band` columns, with the diagonal in the middle. They wrap round at the ends.
template <class RowMap, class Columns>
struct MakeBand {
  KOKKOS_INLINE_FUNCTION void operator()(Index row) const {
    row_map(row + 1) = static_cast<int>((row + 1) * band);
    for (Index k = 0; k < band; ++k) {
      columns(row * band + k) = static_cast<int>((row + k - band / 2 + rows) % rows);
    }
  }
  RowMap row_map;
  Columns columns;
  Index rows;
  Index band;
};

template <class Matrix, class Mask>
struct PinRow {
  KOKKOS_INLINE_FUNCTION void operator()(Index row) const {
    if (mask(row) == 0) return;
    for (int k = matrix.graph.row_map(row); k < matrix.graph.row_map(row + 1); ++k) {
      matrix.values(k) = matrix.graph.entries(k) == row ? 1.0 : 0.0;
    }
  }
  Matrix matrix;
  Mask mask;
};

namespace {

template <class Space>
using Matrix = KokkosSparse::CrsMatrix<double, int, typename Space::device_type, void, int>;

template <class Space>
Matrix<Space> band_matrix(const Space& space, const Layout& layout, void* values) {
  using RowMap = typename Matrix<Space>::row_map_type::non_const_type;
  using Columns = typename Matrix<Space>::index_type::non_const_type;
  const Index rows = layout.extents[0];
  const auto count = static_cast<std::size_t>(layout.count());
  const RowMap row_map("row map", static_cast<std::size_t>(rows + 1));
  const Columns columns("columns", count);
  Kokkos::fence();
  launch(space, rows, MakeBand<RowMap, Columns>{row_map, columns, rows, layout.extents[1]}).call();
  space.fence();
  return {"band",
          static_cast<int>(rows),
          static_cast<int>(rows),
          static_cast<int>(count),
          typename Matrix<Space>::values_type(static_cast<double*>(values), count),
          row_map,
          columns};
}

template <class Space>
Work work_of(const Space& space, const Case& c, const Handles& handles, bool own) {
  namespace sparse = stridefill::sparse;
  const Layout layout = layout_of(c.array);
  const Index rows = layout.extents[0];
  const auto matrix = band_matrix(space, layout, handles.destination);
  auto mask = contiguous_view<const std::uint8_t, Space>(handles.mask, {0, {rows}, {1}});
  if (!own) return launch(space, rows, PinRow<Matrix<Space>, decltype(mask)>{matrix, mask});
  if (!c.checks_rows_once) {
    return {[=] { sparse::set_identity(space, matrix, sparse::masked_rows(mask)); }};
  }
  const auto checked = sparse::checked_rows(space, matrix, sparse::masked_rows(mask));
  return {[=] { sparse::set_identity(space, matrix, checked); }};
}

template <class Space>
void add_both(const Space& space, const Case& c, Implementations& list) {
  for (const bool own : {true, false}) {
    list.push_back({own ? own_name : lambda_name, [space, &c, own](const Handles& handles) {
                      return work_of(space, c, handles, own);
                    }});
  }
}

}  // namespace

void add_sparse_rows(const Device& device, const Case& c, Implementations& list) {
  with_space(device.backend, [&](const auto& space) { add_both(space, c, list); });
}

}  // namespace perf
