/// \file
/// The ways of exchanging ghost cells that are compared. Each has an array of its own.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <stridefill/queue.hpp>

#include "blocks.hpp"
#include "grid.hpp"
#include "mesh.hpp"

namespace perf::exchange {

struct Contender {
  std::string name;
  /// One whole exchange. It returns once the cells are written.
  std::function<void()> run;
  std::function<std::vector<double>()> array;
  /// How long the latest run has waited for its neighbours. Only stridefill tells.
  std::function<double()> seconds_waiting = {};
};

/// A `Peer` is made from a problem, and has the members `run()` and `array()`.
template <class Peer, class... Arguments>
Contender contender_of(const char* name, const Arguments&... arguments) {
  const auto peer = std::make_shared<Peer>(arguments...);
  return {name, [peer] { peer->run(); }, [peer] { return peer->array(); }};
}

/// How stridefill's exchange is made.
struct Setup {
  stridefill::Queue queue;
  bool gpu_aware;
  bool shared_memory;
};

/// Makes a `Halo` for each run.
Contender own_halo(const Grid& grid, const Setup& setup);
Contender own_field(const Grid& grid, const Setup& setup);
Contender own_lists(const Mesh& mesh, const Setup& setup);
Contender own_parts(const Blocks& blocks, const Setup& setup);
/// Each of its runs lists the parts and connects them. With `also_runs` it runs them once too,
/// which plans them.
Contender own_connect(const Blocks& blocks, const Setup& setup, bool also_runs);

// The peers below run on the host.

/// A persistent request with a subarray datatype for each of the 26 directions. It cannot reduce.
Contender subarray_peer(const Grid& grid);

/// Axis after axis, both faces are packed in one pass and sent with `MPI_Isend`.
Contender hand_packed_peer(const Grid& grid);
/// A gather for each neighbour. The ghosts travel in place.
Contender hand_packed_peer(const Mesh& mesh);
/// One message for each rank. The blocks of one rank copy directly while those travel.
Contender hand_packed_peer(const Blocks& blocks);

/// `DMLocalToLocal` in place, or `DMLocalToGlobal`. PETSc runs while a `PetscSession` lives.
Contender petsc_peer(const Grid& grid);
Contender petsc_peer(const Mesh& mesh);

struct PetscSession {
  PetscSession();
  PetscSession(const PetscSession&) = delete;
  PetscSession& operator=(const PetscSession&) = delete;
  ~PetscSession();
};

/// On any backend that has an execution space: axis after axis, a `deep_copy` for each face and
/// `MPI_Isend`. It cannot reduce.
std::optional<Contender> kokkos_peer(const Grid& grid, const std::string& backend, bool gpu_aware);

}  // namespace perf::exchange
