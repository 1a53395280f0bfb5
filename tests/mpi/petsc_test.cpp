// The exchange gives the local arrays that PETSc's DMDA gives.

#include <petscdmda.h>

#include <numeric>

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

/// Runs the exchange on one of the DMDA's local arrays. Its axes are z, y, x and the channels.
void exchange_like(const Mesh& mesh, DM dm, MPI_Comm group, PetscScalar* local) {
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
  exchange.add(channels(view(local, extents)), low, high, rules);
  exchange.run();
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
  PetscInt first[3], count[3], first_ghost[3], extent[3];
  check(DMDAGetCorners(dm, first, first + 1, first + 2, count, count + 1, count + 2));
  check(DMDAGetGhostCorners(dm, first_ghost, first_ghost + 1, first_ghost + 2, extent, extent + 1,
                            extent + 2));
  check(VecGetArray(local, &values));
  for (PetscInt at = 0; at < size; ++at) {
    bool is_owned = true;
    PetscInt rest = at / mesh.channels;
    for (size_t i = 0; i < 3; ++i) {
      const PetscInt index = first_ghost[i] + rest % extent[i] - first[i];
      is_owned = is_owned && index >= 0 && index < count[i];
      rest /= extent[i];
    }
    values[at] = is_owned ? static_cast<PetscReal>(at * 100 + rank_in(group)) : -1;
  }
  std::vector<PetscScalar> ours(values, values + size);
  check(VecRestoreArray(local, &values));

  check(DMLocalToLocalBegin(dm, local, INSERT_VALUES, local));
  check(DMLocalToLocalEnd(dm, local, INSERT_VALUES, local));
  exchange_like(mesh, dm, group, ours.data());

  check(VecGetArray(local, &values));
  EXPECT_EQ(ours, std::vector<PetscScalar>(values, values + size)) << "seed " << seed;
  check(VecRestoreArray(local, &values));
  check(VecDestroy(&local));
  check(DMDestroy(&dm));
}

TEST(Petsc, TheExchangeGivesWhatDMLocalToLocalGives) {
  check(PetscInitializeNoArguments());
  on_every_count_of_ranks([](MPI_Comm group) {
    for (int number = 0; number < settings().random_problems; ++number) {
      compare_on(group, static_cast<unsigned>(100 * number + size_of(group)));
    }
  });
  check(PetscFinalize());
}

}  // namespace
}  // namespace stridefill::test
