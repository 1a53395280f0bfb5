/// \file
/// Counts calls of MPI through its profiling interface. It also makes `MPI_Comm_free` wait for all
/// the ranks, as the standard allows, so every test shows that the exchange can live with that.
#pragma once

#include <cstddef>

namespace stridefill::test {

struct MpiCalls {
  std::size_t sends = 0;
  std::size_t probes = 0;
  std::size_t duplicates = 0;
};

MpiCalls& mpi_calls() noexcept;

}  // namespace stridefill::test
