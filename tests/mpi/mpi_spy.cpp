#include "mpi_spy.hpp"

#include <mpi.h>

using stridefill::test::mpi_calls;

stridefill::test::MpiCalls& stridefill::test::mpi_calls() noexcept {
  static MpiCalls counts;
  return counts;
}

int MPI_Isend(const void* buffer, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request* request) {
  ++mpi_calls().sends;
  return PMPI_Isend(buffer, count, type, rank, tag, comm, request);
}

int MPI_Improbe(int rank, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
                MPI_Status* status) {
  ++mpi_calls().probes;
  return PMPI_Improbe(rank, tag, comm, flag, message, status);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* duplicate) {
  ++mpi_calls().duplicates;
  return PMPI_Comm_dup(comm, duplicate);
}

int MPI_Comm_free(MPI_Comm* comm) {
  PMPI_Barrier(*comm);
  return PMPI_Comm_free(comm);
}
