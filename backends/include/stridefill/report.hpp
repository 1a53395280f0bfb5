/// \file
/// An account of the library and the machine, to paste into a bug report.
#pragma once

#include <string>

#include <stridefill/export.hpp>

namespace stridefill {
namespace without_adl {

/// Lines of text with the library's version and compiler, each backend with its device and default
/// policy, OpenCL's devices, and Kokkos's version and configuration. It is for people: the wording
/// may change.
///
/// It does not start Kokkos, so call it while a `ScopeGuard` lives. A backend that cannot run is
/// listed with the reason, and no `Error` is thrown.
STRIDEFILL_EXPORT std::string environment_report();

}  // namespace without_adl
}  // namespace stridefill
