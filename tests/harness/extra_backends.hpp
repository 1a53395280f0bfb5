#pragma once

#include <map>
#include <string>

#include <stridefill/queue.hpp>

namespace stridefill::test {

/// Backends that only tests have, by name. A file that holds one adds it before `main`.
inline std::map<std::string, Queue (*)()>& extra_backends() {
  static std::map<std::string, Queue (*)()> makers;
  return makers;
}

}  // namespace stridefill::test
