/// \file
/// Turns exceptions into the statuses and messages that modules/outcome.f90 reports.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <stridefill.h>
#include <stridefill/export.hpp>

namespace stridefill::fortran {

/// A wrong argument, in Fortran's words. `guarded` puts the operation's name before the message.
struct STRIDEFILL_EXPORT BadArgument : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws "<name> <reason>".
[[noreturn]] STRIDEFILL_EXPORT void refuse(const char* name, const std::string& reason);

/// Records the exception in flight as this thread's last error, and returns its status.
STRIDEFILL_EXPORT stridefill_status report_exception(std::string_view operation) noexcept;

/// Runs `body`, and returns whether it threw.
template <class Body>
stridefill_status guarded(std::string_view operation, const Body& body) noexcept {
  try {
    body();
    return STRIDEFILL_SUCCESS;
  } catch (...) {
    return report_exception(operation);
  }
}

}  // namespace stridefill::fortran
