/// \file
/// The selections of rows behind <stridefill/sparse.hpp>.
///
/// A selection divides its rows into `items<OnHost>()` pieces of work. `visit<OnHost>(item, f)`
/// calls `f` with each selected row of one piece, and `for_each_span` with where that row lies.
#pragma once

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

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

  KOKKOS_INLINE_FUNCTION bool has_row(std::int64_t row) const { return row >= 0 && row < rows; }

  /// A row outside the matrix has no entries, and so no diagonal.
  template <class Diagonal>
  KOKKOS_INLINE_FUNCTION Span span(std::int64_t row, const Diagonal& diagonal) const {
    if (!has_row(row)) return {row, 0, 0, 0};
    Span span{row, static_cast<std::int64_t>(row_map(row)), 0,
              static_cast<std::int64_t>(row_map(row + 1))};
    span.diagonal = find(span, diagonal.column_of(row));
    return span;
  }

  KOKKOS_INLINE_FUNCTION std::int64_t column_at(std::int64_t entry) const {
    return static_cast<std::int64_t>(columns(entry));
  }

  /// The row's first entry in this column, or its end.
  KOKKOS_INLINE_FUNCTION std::int64_t find(const Span& span, std::int64_t column) const {
    std::int64_t entry = span.begin;
    while (entry < span.end && column_at(entry) != column) ++entry;
    return entry;
  }

  typename Matrix::row_map_type row_map;
  typename Matrix::index_type columns;
  std::int64_t rows;
};

/// The diagonal of row i is in column i + `offset`.
struct ShiftedDiagonal {
  KOKKOS_INLINE_FUNCTION std::int64_t column_of(std::int64_t row) const { return row + offset; }
  bool is_main() const { return offset == 0; }

  std::int64_t offset = 0;
  bool is_named = false;  ///< Whether the caller has said so.
};

/// The diagonal of row i is in column `columns(i)`.
template <class Columns>
struct ListedDiagonal {
  KOKKOS_INLINE_FUNCTION std::int64_t column_of(std::int64_t row) const {
    return static_cast<std::int64_t>(columns(row));
  }
  bool is_main() const { return false; }

  static constexpr bool is_named = true;
  Columns columns;
};

struct AllRows {
  std::int64_t size() const { return count; }
  template <bool OnHost>
  std::int64_t items() const {
    return count;
  }
  template <bool OnHost, class F>
  KOKKOS_INLINE_FUNCTION void visit(std::int64_t item, const F& f) const {
    f(item);
  }

  std::int64_t count;
};

template <class List>
struct ListedRows {
  std::int64_t size() const { return static_cast<std::int64_t>(list.extent(0)); }
  template <bool OnHost>
  std::int64_t items() const {
    return size();
  }
  template <bool OnHost, class F>
  KOKKOS_INLINE_FUNCTION void visit(std::int64_t item, const F& f) const {
    f(static_cast<std::int64_t>(list(item)));
  }

  List list;
};

/// A mask usually selects few rows, and a call reads it twice: to look for the diagonals, and to
/// write. So an item takes many rows, and reads all their flags before it visits any.
template <class Mask>
struct MaskedRows {
  /// A larger block overlaps more cache misses; a smaller one shares a small matrix among threads.
  static constexpr int host_block = 2048;
  /// A GPU thread takes `rows_per_thread` rows, `lanes` apart, so that neighbouring threads still
  /// read neighbouring flags. More rows mean fewer threads, but more work for an unlucky one.
  static constexpr int rows_per_thread = 8;
  static constexpr int lanes = 32;

  std::int64_t size() const { return static_cast<std::int64_t>(mask.extent(0)); }

  template <bool OnHost>
  std::int64_t items() const {
    constexpr int block = OnHost ? host_block : lanes * rows_per_thread;
    const std::int64_t blocks = (size() + block - 1) / block;
    return OnHost ? blocks : blocks * lanes;
  }

  template <bool OnHost, class F>
  KOKKOS_INLINE_FUNCTION void visit(std::int64_t item, const F& f) const {
    if constexpr (OnHost) {
      visit_block(item * host_block, f);
    } else {
      visit_lane(item / lanes * lanes * rows_per_thread + item % lanes, f);
    }
  }

  /// Lists the selected rows first. The loop that visits them then has no branch on the mask to
  /// mispredict, so the processor waits for the entries of several rows at once.
  template <class F>
  KOKKOS_INLINE_FUNCTION void visit_block(std::int64_t first, const F& f) const {
    const std::int64_t left = static_cast<std::int64_t>(mask.extent(0)) - first;
    const int length = left < host_block ? static_cast<int>(left) : host_block;

    // Each list grows without a branch: an entry is always stored, and kept only if it counts.
    std::uint16_t groups[host_block / group_size];
    int group_count = 0;
    for (int group = 0; group < length; group += group_size) {
      groups[group_count] = static_cast<std::uint16_t>(group);
      group_count += group + group_size <= length && selects_none(first + group) ? 0 : 1;
    }
    std::uint16_t selected[host_block];
    int count = 0;
    for (int g = 0; g < group_count; ++g) {
      const int end = groups[g] + group_size < length ? groups[g] + group_size : length;
      for (int i = groups[g]; i < end; ++i) {
        selected[count] = static_cast<std::uint16_t>(i);
        count += mask(first + i) != 0 ? 1 : 0;
      }
    }
    for (int i = 0; i < count; ++i) f(first + selected[i]);
  }

  template <class F>
  KOKKOS_INLINE_FUNCTION void visit_lane(std::int64_t first, const F& f) const {
    const auto rows = static_cast<std::int64_t>(mask.extent(0));
    unsigned selected = 0;
    for (int i = 0; i < rows_per_thread; ++i) {
      const std::int64_t row = first + std::int64_t{i} * lanes;
      if (row < rows && mask(row) != 0) selected |= 1U << i;
    }
    // The threads of a warp each find their next row, and then visit those rows together.
    for (int i = 0; selected >> i != 0; ++i) {
      while ((selected >> i & 1U) == 0) ++i;
      f(first + std::int64_t{i} * lanes);
    }
  }

  /// The host skips this many flags with one test.
  static constexpr int group_size = 8;

  /// Whether the group of flags from `first` on is certainly all zero.
  KOKKOS_INLINE_FUNCTION bool selects_none(std::int64_t first) const {
    if (mask.stride(0) != 1) return false;
    std::uint64_t words[sizeof(typename Mask::value_type) * group_size / sizeof(std::uint64_t)];
    memcpy(words, mask.data() + first, sizeof(words));
    std::uint64_t any = 0;
    for (const std::uint64_t word : words) any |= word;
    return any == 0;
  }

  Mask mask;
};

/// Some rows of a matrix, and where their diagonals are. `masked_rows`, `listed_rows` and
/// `all_rows` return one.
template <class Rows, class Diagonal = ShiftedDiagonal>
struct Selection {
  /// The same rows, where the diagonal of row i is in column i + `offset`.
  Selection<Rows> diagonal_offset(std::int64_t offset) const {
    constexpr std::int64_t beyond_any_matrix = INT64_MAX / 2;
    return {rows, {std::clamp(offset, -beyond_any_matrix, beyond_any_matrix), true}};
  }

  /// The same rows, where the diagonal of row i is in column `columns(i)`. `columns` is a rank-1
  /// Kokkos View of integers, with one element for each row of the matrix.
  template <class Columns>
  Selection<Rows, ListedDiagonal<Columns>> diagonal_columns(const Columns& columns) const {
    static_assert(Columns::rank == 1 && std::is_integral_v<typename Columns::value_type>,
                  "stridefill: the diagonal's columns are a rank-1 View of integers");
    return {rows, {columns}};
  }

  /// The length of the mask or list.
  std::int64_t size() const { return rows.size(); }
  bool has_main_diagonal() const { return diagonal.is_main(); }

  template <bool OnHost>
  std::int64_t items() const {
    return rows.template items<OnHost>();
  }
  template <bool OnHost, class P, class F>
  KOKKOS_INLINE_FUNCTION void for_each_span(std::int64_t item, const P& pattern, const F& f) const {
    rows.template visit<OnHost>(item, [&](std::int64_t row) { f(pattern.span(row, diagonal)); });
  }

  Rows rows;
  Diagonal diagonal;
};

/// A row whose diagonal has been found, in this column.
struct FoundRow {
  Span span;
  std::int64_t column;
};

/// Rows whose entries have been found already. A row that has been sorted since has its diagonal
/// elsewhere, so the column is read again at each use.
template <class MemorySpace>
struct FoundRows {
  std::int64_t size() const { return static_cast<std::int64_t>(spans.extent(0)); }
  bool has_main_diagonal() const { return is_main; }

  template <bool OnHost>
  std::int64_t items() const {
    return size();
  }
  template <bool OnHost, class P, class F>
  KOKKOS_INLINE_FUNCTION void for_each_span(std::int64_t item, const P& pattern, const F& f) const {
    FoundRow found = spans(item);
    if (pattern.column_at(found.span.diagonal) != found.column) {
      found.span.diagonal = pattern.find(found.span, found.column);
    }
    f(found.span);
  }

  Kokkos::View<FoundRow*, MemorySpace> spans;
  bool is_main = true;
};

template <class Rows>
inline constexpr bool is_masked = false;
template <class Mask, class Diagonal>
inline constexpr bool is_masked<Selection<MaskedRows<Mask>, Diagonal>> = true;

template <class Rows>
inline constexpr bool is_listed = false;
template <class List, class Diagonal>
inline constexpr bool is_listed<Selection<ListedRows<List>, Diagonal>> = true;

}  // namespace stridefill::sparse::detail
