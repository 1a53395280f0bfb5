/// \file
/// Reads the C interface's structs, each of which begins with `struct_size`.
#pragma once

#include <string>

#include "status.hpp"

namespace stridefill::c {

/// The caller's struct. Throws unless it has the size that this library was compiled with.
template <class Struct>
const Struct& read_struct(const char* name, const Struct* pointer) {
  const Struct& given = required(name, pointer);
  if (given.struct_size != sizeof(Struct)) {
    refuse(name, "has struct_size " + std::to_string(given.struct_size) +
                     "; set it to the struct's sizeof, which is " + std::to_string(sizeof(Struct)) +
                     " in this library's own header");
  }
  return given;
}

}  // namespace stridefill::c
