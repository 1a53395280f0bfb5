#include "core/interface/message.hpp"

namespace stridefill {

Error::Error(const std::string& message, ErrorCode code)
    : std::runtime_error(message), code_(code) {}

std::ostream& detail::operator<<(std::ostream& out, const Tuple& tuple) {
  out << '(';
  for (int i = 0; i < tuple.count; ++i) out << (i > 0 ? ", " : "") << tuple.values[i];
  return out << ')';
}

}  // namespace stridefill
