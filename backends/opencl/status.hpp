/// \file
/// Turns OpenCL's status codes into errors.
#pragma once

#include <CL/cl.h>

#include <cstring>
#include <string>

namespace stridefill::detail::opencl {

/// "CL_OUT_OF_RESOURCES (-5)".
std::string status_text(cl_int status);

[[noreturn]] void throw_status(cl_int status, const char* operation, const char* doing);

/// `doing` completes "OpenCL could not ...".
inline void check(cl_int status, const char* operation, const char* doing) {
  if (status != CL_SUCCESS) throw_status(status, operation, doing);
}

/// Asks one of the `clGet...Info` functions for a value of fixed size.
template <class T, class Get, class... Arguments>
T query(const char* operation, const char* doing, Get get, Arguments... arguments) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  check(get(arguments..., sizeof(T), static_cast<void*>(&value), nullptr), operation, doing);
  return value;
}

/// The same for a text.
template <class Get, class... Arguments>
std::string query_text(const char* operation, const char* doing, Get get, Arguments... arguments) {
  std::size_t size = 0;
  check(get(arguments..., 0, nullptr, &size), operation, doing);
  std::string text(size, '\0');
  check(get(arguments..., size, text.data(), nullptr), operation, doing);
  text.resize(std::strlen(text.c_str()));
  return text;
}

}  // namespace stridefill::detail::opencl
