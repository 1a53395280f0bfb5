#pragma once

#include <functional>

namespace perf::exchange {

/// The seconds that `work` spends in the two MPI functions that a warm `HaloExchange` calls to move
/// its messages. That includes the wait for neighbours that are still packing.
double seconds_inside_mpi(const std::function<void()>& work);

}  // namespace perf::exchange
