#pragma once

#include <stridefill/element.hpp>

namespace stridefill::detail {

/// Refuses an element whose type is unknown or whose size does not suit it.
void check_element(const char* operation, const Element& element);

/// The bytes of one element whose exclusive-or with it flips the sign of each of its parts: for
/// `f32`, 00 00 00 80. They are static. Null for a type that is neither floating nor complex.
const unsigned char* sign_bits_of(ElementType type) noexcept;

inline bool same_element(const Element& a, const Element& b) noexcept {
  return a.type == b.type && a.size == b.size &&
         (a.identity == nullptr || b.identity == nullptr || *a.identity == *b.identity);
}

}  // namespace stridefill::detail
