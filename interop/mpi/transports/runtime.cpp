#include "runtime.hpp"

#include <mpi.h>

#include "interop/mpi/errors.hpp"

namespace stridefill::mpi {

bool is_running() noexcept {
  int started = 0;
  int stopped = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&stopped);
  return started != 0 && stopped == 0;
}

bool allows_this_thread() noexcept {
  int is_main = 0;
  int level = MPI_THREAD_SINGLE;
  MPI_Is_thread_main(&is_main);
  if (is_main == 0) MPI_Query_thread(&level);
  return is_main != 0 || level >= MPI_THREAD_SERIALIZED;
}

void check_running(const char* operation) {
  if (!is_running()) {
    fail(ErrorCode::unavailable, operation,
         "MPI is not running; make and use an exchange between MPI_Init and MPI_Finalize");
  }
  if (!allows_this_thread()) {
    fail(ErrorCode::unavailable, operation,
         "MPI allows only the thread that started it to call it; use the exchange on that thread, ",
         "or ask MPI_Init_thread for MPI_THREAD_SERIALIZED");
  }
}

void check(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(status, text, &length);
  fail(ErrorCode::device, "HaloExchange", call, " failed: ", std::string(text));
}

}  // namespace stridefill::mpi
