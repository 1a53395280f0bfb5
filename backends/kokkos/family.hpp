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

// Each exists if Kokkos has the space.
Queue serial_queue();
Queue openmp_queue();
Queue threads_queue();
Queue gpu_queue();
Queue gpu_stream_queue(void* stream);

}  // namespace stridefill::detail
