/// \file
/// The row selections and functors behind <stridefill/sparse.hpp>. They are templates on the
/// matrix's own types, so they are compiled in the user's file.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace stridefill::sparse::detail {

/// Where one row's entries lie in a matrix's values.
struct Span {
  std::int64_t row;
  std::int64_t begin;
  std::int64_t diagonal;  ///< `end` if none is stored.
  std::int64_t end;
};

/// The structure of a matrix.
template <class Matrix>
struct Pattern {
  explicit Pattern(const Matrix& matrix)
      : row_map(matrix.graph.row_map), columns(matrix.graph.entries), rows(matrix.numRows()) {}

  /// A row outside the matrix has no entries, and so no diagonal.
  KOKKOS_INLINE_FUNCTION Span span(std::int64_t row) const {
    if (row < 0 || row >= rows) return {row, 0, 0, 0};
    const auto begin = static_cast<std::int64_t>(row_map(row));
    const auto end = static_cast<std::int64_t>(row_map(row + 1));
    std::int64_t diagonal = begin;
    while (diagonal < end && static_cast<std::int64_t>(columns(diagonal)) != row) ++diagonal;
    return {row, begin, diagonal, end};
  }

  typename Matrix::row_map_type row_map;
  typename Matrix::index_type columns;
  std::int64_t rows;
};

// A selection has `size()` candidates. `selects(i)` tells whether candidate `i` counts, and
// `span(pattern, i)` finds its entries.

struct AllRows {
  std::int64_t size() const { return count; }
  KOKKOS_INLINE_FUNCTION bool selects(std::int64_t /*i*/) const { return true; }
  template <class P>
  KOKKOS_INLINE_FUNCTION Span span(const P& pattern, std::int64_t i) const {
    return pattern.span(i);
  }

  std::int64_t count;
};

template <class Mask>
struct MaskedRows {
  std::int64_t size() const { return static_cast<std::int64_t>(mask.extent(0)); }
  KOKKOS_INLINE_FUNCTION bool selects(std::int64_t i) const { return mask(i) != 0; }
  template <class P>
  KOKKOS_INLINE_FUNCTION Span span(const P& pattern, std::int64_t i) const {
    return pattern.span(i);
  }

  Mask mask;
};

template <class List>
struct ListedRows {
  std::int64_t size() const { return static_cast<std::int64_t>(list.extent(0)); }
  KOKKOS_INLINE_FUNCTION bool selects(std::int64_t /*i*/) const { return true; }
  template <class P>
  KOKKOS_INLINE_FUNCTION Span span(const P& pattern, std::int64_t i) const {
    return pattern.span(static_cast<std::int64_t>(list(i)));
  }

  List list;
};

template <class MemorySpace>
struct FoundRows {
  std::int64_t size() const { return static_cast<std::int64_t>(spans.extent(0)); }
  KOKKOS_INLINE_FUNCTION bool selects(std::int64_t /*i*/) const { return true; }
  template <class P>
  KOKKOS_INLINE_FUNCTION Span span(const P& /*pattern*/, std::int64_t i) const {
    return spans(i);
  }

  Kokkos::View<Span*, MemorySpace> spans;
};

/// Reduces to the lowest selected row that has no diagonal.
template <class Matrix, class Rows>
struct FindMissingDiagonal {
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i, std::int64_t& lowest) const {
    if (!rows.selects(i)) return;
    const Span span = rows.span(pattern, i);
    // The largest value means that nothing was found.
    if (span.diagonal == span.end && span.row <= lowest) {
      lowest = span.row < INT64_MAX ? span.row : INT64_MAX - 1;
    }
  }

  Pattern<Matrix> pattern;
  Rows rows;
};

template <class Rows>
struct CountRows {
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i, std::int64_t& count) const {
    if (rows.selects(i)) ++count;
  }

  Rows rows;
};

template <class Matrix, class Rows>
struct GatherSpans {
  using value_type = std::int64_t;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i, std::int64_t& next, bool is_final) const {
    if (!rows.selects(i)) return;
    if (is_final) found.spans(next) = rows.span(pattern, i);
    ++next;
  }

  Pattern<Matrix> pattern;
  Rows rows;
  FoundRows<typename Matrix::memory_space> found;
};

/// 2^`LaneBits` neighbouring threads share a row, so that a GPU's stores coalesce.
template <class Matrix, class Rows, int LaneBits>
struct WriteRows {
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t thread) const {
    using Scalar = typename Matrix::non_const_value_type;
    constexpr std::int64_t lanes = std::int64_t{1} << LaneBits;
    if (!rows.selects(thread >> LaneBits)) return;
    const Span span = rows.span(pattern, thread >> LaneBits);
    for (std::int64_t k = span.begin + (thread & (lanes - 1)); k < span.end; k += lanes) {
      values(k) = k == span.diagonal ? Scalar(1) : Scalar(0);
    }
  }

  Pattern<Matrix> pattern;
  Rows rows;
  typename Matrix::values_type values;
};

template <class Matrix, class Rows, class Mask>
struct MarkRows {
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i) const {
    mask(rows.span(pattern, i).row) = true;
  }

  Pattern<Matrix> pattern;
  Rows rows;
  Mask mask;
};

/// Zeroes the selected columns of the other rows. Only those rows of `rhs` are written and only
/// the selected ones are read, so threads do not race. An empty `rhs` stands for zeros.
template <class Matrix, class Mask, class Vector>
struct MoveColumns {
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t row) const {
    if (mask(row) != 0) return;
    const auto end = pattern.row_map(row + 1);
    for (auto k = pattern.row_map(row); k < end; ++k) {
      const auto column = pattern.columns(k);
      if (mask(column) == 0) continue;
      if (rhs.extent(0) != 0) rhs(row) -= values(k) * rhs(column);
      values(k) = typename Matrix::non_const_value_type(0);
    }
  }

  Pattern<Matrix> pattern;
  Mask mask;
  typename Matrix::values_type values;
  Vector rhs;
};

}  // namespace stridefill::sparse::detail
