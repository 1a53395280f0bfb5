#include <petscdmda.h>

#include <memory>

#include "contender.hpp"

namespace perf::exchange {
namespace {

void check(PetscErrorCode code) {
  if (code != 0) MPI_Abort(MPI_COMM_WORLD, 1);
}

/// Interleaved fields are one vector with five degrees of freedom. Others are a vector each.
class LocalVectors {
 public:
  explicit LocalVectors(const Case& problem)
      : array(problem.before()), vectors_(problem.interleaved ? 1 : fields) {
    const auto [along_z, along_y, along_x] = problem.ranks;
    const int n = problem.interior;
    const int freedoms = problem.interleaved ? fields : 1;
    check(DMDACreate3d(problem.grid, DM_BOUNDARY_PERIODIC, DM_BOUNDARY_PERIODIC,
                       DM_BOUNDARY_PERIODIC, DMDA_STENCIL_BOX, PetscInt{n} * along_x,
                       PetscInt{n} * along_y, PetscInt{n} * along_z, along_x, along_y, along_z,
                       freedoms, width, nullptr, nullptr, nullptr, &dm_));
    check(DMSetUp(dm_));
    const std::size_t length = array.size() / vectors_.size();
    for (std::size_t i = 0; i < vectors_.size(); ++i) {
      check(VecCreateSeqWithArray(PETSC_COMM_SELF, freedoms, static_cast<PetscInt>(length),
                                  &array[i * length], &vectors_[i]));
    }
  }

  LocalVectors(const LocalVectors&) = delete;
  LocalVectors& operator=(const LocalVectors&) = delete;

  ~LocalVectors() {
    for (Vec& vector : vectors_) check(VecDestroy(&vector));
    check(DMDestroy(&dm_));
  }

  void run() {
    for (Vec vector : vectors_) {
      check(DMLocalToLocalBegin(dm_, vector, INSERT_VALUES, vector));
      check(DMLocalToLocalEnd(dm_, vector, INSERT_VALUES, vector));
    }
  }

  std::vector<double> array;

 private:
  DM dm_ = nullptr;
  std::vector<Vec> vectors_;
};

}  // namespace

PetscSession::PetscSession() { check(PetscInitializeNoArguments()); }
PetscSession::~PetscSession() { check(PetscFinalize()); }

Contender petsc_peer(const Case& problem) {
  const auto peer = std::make_shared<LocalVectors>(problem);
  return {"PETSc DMLocalToLocal", [peer] { peer->run(); }, [peer] { return peer->array; }};
}

}  // namespace perf::exchange
