/// \file
/// Identity rows in a `KokkosSparse::CrsMatrix`, as Dirichlet conditions need them.
/// `space` is a Kokkos execution space instance. The pattern never changes, and rows need not be
/// sorted. A selected row without a stored diagonal throws `Error` before anything is written;
/// looking for one fences `space`.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>

#include <cstdint>
#include <string>
#include <type_traits>

#include <stridefill/detail/sparse_kernels.hpp>
#include <stridefill/kokkos.hpp>

namespace stridefill::sparse {
namespace detail {

inline constexpr const char* label = "stridefill::sparse::set_identity";

template <class Space>
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;

[[noreturn]] inline void refuse(const std::string& reason) {
  throw Error(std::string(label) + ": " + reason);
}

template <class Space, class Array>
constexpr void check_reach() {
  static_assert(Kokkos::SpaceAccessibility<Space, typename Array::memory_space>::accessible,
                "stridefill: the execution space cannot reach an array's memory space");
}

template <class Space, class Matrix, class Array>
void check_one_per_row(const char* name, const Matrix& matrix, const Array& array) {
  check_reach<Space, Array>();
  if (array.extent(0) != static_cast<std::size_t>(matrix.numRows())) {
    refuse(std::string(name) + " of length " + std::to_string(array.extent(0)) +
           " does not match a matrix of " + std::to_string(matrix.numRows()) + " rows");
  }
}

template <class Space, class Matrix, class Rows>
void check_diagonals(const Space& space, const Matrix& matrix, const Rows& rows) {
  check_reach<Space, Matrix>();
  if (rows.size() == 0) return;
  std::int64_t row = INT64_MAX;
  Kokkos::parallel_reduce(label, Range<Space>(space, 0, rows.size()),
                          FindMissingDiagonal<Matrix, Rows>{Pattern<Matrix>(matrix), rows},
                          Kokkos::Min<std::int64_t>(row));
  space.fence();
  if (row == INT64_MAX) return;
  if (row < 0 || row >= static_cast<std::int64_t>(matrix.numRows())) {
    refuse("the list names row " + std::to_string(row) + " of a matrix of " +
           std::to_string(matrix.numRows()) + " rows");
  }
  refuse("row " + std::to_string(row) + " has no stored diagonal entry; add (" +
         std::to_string(row) + ", " + std::to_string(row) + ") to the matrix's pattern");
}

/// Rows whose entries have been found, with the pattern that they were found in. Holding it keeps
/// any other pattern from taking its address.
template <class Matrix>
struct CheckedRows : FoundRows<typename Matrix::memory_space> {
  Pattern<Matrix> pattern;
};

// Each `checked` throws unless the rows suit the matrix, and returns what the kernels take.

template <class Space, class Matrix>
AllRows checked(const Space& space, const Matrix& matrix, const AllRows& rows) {
  check_diagonals(space, matrix, rows);
  return rows;
}

template <class Space, class Matrix, class Mask>
MaskedRows<Mask> checked(const Space& space, const Matrix& matrix, const MaskedRows<Mask>& rows) {
  check_one_per_row<Space>("mask", matrix, rows.mask);
  check_diagonals(space, matrix, rows);
  return rows;
}

template <class Space, class Matrix, class List>
ListedRows<List> checked(const Space& space, const Matrix& matrix, const ListedRows<List>& rows) {
  check_reach<Space, List>();
  check_diagonals(space, matrix, rows);
  return rows;
}

template <class Space, class Matrix, class Original>
FoundRows<typename Original::memory_space> checked(const Space& /*space*/, const Matrix& matrix,
                                                   const CheckedRows<Original>& rows) {
  check_reach<Space, Matrix>();
  if (rows.pattern.row_map.data() != matrix.graph.row_map.data() ||
      rows.pattern.columns.data() != matrix.graph.entries.data() ||
      rows.pattern.rows != static_cast<std::int64_t>(matrix.numRows())) {
    refuse("the rows were checked against another pattern; call checked_rows for this matrix");
  }
  return {rows.spans};
}

template <class Rows>
inline constexpr bool is_masked = false;
template <class Mask>
inline constexpr bool is_masked<MaskedRows<Mask>> = true;

template <class Space, class Matrix, class Rows>
void write_rows(const Space& space, const Matrix& matrix, const Rows& rows) {
  static_assert(!std::is_const_v<typename Matrix::value_type>,
                "stridefill: the matrix's values are const");
  // On a GPU four threads take a row: that fills a 32-byte sector of doubles, and leaves few idle
  // on a short stencil. Under a mask most of the extra threads would have no row at all.
  constexpr bool on_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
  constexpr int lane_bits = on_host || is_masked<Rows> ? 0 : 2;
  if (rows.size() == 0) return;
  Kokkos::parallel_for(
      label, Range<Space>(space, 0, rows.size() << lane_bits),
      WriteRows<Matrix, Rows, lane_bits>{Pattern<Matrix>(matrix), rows, matrix.values});
}

/// The selection as a mask, in which a column can be looked up.
template <class Space, class Matrix, class Rows>
Kokkos::View<bool*, typename Matrix::memory_space> to_mask(const Space& space, const Matrix& matrix,
                                                           const Rows& rows) {
  using Mask = Kokkos::View<bool*, typename Matrix::memory_space>;
  Mask mask(Kokkos::view_alloc(std::string(label), Kokkos::WithoutInitializing),
            static_cast<std::size_t>(matrix.numRows()));
  stridefill::fill(space, mask, false);
  Kokkos::parallel_for(label, Range<Space>(space, 0, rows.size()),
                       MarkRows<Matrix, Rows, Mask>{Pattern<Matrix>(matrix), rows, mask});
  return mask;
}

template <class Space, class Matrix, class Mask>
Mask to_mask(const Space& /*space*/, const Matrix& /*matrix*/, const MaskedRows<Mask>& rows) {
  return rows.mask;
}

template <class Space, class Matrix, class Rows, class Vector>
void write_rows_and_columns(const Space& space, const Matrix& matrix, const Rows& selection,
                            const Vector& rhs) {
  if (matrix.numRows() != matrix.numCols()) {
    refuse("columns can be zeroed only in a square matrix, not in one of " +
           std::to_string(matrix.numRows()) + " by " + std::to_string(matrix.numCols()));
  }
  const auto rows = checked(space, matrix, selection);
  auto mask = to_mask(space, matrix, rows);
  const Pattern<Matrix> pattern(matrix);
  write_rows(space, matrix, rows);
  Kokkos::parallel_for(
      label, Range<Space>(space, 0, pattern.rows),
      MoveColumns<Matrix, decltype(mask), Vector>{pattern, mask, matrix.values, rhs});
  if constexpr (!is_masked<Rows>) space.fence();  // The mask is about to be freed.
}

}  // namespace detail

/// The rows where `mask`, a rank-1 Kokkos View with one element for each row, is not zero.
template <class Mask>
detail::MaskedRows<Mask> masked_rows(const Mask& mask) {
  static_assert(Mask::rank == 1 && std::is_integral_v<typename Mask::value_type>,
                "stridefill: a mask of rows is a rank-1 View of bool or integers");
  return {mask};
}

/// The rows that `list`, a rank-1 Kokkos View, names. Repeats are fine; a row that the matrix
/// lacks is refused.
template <class List>
detail::ListedRows<List> listed_rows(const List& list) {
  static_assert(List::rank == 1 && std::is_integral_v<typename List::value_type> &&
                    sizeof(typename List::value_type) >= 4,
                "stridefill: a list of rows is a rank-1 View of 32- or 64-bit integers");
  return {list};
}

/// What `checked_rows` returns. Copies share its table, and `size()` counts its rows.
template <class Matrix>
using CheckedRows = detail::CheckedRows<Matrix>;

/// Finds the diagonals of masked or listed rows once, for every matrix that shares this one's
/// graph. `set_identity` on the result is one launch, with no fence and no allocation. The mask or
/// list is read now; the pattern must not change afterwards.
template <class Space, class Matrix, class Rows>
CheckedRows<Matrix> checked_rows(const Space& space, const Matrix& matrix, const Rows& selection) {
  auto rows = detail::checked(space, matrix, selection);
  const detail::Range<Space> candidates(space, 0, rows.size());
  std::int64_t count = 0;
  Kokkos::parallel_reduce(detail::label, candidates, detail::CountRows<decltype(rows)>{rows},
                          count);
  space.fence();
  const detail::FoundRows<typename Matrix::memory_space> found{
      Kokkos::View<detail::Span*, typename Matrix::memory_space>(
          Kokkos::view_alloc(std::string(detail::label), Kokkos::WithoutInitializing),
          static_cast<std::size_t>(count))};
  const detail::Pattern<Matrix> pattern(matrix);
  Kokkos::parallel_scan(detail::label, candidates,
                        detail::GatherSpans<Matrix, decltype(rows)>{pattern, rows, found});
  space.fence();
  return {found, pattern};
}

/// Writes 1 on the diagonal of the selected rows and 0 in their other entries.
/// `rows` comes from `masked_rows`, `listed_rows` or `checked_rows`.
template <class Space, class Matrix, class Rows>
void set_identity(const Space& space, const Matrix& matrix, const Rows& rows) {
  detail::write_rows(space, matrix, detail::checked(space, matrix, rows));
}

/// The same for every row.
template <class Space, class Matrix>
void set_identity(const Space& space, const Matrix& matrix) {
  sparse::set_identity(space, matrix, detail::AllRows{static_cast<std::int64_t>(matrix.numRows())});
}

/// Also zeroes the matching columns, so that a symmetric matrix stays symmetric. `rhs` holds the
/// prescribed value in each selected row; from its other rows the columns' share is subtracted, so
/// the solution is that of `set_identity` alone. Unless `rows` is a mask, it allocates and fences.
template <class Space, class Matrix, class Rows, class Vector>
void set_identity_symmetric(const Space& space, const Matrix& matrix, const Rows& rows,
                            const Vector& rhs) {
  static_assert(
      Vector::rank == 1 &&
          std::is_same_v<typename Vector::value_type, typename Matrix::non_const_value_type>,
      "stridefill: the right-hand side is a rank-1 View of the matrix's scalar type");
  detail::check_one_per_row<Space>("right-hand side", matrix, rhs);
  detail::write_rows_and_columns(space, matrix, rows, rhs);
}

/// The same without a right-hand side, for prescribed values of zero.
template <class Space, class Matrix, class Rows>
void set_identity_symmetric(const Space& space, const Matrix& matrix, const Rows& rows) {
  detail::write_rows_and_columns(space, matrix, rows, typename Matrix::values_type());
}

}  // namespace stridefill::sparse
