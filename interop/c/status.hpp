/// \file
/// Turns exceptions into the statuses and messages of the C interface.
#pragma once

#include <stdexcept>
#include <string>

#include <stridefill.h>

namespace stridefill::c {

/// A wrong argument. `guarded` puts the operation's name before the message.
struct BadArgument : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Records the exception in flight as this thread's last error, and returns its status.
stridefill_status report_exception(const char* operation) noexcept;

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
  if (pointer == nullptr) throw BadArgument(std::string(name) + " is null");
  return *pointer;
}

}  // namespace stridefill::c
