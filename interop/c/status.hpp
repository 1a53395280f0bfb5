/// \file
/// Turns exceptions into the statuses and messages of the C interface.
#pragma once

#include <stdexcept>
#include <string>

#include <stridefill.h>
#include <stridefill/export.hpp>

namespace stridefill::c {

/// A wrong argument. `guarded` puts the operation's name before the message.
struct STRIDEFILL_EXPORT BadArgument : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws "<name> <reason>", where `name` is the argument's.
[[noreturn]] inline void refuse(const char* name, const std::string& reason) {
  throw BadArgument(std::string(name) + " " + reason);
}

/// Records the exception in flight as this thread's last error, and returns its status.
STRIDEFILL_EXPORT stridefill_status report_exception(const char* operation) noexcept;

template <class Body>
stridefill_status guarded(const char* operation, const Body& body) noexcept {
  try {
    body();
    return STRIDEFILL_SUCCESS;
  } catch (...) {
    return report_exception(operation);
  }
}

/// What `pointer` points at. Throws if it is null.
template <class T>
T& required(const char* name, T* pointer) {
  if (pointer == nullptr) refuse(name, "is null");
  return *pointer;
}

}  // namespace stridefill::c
