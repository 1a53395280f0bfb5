/// \file
/// Whether MPI is running, and what its calls return.
#pragma once

namespace stridefill::mpi {

/// Whether this is between `MPI_Init` and `MPI_Finalize`.
bool is_running() noexcept;

/// Whether MPI, which is running, allows this thread to call it.
bool allows_this_thread() noexcept;

/// Throws unless both hold.
void check_running(const char* operation);

/// Throws MPI's own words for `status`, unless the function named `call` has succeeded.
void check(int status, const char* call);

}  // namespace stridefill::mpi
