/// \file
/// How the exchange words its errors.
#pragma once

#include <new>
#include <string>

#include <stridefill/error.hpp>

#include "core/interface/message.hpp"

namespace stridefill::mpi {

using detail::axis_number;
using detail::concatenate;
using detail::fail;
using detail::message_of;
using detail::ordinal;
using detail::refuse;
using detail::Term;

/// Refuses a field. `prepare` adds which field it is, and on which rank.
template <class... Parts>
[[noreturn]] void refuse_field(const Parts&... parts) {
  refuse("HaloExchange", parts...);
}

/// An error's message without its leading "stridefill::<operation>: ".
inline detail::Message reason_of(const Error& error) {
  return error.facts() != nullptr ? error.facts()->reason : message_of(error.what());
}

/// Runs `step`, and names the operation and the field in what it throws.
template <class Step>
void for_field(const char* operation, std::size_t field, const Step& step) {
  try {
    step();
  } catch (const Error& error) {
    fail(error.code(), operation, "field ", ordinal(field), ": ", reason_of(error));
  }
}

/// Runs `step`, and turns a failed allocation into an `Error`.
template <class Step>
decltype(auto) allocating(const char* operation, const Step& step) {
  try {
    return step();
  } catch (const std::bad_alloc&) {
    fail(ErrorCode::out_of_memory, operation, "out of host memory");
  }
}

}  // namespace stridefill::mpi
