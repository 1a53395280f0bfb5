// The lid-driven cavity at a Reynolds number of 100: a unit square of fluid whose top wall slides
// to the right. The grid is staggered, the differences are central, and artificial compressibility
// marches the flow to its steady state. Every wall is a rule, so the kernels know no boundary.
// The velocities on the two centre lines must agree with a published table.
//
//     cavity [PICTURE.ppm]

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include <stridefill/kokkos.hpp>
#include <stridefill/range.hpp>

namespace sf = stridefill;

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Field = Kokkos::View<double**>;

constexpr int n = 64;  // Cells along a side. They count from 1.
constexpr double h = 1.0 / n;
constexpr double viscosity = 0.01;
constexpr double dt = 0.004;
constexpr int steps = 8000;
/// In units of the lid's speed.
constexpr double tolerance = 0.01;

struct Sample {
  int point;  ///< Of 128 intervals.
  double velocity;
};

// Tables I and II of U. Ghia, K. N. Ghia and C. T. Shin, "High-Re solutions for incompressible flow
// using the Navier-Stokes equations and a multigrid method", J. Comput. Phys. 48 (1982) 387-411.
constexpr Sample u_on_vertical[] = {{7, -0.03717},  {8, -0.04192},  {9, -0.04775},  {13, -0.06434},
                                    {22, -0.10150}, {36, -0.15662}, {58, -0.21090}, {64, -0.20581},
                                    {79, -0.13641}, {94, 0.00332},  {109, 0.23151}, {122, 0.68717},
                                    {123, 0.73722}, {124, 0.78871}, {125, 0.84123}};
constexpr Sample v_on_horizontal[] = {
    {8, 0.09233},    {9, 0.10091},    {10, 0.10890},   {12, 0.12317},   {20, 0.16077},
    {29, 0.17507},   {30, 0.17527},   {64, 0.05454},   {103, -0.24533}, {110, -0.22445},
    {116, -0.16914}, {121, -0.10313}, {122, -0.08864}, {123, -0.07391}, {124, -0.05906}};

/// The next value of the velocity `a` on the face after cell `i` along its own axis, in row `j`.
/// `b` is the other velocity. Both are functions of (i, j), as is the pressure.
template <class A, class B, class P>
KOKKOS_INLINE_FUNCTION double advanced(const A& a, const B& b, const P& p, int i, int j) {
  const auto along = [&](int k) { return (a(k, j) + a(k + 1, j)) * (a(k, j) + a(k + 1, j)); };
  const auto across = [&](int k) { return (a(i, k) + a(i, k + 1)) * (b(i, k) + b(i + 1, k)); };
  const double carried = (along(i) - along(i - 1) + across(j) - across(j - 1)) / 4;
  const double curvature = a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1) - 4 * a(i, j);
  return a(i, j) + dt / h * (viscosity / h * curvature - carried - (p(i + 1, j) - p(i, j)));
}

struct Transposed {
  KOKKOS_FUNCTION double operator()(int i, int j) const { return field(j, i); }
  const Field& field;
};

/// Leaves the steady velocities in `u(x, y)` and `v(x, y)`.
void solve(Field& u, Field& v) {
  // Across a wall, the face on the wall is the ghost, and nothing flows through it. Along a wall,
  // the ghost lies half a cell outside, and gives the wall its speed.
  const auto closed = sf::Side::constant(0);
  const auto at_rest = sf::Side::dirichlet(0);
  const auto u_walls =
      sf::Boundary().both(0, closed).low(1, at_rest).high(1, sf::Side::dirichlet(1));
  const auto v_walls = sf::Boundary().both(0, at_rest).both(1, closed);

  const Space space;
  Field next_u("u", u.extent(0), u.extent(1));
  Field next_v("v", v.extent(0), v.extent(1));
  const Field p("p", n + 1, n + 1);
  const Kokkos::RangePolicy<Space, int> cells(space, 0, n * n);
  for (int step = 0; step < steps; ++step) {
    Kokkos::parallel_for(
        "momentum", cells, KOKKOS_LAMBDA(int cell) {
          const int i = 1 + cell / n;
          const int j = 1 + cell % n;
          if (i < n) next_u(i, j) = advanced(u, v, p, i, j);
          if (j < n) next_v(i, j) = advanced(Transposed{v}, Transposed{u}, Transposed{p}, j, i);
        });
    std::swap(u, next_u);
    std::swap(v, next_v);
    sf::fill_halo(space, u, {1, 1}, u_walls);
    sf::fill_halo(space, v, {1, 1}, v_walls);
    Kokkos::parallel_for(
        "pressure", cells, KOKKOS_LAMBDA(int cell) {
          const int i = 1 + cell / n;
          const int j = 1 + cell % n;
          p(i, j) -= dt / h * (u(i, j) - u(i - 1, j) + v(i, j) - v(i, j - 1));
        });
  }
}

/// The largest difference from a table, of a line of cells with its two ghosts.
template <std::size_t Count>
double worst_error(const sf::View<double>& cells, const Sample (&table)[Count]) {
  std::vector<double> line(n + 2);
  sf::download(Space(), line, cells);
  double worst = 0;
  for (const Sample& sample : table) {
    const double place = sample.point * n / 128.0 + 0.5;
    const auto cell = static_cast<std::size_t>(place);
    const double found = line[cell] + (place - std::floor(place)) * (line[cell + 1] - line[cell]);
    const double error = std::abs(found - sample.velocity);
    if (!(error <= worst)) worst = error;
  }
  return worst;
}

/// Writes a PPM image of the stream function: the flow runs along the edges between its bands.
bool draw(const Field& u, const std::string& path) {
  constexpr int zoom = 6;
  const auto host_u = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), u);
  const Kokkos::View<double**, Kokkos::HostSpace> psi("stream function", n + 1, n + 1);
  for (int i = 0; i <= n; ++i) {
    for (int j = 1; j <= n; ++j) psi(i, j) = psi(i, j - 1) - host_u(i, j) * h;
  }
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << n * zoom << ' ' << n * zoom << "\n255\n";
  for (int y = n * zoom - 1; y >= 0; --y) {
    for (int x = 0; x < n * zoom; ++x) {
      const auto between = [](int pixel, double low, double high) {
        return low + (high - low) * (pixel % zoom + 0.5) / zoom;
      };
      const auto in_row = [&](int j) { return between(x, psi(x / zoom, j), psi(x / zoom + 1, j)); };
      const double flow = between(y, in_row(y / zoom), in_row(y / zoom + 1));
      const double band = std::min(std::floor(std::sqrt(std::max(flow, 0.0)) * 40) / 12, 1.0);
      const double blue[] = {240 - 230 * band, 246 - 190 * band, 255 - 130 * band};
      const double orange[] = {240, 150, 60};  // The eddies that turn the other way.
      for (const double part : flow < 0 ? orange : blue) {
        file.put(static_cast<char>(static_cast<unsigned char>(part)));
      }
    }
  }
  file.close();
  if (!file) std::cerr << "cavity: cannot write " << path << '\n';
  return file.good();
}

}  // namespace

int main(int argc, char** argv) {
  const sf::ScopeGuard guard(argc, argv);
  Field u("u", n + 1, n + 2);
  Field v("v", n + 2, n + 1);
  solve(u, v);
  const double u_error = worst_error(sf::view(u).at(0, n / 2), u_on_vertical);
  const double v_error = worst_error(sf::view(v).at(1, n / 2), v_on_horizontal);
  std::cout << "On the centre lines, u is within " << u_error
            << " of Ghia, Ghia and Shin, and v within " << v_error << "; the tolerance is "
            << tolerance << '\n';
  const bool is_drawn = draw(u, argc > 1 ? argv[1] : "cavity.ppm");
  return is_drawn && u_error <= tolerance && v_error <= tolerance ? 0 : 1;
}
