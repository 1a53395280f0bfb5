#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string>

#include <stridefill/error.hpp>

namespace stridefill::test {

/// Whether `call` throws an `Error` with this code, whose message holds each of `phrases`.
inline testing::AssertionResult refuses(const std::function<void()>& call,
                                        std::initializer_list<const char*> phrases,
                                        ErrorCode code = ErrorCode::invalid_argument) {
  try {
    call();
  } catch (const Error& error) {
    const std::string message = error.what();
    for (const char* phrase : phrases) {
      if (message.find(phrase) == std::string::npos) {
        return testing::AssertionFailure() << '"' << phrase << "\" is not in: " << message;
      }
    }
    return testing::AssertionResult(error.code() == code && message.rfind("stridefill::", 0) == 0)
           << "code " << static_cast<int>(error.code()) << ": " << message;
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace stridefill::test

/// Expects `statement` to be refused as invalid, with each of the phrases in the message.
#define EXPECT_REFUSED(statement, ...) \
  EXPECT_TRUE(stridefill::test::refuses([&] { statement; }, {__VA_ARGS__}))
