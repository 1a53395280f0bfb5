// The exchange gives what PETSc's DMDA and PetscSF give, forwards and backwards.

#include <petscdmda.h>
#include <petscsf.h>

#include <algorithm>
#include <numeric>

#include "graph.hpp"
#include "harness/random.hpp"
#include "ranks.hpp"

namespace stridefill::test {
namespace {

using std::size_t;

void check(PetscErrorCode code) {
  if (code != 0) MPI_Abort(MPI_COMM_WORLD, 1);
}

/// A DMDA's arguments. Its lists are in PETSc's order: x, which is contiguous, then y and z.
struct Mesh {
  Mesh(int all_ranks, Random& random)
      : dimensions(random.index(3) + 1),
        channels(static_cast<PetscInt>(random.between(1, 3))),
        width(static_cast<PetscInt>(random.between(1, 2))),
        has_corners(!random.one_in(3)) {
    std::vector<int> shape(dimensions);
    MPI_Dims_create(all_ranks, static_cast<int>(dimensions), shape.data());
    random.shuffle(shape);
    for (size_t i = 0; i < dimensions; ++i) {
      ranks[i] = shape[i];
      // PETSc mirrors only in one or two dimensions, and without corners.
      const bool may_mirror = dimensions < 3 && !has_corners;
      walls[i] = may_mirror && random.one_in(3)
                     ? DM_BOUNDARY_MIRROR
                     : random.pick({DM_BOUNDARY_PERIODIC, DM_BOUNDARY_NONE, DM_BOUNDARY_GHOSTED});
      for (int block = 0; block < shape[i]; ++block) {
        interiors[i].push_back(width + static_cast<PetscInt>(random.between(1, 3)));
      }
    }
  }

  DM create(MPI_Comm group) const {
    PetscInt sizes[3] = {};
    for (size_t i = 0; i < 3; ++i) {
      sizes[i] = i < dimensions
                     ? std::accumulate(interiors[i].begin(), interiors[i].end(), PetscInt{0})
                     : 1;
    }
    DM dm = nullptr;
    check(DMDACreate(group, &dm));
    check(DMSetDimension(dm, static_cast<PetscInt>(dimensions)));
    check(DMDASetSizes(dm, sizes[0], sizes[1], sizes[2]));
    check(DMDASetNumProcs(dm, ranks[0], ranks[1], ranks[2]));
    check(DMDASetBoundaryType(dm, walls[0], walls[1], walls[2]));
    check(DMDASetDof(dm, channels));
    check(DMDASetStencilType(dm, has_corners ? DMDA_STENCIL_BOX : DMDA_STENCIL_STAR));
    check(DMDASetStencilWidth(dm, width));
    const auto list = [&](size_t i) { return i < dimensions ? interiors[i].data() : nullptr; };
    check(DMDASetOwnershipRanges(dm, list(0), list(1), list(2)));
    check(DMSetUp(dm));
    return dm;
  }

  size_t dimensions;
  PetscInt channels;
  PetscInt width;
  bool has_corners;
  PetscInt ranks[3] = {1, 1, 1};
  DMBoundaryType walls[3] = {DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE};
  std::vector<PetscInt> interiors[3];
};

/// Fills or reduces one of the DMDA's local arrays. Its axes are z, y, x and the channels.
void exchange_like(const Mesh& mesh, DM dm, MPI_Comm group, PetscScalar* local, bool reduces) {
  PetscInt first[3], count[3], first_ghost[3], extent[3];
  check(DMDAGetCorners(dm, first, first + 1, first + 2, count, count + 1, count + 2));
  check(DMDAGetGhostCorners(dm, first_ghost, first_ghost + 1, first_ghost + 2, extent, extent + 1,
                            extent + 2));
  std::vector<int> ranks, periodic;
  std::vector<PetscInt> extents, low, high;
  Boundary rules;
  if (!mesh.has_corners) rules.without_corners();
  for (size_t axis = 0; axis < mesh.dimensions; ++axis) {
    const size_t i = mesh.dimensions - 1 - axis;
    ranks.push_back(static_cast<int>(mesh.ranks[i]));
    periodic.push_back(mesh.walls[i] == DM_BOUNDARY_PERIODIC ? 1 : 0);
    extents.push_back(extent[i]);
    low.push_back(first[i] - first_ghost[i]);
    high.push_back(extent[i] - count[i] - low.back());
    if (mesh.walls[i] == DM_BOUNDARY_MIRROR) rules.both(static_cast<int>(axis), Side::reflect());
  }
  extents.push_back(mesh.channels);
  const Grid grid(ranks, periodic, group);
  HaloExchange exchange(host_queue(), grid);
  const Halo halo(channels(view(local, extents)), low, high, rules);
  reduces ? exchange.reduce(halo) : exchange.run(halo);
}

/// Whether an element of a local vector is no ghost.
bool is_owned(const Mesh& mesh, DM dm, PetscInt at) {
  PetscInt first[3], count[3], first_ghost[3], extent[3];
  check(DMDAGetCorners(dm, first, first + 1, first + 2, count, count + 1, count + 2));
  check(DMDAGetGhostCorners(dm, first_ghost, first_ghost + 1, first_ghost + 2, extent, extent + 1,
                            extent + 2));
  PetscInt rest = at / mesh.channels;
  for (size_t i = 0; i < 3; ++i) {
    const PetscInt index = first_ghost[i] + rest % extent[i] - first[i];
    if (index < 0 || index >= count[i]) return false;
    rest /= extent[i];
  }
  return true;
}

/// `local` is a scratch vector of the DMDA.
void compare_sums(const Mesh& mesh, DM dm, MPI_Comm group, Vec local, Random& random) {
  PetscInt size = 0;
  PetscScalar* values = nullptr;
  check(VecGetLocalSize(local, &size));
  check(VecGetArray(local, &values));
  for (PetscInt at = 0; at < size; ++at)
    values[at] = static_cast<PetscReal>(random.between(1, 999) + rank_in(group));
  std::vector<PetscScalar> ours(values, values + size);
  check(VecRestoreArray(local, &values));

  Vec global = nullptr;
  check(DMCreateGlobalVector(dm, &global));
  check(DMLocalToGlobal(dm, local, ADD_VALUES, global));
  exchange_like(mesh, dm, group, ours.data(), true);
  std::vector<PetscScalar> owned;
  for (PetscInt at = 0; at < size; ++at) {
    if (is_owned(mesh, dm, at)) owned.push_back(ours[static_cast<size_t>(at)]);
  }
  check(VecGetLocalSize(global, &size));
  check(VecGetArray(global, &values));
  EXPECT_EQ(owned, std::vector<PetscScalar>(values, values + size));
  check(VecRestoreArray(global, &values));
  check(VecDestroy(&global));
}

/// The same lists as a star forest, whose roots and leaves lie in one array.
void compare_with_star_forest(MPI_Comm group, std::uint64_t seed) {
  const Graph graph = random_graph(size_of(group), seed);
  const int rank = rank_in(group);
  std::vector<PetscInt> leaves;
  std::vector<PetscSFNode> roots;
  for (const Graph::Edge& edge : graph.edges) {
    for (size_t i = 0; edge.receiver == rank && i < edge.ghosts.size(); ++i) {
      leaves.push_back(edge.ghosts[i]);
      roots.push_back({edge.sender, edge.owned[i]});
    }
  }
  const int extent = graph.extents[static_cast<size_t>(rank)];
  PetscSF forest = nullptr;
  check(PetscSFCreate(group, &forest));
  check(PetscSFSetGraph(forest, extent, static_cast<PetscInt>(leaves.size()), leaves.data(),
                        PETSC_COPY_VALUES, roots.data(), PETSC_COPY_VALUES));
  HaloExchange halos(host_queue(), group);
  const ConnectedLists lists = halos.connect(graph.lists_of(rank));
  for (const bool reduces : {false, true}) {
    std::vector<double> ours(static_cast<size_t>(extent));
    std::iota(ours.begin(), ours.end(), 1000 * rank);
    const std::vector<double> before = ours;
    std::vector<double> theirs = ours;
    const Halo halo(view(ours.data(), {extent}), lists);
    if (reduces) {
      check(PetscSFReduceBegin(forest, MPI_DOUBLE, before.data(), theirs.data(), MPI_SUM));
      check(PetscSFReduceEnd(forest, MPI_DOUBLE, before.data(), theirs.data(), MPI_SUM));
      halos.reduce(halo);
    } else {
      check(PetscSFBcastBegin(forest, MPI_DOUBLE, before.data(), theirs.data(), MPI_REPLACE));
      check(PetscSFBcastEnd(forest, MPI_DOUBLE, before.data(), theirs.data(), MPI_REPLACE));
      halos.run(halo);
    }
    EXPECT_EQ(ours, theirs) << "seed " << seed;
  }
  check(PetscSFDestroy(&forest));
}

void compare_on(MPI_Comm group, std::uint64_t seed) {
  Random random(seed);
  const Mesh mesh(size_of(group), random);
  DM dm = mesh.create(group);
  Vec local = nullptr;
  PetscInt size = 0;
  PetscScalar* values = nullptr;
  check(DMCreateLocalVector(dm, &local));
  check(VecGetLocalSize(local, &size));

  // Each owned cell gets its own number, and each ghost -1.
  check(VecGetArray(local, &values));
  for (PetscInt at = 0; at < size; ++at) {
    values[at] = is_owned(mesh, dm, at) ? static_cast<PetscReal>(at * 100 + rank_in(group)) : -1;
  }
  std::vector<PetscScalar> ours(values, values + size);
  check(VecRestoreArray(local, &values));

  check(DMLocalToLocalBegin(dm, local, INSERT_VALUES, local));
  check(DMLocalToLocalEnd(dm, local, INSERT_VALUES, local));
  exchange_like(mesh, dm, group, ours.data(), false);

  check(VecGetArray(local, &values));
  EXPECT_EQ(ours, std::vector<PetscScalar>(values, values + size)) << "seed " << seed;
  check(VecRestoreArray(local, &values));
  // PETSc does not promise a sum through a mirror.
  if (std::count(mesh.walls, mesh.walls + 3, DM_BOUNDARY_MIRROR) == 0) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    compare_sums(mesh, dm, group, local, random);
  }
  check(VecDestroy(&local));
  check(DMDestroy(&dm));
}

TEST(Petsc, TheExchangeGivesWhatDMDAAndPetscSFGive) {
  check(PetscInitializeNoArguments());
  on_every_count_of_ranks([](MPI_Comm group) {
    for (int number = 0; number < settings().random_problems; ++number) {
      compare_on(group, static_cast<unsigned>(100 * number + size_of(group)));
      compare_with_star_forest(group, static_cast<unsigned>(100 * number + size_of(group)));
    }
  });
  check(PetscFinalize());
}

}  // namespace
}  // namespace stridefill::test
