#pragma once

#include "backends/opencl/opencl_backend.hpp"

namespace stridefill::detail::opencl {

/// A stage takes one launch, and one more each time its buffers exceed a kernel's arguments.
std::unique_ptr<Backend::Table> make_batch_table(OpenclBackend& backend,
                                                 const std::vector<Plans>& stages, Tuning tuning);

}  // namespace stridefill::detail::opencl
