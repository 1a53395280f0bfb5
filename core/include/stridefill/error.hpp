/// \file
/// The exception that the library throws.
#pragma once

#include <stdexcept>
#include <string>

#include <stridefill/export.hpp>

namespace stridefill {

/// Why a call failed.
enum class ErrorCode {
  invalid_argument,  ///< The call is wrong. Nothing was written.
  unavailable,       ///< The backend is not built, not installed or not running.
  out_of_memory,     ///< An allocation failed.
  device             ///< The driver refused to build or enqueue the work.
};

/// What the library throws. The message names the operation, the argument and the numbers.
class STRIDEFILL_EXPORT Error : public std::runtime_error {
 public:
  /// An error whose `what()` is `message`.
  explicit Error(const std::string& message, ErrorCode code = ErrorCode::invalid_argument);

  /// Why the call failed.
  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace stridefill
