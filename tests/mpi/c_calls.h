#ifndef STRIDEFILL_TESTS_C_CALLS_H
#define STRIDEFILL_TESTS_C_CALLS_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each uses the exchange from C, on a 1-D communicator that is not periodic. It prints the checks
 * that fail, and returns their count. */
int c_exchange_fills_ghosts(const char* backend, MPI_Comm line);
int c_exchange_runs_halos(const char* backend, MPI_Comm line);
int c_exchange_reports_errors(const char* backend, MPI_Comm line);

#ifdef __cplusplus
}
#endif

#endif
