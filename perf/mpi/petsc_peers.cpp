#include <petscdmda.h>
#include <petscsf.h>

#include "contender.hpp"

namespace perf::exchange {
namespace {

using std::size_t;

void check(PetscErrorCode code) {
  if (code != 0) MPI_Abort(MPI_COMM_WORLD, 1);
}

/// Interleaved fields are one vector with five degrees of freedom. Others are a vector each.
class LocalVectors {
 public:
  explicit LocalVectors(const Grid& grid)
      : array_(grid.before()), vectors_(grid.is_interleaved ? 1 : fields) {
    const auto [along_z, along_y, along_x] = grid.ranks.counts;
    const int n = grid.interior;
    const int freedoms = grid.is_interleaved ? fields : 1;
    check(DMDACreate3d(grid.ranks.grid, DM_BOUNDARY_PERIODIC, DM_BOUNDARY_PERIODIC,
                       DM_BOUNDARY_PERIODIC, DMDA_STENCIL_BOX, PetscInt{n} * along_x,
                       PetscInt{n} * along_y, PetscInt{n} * along_z, along_x, along_y, along_z,
                       freedoms, width, nullptr, nullptr, nullptr, &dm_));
    check(DMSetUp(dm_));
    const size_t length = array_.size() / vectors_.size();
    for (size_t i = 0; i < vectors_.size(); ++i) {
      check(VecCreateSeqWithArray(PETSC_COMM_SELF, freedoms, static_cast<PetscInt>(length),
                                  &array_[i * length], &vectors_[i]));
      if (grid.reduces) check(DMCreateGlobalVector(dm_, &sums_.emplace_back()));
    }
  }

  LocalVectors(const LocalVectors&) = delete;
  LocalVectors& operator=(const LocalVectors&) = delete;

  ~LocalVectors() {
    for (Vec& vector : vectors_) check(VecDestroy(&vector));
    for (Vec& vector : sums_) check(VecDestroy(&vector));
    check(DMDestroy(&dm_));
  }

  void run() {
    for (size_t i = 0; i < vectors_.size(); ++i) {
      if (sums_.empty()) {
        check(DMLocalToLocalBegin(dm_, vectors_[i], INSERT_VALUES, vectors_[i]));
        check(DMLocalToLocalEnd(dm_, vectors_[i], INSERT_VALUES, vectors_[i]));
      } else {
        check(DMLocalToGlobal(dm_, vectors_[i], ADD_VALUES, sums_[i]));
      }
    }
  }

  std::vector<double> array() {
    for (size_t i = 0; i < sums_.size(); ++i)
      check(DMGlobalToLocal(dm_, sums_[i], INSERT_VALUES, vectors_[i]));
    return array_;
  }

 private:
  std::vector<double> array_;
  DM dm_ = nullptr;
  std::vector<Vec> vectors_;
  std::vector<Vec> sums_;  ///< The global vectors of a reduction.
};

/// The owned cells are its roots, and the ghosts its leaves.
class StarForest {
 public:
  explicit StarForest(const Mesh& mesh)
      : array_(mesh.before()),
        ghosts_(array_.data() + std::ptrdiff_t{mesh.owned} * mesh.values),
        reduces_(mesh.reduces) {
    std::vector<PetscSFNode> roots;
    for (const auto& [rank, link] : mesh.links) {
      for (const int owner : link.owners) roots.push_back({rank, owner});
    }
    check(PetscSFCreate(mesh.ranks.grid, &forest_));
    check(PetscSFSetGraph(forest_, mesh.owned, static_cast<PetscInt>(roots.size()), nullptr,
                          PETSC_COPY_VALUES, roots.data(), PETSC_COPY_VALUES));
    check(PetscSFSetUp(forest_));
    if (mesh.values == 1) return;
    MPI_Type_contiguous(mesh.values, MPI_DOUBLE, &cell_);
    MPI_Type_commit(&cell_);
  }

  StarForest(const StarForest&) = delete;
  StarForest& operator=(const StarForest&) = delete;

  ~StarForest() {
    check(PetscSFDestroy(&forest_));
    if (cell_ != MPI_DOUBLE) MPI_Type_free(&cell_);
  }

  void run() {
    if (reduces_) {
      check(PetscSFReduceBegin(forest_, cell_, ghosts_, array_.data(), MPI_SUM));
      check(PetscSFReduceEnd(forest_, cell_, ghosts_, array_.data(), MPI_SUM));
    } else {
      check(PetscSFBcastBegin(forest_, cell_, array_.data(), ghosts_, MPI_REPLACE));
      check(PetscSFBcastEnd(forest_, cell_, array_.data(), ghosts_, MPI_REPLACE));
    }
  }

  std::vector<double> array() const { return array_; }

 private:
  std::vector<double> array_;
  double* ghosts_;
  bool reduces_;
  PetscSF forest_ = nullptr;
  MPI_Datatype cell_ = MPI_DOUBLE;
};

}  // namespace

PetscSession::PetscSession() { check(PetscInitializeNoArguments()); }
PetscSession::~PetscSession() { check(PetscFinalize()); }

Contender petsc_peer(const Grid& grid) {
  return contender_of<LocalVectors>(grid.reduces ? "PETSc DMLocalToGlobal" : "PETSc DMLocalToLocal",
                                    grid);
}

Contender petsc_peer(const Mesh& mesh) { return contender_of<StarForest>("PetscSF", mesh); }

}  // namespace perf::exchange
