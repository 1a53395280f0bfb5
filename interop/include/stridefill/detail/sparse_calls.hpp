/// \file
/// The checks and launches behind <stridefill/sparse.hpp>.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

#include <stridefill/detail/sparse_kernels.hpp>
#include <stridefill/kokkos.hpp>

namespace stridefill::sparse::detail {

inline constexpr const char* label = "stridefill::sparse::set_identity";

template <class Space>
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;

template <class Matrix>
using ScalarOf = typename Matrix::non_const_value_type;

/// Tells a right-hand side from the diagonal's value.
template <class Vector>
using IfVector = std::void_t<typename Vector::memory_space>;

/// Whether the space's threads are the host's. A GPU with unified memory reaches host memory too.
template <class Space>
inline constexpr bool on_host = std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;

template <class Space, class Matrix, class Rows>
RowWalk<Matrix, Rows, on_host<Space>> walk_of(const Matrix& matrix, const Rows& rows) {
  return {Pattern<Matrix>(matrix), rows};
}

[[noreturn]] inline void refuse(const std::string& reason) {
  throw Error(std::string(label) + ": " + reason);
}

template <class Space, class Array>
constexpr void check_reach() {
  static_assert(Kokkos::SpaceAccessibility<Space, typename Array::memory_space>::accessible,
                "stridefill: the execution space cannot reach an array's memory space");
}

inline void check_length(const char* name, std::int64_t length, std::int64_t rows) {
  if (length == rows) return;
  refuse(std::string(name) + " of length " + std::to_string(length) +
         " does not match a matrix of " + std::to_string(rows) + " rows");
}

template <class Space, class Matrix, class Array>
void check_one_per_row(const char* name, const Matrix& matrix, const Array& array) {
  check_reach<Space, Array>();
  check_length(name, static_cast<std::int64_t>(array.extent(0)), matrix.numRows());
}

template <class Space, class Matrix, class Vector>
void check_right_hand_side(const Matrix& matrix, const Vector& rhs) {
  static_assert(Vector::rank == 1 && std::is_same_v<typename Vector::value_type, ScalarOf<Matrix>>,
                "stridefill: the right-hand side is a rank-1 View of the matrix's scalar type");
  check_one_per_row<Space>("right-hand side", matrix, rhs);
}

// Each `check_part` throws unless that part of a selection has the length that the matrix needs.

template <class Space, class Matrix>
void check_part(const Matrix& matrix, const AllRows& rows) {
  check_length("all_rows", rows.count, matrix.numRows());
}
template <class Space, class Matrix, class Mask>
void check_part(const Matrix& matrix, const MaskedRows<Mask>& rows) {
  check_one_per_row<Space>("mask", matrix, rows.mask);
}
template <class Space, class Matrix, class List>
void check_part(const Matrix& /*matrix*/, const ListedRows<List>& /*rows*/) {
  check_reach<Space, List>();
}
template <class Space, class Matrix>
void check_part(const Matrix& /*matrix*/, const ShiftedDiagonal& /*diagonal*/) {}
template <class Space, class Matrix, class Columns>
void check_part(const Matrix& matrix, const ListedDiagonal<Columns>& diagonal) {
  check_one_per_row<Space>("diagonal_columns", matrix, diagonal.columns);
}

inline std::string mend_missing_diagonal(std::int64_t row, const ShiftedDiagonal& diagonal) {
  return "add (" + std::to_string(row) + ", " + std::to_string(diagonal.column_of(row)) +
         ") to the matrix's pattern, or say where the diagonal is with diagonal_offset or "
         "diagonal_columns";
}
template <class Columns>
std::string mend_missing_diagonal(std::int64_t /*row*/,
                                  const ListedDiagonal<Columns>& /*diagonal*/) {
  return "add the column that diagonal_columns names for it to the matrix's pattern";
}

/// Rows whose entries have been found, with the pattern that they were found in. Holding it keeps
/// any other pattern from taking its address.
template <class Matrix>
struct CheckedRows : FoundRows<typename Matrix::memory_space> {
  Pattern<Matrix> pattern;
};

// Each `checked` throws unless the rows suit the matrix, and returns what the kernels take.

template <class Space, class Matrix, class Rows, class Diagonal>
Selection<Rows, Diagonal> checked(const Space& space, const Matrix& matrix,
                                  const Selection<Rows, Diagonal>& selection, bool needs_diagonal) {
  check_reach<Space, Matrix>();
  check_part<Space>(matrix, selection.rows);
  check_part<Space>(matrix, selection.diagonal);
  if (needs_diagonal && !selection.diagonal.is_named && matrix.numRows() != matrix.numCols()) {
    refuse("a matrix of " + std::to_string(matrix.numRows()) + " by " +
           std::to_string(matrix.numCols()) +
           " is not square, so say where its diagonal is; if that of row i is in column i, call "
           "diagonal_offset(0) on masked_rows, listed_rows or all_rows, and otherwise give the "
           "offset or diagonal_columns");
  }
  const bool may_be_unfit = needs_diagonal || is_listed<Selection<Rows, Diagonal>>;
  if (selection.size() == 0 || !may_be_unfit) return selection;

  auto walk = walk_of<Space>(matrix, selection);
  std::int64_t row = INT64_MAX;
  Kokkos::parallel_reduce(label, Range<Space>(space, 0, walk.items()),
                          FindUnfitRow<decltype(walk)>{walk, needs_diagonal},
                          Kokkos::Min<std::int64_t>(row));
  space.fence();
  if (row == INT64_MAX) return selection;
  if (!walk.pattern.has_row(row)) {
    refuse("the list names row " + std::to_string(row) + " of a matrix of " +
           std::to_string(matrix.numRows()) + " rows");
  }
  refuse("row " + std::to_string(row) + " has no stored diagonal entry; " +
         mend_missing_diagonal(row, selection.diagonal));
}

template <class Space, class Matrix, class Original>
FoundRows<typename Original::memory_space> checked(const Space& /*space*/, const Matrix& matrix,
                                                   const CheckedRows<Original>& rows,
                                                   bool /*needs_diagonal*/) {
  check_reach<Space, Matrix>();
  if (rows.pattern.row_map.data() != matrix.graph.row_map.data() ||
      rows.pattern.columns.data() != matrix.graph.entries.data() ||
      rows.pattern.rows != static_cast<std::int64_t>(matrix.numRows())) {
    refuse("the rows were checked against another pattern; call checked_rows for this matrix");
  }
  return {rows.spans, rows.is_main};
}

template <class Space, class Matrix, class Rows>
CheckedRows<Matrix> find_rows(const Space& space, const Matrix& matrix, const Rows& selection) {
  auto walk = walk_of<Space>(matrix, checked(space, matrix, selection, true));
  const Range<Space> items(space, 0, walk.items());
  std::int64_t count = 0;
  Kokkos::parallel_reduce(label, items, CountRows<decltype(walk)>{walk}, count);
  space.fence();
  using Spans = Kokkos::View<FoundRow*, typename Matrix::memory_space>;
  const Spans spans(Kokkos::view_alloc(std::string(label), Kokkos::WithoutInitializing),
                    static_cast<std::size_t>(count));
  Kokkos::parallel_scan(label, items, GatherSpans<decltype(walk), Spans>{walk, spans});
  space.fence();
  return {{spans, selection.has_main_diagonal()}, walk.pattern};
}

template <class Space, class Matrix, class Rows>
void write_rows(const Space& space, const Matrix& matrix, const Rows& rows,
                const ScalarOf<Matrix>& diagonal) {
  static_assert(!std::is_const_v<typename Matrix::value_type>,
                "stridefill: the matrix's values are const");
  // On a GPU four threads take a row: that fills a 32-byte sector of doubles, and leaves few idle
  // on a short stencil. Under a mask most of the extra threads would have no row at all.
  constexpr int lane_bits = on_host<Space> || is_masked<Rows> ? 0 : 2;
  if (rows.size() == 0) return;
  auto walk = walk_of<Space>(matrix, rows);
  Kokkos::parallel_for(label, Range<Space>(space, 0, walk.items() << lane_bits),
                       WriteRows<decltype(walk), typename Matrix::values_type, lane_bits>{
                           walk, matrix.values, diagonal});
}

/// The selection as a mask, in which a column can be looked up.
template <class Space, class Matrix, class Rows>
auto to_mask(const Space& space, const Matrix& matrix, const Rows& rows) {
  if constexpr (is_masked<Rows>) {
    return rows.rows.mask;
  } else {
    using Mask = Kokkos::View<bool*, typename Matrix::memory_space>;
    Mask mask(Kokkos::view_alloc(std::string(label), Kokkos::WithoutInitializing),
              static_cast<std::size_t>(matrix.numRows()));
    stridefill::fill(space, mask, false);
    auto walk = walk_of<Space>(matrix, rows);
    Kokkos::parallel_for(label, Range<Space>(space, 0, walk.items()),
                         MarkRows<decltype(walk), Mask>{walk, mask});
    return mask;
  }
}

template <class Matrix, class Rows>
void check_columns_can_move(const Matrix& matrix, const Rows& rows) {
  if (matrix.numRows() != matrix.numCols()) {
    refuse("columns can be zeroed only in a square matrix, not in one of " +
           std::to_string(matrix.numRows()) + " by " + std::to_string(matrix.numCols()));
  }
  if (!rows.has_main_diagonal()) {
    refuse(
        "columns can be zeroed only where row i has its diagonal in column i; leave out "
        "diagonal_offset and diagonal_columns, or call set_identity");
  }
}

/// Writes the rows, and the columns if `MovesColumns`, and brings `rhs` in line unless it is empty.
template <bool MovesColumns, class Space, class Matrix, class Rows, class Vector>
void write_system(const Space& space, const Matrix& matrix, const Rows& selection,
                  const Vector& rhs, const ScalarOf<Matrix>& diagonal) {
  using Scalar = ScalarOf<Matrix>;
  if constexpr (MovesColumns) check_columns_can_move(matrix, selection);
  const auto rows = checked(space, matrix, selection, diagonal != Scalar(0));
  const bool scales = rhs.extent(0) != 0 && diagonal != Scalar(1);
  if (!MovesColumns && !scales) return write_rows(space, matrix, rows, diagonal);

  auto mask = to_mask(space, matrix, rows);
  const Pattern<Matrix> pattern(matrix);
  const Range<Space> every_row(space, 0, pattern.rows);
  write_rows(space, matrix, rows, diagonal);
  if constexpr (MovesColumns) {
    Kokkos::parallel_for(
        label, every_row,
        MoveColumns<Matrix, decltype(mask), Vector>{pattern, mask, matrix.values, rhs});
  }
  if (scales) {
    Kokkos::parallel_for(label, every_row, ScaleRows<decltype(mask), Vector>{mask, rhs, diagonal});
  }
  if constexpr (!is_masked<Rows>) space.fence();  // The mask is about to be freed.
}

}  // namespace stridefill::sparse::detail
