/// \file
/// What the report needs from the one file that knows which backends were built.
#pragma once

#include <string>

namespace stridefill::detail {

const char* default_backend_name() noexcept;

/// Lines about OpenCL's devices and about Kokkos.
std::string describe_runtimes();

}  // namespace stridefill::detail
