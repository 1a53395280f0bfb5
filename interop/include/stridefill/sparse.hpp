/// \file
/// Identity rows in a `KokkosSparse::CrsMatrix`, as Dirichlet conditions need them.
/// `space` is a Kokkos execution space instance. The pattern never changes, and rows need not be
/// sorted. If a row stores its diagonal twice, the first entry gets the value. A selected row
/// without a stored diagonal throws `Error` before anything is written; looking for one fences
/// `space`.
///
/// In a square matrix the diagonal of row i is in column i. To put it elsewhere, call
/// `.diagonal_offset(k)` or `.diagonal_columns(view)` on what `masked_rows`, `listed_rows` or
/// `all_rows` returns. Any other matrix, such as one rank's part of a distributed one, needs that.
/// The first puts it in column i + k. The second takes a rank-1 View of integers, with the column
/// for each row.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>

#include <cstdint>
#include <type_traits>

#include <stridefill/detail/sparse_calls.hpp>
#include <stridefill/kokkos.hpp>

/// Operations on the rows of sparse matrices.
namespace stridefill::sparse {

/// The rows where `mask`, a rank-1 Kokkos View with one element for each row, is not zero.
template <class Mask>
detail::Selection<detail::MaskedRows<Mask>> masked_rows(const Mask& mask) {
  static_assert(Mask::rank == 1 && std::is_integral_v<typename Mask::value_type>,
                "stridefill: a mask of rows is a rank-1 View of bool or integers");
  return {{mask}, {}};
}

/// The rows that `list`, a rank-1 Kokkos View, names. Repeats are fine; a row that the matrix
/// lacks is refused.
template <class List>
detail::Selection<detail::ListedRows<List>> listed_rows(const List& list) {
  static_assert(List::rank == 1 && std::is_integral_v<typename List::value_type> &&
                    sizeof(typename List::value_type) >= 4,
                "stridefill: a list of rows is a rank-1 View of 32- or 64-bit integers");
  return {{list}, {}};
}

/// Every row of `matrix`.
template <class Matrix>
detail::Selection<detail::AllRows> all_rows(const Matrix& matrix) {
  return {{static_cast<std::int64_t>(matrix.numRows())}, {}};
}

/// What `checked_rows` returns. Copies share its table, which has 40 bytes for each selected row.
/// `size()` counts its rows.
template <class Matrix>
using CheckedRows = detail::CheckedRows<Matrix>;

/// Finds the diagonals of the selected rows once, for every matrix that shares this one's graph.
/// `set_identity` on the result is one launch, with no fence and no allocation. The mask or list is
/// read now. The rows may be sorted afterwards. A matrix with another graph refuses the result.
/// \throws Error as `set_identity` would, and for a row without a stored diagonal in any case.
template <class Space, class Matrix, class Rows>
CheckedRows<Matrix> checked_rows(const Space& space, const Matrix& matrix, const Rows& selection) {
  return detail::find_rows(space, matrix, selection);
}

/// Writes `diagonal` on the diagonal of the selected rows and 0 in their other entries. A
/// `diagonal` of 0 needs no stored entry. `rows` comes from `masked_rows`, `listed_rows`,
/// `all_rows` or `checked_rows`. Throws if the rows do not suit the matrix.
template <class Space, class Matrix, class Rows>
void set_identity(const Space& space, const Matrix& matrix, const Rows& rows,
                  const detail::ScalarOf<Matrix>& diagonal) {
  const bool needs_diagonal = diagonal != detail::ScalarOf<Matrix>(0);
  detail::write_rows(space, matrix, detail::checked(space, matrix, rows, needs_diagonal), diagonal);
}

/// The same with 1 on the diagonal.
template <class Space, class Matrix, class Rows>
void set_identity(const Space& space, const Matrix& matrix, const Rows& rows) {
  sparse::set_identity(space, matrix, rows, detail::ScalarOf<Matrix>(1));
}

/// The same for every row.
template <class Space, class Matrix>
void set_identity(const Space& space, const Matrix& matrix) {
  sparse::set_identity(space, matrix, sparse::all_rows(matrix));
}

/// Also multiplies the selected rows of `rhs`, which hold the prescribed values, by `diagonal`.
/// `rhs` has one element for each row. Unless `rows` is a mask, it allocates and fences.
template <class Space, class Matrix, class Rows, class Vector>
void set_identity(const Space& space, const Matrix& matrix, const Rows& rows, const Vector& rhs,
                  const detail::ScalarOf<Matrix>& diagonal) {
  detail::check_right_hand_side<Space>(matrix, rhs);
  detail::write_system<false>(space, matrix, rows, rhs, diagonal);
}

/// Also zeroes the matching columns, so that a symmetric matrix stays symmetric. `rhs` holds the
/// prescribed value in each selected row; from its other rows the columns' share is subtracted, so
/// the solution is that of `set_identity` alone. Unless `rows` is a mask, it allocates and fences.
/// Throws also if the matrix is not square, or if `rows` moves the diagonal.
template <class Space, class Matrix, class Rows, class Vector>
void set_identity_symmetric(const Space& space, const Matrix& matrix, const Rows& rows,
                            const Vector& rhs, const detail::ScalarOf<Matrix>& diagonal) {
  detail::check_right_hand_side<Space>(matrix, rhs);
  detail::write_system<true>(space, matrix, rows, rhs, diagonal);
}

/// The same with 1 on the diagonal.
template <class Space, class Matrix, class Rows, class Vector, class = detail::IfVector<Vector>>
void set_identity_symmetric(const Space& space, const Matrix& matrix, const Rows& rows,
                            const Vector& rhs) {
  sparse::set_identity_symmetric(space, matrix, rows, rhs, detail::ScalarOf<Matrix>(1));
}

/// The same without a right-hand side, for prescribed values of zero.
template <class Space, class Matrix, class Rows>
void set_identity_symmetric(const Space& space, const Matrix& matrix, const Rows& rows,
                            const detail::ScalarOf<Matrix>& diagonal) {
  detail::write_system<true>(space, matrix, rows, typename Matrix::values_type(), diagonal);
}

/// The same with 1 on the diagonal, and no right-hand side.
template <class Space, class Matrix, class Rows>
void set_identity_symmetric(const Space& space, const Matrix& matrix, const Rows& rows) {
  sparse::set_identity_symmetric(space, matrix, rows, detail::ScalarOf<Matrix>(1));
}

}  // namespace stridefill::sparse
