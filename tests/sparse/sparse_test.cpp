// stridefill::sparse on Kokkos's default execution space, against plain loops over a host copy.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include <stridefill/sparse.hpp>

#include "harness/refusal.hpp"

namespace stridefill::test {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using sparse::listed_rows;
using sparse::masked_rows;

template <class T, class From>
Kokkos::View<T*> to_device(const std::vector<From>& values) {
  Kokkos::View<T*> view("test", values.size());
  const auto host = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < values.size(); ++i) host(i) = static_cast<T>(values[i]);
  Kokkos::deep_copy(view, host);
  return view;
}

template <class Array>
std::vector<typename Array::value_type> to_host(const Array& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return {host.data(), host.data() + host.size()};
}

/// A matrix on the host. Its values are small integers, so that arithmetic on them is exact.
struct Crs {
  std::vector<std::size_t> row_map;
  std::vector<std::size_t> columns;
  std::vector<double> values;

  std::size_t rows() const { return row_map.size() - 1; }

  template <class Scalar = double, class Ordinal = int, class Offset = std::size_t>
  KokkosSparse::CrsMatrix<Scalar, Ordinal, Space::device_type, void, Offset> on_device(
      int extra_columns = 0) const {
    return {"test",
            static_cast<Ordinal>(rows()),
            static_cast<Ordinal>(rows()) + extra_columns,
            static_cast<Offset>(values.size()),
            to_device<Scalar>(values),
            to_device<Offset>(row_map),
            to_device<Ordinal>(columns)};
  }
};

/// Unsorted rows of 1 to 40 entries, each with its diagonal.
Crs random_matrix(std::size_t rows) {
  std::mt19937 random(7);
  Crs crs{{0}, {}, {}};
  std::vector<std::size_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t row = 0; row < rows; ++row) {
    std::shuffle(order.begin(), order.end(), random);
    const std::size_t length = 1 + random() % 40;
    std::iter_swap(std::find(order.begin(), order.end(), row), &order[random() % length]);
    for (std::size_t k = 0; k < length; ++k) {
      crs.columns.push_back(order[k]);
      crs.values.push_back(static_cast<double>(2 + random() % 9));
    }
    crs.row_map.push_back(crs.columns.size());
  }
  return crs;
}

std::vector<double> with_identity_rows(const Crs& crs, const std::vector<int>& mask) {
  std::vector<double> values = crs.values;
  for (std::size_t row = 0; row < crs.rows(); ++row) {
    for (std::size_t k = crs.row_map[row]; k < crs.row_map[row + 1] && mask[row] != 0; ++k) {
      values[k] = crs.columns[k] == row ? 1 : 0;
    }
  }
  return values;
}

struct CountVisit {
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t row) const { ++visits[row]; }
  int* visits;
};

class Sparse : public testing::Test {
 protected:
  Sparse() {
    for (std::size_t row = crs.rows(); row-- > 0;) {
      if (row % 3 != 0 && row % 7 != 0) continue;
      mask[row] = 256;
      list.push_back(row);
    }
    list.push_back(list.front());
  }

  /// Gives `check` a fresh matrix and the same rows in each of their forms.
  template <class Check>
  void for_each_selection(const Check& check) {
    check(crs.on_device(), masked_rows(to_device<int>(mask)));
    check(crs.on_device(), listed_rows(to_device<std::int64_t>(list)));
    const auto matrix = crs.on_device();
    check(matrix, sparse::checked_rows(space, matrix, masked_rows(to_device<int>(mask))));
    const auto other = crs.on_device();
    check(other, sparse::checked_rows(space, other, listed_rows(to_device<std::int64_t>(list))));
  }

  Space space;
  Crs crs = random_matrix(300);
  std::vector<int> mask = std::vector<int>(300);
  std::vector<std::size_t> list;
  /// Rows 1 and 3 lack a diagonal; row 3 is empty.
  Crs holed{{0, 2, 3, 5, 5}, {1, 0, 0, 3, 2}, {2, 3, 4, 5, 6}};
};

TEST_F(Sparse, WholeMatrixBecomesTheIdentityAndKeepsItsPattern) {
  const auto matrix = crs.on_device();
  sparse::set_identity(space, matrix);
  EXPECT_EQ(to_host(matrix.values), with_identity_rows(crs, std::vector<int>(300, 1)));
  EXPECT_EQ(to_host(matrix.graph.entries), to_host(to_device<int>(crs.columns)));
}

TEST_F(Sparse, OnlySelectedRowsChange) {
  for_each_selection([&](const auto& matrix, const auto& rows) {
    sparse::set_identity(space, matrix, rows);
    EXPECT_EQ(to_host(matrix.values), with_identity_rows(crs, mask));
  });
}

TEST_F(Sparse, SymmetricFormMovesColumnsToTheRightHandSide) {
  std::vector<double> given(crs.rows());
  std::iota(given.begin(), given.end(), -100);
  std::vector<double> values = with_identity_rows(crs, mask);
  std::vector<double> moved = given;
  for (std::size_t row = 0; row < crs.rows(); ++row) {
    for (std::size_t k = crs.row_map[row]; k < crs.row_map[row + 1]; ++k) {
      if (mask[row] != 0 || mask[crs.columns[k]] == 0) continue;
      moved[row] -= values[k] * given[crs.columns[k]];
      values[k] = 0;
    }
  }
  for_each_selection([&](const auto& matrix, const auto& rows) {
    const auto rhs = to_device<double>(given);
    sparse::set_identity_symmetric(space, matrix, rows, rhs);
    EXPECT_EQ(to_host(matrix.values), values);
    EXPECT_EQ(to_host(rhs), moved);
  });
  for_each_selection([&](const auto& matrix, const auto& rows) {
    sparse::set_identity_symmetric(space, matrix, rows);
    EXPECT_EQ(to_host(matrix.values), values);
  });
}

TEST_F(Sparse, DiagonalHasAnyValueAndTheRightHandSideIsScaledToMatch) {
  std::vector<double> given(crs.rows());
  std::iota(given.begin(), given.end(), -100);
  for (const double diagonal : {1e6, 0.0}) {
    // What a diagonal of 1 leaves, with each selected equation multiplied through.
    const auto scaled = [&](std::vector<double> values, std::vector<double> rhs) {
      for (std::size_t row = 0; row < crs.rows(); ++row) {
        if (mask[row] == 0) continue;
        rhs[row] *= diagonal;
        for (auto k = crs.row_map[row]; k < crs.row_map[row + 1]; ++k) values[k] *= diagonal;
      }
      return std::pair(values, rhs);
    };
    const auto rows_only = scaled(with_identity_rows(crs, mask), given);
    for_each_selection([&](const auto& matrix, const auto& rows) {
      sparse::set_identity(space, matrix, rows, diagonal);
      EXPECT_EQ(to_host(matrix.values), rows_only.first);
    });
    for_each_selection([&](const auto& matrix, const auto& rows) {
      const auto rhs = to_device<double>(given);
      sparse::set_identity(space, matrix, rows, rhs, diagonal);
      EXPECT_EQ(std::pair(to_host(matrix.values), to_host(rhs)), rows_only);
    });

    const auto unit = crs.on_device();
    const auto unit_rhs = to_device<double>(given);
    sparse::set_identity_symmetric(space, unit, masked_rows(to_device<int>(mask)), unit_rhs);
    const auto symmetric = scaled(to_host(unit.values), to_host(unit_rhs));
    for_each_selection([&](const auto& matrix, const auto& rows) {
      const auto rhs = to_device<double>(given);
      sparse::set_identity_symmetric(space, matrix, rows, rhs, diagonal);
      EXPECT_EQ(std::pair(to_host(matrix.values), to_host(rhs)), symmetric);
    });
    for_each_selection([&](const auto& matrix, const auto& rows) {
      sparse::set_identity_symmetric(space, matrix, rows, diagonal);
      EXPECT_EQ(to_host(matrix.values), symmetric.first);
    });
  }
}

TEST_F(Sparse, DiagonalOfZeroNeedsNoStoredEntry) {
  const auto matrix = holed.on_device();
  const auto rows = [](std::vector<std::int64_t> numbers) {
    return listed_rows(to_device<std::int64_t>(numbers));
  };
  EXPECT_REFUSED(sparse::set_identity(space, matrix, rows({1, 4}), 0), "row 4 of a matrix");
  EXPECT_EQ(to_host(matrix.values), holed.values);
  sparse::set_identity(space, matrix, rows({1, 3}), 0);
  EXPECT_EQ(to_host(matrix.values), (std::vector<double>{2, 3, 0, 5, 6}));
}

TEST_F(Sparse, CallerNamesTheDiagonalOfOneRanksPart) {
  // Global rows 5 and 6, with the global columns 4, 5 and 6 numbered 0, 1 and 2.
  const Crs part{{0, 3, 5}, {0, 1, 2, 1, 2}, {2, 3, 4, 5, 6}};
  const auto after = [&](const auto& rows) {
    const auto matrix = part.on_device(1);
    sparse::set_identity(space, matrix, rows);
    const auto checked_once = part.on_device(1);
    sparse::set_identity(space, checked_once, sparse::checked_rows(space, checked_once, rows));
    EXPECT_EQ(to_host(checked_once.values), to_host(matrix.values));
    return to_host(matrix.values);
  };
  using Values = std::vector<double>;
  const auto first = masked_rows(to_device<int>(std::vector<int>{1, 0}));
  const auto columns = to_device<int>(std::vector<int>{1, 2});
  EXPECT_REFUSED(after(first), "2 by 3 is not square", "diagonal_offset(0)");
  EXPECT_EQ(after(first.diagonal_offset(0)), (Values{1, 0, 0, 5, 6}));
  EXPECT_EQ(after(first.diagonal_offset(1)), (Values{0, 1, 0, 5, 6}));
  EXPECT_EQ(after(first.diagonal_columns(columns)), (Values{0, 1, 0, 5, 6}));
  EXPECT_EQ(after(sparse::all_rows(part.on_device()).diagonal_offset(1)), (Values{0, 1, 0, 0, 1}));
  EXPECT_REFUSED(after(first.diagonal_offset(3)), "add (0, 3)");
  EXPECT_REFUSED(after(first.diagonal_offset(INT64_MAX)), "row 0 has no stored");
  EXPECT_REFUSED(after(first.diagonal_columns(to_device<int>(std::vector<int>{7, 2}))), "row 0");
  EXPECT_REFUSED(after(first.diagonal_columns(to_device<int>(std::vector<int>{1}))),
                 "diagonal_columns of length 1");
}

TEST_F(Sparse, AMatrixThatIsNotSquareNeedsItsDiagonalNamedInEveryForm) {
  const Crs part{{0, 3, 5}, {0, 1, 2, 1, 2}, {2, 3, 4, 5, 6}};
  const auto matrix = part.on_device(1);
  const auto rows = listed_rows(to_device<int>(std::vector<int>{0}));
  const auto rhs = to_device<double>(std::vector<int>{7, 8});
  EXPECT_REFUSED(sparse::set_identity(space, matrix), "not square");
  EXPECT_REFUSED(sparse::set_identity(space, matrix, rows, rhs, 2.0), "not square");
  EXPECT_REFUSED(sparse::checked_rows(space, matrix, rows), "not square");
  EXPECT_EQ(to_host(matrix.values), part.values);
  EXPECT_EQ(to_host(rhs), (std::vector<double>{7, 8}));
  sparse::set_identity(space, matrix, rows, 0.0);  // A row of zeros has no diagonal.
  EXPECT_EQ(to_host(matrix.values), (std::vector<double>{0, 0, 0, 5, 6}));
}

TEST_F(Sparse, CheckedRowsFindTheirDiagonalsAfterTheGraphIsSorted) {
  const auto matrix = crs.on_device();
  const auto rows = sparse::checked_rows(space, matrix, masked_rows(to_device<int>(mask)));
  Crs sorted = crs;
  for (std::size_t row = 0; row < crs.rows(); ++row) {
    std::sort(&sorted.columns[crs.row_map[row]], sorted.columns.data() + crs.row_map[row + 1]);
  }
  Kokkos::deep_copy(matrix.graph.entries, to_device<int>(sorted.columns));
  sparse::set_identity(space, matrix, rows);
  EXPECT_EQ(to_host(matrix.values), with_identity_rows(sorted, mask));
}

TEST_F(Sparse, SymmetricFormRefusesADiagonalThatWasMoved) {
  const Crs full{{0, 2, 4}, {0, 1, 0, 1}, {2, 3, 4, 5}};
  const auto matrix = full.on_device();
  const auto rows = masked_rows(to_device<int>(std::vector<int>{1, 0})).diagonal_offset(1);
  EXPECT_REFUSED(sparse::set_identity_symmetric(space, matrix, rows), "in column i");
  EXPECT_REFUSED(
      sparse::set_identity_symmetric(space, matrix, sparse::checked_rows(space, matrix, rows)),
      "in column i");
  EXPECT_EQ(to_host(matrix.values), full.values);
}

TEST_F(Sparse, LongMasksOfAnyDensityAndStrideSelectExactlyTheirRows) {
  constexpr std::size_t rows = 4500;
  Crs diagonal{std::vector<std::size_t>(rows + 1), std::vector<std::size_t>(rows),
               std::vector<double>(rows, 5)};
  std::iota(diagonal.row_map.begin(), diagonal.row_map.end(), 0);
  std::iota(diagonal.columns.begin(), diagonal.columns.end(), 0);
  std::mt19937 random(3);
  for (const unsigned one_in : {1U, 2U, 100U}) {
    std::vector<int> flags(rows);
    std::vector<int> pairs(2 * rows);
    for (std::size_t row = 0; row < rows; ++row) {
      flags[row] = random() % one_in == 0 || row + 1 == rows ? 1 : 0;
      pairs[2 * row] = flags[row];
    }
    const auto check = [&](const auto& selector) {
      const auto matrix = diagonal.on_device();
      sparse::set_identity(space, matrix, masked_rows(selector));
      EXPECT_EQ(to_host(matrix.values), with_identity_rows(diagonal, flags));
    };
    check(to_device<bool>(flags));
    check(to_device<int>(flags));
    const auto storage = to_device<int>(pairs);
    check(Kokkos::View<int*, Kokkos::LayoutStride>(storage.data(), Kokkos::LayoutStride(rows, 2)));

    // The GPU's division of the mask, followed on the host.
    const Kokkos::View<int*, Kokkos::HostSpace> on_host(flags.data(), rows);
    const auto selection = masked_rows(on_host).rows;
    std::vector<int> visits(rows);
    for (std::int64_t item = 0; item < selection.items<false>(); ++item) {
      selection.visit<false>(item, CountVisit{visits.data()});
    }
    EXPECT_EQ(visits, flags);
  }
}

TEST_F(Sparse, OtherScalarOrdinalAndOffsetTypesWork) {
  using Complex = Kokkos::complex<double>;
  const auto matrix = crs.on_device<Complex, std::int64_t, int>(5);
  sparse::set_identity(space, matrix, masked_rows(to_device<bool>(mask)).diagonal_offset(0));
  EXPECT_EQ(to_host(matrix.values), to_host(to_device<Complex>(with_identity_rows(crs, mask))));
}

TEST_F(Sparse, RepeatedDiagonalEntriesSumToOne) {
  const auto matrix = Crs{{0, 3}, {0, 0, 0}, {5, 6, 7}}.on_device();
  sparse::set_identity(space, matrix);
  EXPECT_EQ(to_host(matrix.values), (std::vector<double>{1, 0, 0}));
}

TEST_F(Sparse, NothingSelectedChangesNothing) {
  const auto matrix = holed.on_device();
  const auto none = listed_rows(Kokkos::View<std::int64_t*>());
  sparse::set_identity(space, matrix, none);
  sparse::set_identity_symmetric(space, matrix, none);
  sparse::set_identity(space, matrix, sparse::checked_rows(space, matrix, none));
  sparse::set_identity(space, decltype(matrix)());
  EXPECT_EQ(to_host(matrix.values), holed.values);
}

TEST_F(Sparse, MissingDiagonalIsReportedBeforeAnythingChanges) {
  const auto matrix = holed.on_device();
  const auto rhs = to_device<double>(std::vector<int>{1, 2, 3, 4});
  const auto rows = masked_rows(to_device<int>(std::vector<int>{1, 0, 1, 1}));
  EXPECT_REFUSED(sparse::set_identity(space, matrix), "row 1 has no stored diagonal");
  EXPECT_REFUSED(sparse::set_identity(space, matrix, rows), "row 3 has no stored");
  EXPECT_REFUSED(sparse::set_identity_symmetric(space, matrix, rows, rhs), "row 3");
  EXPECT_REFUSED(sparse::checked_rows(space, matrix, rows), "row 3");
  EXPECT_EQ(to_host(matrix.values), holed.values);
  EXPECT_EQ(to_host(rhs), (std::vector<double>{1, 2, 3, 4}));
}

TEST_F(Sparse, UnselectedRowsNeedNoDiagonal) {
  const auto matrix = holed.on_device();
  sparse::set_identity(space, matrix, listed_rows(to_device<unsigned>(std::vector<int>{2, 0})));
  EXPECT_EQ(to_host(matrix.values), (std::vector<double>{0, 1, 4, 0, 1}));
}

TEST_F(Sparse, RowsThatDoNotSuitTheMatrixAreRefused) {
  const auto matrix = crs.on_device();
  const auto rows = masked_rows(to_device<int>(mask));
  for (const std::int64_t row : {std::int64_t{-1}, std::int64_t{300}, INT64_MAX, INT64_MIN}) {
    const auto outside = listed_rows(to_device<std::int64_t>(std::vector<std::int64_t>{0, row}));
    EXPECT_REFUSED(sparse::set_identity(space, matrix, outside), "of 300 rows");
  }
  const Kokkos::View<int*> short_mask("mask", 299);
  EXPECT_REFUSED(sparse::set_identity(space, matrix, masked_rows(short_mask)),
                 "mask of length 299");
  const Kokkos::View<double*> long_rhs("rhs", 301);
  EXPECT_REFUSED(sparse::set_identity_symmetric(space, matrix, rows, long_rhs),
                 "right-hand side of length 301");
  EXPECT_REFUSED(sparse::set_identity_symmetric(space, crs.on_device(1), rows), "300 by 301");
  const auto foreign = sparse::checked_rows(space, crs.on_device(), rows);
  EXPECT_REFUSED(sparse::set_identity(space, matrix, foreign), "another pattern");
  EXPECT_EQ(to_host(matrix.values), crs.values);
}

TEST_F(Sparse, CheckedRowsServeEveryMatrixOfTheGraph) {
  auto matrix = crs.on_device();
  const auto selection = to_device<int>(mask);
  const sparse::CheckedRows<decltype(matrix)> rows =
      sparse::checked_rows(space, matrix, masked_rows(selection));
  Kokkos::deep_copy(selection, 0);
  matrix.values = to_device<double>(crs.values);
  sparse::set_identity(space, matrix, rows);
  EXPECT_EQ(rows.size(), static_cast<std::int64_t>(list.size()) - 1);
  EXPECT_EQ(to_host(matrix.values), with_identity_rows(crs, mask));
}

}  // namespace
}  // namespace stridefill::test
