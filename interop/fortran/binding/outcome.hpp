/// \file
/// Reports how a call ended, through Fortran's `stat` and `errmsg`.
#pragma once

#include <ISO_Fortran_binding.h>

#include <stdexcept>
#include <string>

#include <stridefill.h>
#include <stridefill/export.hpp>

namespace stridefill::fortran {

/// An argument of a `bind(c)` procedure, as the compiler describes it. Null if it is absent.
using Argument = const CFI_cdesc_t*;

/// A wrong argument, in Fortran's words. `guarded` puts the operation's name before the message.
struct STRIDEFILL_EXPORT BadArgument : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws "<name> <reason>".
[[noreturn]] STRIDEFILL_EXPORT void refuse(const char* name, const std::string& reason);

/// Sets `stat`, and after a failure `errmsg`. A failure without `stat` stops the program.
STRIDEFILL_EXPORT void report(stridefill_status status, const char* message, Argument stat,
                              Argument errmsg) noexcept;

/// Reports the exception in flight.
STRIDEFILL_EXPORT void report_exception(const char* operation, Argument stat,
                                        Argument errmsg) noexcept;

/// Stops the program unless `stat` is an integer and `errmsg` a string, since nothing could report
/// that.
STRIDEFILL_EXPORT void check_reporters(const char* operation, Argument stat,
                                       Argument errmsg) noexcept;

/// Runs `body`, and reports whether it threw.
template <class Body>
void guarded(const char* operation, Argument stat, Argument errmsg, const Body& body) noexcept {
  if (stat != nullptr) check_reporters(operation, stat, errmsg);
  try {
    body();
    if (stat != nullptr) report(STRIDEFILL_SUCCESS, "", stat, errmsg);
  } catch (...) {
    report_exception(operation, stat, errmsg);
  }
}

}  // namespace stridefill::fortran
