#include "outcome.hpp"

#include <new>

#include <stridefill/error.hpp>

#include "wording.hpp"

namespace stridefill::fortran {
namespace {

thread_local const char* last_error = "";

stridefill_status status_of(ErrorCode code) noexcept {
  switch (code) {
    case ErrorCode::invalid_argument:
      return STRIDEFILL_ERROR_INVALID_ARGUMENT;
    case ErrorCode::unavailable:
      return STRIDEFILL_ERROR_UNAVAILABLE;
    case ErrorCode::out_of_memory:
      return STRIDEFILL_ERROR_OUT_OF_MEMORY;
    case ErrorCode::device:
      break;
  }
  return STRIDEFILL_ERROR_DEVICE;
}

struct Failure {
  stridefill_status status;
  std::string message;
};

/// What the exception in flight says. Lets `std::bad_alloc` through.
Failure current_failure(std::string_view operation) {
  const auto named = [&](const char* reason) {
    return "stridefill::" + std::string(operation) + ": " + reason;
  };
  try {
    throw;
  } catch (const Error& error) {
    return {status_of(error.code()), detail::worded(error, fortran_words)};
  } catch (const BadArgument& error) {
    return {STRIDEFILL_ERROR_INVALID_ARGUMENT, named(error.what())};
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return {STRIDEFILL_ERROR_DEVICE, named(error.what())};
  } catch (...) {
    return {STRIDEFILL_ERROR_DEVICE, named("the backend threw an unknown exception")};
  }
}

}  // namespace

void refuse(const char* name, const std::string& reason) {
  throw BadArgument(std::string(name) + " " + reason);
}

stridefill_status report_exception(std::string_view operation) noexcept {
  thread_local Failure failure;
  try {
    failure = current_failure(operation);
    last_error = failure.message.c_str();
    return failure.status;
  } catch (const std::bad_alloc&) {
    last_error = "stridefill: out of host memory";
    return STRIDEFILL_ERROR_OUT_OF_MEMORY;
  }
}

extern "C" STRIDEFILL_API const char* stridefill_fortran_last_error() { return last_error; }

}  // namespace stridefill::fortran
