/// \file
/// The ways of exchanging ghost cells that are compared. Each has an array of its own.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <stridefill/queue.hpp>

#include "case.hpp"

namespace perf::exchange {

struct Contender {
  std::string name;
  /// One whole exchange. It returns once the ghosts are written.
  std::function<void()> run;
  std::function<std::vector<double>()> array;
};

Contender own_exchange(const Case& problem, const stridefill::Queue& queue, bool gpu_aware);

/// A persistent request with a subarray datatype for each of the 26 directions, on the host.
Contender subarray_peer(const Case& problem);

/// `DMLocalToLocal` in place, on the host. PETSc runs while a `PetscSession` lives.
Contender petsc_peer(const Case& problem);

struct PetscSession {
  PetscSession();
  PetscSession(const PetscSession&) = delete;
  PetscSession& operator=(const PetscSession&) = delete;
  ~PetscSession();
};

/// Axis after axis, a `deep_copy` for each face and `MPI_Isend`. It is absent for a backend that
/// has no execution space.
std::optional<Contender> kokkos_peer(const Case& problem, const std::string& backend,
                                     bool gpu_aware);

}  // namespace perf::exchange
