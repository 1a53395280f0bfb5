#include "outcome.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include <stridefill/error.hpp>

#include "options.hpp"
#include "wording.hpp"

extern "C" void stridefill_fortran_stop(const char* text, std::size_t length);

namespace stridefill::fortran {
namespace {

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
Failure current_failure(const char* operation) {
  const auto named = [&](const char* reason) {
    return std::string("stridefill::") + operation + ": " + reason;
  };
  try {
    throw;
  } catch (const Error& error) {
    const bool is_callers = error.code() == ErrorCode::invalid_argument;
    return {status_of(error.code()), is_callers ? in_fortran_words(error.what()) : error.what()};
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

void report(stridefill_status status, const char* message, Argument stat,
            Argument errmsg) noexcept {
  if (stat != nullptr) set_integer("stat", stat, status);
  if (status == STRIDEFILL_SUCCESS) return;
  const std::size_t length = std::strlen(message);
  if (stat == nullptr) stridefill_fortran_stop(message, length);
  if (errmsg == nullptr) return;
  const Operand text = to_text("errmsg", *errmsg);
  std::memset(text.address(), ' ', text.type.element.size);
  std::memcpy(text.address(), message, std::min(length, text.type.element.size));
}

void report_exception(const char* operation, Argument stat, Argument errmsg) noexcept {
  try {
    const Failure failure = current_failure(operation);
    report(failure.status, failure.message.c_str(), stat, errmsg);
  } catch (const std::bad_alloc&) {
    report(STRIDEFILL_ERROR_OUT_OF_MEMORY, "stridefill: out of host memory", stat, errmsg);
  }
}

void check_reporters(const char* operation, Argument stat, Argument errmsg) noexcept {
  try {
    to_integer("stat", stat);
    if (errmsg != nullptr) to_text("errmsg", *errmsg);
  } catch (...) {
    report_exception(operation, nullptr, nullptr);
  }
}

}  // namespace stridefill::fortran
