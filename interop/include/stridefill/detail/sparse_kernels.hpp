/// \file
/// The functors behind <stridefill/sparse.hpp>. They are templates on the matrix's own types, so
/// they are compiled in the user's file.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>

#include <stridefill/detail/sparse_rows.hpp>

namespace stridefill::sparse::detail {

/// The selected rows of one matrix, divided as suits the host's threads or a GPU's.
template <class Matrix, class Rows, bool OnHost>
struct RowWalk {
  std::int64_t items() const { return rows.template items<OnHost>(); }

  template <class F>
  KOKKOS_INLINE_FUNCTION void for_each_span(std::int64_t item, const F& f) const {
    rows.template for_each_span<OnHost>(item, pattern, f);
  }

  Pattern<Matrix> pattern;
  Rows rows;
};

/// Reduces to the lowest selected row that the matrix lacks, or that lacks a needed diagonal.
/// INT64_MAX means that there is none.
template <class Walk>
struct FindUnfitRow {
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t item, std::int64_t& lowest) const {
    walk.for_each_span(item, [&](const Span& span) {
      const bool fits = needs_diagonal ? span.diagonal != span.end : walk.pattern.has_row(span.row);
      if (!fits && span.row <= lowest) lowest = span.row < INT64_MAX ? span.row : INT64_MAX - 1;
    });
  }

  Walk walk;
  bool needs_diagonal;
};

template <class Walk>
struct CountRows {
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t item, std::int64_t& count) const {
    walk.for_each_span(item, [&](const Span& /*span*/) { ++count; });
  }

  Walk walk;
};

template <class Walk, class Spans>
struct GatherSpans {
  using value_type = std::int64_t;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t item, std::int64_t& next,
                                         bool is_final) const {
    walk.for_each_span(item, [&](const Span& span) {
      if (is_final) spans(next) = {span, walk.pattern.column_at(span.diagonal)};
      ++next;
    });
  }

  Walk walk;
  Spans spans;
};

/// 2^`LaneBits` neighbouring threads share a row, so that a GPU's stores coalesce.
template <class Walk, class Values, int LaneBits>
struct WriteRows {
  using Scalar = typename Values::non_const_value_type;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t thread) const {
    constexpr std::int64_t lanes = std::int64_t{1} << LaneBits;
    walk.for_each_span(thread >> LaneBits, [&](const Span& span) {
      for (std::int64_t k = span.begin + (thread & (lanes - 1)); k < span.end; k += lanes) {
        values(k) = k == span.diagonal ? diagonal : Scalar(0);
      }
    });
  }

  Walk walk;
  Values values;
  Scalar diagonal;
};

template <class Walk, class Mask>
struct MarkRows {
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t item) const {
    walk.for_each_span(item, [&](const Span& span) { mask(span.row) = true; });
  }

  Walk walk;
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

/// It takes a mask, since a row that a list repeats must be scaled only once.
template <class Mask, class Vector>
struct ScaleRows {
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t row) const {
    if (mask(row) != 0) rhs(row) *= factor;
  }

  Mask mask;
  Vector rhs;
  typename Vector::value_type factor;
};

}  // namespace stridefill::sparse::detail
