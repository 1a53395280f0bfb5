// Uses MPI's profiling interface: a program may define an MPI function, and reach the library's own
// by the prefix PMPI.

#include "mpi_clock.hpp"

#include <mpi.h>

namespace {

bool is_counting = false;
double counted_seconds = 0;

template <class Call>
int counted(const Call& call) {
  if (!is_counting) return call();
  const double start = MPI_Wtime();
  const int status = call();
  counted_seconds += MPI_Wtime() - start;
  return status;
}

}  // namespace

int MPI_Startall(int count, MPI_Request requests[]) {
  return counted([&] { return PMPI_Startall(count, requests); });
}

int MPI_Test(MPI_Request* request, int* is_done, MPI_Status* status) {
  return counted([&] { return PMPI_Test(request, is_done, status); });
}

double perf::exchange::seconds_inside_mpi(const std::function<void()>& work) {
  counted_seconds = 0;
  is_counting = true;
  work();
  is_counting = false;
  return counted_seconds;
}
