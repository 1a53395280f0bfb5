#include "status.hpp"

#include <new>

#include <stridefill/error.hpp>

#include "wording.hpp"

namespace stridefill::c {
namespace {

struct LastError {
  std::string text;
  const char* message = "";
};

LastError& last_error() noexcept {
  thread_local LastError error;
  return error;
}

/// Keeps what `word` returns as this thread's last error.
template <class Word>
stridefill_status record(stridefill_status status, const Word& word) noexcept {
  LastError& error = last_error();
  try {
    error.text = word();
    error.message = error.text.c_str();
  } catch (const std::bad_alloc&) {
    error.message = "stridefill: no memory is left for the error's message";
  }
  return status;
}

stridefill_status record(stridefill_status status, const char* operation,
                         const char* reason) noexcept {
  return record(status, [&] { return std::string("stridefill::") + operation + ": " + reason; });
}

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

}  // namespace

stridefill_status report_exception(const char* operation) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return record(status_of(error.code()), [&] { return detail::worded(error, c_words); });
  } catch (const BadArgument& error) {
    return record(STRIDEFILL_ERROR_INVALID_ARGUMENT, operation, error.what());
  } catch (const std::bad_alloc&) {
    return record(STRIDEFILL_ERROR_OUT_OF_MEMORY, operation, "out of host memory");
  } catch (const std::exception& error) {
    return record(STRIDEFILL_ERROR_DEVICE, operation, error.what());
  } catch (...) {
    return record(STRIDEFILL_ERROR_DEVICE, operation, "the backend threw an unknown exception");
  }
}

}  // namespace stridefill::c

const char* stridefill_last_error() { return stridefill::c::last_error().message; }
