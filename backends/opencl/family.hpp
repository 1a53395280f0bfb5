/// \file
/// What the choice of backend needs of OpenCL, without its headers.
#pragma once

#include <stridefill/queue.hpp>

namespace stridefill::detail {

Queue default_opencl_queue();

/// What OpenCL needs of the other backends: threads for the host's half of a GPU's transfer, or
/// null if none are running.
Backend* threads_for_opencl();

}  // namespace stridefill::detail
