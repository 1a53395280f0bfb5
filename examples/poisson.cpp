// Solves -laplace(u) = f on the unit square, with u given on the boundary. The matrix is assembled
// without regard to the boundary; stridefill then pins those rows and keeps it symmetric, so that
// conjugate gradients apply. The error against the exact solution must fall as h squared.

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosSparse_spmv.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <vector>

#include <stridefill/sparse.hpp>

namespace sf = stridefill;

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Matrix = KokkosSparse::CrsMatrix<double, int, Space::device_type, void, std::size_t>;
using Vector = Kokkos::View<double*, Kokkos::LayoutLeft, Space::device_type>;

double exact(double x, double y) { return std::exp(x) * std::sin(2 * y); }
double source(double x, double y) { return 3 * exact(x, y); }

template <class View, class T>
View to_device(const std::vector<T>& values) {
  View view("poisson", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

/// The five-point stencil on n by n nodes, times h squared.
Matrix laplacian(int n) {
  std::vector<std::size_t> row_map = {0};
  std::vector<int> columns;
  std::vector<double> values;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      const auto add = [&](int row, int column, double value) {
        if (row < 0 || row >= n || column < 0 || column >= n) return;
        columns.push_back(row * n + column);
        values.push_back(value);
      };
      add(i - 1, j, -1);
      add(i, j - 1, -1);
      add(i, j, 4);
      add(i, j + 1, -1);
      add(i + 1, j, -1);
      row_map.push_back(columns.size());
    }
  }
  return {"laplacian",
          n * n,
          n * n,
          values.size(),
          to_device<Matrix::values_type>(values),
          to_device<Matrix::row_map_type::non_const_type>(row_map),
          to_device<Matrix::index_type>(columns)};
}

Vector conjugate_gradients(const Matrix& a, const Vector& b) {
  const std::size_t size = b.size();
  Vector x("x", size), r("r", size), p("p", size), ap("ap", size);
  Kokkos::deep_copy(r, b);
  Kokkos::deep_copy(p, b);
  double rr = KokkosBlas::dot(r, r);
  const double small_enough = 1e-24 * rr;
  for (std::size_t step = 0; step < size && rr > small_enough; ++step) {
    KokkosSparse::spmv("N", 1.0, a, p, 0.0, ap);
    const double alpha = rr / KokkosBlas::dot(p, ap);
    KokkosBlas::axpby(alpha, p, 1.0, x);
    KokkosBlas::axpby(-alpha, ap, 1.0, r);
    const double previous = rr;
    rr = KokkosBlas::dot(r, r);
    KokkosBlas::axpby(1.0, r, rr / previous, p);
  }
  return x;
}

/// The largest error on a grid of `cells` by `cells` cells.
double solve(int cells) {
  const int n = cells + 1;
  const double h = 1.0 / cells;
  std::vector<double> solution;
  std::vector<double> load;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      solution.push_back(exact(i * h, j * h));
      load.push_back(h * h * source(i * h, j * h));
    }
  }
  const Space space;
  const Matrix a = laplacian(n);
  const auto b = to_device<Vector>(load);
  const auto prescribed = to_device<Vector>(solution);

  const auto side = static_cast<std::size_t>(n);
  const Kokkos::View<bool**, Kokkos::LayoutRight> grid("is_boundary", side, side);
  sf::fill_halo(space, grid, {1, 1}, true);
  const Kokkos::View<bool*> is_boundary(grid.data(), grid.size());
  sf::masked_copy(space, b, is_boundary, prescribed);
  sf::sparse::set_identity_symmetric(space, a, sf::sparse::masked_rows(is_boundary), b);

  const auto u =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), conjugate_gradients(a, b));
  double error = 0;
  for (std::size_t i = 0; i < solution.size(); ++i) {
    error = std::max(std::abs(u(i) - solution[i]), error);
  }
  std::cout << cells << " cells a side: largest error " << error << '\n';
  return error;
}

}  // namespace

int main(int argc, char** argv) {
  const sf::ScopeGuard guard(argc, argv);
  const double coarse = solve(16);
  const double fine = solve(32);
  const double order = std::log2(coarse / fine);
  std::cout << "order of convergence " << order << '\n';
  return fine < 1e-3 && std::abs(order - 2) < 0.1 ? 0 : 1;
}
