/// \file
/// The threads that do the host's half of a GPU's `upload` and `download`.
#pragma once

#include <stridefill/queue.hpp>

namespace stridefill::detail {

/// A queue on OpenMP's threads if Kokkos has them, or else on the calling thread. It does not wait
/// for the kernels that other threads run on the default instance.
Queue transfer_queue();

/// How many threads that queue has.
int transfer_threads();

}  // namespace stridefill::detail
