/// \file
/// What the choice of backend needs of Kokkos, without its headers.
#pragma once

#include <string>

#include <stridefill/queue.hpp>

namespace stridefill::detail {

/// Returns false if Kokkos was running already.
bool start_kokkos(int& argc, char** argv);
void stop_kokkos();

/// Lines with Kokkos's version and, if it is running, its own account of its configuration.
std::string describe_kokkos_build();

/// The threads of `transfer_queue`, for a GPU that is not Kokkos's. Null unless Kokkos is running,
/// and has threads that any caller may use at any time.
Backend* running_transfer_threads();

// Each exists if Kokkos has the space.
Queue serial_queue();
Queue openmp_queue();
Queue threads_queue();
Queue gpu_queue();
Queue gpu_stream_queue(void* stream);

}  // namespace stridefill::detail
