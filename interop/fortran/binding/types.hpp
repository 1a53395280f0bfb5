/// \file
/// Fortran's types as the library's elements. Only this file knows how compilers' codes differ.
#pragma once

#include <ISO_Fortran_binding.h>

#include <stridefill/element.hpp>

namespace stridefill::fortran {

/// A type, a kind and a length.
struct Type {
  /// Logicals are unsigned integers here. An intrinsic type that C++ lacks is opaque.
  Element element;
  CFI_type_t code = CFI_type_other;
  bool is_logical = false;

  bool is_integer() const noexcept {
    return element.type >= ElementType::i8 && element.type <= ElementType::i64;
  }
  bool is_derived() const noexcept { return code == CFI_type_struct || code == CFI_type_other; }
};

Type type_of(CFI_type_t code, std::size_t size) noexcept;

/// Whether this is a character scalar from gfortran, which may give a substring its parent's
/// length.
bool has_doubtful_length(const CFI_cdesc_t& argument) noexcept;

/// Whether this is a real or complex type that is opaque, yet has a zero of all zero bits.
bool is_opaque_floating(const Type& type) noexcept;

/// Throws unless Fortran could assign the argument `name` to `a`, and the library can too.
void check_assignable(const char* name, const Type& from, const Type& to);

/// Throws unless the two arguments have one type, kind and length, as far as the library's own
/// check would not tell.
void check_same_type(const char* name, const Type& type, const char* other_name, const Type& other);

}  // namespace stridefill::fortran
