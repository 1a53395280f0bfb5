#pragma once

#include <stridefill/element.hpp>

namespace stridefill::detail {

/// Writes the scalar at `from` as an element of another type, rounding at most once.
/// Refuses what the element cannot hold, unless `saturates` covers it.
void convert(const char* operation, const Element& from_element, const unsigned char* from,
             bool saturates, const Element& to_element, unsigned char* to);

}  // namespace stridefill::detail
