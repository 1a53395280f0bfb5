// Heat spreads through a ring of triangles, by linear finite elements. Each rank has some of the
// triangles, and owns some of the nodes; the other nodes of its triangles are its ghosts. A step
// assembles each triangle's flow into its nodes, ghosts too, adds the ghosts into their owners, and
// sends the new temperatures back out. It needs neither Kokkos nor OpenCL.
// The first rank then solves the problem alone: the two answers must agree, and no heat may be
// lost.
//
//     mpirun -n 5 unstructured

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <map>
#include <set>
#include <vector>

#include <stridefill/mpi.hpp>

namespace sf = stridefill;

namespace {

constexpr int circles = 9;
constexpr int spokes = 60;
constexpr int node_count = circles * spokes;
constexpr int steps = 300;
constexpr double time_step = 1e-3;

using Triangle = std::array<int, 3>;

std::array<double, 2> position_of(int node) {
  const int spoke = node / circles;
  const double radius = 1 + (node % circles) / (circles - 1.0);
  const double angle = 2 * std::acos(-1.0) * spoke / spokes;
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

/// The whole mesh. A real code would read only its own part.
std::vector<Triangle> all_triangles() {
  std::vector<Triangle> triangles;
  for (int node = 0; node < node_count; ++node) {
    if (node % circles == circles - 1) continue;
    const int beside = (node + circles) % node_count;
    triangles.push_back({node, node + 1, beside});
    triangles.push_back({node + 1, beside + 1, beside});
  }
  return triangles;
}

/// One rank's triangles. Its nodes have local numbers: first those that it owns, then its ghosts.
struct Part {
  Part(int rank, int ranks) {
    const auto owner_of = [&](int node) { return node * ranks / node_count; };
    std::map<int, int> local;
    const auto number = [&](int node) {
      const auto [entry, is_new] = local.emplace(node, static_cast<int>(nodes.size()));
      if (is_new) nodes.push_back(node);
      return entry->second;
    };
    for (int node = 0; node < node_count; ++node) {
      if (owner_of(node) == rank) number(node);
    }
    owned = nodes.size();

    // For each pair of ranks, both list the nodes that one borrows from the other in the same
    // order.
    std::set<std::array<int, 2>> listed;
    for (const Triangle& triangle : all_triangles()) {
      const int user = owner_of(triangle[0]);
      if (user == rank)
        triangles.push_back({number(triangle[0]), number(triangle[1]), number(triangle[2])});
      for (const int node : triangle) {
        if (owner_of(node) == user || !listed.insert({user, node}).second) continue;
        if (owner_of(node) == rank) lists.send(user, {number(node)});
        if (user == rank) lists.receive(owner_of(node), {number(node)});
      }
    }
  }

  std::vector<int> nodes;  ///< The global number of each.
  std::size_t owned = 0;
  std::vector<Triangle> triangles;
  sf::HaloLists lists;
};

/// Adds each triangle's share to the mass of its nodes, and to the heat that flows into them.
void assemble(const Part& part, const std::vector<double>& temperature, std::vector<double>& mass,
              std::vector<double>& flow) {
  for (const Triangle& triangle : part.triangles) {
    std::size_t at[3];
    std::array<double, 2> edges[3];  // Each lies opposite the corner of its number.
    for (std::size_t i = 0; i < 3; ++i) at[i] = static_cast<std::size_t>(triangle[i]);
    for (std::size_t i = 0; i < 3; ++i) {
      const auto from = position_of(part.nodes[at[(i + 1) % 3]]);
      const auto to = position_of(part.nodes[at[(i + 2) % 3]]);
      edges[i] = {to[0] - from[0], to[1] - from[1]};
    }
    const double area = std::abs(edges[0][0] * edges[1][1] - edges[0][1] * edges[1][0]) / 2;
    for (std::size_t i = 0; i < 3; ++i) {
      mass[at[i]] += area / 3;
      for (std::size_t j = 0; j < 3; ++j) {
        const double stiffness =
            (edges[i][0] * edges[j][0] + edges[i][1] * edges[j][1]) / (4 * area);
        flow[at[i]] -= stiffness * temperature[at[j]];
      }
    }
  }
}

struct Solution {
  std::vector<double> temperature = std::vector<double>(node_count);
  double heat_gained = 0;
};

Solution solve(MPI_Comm comm) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  const Part part(rank, ranks);
  sf::HaloExchange halos(sf::host_queue(), comm);
  const sf::ConnectedLists nodes = halos.connect(part.lists);
  const auto halo = [&](std::vector<double>& values) {
    return sf::Halo(sf::view(values.data(), {values.size()}), nodes);
  };

  Solution solution;
  std::vector<double> temperature(part.nodes.size());
  for (std::size_t i = 0; i < part.owned; ++i)
    temperature[i] = position_of(part.nodes[i])[0] > 0.7 ? 100 : 0;
  for (int step = 0; step < steps; ++step) {
    halos.run(halo(temperature));
    std::vector<double> mass(part.nodes.size());
    std::vector<double> flow(part.nodes.size());
    assemble(part, temperature, mass, flow);
    halos.reduce({halo(mass), halo(flow)});
    for (std::size_t i = 0; i < part.owned; ++i) {
      temperature[i] += time_step * flow[i] / mass[i];
      solution.heat_gained += time_step * flow[i];
    }
  }

  for (std::size_t i = 0; i < part.owned; ++i) {
    solution.temperature[static_cast<std::size_t>(part.nodes[i])] = temperature[i];
  }
  MPI_Allreduce(MPI_IN_PLACE, solution.temperature.data(), node_count, MPI_DOUBLE, MPI_SUM, comm);
  MPI_Allreduce(MPI_IN_PLACE, &solution.heat_gained, 1, MPI_DOUBLE, MPI_SUM, comm);
  return solution;
}

bool run() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const Solution together = solve(MPI_COMM_WORLD);
  if (rank != 0) return true;

  // The ranks add a node's shares in another order than one rank does, so the last bits differ.
  const std::vector<double> alone = solve(MPI_COMM_SELF).temperature;
  double difference = 0;
  for (std::size_t i = 0; i < alone.size(); ++i) {
    difference = std::max(difference, std::abs(alone[i] - together.temperature[i]));
  }
  const double warmest = *std::max_element(alone.begin(), alone.end());
  std::cout << "warmest " << warmest << "; differs from one rank by " << difference
            << "; heat gained " << together.heat_gained << '\n';
  return difference < 1e-10 && std::abs(together.heat_gained) < 1e-9 && warmest > 50 &&
         warmest < 100;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const bool succeeded = run();
  MPI_Finalize();
  return succeeded ? 0 : 1;
}
