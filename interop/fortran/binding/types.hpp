/// \file
/// Fortran's intrinsic types as the library's elements.
#pragma once

#include <string>

#include <stridefill/element.hpp>

#include "argument.hpp"

namespace stridefill::fortran {

/// A type, a kind and a length.
struct Type {
  /// Logicals are unsigned integers here. A type that C++ lacks is opaque.
  Element element;
  Category category = Category::other;
  int kind = 0;

  bool is_opaque() const noexcept { return element.type == ElementType::opaque; }
  bool is_integer() const noexcept { return category == Category::integer && !is_opaque(); }
  bool is_logical() const noexcept { return category == Category::logical && !is_opaque(); }
  bool operator==(const Type& other) const noexcept {
    return category == other.category && kind == other.kind && element.size == other.element.size;
  }
};

/// The type of the argument `name`. Throws unless it is an intrinsic one.
Type type_of(const char* name, const Argument& argument);

/// Such as "real(8)" or "character(len=3)".
std::string name_of(const Type& type);

}  // namespace stridefill::fortran
