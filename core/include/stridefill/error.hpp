/// \file
/// The exception that the library throws.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include <stridefill/export.hpp>

namespace stridefill {

/// Why a call failed.
enum class ErrorCode {
  invalid_argument,  ///< The call is wrong. Nothing was written.
  unavailable,       ///< The backend is not built, not installed or not running.
  out_of_memory,     ///< An allocation failed.
  device             ///< The driver refused the work, or an earlier call met an index out of range.
};

namespace detail {
struct ErrorFacts;
}  // namespace detail

/// What the library throws. The message names the operation, the argument and the numbers.
class STRIDEFILL_EXPORT Error : public std::runtime_error {
 public:
  /// An error whose `what()` is `message`.
  explicit Error(const std::string& message, ErrorCode code = ErrorCode::invalid_argument);
  /// For the library: an error whose `what()` puts these facts into words.
  Error(detail::ErrorFacts facts, ErrorCode code);

  /// Why the call failed.
  ErrorCode code() const noexcept { return code_; }
  /// For the library: the parts of the message, or null if it was made from a string.
  const detail::ErrorFacts* facts() const noexcept { return facts_.get(); }

 private:
  ErrorCode code_;
  std::shared_ptr<const detail::ErrorFacts> facts_;
};

}  // namespace stridefill
