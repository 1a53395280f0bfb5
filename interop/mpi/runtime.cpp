#include "runtime.hpp"

#include <mpi.h>

#include "errors.hpp"

namespace stridefill::mpi {

bool is_running() noexcept {
  int started = 0;
  int stopped = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&stopped);
  return started != 0 && stopped == 0;
}

void check_running(const char* operation) {
  if (is_running()) return;
  fail(ErrorCode::unavailable, operation,
       "MPI is not running; make and use an exchange between MPI_Init and MPI_Finalize");
}

void check(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(status, text, &length);
  fail(ErrorCode::device, "HaloExchange", call, " failed: ", std::string(text));
}

}  // namespace stridefill::mpi
