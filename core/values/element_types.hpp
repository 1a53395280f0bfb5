#pragma once

#include <string>

#include <stridefill/element.hpp>

namespace stridefill::detail {

/// Refuses an element whose type is unknown or whose size does not suit it.
void check_element(const char* operation, const Element& element);

/// "f64", or "a 12-byte opaque type".
std::string name_of(const Element& element);

inline bool same_element(const Element& a, const Element& b) noexcept {
  return a.type == b.type && a.size == b.size &&
         (a.identity == nullptr || b.identity == nullptr || *a.identity == *b.identity);
}

}  // namespace stridefill::detail
