// stridefill::sparse on Kokkos's default execution space, against plain loops over a host copy.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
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

TEST_F(Sparse, OtherScalarOrdinalAndOffsetTypesWork) {
  using Complex = Kokkos::complex<double>;
  const auto matrix = crs.on_device<Complex, std::int64_t, int>(5);
  sparse::set_identity(space, matrix, masked_rows(to_device<bool>(mask)));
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
