/// \file
/// Reads and writes the C interface's structs. Each begins with `struct_size`, since the caller may
/// have been compiled with an older or a newer header than the library.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include <stridefill.h>
#include <stridefill/export.hpp>

#include "status.hpp"

namespace stridefill::c {

/// The size that a struct had when it was first released.
template <class Struct>
inline constexpr std::size_t first_size = sizeof(Struct);
template <>
inline constexpr std::size_t first_size<stridefill_array> = offsetof(stridefill_array, negated);

/// The `struct_size` of the struct at `pointer`. Throws if it is below `first`, or if the struct is
/// larger than `known` and sets anything past that.
STRIDEFILL_EXPORT std::size_t check_struct_size(const char* name, const void* pointer,
                                                std::size_t first, std::size_t known);

/// A copy of the caller's struct. Fields that the caller's header lacks are 0, their default.
template <class Struct>
Struct read_struct(const char* name, const Struct* pointer) {
  const std::size_t size = check_struct_size(name, pointer, first_size<Struct>, sizeof(Struct));
  Struct copy{};
  std::memcpy(&copy, pointer, std::min(size, sizeof(Struct)));
  return copy;
}

/// Writes back a struct that `read_struct` gave, as far as the caller's has room.
template <class Struct>
void write_struct(const Struct& copy, Struct* pointer) {
  std::memcpy(pointer, &copy, std::min(copy.struct_size, sizeof(Struct)));
}

}  // namespace stridefill::c
