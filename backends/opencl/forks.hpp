#pragma once

#include "backends/fork_watch.hpp"

namespace stridefill::detail::opencl {

/// Whether the library has called the driver, whose threads a forked child would lack.
bool driver_has_started() noexcept;
using Forks = ForkWatch<driver_has_started>;

/// Comes before calls of the driver. Throws in a child that was forked after an earlier one.
void enter_driver(const char* operation);

}  // namespace stridefill::detail::opencl
