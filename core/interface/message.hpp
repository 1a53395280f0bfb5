#pragma once

#include <locale>
#include <ostream>
#include <sstream>
#include <string>

#include <stridefill/descriptor.hpp>
#include <stridefill/error.hpp>

namespace stridefill::detail {

/// Prints as "(100, 8)".
struct Tuple {
  const std::int64_t* values;
  int count;
};

inline Tuple shape_of(const Descriptor& array) noexcept { return {array.extents, array.rank}; }
inline Tuple strides_of(const Descriptor& array) noexcept {
  return {array.byte_strides, array.rank};
}

std::ostream& operator<<(std::ostream& out, const Tuple& tuple);

template <class... Parts>
std::string concatenate(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

/// Throws "stridefill::<operation>: <parts>". Out of line, so that checks cost a branch only.
template <class... Parts>
[[noreturn, gnu::noinline, gnu::cold]] void fail(ErrorCode code, const char* operation,
                                                 Parts... parts) {
  throw Error(concatenate("stridefill::", operation, ": ", parts...), code);
}

/// The same for bad input.
template <class... Parts>
[[noreturn]] void refuse(const char* operation, Parts... parts) {
  fail(ErrorCode::invalid_argument, operation, parts...);
}

}  // namespace stridefill::detail
