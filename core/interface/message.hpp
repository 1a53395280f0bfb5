/// \file
/// Building messages, and throwing them.
#pragma once

#include <locale>
#include <ostream>
#include <sstream>
#include <string>
#include <type_traits>

#include <stridefill/descriptor.hpp>
#include <stridefill/detail/message.hpp>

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

inline std::ostream& operator<<(std::ostream& out, const Tuple& tuple) {
  out << '(';
  for (int i = 0; i < tuple.count; ++i) out << (i > 0 ? ", " : "") << tuple.values[i];
  return out << ')';
}

template <class... Parts>
std::string concatenate(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

/// Adds a `Term`, a `MessagePart`, a whole `Message`, or anything that prints as text.
template <class Part>
[[gnu::noinline]] void append(Message& message, const Part& part) {
  if constexpr (std::is_same_v<Part, Message>) {
    message.insert(message.end(), part.begin(), part.end());
  } else if constexpr (std::is_same_v<Part, MessagePart>) {
    message.push_back(part);
  } else if constexpr (std::is_same_v<Part, Term>) {
    message.push_back({part});
  } else {
    message.push_back({Term::text, 0, concatenate(part)});
  }
}

template <class... Parts>
Message message_of(Parts... parts) {
  Message message;
  (append(message, parts), ...);
  return message;
}

/// The number of an axis, a channel, an entry or a field. Fortran counts these from 1.
template <class Integer>
MessagePart ordinal(Integer from_zero) {
  return {Term::ordinal, static_cast<std::int64_t>(from_zero)};
}

/// "axis 2", which is Fortran's "dimension 3".
template <class Integer>
[[gnu::noinline, gnu::cold]] Message axis_number(Integer from_zero) {
  return message_of(Term::axis, " ", ordinal(from_zero));
}

/// "f64", or "an opaque type of 12 bytes".
[[gnu::noinline, gnu::cold]] inline Message type_of(const Element& element) {
  if (element.type == ElementType::opaque) {
    return message_of(Term::an_opaque_type, " of ", element.size, " bytes");
  }
  return {{Term::element_type, static_cast<std::int64_t>(element.type)}};
}

/// Throws "stridefill::<operation>: <parts>". Out of line, so that checks cost a branch only.
template <class... Parts>
[[noreturn, gnu::noinline, gnu::cold]] void fail(ErrorCode code, const char* operation,
                                                 Parts... parts) {
  throw Error(ErrorFacts{operation, message_of(parts...)}, code);
}

/// The same for bad input.
template <class... Parts>
[[noreturn]] void refuse(const char* operation, Parts... parts) {
  fail(ErrorCode::invalid_argument, operation, parts...);
}

}  // namespace stridefill::detail
