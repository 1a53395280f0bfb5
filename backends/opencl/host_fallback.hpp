#pragma once

#include "backends/opencl/opencl_backend.hpp"

namespace stridefill::detail::opencl {

/// Maps the plan's buffers after the queue's earlier work, and runs the host kernels on them.
void run_on_host(OpenclBackend& backend, Plan plan);

}  // namespace stridefill::detail::opencl
